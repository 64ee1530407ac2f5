//! The values that a host gives a shader, each listed once. The renderer and every exporter match these enums
//! exhaustively, so a new one does not compile until each of them handles or refuses it.

use std::fmt::Write;

/// Defines an enum with `ALL`, `name` and `named`.
macro_rules! named_enum {
    ($(#[$docs:meta])* $enum:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$docs])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum { $(#[doc = concat!("`", $name, "`")] $variant,)* }

        #[allow(dead_code, reason = "not every enum needs each of these")]
        impl $enum {
            /// Every variant, in WGSL declaration order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name in WGSL and in graph files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

named_enum! {
    /// A field of the `Scene` uniform.
    SceneField {
        ObjectToWorld = "object_to_world",
        WorldToObject = "world_to_object",
        WorldToView = "world_to_view",
        ViewToClip = "view_to_clip",
        CameraPosition = "camera_position",
        Orthographic = "orthographic",
        LightDirection = "light_direction",
        Time = "time",
        LightColor = "light_color",
        ExtraLightCount = "extra_light_count",
        ScreenSize = "screen_size",
        ClipRange = "clip_range",
        BoundsLow = "bounds_low",
        BoundsHigh = "bounds_high",
        ExtraLights = "extra_lights",
        LightFocus = "light_focus",
        UvTile = "uv_tile",
        MipLevel = "mip_level",
        GroundHeight = "ground_height",
        MorphWeights = "morph_weights",
        LightPosition = "light_position",
        LightInverseRange = "light_inverse_range",
        LightCone = "light_cone",
        SpriteRegion = "sprite_region",
    }
}

named_enum! {
    /// A field of the prelude's `Surface`.
    SurfaceField {
        Position = "position",
        Normal = "normal",
        Tangent = "tangent",
        Bitangent = "bitangent",
        ViewDirection = "view_direction",
        Uv = "uv",
        Uv1 = "uv1",
        Uv2 = "uv2",
        Uv3 = "uv3",
        Color = "color",
        IsFront = "is_front",
        RestOffset = "rest_offset",
        RestNormal = "rest_normal",
        Numbers = "numbers",
        RepeatIndex = "repeat_index",
        RepeatValue = "repeat_value",
        LightDirection = "light_direction",
        LightColor = "light_color",
        LightAttenuation = "light_attenuation",
        ExtraShadows = "extra_shadows",
        AmbientScale = "ambient_scale",
        OnlyExtraLight = "only_extra_light",
    }
}

impl SurfaceField {
    /// The field of the scene that it is worked out from.
    pub fn scene_source(self) -> Option<SceneField> {
        match self {
            Self::LightDirection => Some(SceneField::LightDirection),
            Self::LightColor => Some(SceneField::LightColor),
            Self::LightAttenuation => Some(SceneField::LightInverseRange),
            _ => None,
        }
    }
}

named_enum! {
    /// An input that `lit` has and `unlit` lacks.
    LitInput {
        Metallic = "metallic",
        Roughness = "roughness",
        Normal = "normal",
        Occlusion = "occlusion",
        Shadow = "shadow",
        Emission = "emission",
        Clearcoat = "clearcoat",
        ClearcoatRoughness = "clearcoat_roughness",
        ClearcoatNormal = "clearcoat_normal",
        SheenColor = "sheen_color",
        SheenRoughness = "sheen_roughness",
        Transmission = "transmission",
        Thickness = "thickness",
        AttenuationColor = "attenuation_color",
        AttenuationDistance = "attenuation_distance",
        Behind = "behind",
        Specular = "specular",
        SpecularColor = "specular_color",
        Ior = "ior",
        Anisotropy = "anisotropy",
        AnisotropyDirection = "anisotropy_direction",
        AnisotropyRotation = "anisotropy_rotation",
        Iridescence = "iridescence",
        IridescenceIor = "iridescence_ior",
        IridescenceThickness = "iridescence_thickness",
        Unlit = "unlit",
        Environment = "environment",
        EnvironmentStrength = "environment_strength",
        EnvironmentAngle = "environment_angle",
        ToneMap = "tone_map",
    }
}

/// A type in a uniform buffer.
#[derive(Clone, Copy, Debug)]
pub struct UniformType {
    pub wgsl: &'static str,
    /// In bytes.
    pub alignment: usize,
    pub array_length: Option<usize>,
}

impl SceneField {
    /// The field's type in the uniform buffer.
    pub fn ty(self) -> UniformType {
        let single = |wgsl: &'static str, alignment: usize| UniformType { wgsl, alignment, array_length: None };
        let array = |wgsl: &'static str, length: usize| UniformType { wgsl, alignment: 16, array_length: Some(length) };
        match self {
            Self::Orthographic
            | Self::Time
            | Self::ExtraLightCount
            | Self::MipLevel
            | Self::GroundHeight
            | Self::LightInverseRange => single("f32", 4),
            Self::ScreenSize | Self::ClipRange | Self::UvTile | Self::LightCone => single("vec2f", 8),
            Self::CameraPosition
            | Self::LightDirection
            | Self::LightColor
            | Self::BoundsLow
            | Self::BoundsHigh
            | Self::LightPosition => single("vec3f", 16),
            Self::LightFocus | Self::SpriteRegion => single("vec4f", 16),
            Self::ObjectToWorld | Self::WorldToObject | Self::WorldToView | Self::ViewToClip => single("mat4x4f", 16),
            Self::ExtraLights => array("SceneLight", crate::graph::scene::MAX_LIGHTS - 1),
            Self::MorphWeights => array("vec4f", 2),
        }
    }

    fn comment(self) -> Option<&'static str> {
        Some(match self {
            Self::Orthographic => "1 under an orthographic camera, 0 under a perspective one.",
            Self::LightDirection => "Unit, towards the light.",
            Self::ScreenSize => "In pixels.",
            Self::ClipRange => "The distances of the near and far planes.",
            Self::BoundsLow => "The corners of the mesh's box, in object space.",
            Self::LightFocus => "The centre and radius of the sphere that a view from the light is fitted to.",
            Self::UvTile => "The corner of the UV square, or else the mip level, that a pass is drawing.",
            Self::MorphWeights => "Of the mesh's first eight morph targets.",
            Self::LightPosition => "The rest of the main light: see `SceneLight`.",
            Self::SpriteRegion => "The corner and size of a sprite's part of its texture, in UV.",
            _ => return None,
        })
    }
}

/// The WGSL that declares `Scene`.
pub(super) fn scene_struct() -> String {
    let mut text = "struct Scene {\n".to_owned();
    for &field in SceneField::ALL {
        if let Some(comment) = field.comment() {
            _ = writeln!(text, "    // {comment}");
        }
        _ = match field.ty() {
            UniformType { wgsl, array_length: Some(length), .. } => {
                writeln!(text, "    {field}: array<{wgsl}, {length}>,")
            }
            UniformType { wgsl, .. } => writeln!(text, "    {field}: {wgsl},"),
        };
    }
    text + "}\n\n"
}

/// A set of [`SceneField`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SceneFields(u64);

impl SceneFields {
    pub fn contains(self, field: SceneField) -> bool {
        self.0 & (1 << field as u32) != 0
    }

    /// Whether it holds any part of the main light.
    pub fn has_light(self) -> bool {
        use SceneField::{LightColor, LightDirection, LightInverseRange};
        [LightDirection, LightColor, LightInverseRange].into_iter().any(|field| self.contains(field))
    }
}

impl std::ops::BitOrAssign for SceneFields {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl FromIterator<SceneField> for SceneFields {
    fn from_iter<I: IntoIterator<Item = SceneField>>(fields: I) -> Self {
        Self(fields.into_iter().fold(0, |bits, field| bits | (1 << field as u32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::outputs;
    use crate::library::source::PRELUDE;

    #[test]
    fn the_surface_fields_are_those_of_the_prelude() {
        let module = naga::front::wgsl::parse_str(&PRELUDE.text).unwrap();
        let (_, surface) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Surface")).unwrap();
        let naga::TypeInner::Struct { members, .. } = &surface.inner else { panic!("`Surface` is no struct") };
        let declared: Vec<&str> = members.iter().filter_map(|member| member.name.as_deref()).collect();
        assert_eq!(declared, Vec::from_iter(SurfaceField::ALL.iter().map(|field| field.name())));
    }

    #[test]
    fn the_lit_inputs_are_those_of_the_node() {
        let lit = outputs::lit().unwrap();
        let unlit = outputs::unlit();
        let own = lit.inputs.iter().map(|input| input.name.as_str()).filter(|name| unlit.input(name).is_none());
        // Its one texture is an environment, so it has no sampler options.
        assert_eq!(Vec::from_iter(own), Vec::from_iter(LitInput::ALL.iter().map(|input| input.name())));
    }
}
