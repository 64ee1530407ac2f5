//! A texture as a graph names it.

use serde::{Deserialize, Serialize};

use super::Value;

/// A texture. A slot's own map comes first, then `file`, then `builtin`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    pub slot: Option<SlotMap>,
    pub file: Option<String>,
    pub builtin: Option<Builtin>,
    pub color_space: Option<ColorSpace>,
    /// Whether only the disc inside the image counts, so that its background stays out of the mips.
    pub matcap: Option<bool>,
    /// `Down` inverts the green channel, so that a DirectX normal map reads as a glTF one.
    pub green: Option<Green>,
    /// The columns and rows of layers, when it is read as an array or a 3D texture.
    pub grid: Option<[u32; 2]>,
    /// Set by the compiler on what a pass's wire carries: the pass's id, and whether this is its depth.
    #[serde(skip)]
    pub pass: Option<(String, bool)>,
}

/// A texture that is drawn in the course of a frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Drawn {
    Pass { id: String, is_depth: bool },
    Builtin(Builtin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Green {
    Up,
    Down,
}

impl Image {
    pub fn file(path: impl Into<String>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    pub fn builtin(builtin: Builtin) -> Self {
        Self { builtin: Some(builtin), ..Self::default() }
    }

    /// What it is where neither a slot nor a file gives it an image.
    pub fn fallback(&self) -> Builtin {
        self.builtin.or(self.slot.map(SlotMap::neutral)).unwrap_or(Builtin::White)
    }

    pub fn drawn(&self) -> Option<Drawn> {
        let builtin = self.builtin.filter(|builtin| builtin.is_drawn() && self.file.is_none());
        self.pass.clone().map(|(id, is_depth)| Drawn::Pass { id, is_depth }).or(builtin.map(Drawn::Builtin))
    }

    /// The image as a value: a bare path, where that says it all.
    pub fn shortest(self) -> Value {
        let path = self.file.clone().filter(|path| super::is_image_path(path) && self == Self::file(path));
        path.map_or(Value::Image(self), Value::Text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorSpace {
    Srgb,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    White,
    Black,
    #[serde(alias = "gray")]
    Grey,
    Normal,
    /// A photo studio's panorama.
    Environment,
    /// What has been drawn so far in this view.
    SceneColor,
    SceneDepth,
    /// The texture that is being drawn, as it was one step of time ago.
    PreviousFrame,
    /// The mip level above the one that is being drawn.
    PreviousLevel,
}

/// The distance that a depth texture holds where nothing was drawn: the largest half float.
const FAR_AWAY: f32 = 65504.0;

impl Builtin {
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::SceneColor | Self::SceneDepth | Self::PreviousFrame | Self::PreviousLevel)
    }

    /// The texture's one linear colour; for the environment, a grey like it; for a drawn one, what it starts as.
    pub fn color(self) -> [f32; 4] {
        match self {
            Self::White => [1.0; 4],
            Self::Black => [0.0, 0.0, 0.0, 1.0],
            Self::Grey | Self::Environment => [0.5, 0.5, 0.5, 1.0],
            Self::Normal => [0.5, 0.5, 1.0, 1.0],
            Self::SceneColor | Self::PreviousFrame | Self::PreviousLevel => [0.0; 4],
            Self::SceneDepth => [0.0, 0.0, 0.0, FAR_AWAY],
        }
    }
}

/// One of the maps that a mesh's material slot brings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SlotMap {
    BaseColor,
    Normal,
    Metallic,
    Roughness,
    Occlusion,
    Emission,
}

impl SlotMap {
    pub fn color_space(self) -> ColorSpace {
        match self {
            Self::BaseColor | Self::Emission => ColorSpace::Srgb,
            _ => ColorSpace::Linear,
        }
    }

    /// What stands in where a slot has no such map.
    pub fn neutral(self) -> Builtin {
        match self {
            Self::BaseColor | Self::Roughness | Self::Occlusion => Builtin::White,
            Self::Metallic | Self::Emission => Builtin::Black,
            Self::Normal => Builtin::Normal,
        }
    }
}
