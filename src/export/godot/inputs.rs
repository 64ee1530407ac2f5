//! How Godot fills `MsScene` and `MsSurface`.

use std::fmt::Write;

use super::mirror_view::{MirrorView, camera_field};
use super::shader_passes::{Role, ShaderPass};
use crate::compile::{Offset, View};
use crate::diagnostic::{Diagnostic, Subject};
use crate::export::code::{Language, Member, PassCode};
use crate::export::lighting::NO_LIGHT;
use crate::export::model::ExportModel;
use crate::graph::OUTPUT;
use crate::graph::scene::{MAX_LIGHTS, MeshBounds};
use crate::library::{SceneField, SurfaceField};

/// A world-space varying. Godot's built-in ones are in view space, and it transforms a tangent like a normal.
pub struct Varying {
    pub ty: &'static str,
    pub name: &'static str,
    pub value: &'static str,
    needed_by: &'static [SurfaceField],
}

static VARYINGS: [Varying; 5] = [
    Varying {
        ty: "vec3",
        name: "msPosition",
        value: "(MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz",
        needed_by: &[SurfaceField::Position, SurfaceField::ViewDirection],
    },
    Varying {
        ty: "vec3",
        name: "msNormal",
        value: "msUnit(MODEL_NORMAL_MATRIX * NORMAL)",
        needed_by: &[SurfaceField::Normal, SurfaceField::Tangent, SurfaceField::Bitangent],
    },
    Varying {
        ty: "vec4",
        name: "msTangent",
        value: "vec4(msUnit(mat3(MODEL_MATRIX) * TANGENT), dot(cross(NORMAL, TANGENT), BINORMAL))",
        needed_by: &[SurfaceField::Tangent, SurfaceField::Bitangent],
    },
    // Where Godot's glTF importer puts the third and fourth UVs.
    Varying { ty: "vec4", name: "msUvs", value: "CUSTOM0", needed_by: &[SurfaceField::Uv2, SurfaceField::Uv3] },
    Varying {
        ty: "vec2",
        name: "msNumbers",
        value: "vec2(float(VERTEX_ID), float(INSTANCE_ID))",
        needed_by: &[SurfaceField::Numbers],
    },
];

/// A scene value that Godot does not supply, exposed as a uniform instead.
pub struct SceneUniform {
    /// The field of `MsScene` that this uniform fills.
    field: SceneField,
    pub name: &'static str,
    default: SceneValue,
}

#[derive(Clone, Copy)]
enum SceneValue {
    Vector([f32; 3]),
    White,
    Vector4([f32; 4]),
    Float(f32),
    LightCount,
}

const fn uniform(field: SceneField, name: &'static str, default: SceneValue) -> SceneUniform {
    SceneUniform { field, name, default }
}

const UP: SceneValue = SceneValue::Vector([0.0, 1.0, 0.0]);

pub static SCENE_UNIFORMS: [SceneUniform; 15] = [
    uniform(SceneField::LightDirection, "scene_light_direction", SceneValue::Vector([-0.5, 0.6, 0.62])),
    uniform(SceneField::LightColor, "scene_light_color", SceneValue::White),
    uniform(SceneField::ExtraLightCount, "scene_extra_light_count", SceneValue::LightCount),
    uniform(SceneField::ExtraLights, "scene_light_2_direction", UP),
    uniform(SceneField::ExtraLights, "scene_light_2_color", SceneValue::White),
    uniform(SceneField::ExtraLights, "scene_light_3_direction", UP),
    uniform(SceneField::ExtraLights, "scene_light_3_color", SceneValue::White),
    uniform(SceneField::ExtraLights, "scene_light_4_direction", UP),
    uniform(SceneField::ExtraLights, "scene_light_4_color", SceneValue::White),
    uniform(SceneField::BoundsLow, "scene_bounds_low", SceneValue::Vector([-1.0; 3])),
    uniform(SceneField::BoundsHigh, "scene_bounds_high", SceneValue::Vector([1.0; 3])),
    uniform(SceneField::LightFocus, "scene_focus", SceneValue::Vector4([0.0, 0.0, 0.0, 1.0])),
    uniform(SceneField::GroundHeight, "scene_ground_height", SceneValue::Float(-1.0)),
    uniform(SceneField::MorphWeights, "scene_morph_weights_0_to_3", SceneValue::Vector4([0.0; 4])),
    uniform(SceneField::MorphWeights, "scene_morph_weights_4_to_7", SceneValue::Vector4([0.0; 4])),
];

