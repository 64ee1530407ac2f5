//! A graph's reference to a texture.

use serde::{Deserialize, Serialize};

use super::Value;

/// A texture reference. The material slot's map takes precedence, then `file`, then `builtin`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    /// The map to take from each material slot of the mesh.
    pub slot: Option<SlotMap>,
    /// A path, relative to the graph's folder: an image file, or a graph or material that draws the image.
    #[serde(alias = "graph")]
    pub file: Option<String>,
    /// For an image that a graph draws, its width and height in pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
    /// A texture that needs no file.
    pub builtin: Option<Builtin>,
    /// `None` infers it from where the image's channels end up.
    pub color_space: Option<ColorSpace>,
    /// Whether the image is a matcap. Only its disc is used, so that the background does not bleed into the mips.
    pub matcap: Option<bool>,
    /// `Down` inverts the green channel, so that a DirectX normal map reads as a glTF one.
    pub green: Option<Green>,
    /// The columns and rows of layers in the image, when it is read as an array or a 3D texture.
    pub grid: Option<[u32; 2]>,
    /// Whether the file's alpha is read as 1. It describes one file, so no other image inherits it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opaque: bool,
    /// Set by the compiler for a render pass's output.
    #[serde(skip)]
    pub(crate) pass: Option<PassOutput>,
}

/// The colour or the depth that a pass draws.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PassOutput {
    pub id: String,
    pub is_depth: bool,
}

/// A texture that is rendered during a frame instead of being loaded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RenderTexture {
    /// The colour or the depth that a pass draws.
    Pass {
        /// The pass's node.
        id: String,
        /// Whether this is its depth.
        is_depth: bool,
    },
    /// The scene's colour or depth, or a previous frame or level.
    Builtin(Builtin),
}

/// The direction of a normal map's green channel: `Up` for OpenGL and glTF, `Down` for DirectX.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Green {
    /// Towards the top of the image.
    Up,
    /// Towards the bottom of the image.
    Down,
}

impl Image {
    /// An image file, with every setting inferred.
    pub fn file(path: impl Into<String>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    /// A built-in texture.
    pub fn builtin(builtin: Builtin) -> Self {
        Self { builtin: Some(builtin), ..Self::default() }
    }

    /// The built-in texture to use when neither a material slot nor a file supplies an image.
    pub(crate) fn fallback(&self) -> Builtin {
        self.builtin.or(self.slot.map(SlotMap::neutral)).unwrap_or(Builtin::White)
    }

    /// The linear colour of that texture.
    pub(crate) fn fallback_color(&self) -> [f32; 4] {
        self.slot.filter(|_| self.builtin.is_none()).map_or(self.fallback().color(), SlotMap::neutral_color)
    }

    /// The image with each setting that it leaves out taken from `other`.
    pub(crate) fn or_settings_of(self, other: &Self) -> Self {
        Self {
            color_space: self.color_space.or(other.color_space),
            matcap: self.matcap.or(other.matcap),
            green: self.green.or(other.green),
            grid: self.grid.or(other.grid),
            ..self
        }
    }

    /// The image without the settings that it would take from `other` anyway.
    pub(crate) fn without_settings_of(mut self, other: &Self) -> Self {
        self.color_space.take_if(|value| Some(*value) == other.color_space);
        self.matcap.take_if(|value| Some(*value) == other.matcap);
        self.green.take_if(|value| Some(*value) == other.green);
        self.grid.take_if(|value| Some(*value) == other.grid);
        self
    }

    /// Whether its values are floats, which are linear whatever `color_space` says.
    pub(crate) fn is_float(&self) -> bool {
        let is_float_file = |file: &str| [".exr", ".hdr"].iter().any(|suffix| crate::files::has_suffix(file, suffix));
        self.is_graph() || self.file.as_deref().is_some_and(is_float_file)
    }

    /// Whether a graph or a material draws it.
    pub(crate) fn is_graph(&self) -> bool {
        self.file.as_deref().is_some_and(super::paths::is_document_path)
    }

    /// The render target that this refers to, if any.
    pub(crate) fn drawn(&self) -> Option<RenderTexture> {
        let builtin = self.builtin.filter(|builtin| builtin.is_drawn() && self.file.is_none());
        self.pass
            .clone()
            .map(|PassOutput { id, is_depth }| RenderTexture::Pass { id, is_depth })
            .or(builtin.map(RenderTexture::Builtin))
    }

    /// The image as a value: a bare path if nothing else is set.
    pub(crate) fn shortest(self) -> Value {
        let path = self.file.clone().filter(|path| super::is_image_path(path) && self == Self::file(path));
        path.map_or(Value::Image(self), Value::Text)
    }
}

/// How an 8- or 16-bit image's values are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorSpace {
    /// Colours, which are decoded to linear light.
    Srgb,
    /// Numbers, which are read as they are stored.
    Linear,
}

/// A texture that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    /// 1 in every channel.
    White,
    /// Opaque black.
    Black,
    /// A linear 0.5.
    #[serde(alias = "gray")]
    Grey,
    /// A flat tangent-space normal map.
    Normal,
    /// A photo studio's panorama.
    Environment,
    /// What has been drawn so far in this view.
    SceneColor,
    /// The same, with mip levels.
    BlurredScene,
    /// The depth of what has been drawn so far in this view.
    SceneDepth,
    /// The current render target's contents from the previous time step.
    PreviousFrame,
    /// The mip level above the one that is being drawn.
    PreviousLevel,
}

/// The distance that a depth texture holds where nothing was drawn: the largest half float.
const FAR_DEPTH: f32 = 65504.0;

impl Builtin {
    /// Whether the texture is rendered during a frame.
    pub(crate) fn is_drawn(self) -> bool {
        matches!(
            self,
            Self::SceneColor | Self::BlurredScene | Self::SceneDepth | Self::PreviousFrame | Self::PreviousLevel
        )
    }

    /// Whether it shows what has been drawn so far in this view.
    pub(crate) fn is_of_scene(self) -> bool {
        matches!(self, Self::SceneColor | Self::BlurredScene | Self::SceneDepth)
    }

    /// The texture's solid linear colour: an approximate grey for the environment, and the initial value for
    /// a rendered texture.
    pub(crate) fn color(self) -> [f32; 4] {
        match self {
            Self::White => [1.0; 4],
            Self::Black => [0.0, 0.0, 0.0, 1.0],
            Self::Grey | Self::Environment => [0.5, 0.5, 0.5, 1.0],
            Self::Normal => [0.5, 0.5, 1.0, 1.0],
            Self::SceneColor | Self::BlurredScene | Self::PreviousFrame | Self::PreviousLevel => [0.0; 4],
            Self::SceneDepth => [0.0, 0.0, 0.0, FAR_DEPTH],
        }
    }
}

/// One of the texture maps of a mesh's material slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SlotMap {
    /// The base colour, with opacity in alpha.
    BaseColor,
    /// A tangent-space normal map.
    Normal,
    /// Metalness, as grey.
    Metallic,
    /// Perceptual roughness, as grey.
    Roughness,
    /// Ambient occlusion, as grey.
    Occlusion,
    /// Emitted light.
    Emission,
    /// The strength of a clear coat.
    Clearcoat,
    /// Its roughness.
    ClearcoatRoughness,
    /// Its tangent-space normal map.
    ClearcoatNormal,
    /// The colour of sheen.
    SheenColor,
    /// Its roughness.
    SheenRoughness,
    /// How much light passes through.
    Transmission,
    /// How far light travels inside, in object space.
    Thickness,
    /// What white light becomes inside.
    AttenuationColor,
    /// After this distance. 0 absorbs nothing.
    AttenuationDistance,
    /// The strength of a dielectric's reflection.
    Specular,
    /// Its tint.
    SpecularColor,
    /// The index of refraction.
    Ior,
    /// The strength of anisotropy.
    Anisotropy,
    /// The grain in tangent space, in red and green from 0 to 1.
    AnisotropyDirection,
    /// The grain's rotation, in degrees.
    AnisotropyRotation,
    /// The strength of a thin film.
    Iridescence,
    /// Its index of refraction.
    IridescenceIor,
    /// Its thickness, in nanometres.
    IridescenceThickness,
    /// 1 for a material that takes no light.
    Unlit,
}

impl SlotMap {
    pub(crate) fn color_space(self) -> ColorSpace {
        match self {
            Self::BaseColor | Self::Emission | Self::SheenColor | Self::SpecularColor | Self::AttenuationColor => {
                ColorSpace::Srgb
            }
            _ => ColorSpace::Linear,
        }
    }

    /// The texture to use when a material slot has no such map.
    pub(crate) fn neutral(self) -> Builtin {
        match self {
            Self::BaseColor | Self::Roughness | Self::Occlusion => Builtin::White,
            Self::Specular | Self::SpecularColor | Self::AttenuationColor => Builtin::White,
            Self::Normal | Self::ClearcoatNormal => Builtin::Normal,
            _ => Builtin::Black,
        }
    }

    /// The value where a material slot has no such map: glTF's default, for an extension's.
    pub(crate) fn neutral_color(self) -> [f32; 4] {
        let grey = |level: f32| [level, level, level, 1.0];
        match self {
            Self::Ior => grey(1.5),
            Self::IridescenceIor => grey(1.3),
            Self::IridescenceThickness => grey(400.0),
            Self::AnisotropyDirection => [1.0, 0.5, 1.0, 1.0],
            _ => self.neutral().color(),
        }
    }
}