impl SceneUniform {
    /// Every shader of an export declares the same ones, so that the material can set those of its passes.
    pub fn read_by(model: &ExportModel) -> impl Iterator<Item = &'static Self> {
        SCENE_UNIFORMS.iter().filter(|uniform| model.all_passes().any(|pass| pass.code.reads_scene(uniform.field)))
    }

    fn declaration(&self) -> String {
        let name = self.name;
        match self.default {
            SceneValue::Vector([x, y, z]) => format!("uniform vec3 {name} = vec3({x:?}, {y:?}, {z:?});\n"),
            SceneValue::White => format!("uniform vec4 {name} : source_color = vec4(1.0);\n"),
            SceneValue::Vector4([x, y, z, w]) => format!("uniform vec4 {name} = vec4({x:?}, {y:?}, {z:?}, {w:?});\n"),
            SceneValue::Float(value) => format!("uniform float {name} = {value:?};\n"),
            SceneValue::LightCount => format!("uniform int {name} : hint_range(0, 3) = 0;\n"),
        }
    }

    /// The material's value in `.tres` syntax.
    pub fn stored(&self, model: &ExportModel) -> String {
        let extents = model.extents;
        let MeshBounds { center, size } = extents.mesh_bounds.unwrap_or_default();
        let corner = |side: f64| SceneValue::Vector([0, 1, 2].map(|axis| (center[axis] + side * size[axis]) as f32));
        let value = match self.field {
            SceneField::BoundsLow => corner(-0.5),
            SceneField::BoundsHigh => corner(0.5),
            SceneField::GroundHeight => extents.ground_height.map_or(self.default, SceneValue::Float),
            SceneField::LightFocus => extents.focus.map_or(self.default, |focus| SceneValue::Vector4(focus.into())),
            _ => self.default,
        };
        match value {
            SceneValue::Vector([x, y, z]) => format!("Vector3({x}, {y}, {z})"),
            SceneValue::White => "Color(1, 1, 1, 1)".to_owned(),
            SceneValue::Vector4([x, y, z, w]) => format!("Vector4({x}, {y}, {z}, {w})"),
            SceneValue::Float(value) => format!("{value:?}"),
            SceneValue::LightCount => "0".to_owned(),
        }
    }
}

const IS_ORTHOGRAPHIC: &str = "PROJECTION_MATRIX[3][3] > 0.5";

/// The built-in varyings that a pass needs.
pub fn varyings(code: &PassCode) -> impl Iterator<Item = &'static Varying> {
    let is_needed = |&field: &SurfaceField| {
        code.reads_surface(field)
            || (field == SurfaceField::Position && code.moves(Offset::Position))
            || (field == SurfaceField::Normal && code.moves(Offset::Normal))
    };
    VARYINGS.iter().filter(move |varying| varying.needed_by.iter().any(is_needed))
}

/// Declares the scene uniforms that an export reads.
pub fn settings(model: &ExportModel) -> String {
    SceneUniform::read_by(model).map(SceneUniform::declaration).collect()
}

/// Declares the uniforms that the script sets for a shader.
pub fn from_script(shader: &ShaderPass<'_>) -> String {
    let uniforms = [
        ("mat4 msCameraView = mat4(1.0)", shader.role.is_full_screen() && !shader.role.is_spatial()),
        ("mat4 msCameraClip = mat4(1.0)", shader.role.is_full_screen() && !shader.role.is_spatial()),
        ("float msStepTime = 0.0", shader.has_feedback),
        ("float msMipLevel = 0.0", shader.role == Role::Texture),
        ("float msFloorHeight = 0.0", shader.clips_at_floor),
    ];
    uniforms.into_iter().filter(|(_, is_used)| *is_used).map(|(uniform, _)| format!("uniform {uniform};\n")).collect()
}

/// Warns of scene values that the user must set on the material.
pub fn warnings(model: &ExportModel) -> impl Iterator<Item = Diagnostic> {
    let unknown = [
        (SceneField::BoundsLow, "the mesh's box", "set `scene_bounds_low` and `scene_bounds_high` in the material"),
        (SceneField::GroundHeight, "the ground's height", "set `scene_ground_height` in the material"),
        (SceneField::LightFocus, "the scene's focus", "set `scene_focus` to its centre and radius"),
    ];
    let has_mirror = model.offscreen.iter().any(|pass| pass.desc.view == View::Mirror);
    let is_read = move |field: SceneField| {
        model.all_passes().any(|pass| pass.code.reads_scene(field))
            && !(field == SceneField::GroundHeight && has_mirror)
            && model.extents.lacks(field)
    };
    unknown.into_iter().filter(move |(field, ..)| is_read(*field)).map(|(_, what, help)| {
        let problem = Diagnostic::error(format!("Godot does not tell a shader {what}"));
        problem.help(help).on(Subject::node(OUTPUT)).into_warning()
    })
}

/// One of a shader's functions. Each has its own built-ins.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Vertex,
    Fragment,
    Light,
}

/// The statements that declare and fill `scene` and `surface`.
pub fn filling(shader: &ShaderPass<'_>, stage: Stage) -> String {
    let code = &shader.pass.code;
    let mut text =
        if shader.role.is_full_screen() { full_screen_locals(shader.role) } else { MirrorView::of(shader).locals() };
    text.push_str("    MsScene scene;\n");
    for Member { field, .. } in &code.scene {
        let own = of_role(shader, *field, stage).map(|value| vec![value.to_owned()]);
        for (position, value) in own.unwrap_or_else(|| of_scene(*field)).into_iter().enumerate() {
            let index = field.ty().array_length.map(|_| format!("[{position}]")).unwrap_or_default();
            _ = writeln!(text, "    scene.{field}{index} = {value};");
        }
    }
    text.push_str("    MsSurface surface;\n");
    for Member { field, .. } in &code.surface {
        // Which way a triangle winds in UV space says nothing about its side.
        let stage = if shader.role == Role::Uv { Stage::Vertex } else { stage };
        let value = of_flat_surface(shader.role, *field).map_or_else(|| of_surface(code, *field, stage), str::to_owned);
        _ = writeln!(text, "    surface.{field} = {value};");
    }
    text
}

fn full_screen_locals(role: Role) -> String {
    let [view, clip] = match role {
        Role::QuadEffect => ["VIEW_MATRIX", "msProjection(PROJECTION_MATRIX, CLIP_SPACE_FAR)"],
        _ => ["msCameraView", "msCameraClip"],
    };
    let uv = if role == Role::Texture { "UV" } else { "SCREEN_UV" };
    format!(
        "    mat4 msView = {view};
    mat4 msClip = {clip};
    vec2 msUv = {uv};
    mat4 msEye = inverse(msView);
    mat4 msObject = msCovering(msView, msClip);
    vec3 msPosition = (msObject * vec4(2.0 * msUv.x - 1.0, 1.0 - 2.0 * msUv.y, 0.0, 1.0)).xyz;\n"
    )
}

/// A scene field that this shader does not get from Godot's spatial built-ins as they are.
fn of_role(shader: &ShaderPass<'_>, field: SceneField, stage: Stage) -> Option<&'static str> {
    let role = shader.role;
    let is_sprite = role == Role::Sprite;
    Some(match field {
        SceneField::Time if shader.has_feedback => "msStepTime",
        SceneField::MipLevel if role == Role::Texture => "msMipLevel",
        _ if MirrorView::of(shader).reads_camera => return camera_field(field),
        _ if !is_sprite && !role.is_full_screen() => return None,
        SceneField::ObjectToWorld => "msObject",
        SceneField::WorldToObject => "inverse(msObject)",
        SceneField::ViewToClip => "msClip",
        SceneField::WorldToView if is_sprite => "mat4(1.0)",
        SceneField::CameraPosition if is_sprite => "vec3(0.0, 0.0, 1.0)",
        SceneField::Orthographic if is_sprite => "1.0",
        SceneField::ClipRange if is_sprite => "vec2(-1.0, 1.0)",
        SceneField::ScreenSize if is_sprite => "msScreenSize",
        // A flipped sprite's size is negative.
        SceneField::SpriteRegion if is_sprite && stage == Stage::Fragment => {
            "vec4(REGION_RECT.xy, abs(REGION_RECT.zw))"
        }
        SceneField::WorldToView => "msView",
        SceneField::CameraPosition => "msEye[3].xyz",
        SceneField::Orthographic => "float(msClip[3][3] > 0.5)",
        SceneField::ClipRange => "msPlanes(msClip)",
        SceneField::ScreenSize if !role.is_spatial() => "1.0 / SCREEN_PIXEL_SIZE",
        _ => return None,
    })
}

/// The geometry of a sprite, or of the quad that fills the screen.
fn of_flat_surface(role: Role, field: SurfaceField) -> Option<&'static str> {
    let is_sprite = role == Role::Sprite;
    let either = |sprite: &'static str, screen: &'static str| if is_sprite { sprite } else { screen };
    Some(match field {
        _ if !is_sprite && !role.is_full_screen() => return None,
        SurfaceField::Normal => "msUnit(msObject[2].xyz)",
        SurfaceField::Tangent => "msUnit(msObject[0].xyz)",
        SurfaceField::Bitangent => "msUnit(msObject[1].xyz)",
        SurfaceField::ViewDirection => {
            either("vec3(0.0, 0.0, 1.0)", "msUnit(msClip[3][3] > 0.5 ? msEye[2].xyz : msEye[3].xyz - msPosition)")
        }
        SurfaceField::Uv | SurfaceField::Uv1 | SurfaceField::Uv2 | SurfaceField::Uv3 => either("UV", "msUv"),
        SurfaceField::Color => either("msColor", "vec4(1.0)"),
        SurfaceField::IsFront => "true",
        SurfaceField::Numbers => "vec2(0.0)",
        _ => return None,
    })
}

/// The expression for a scene field, or one for each array element.
fn of_scene(field: SceneField) -> Vec<String> {
    let value = match field {
        SceneField::ObjectToWorld => "MODEL_MATRIX",
        SceneField::WorldToObject => "inverse(MODEL_MATRIX)",
        SceneField::WorldToView => "VIEW_MATRIX",
        SceneField::ViewToClip => "msProjection(PROJECTION_MATRIX, CLIP_SPACE_FAR)",
        SceneField::CameraPosition => "INV_VIEW_MATRIX[3].xyz",
        SceneField::Orthographic => &format!("float({IS_ORTHOGRAPHIC})"),
        SceneField::LightDirection => "msUnit(scene_light_direction)",
        SceneField::Time => "TIME",
        SceneField::LightColor => "msLinear(scene_light_color).rgb",
        SceneField::ExtraLightCount => "float(clamp(scene_extra_light_count, 0, 3))",
        SceneField::ScreenSize => "VIEWPORT_SIZE",
        SceneField::ClipRange => "msClipRange(INV_PROJECTION_MATRIX, CLIP_SPACE_FAR)",
        SceneField::BoundsLow => "scene_bounds_low",
        SceneField::BoundsHigh => "scene_bounds_high",
        SceneField::GroundHeight => "scene_ground_height",
        SceneField::ExtraLights => {
            let light = |number: usize| match number {
                2..=4 => format!(
                    "MsSceneLight(msUnit(scene_light_{number}_direction), 0.0, msLinear(scene_light_{number}_color).rgb, 1.0, vec3(0.0), 0.0)"
                ),
                _ => NO_LIGHT.to_owned(),
            };
            return (2..=MAX_LIGHTS).map(light).collect();
        }
        SceneField::LightPosition => "vec3(0.0)",
        SceneField::LightInverseRange => "0.0",
        SceneField::SpriteRegion => "vec4(0.0, 0.0, 1.0, 1.0)",
        SceneField::LightCone => "vec2(0.0, 1.0)",
        // Only a pass that draws a texture sets these.
        SceneField::UvTile => "vec2(0.0)",
        SceneField::MipLevel => "0.0",
        SceneField::MorphWeights => {
            return ["scene_morph_weights_0_to_3", "scene_morph_weights_4_to_7"].map(str::to_owned).into();
        }
        SceneField::LightFocus => "scene_focus",
    };
    vec![value.to_owned()]
}

fn of_surface(code: &PassCode, field: SurfaceField, stage: Stage) -> String {
    let is_front = ["true", "FRONT_FACING", "(msSide > 0.0)"][stage as usize];
    let side = if stage == Stage::Vertex { String::new() } else { format!("({is_front} ? 1.0 : -1.0) * ") };
    match field {
        SurfaceField::Position => "msPosition".to_owned(),
        SurfaceField::Normal => format!("{side}msUnit(msNormal)"),
        SurfaceField::Tangent => format!("{side}msUnit(cross(cross(msNormal, msTangent.xyz), msNormal))"),
        SurfaceField::Bitangent => {
            format!("{side}msUnit(cross(msNormal, msTangent.xyz)) * (msTangent.w < 0.0 ? -1.0 : 1.0)")
        }
        SurfaceField::ViewDirection => {
            format!("msUnit({IS_ORTHOGRAPHIC} ? INV_VIEW_MATRIX[2].xyz : INV_VIEW_MATRIX[3].xyz - msPosition)")
        }
        SurfaceField::Uv => "UV".to_owned(),
        SurfaceField::Uv1 => "UV2".to_owned(),
        SurfaceField::Uv2 => "msUvs.xy".to_owned(),
        SurfaceField::Uv3 => "msUvs.zw".to_owned(),
        SurfaceField::Color if stage == Stage::Light => "msColor".to_owned(),
        SurfaceField::Color => "COLOR".to_owned(),
        SurfaceField::IsFront => is_front.to_owned(),
        SurfaceField::Numbers => "msNumbers".to_owned(),
        SurfaceField::LightDirection | SurfaceField::LightColor => code.main_light(field, Language::Godot),
        SurfaceField::LightAttenuation => "float(1.0)".to_owned(),
        SurfaceField::ExtraShadows | SurfaceField::RestOffset | SurfaceField::RestNormal => "vec3(0.0)".to_owned(),
        // Godot adds ambient light after `fragment`: see `lighting.rs`.
        SurfaceField::AmbientScale | SurfaceField::RepeatIndex => "float(0.0)".to_owned(),
        SurfaceField::RepeatValue | SurfaceField::OnlyExtraLight => "vec4(0.0)".to_owned(),
    }
}
