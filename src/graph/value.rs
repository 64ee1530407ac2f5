//! What an input or a parameter can be set to, and how each is spelled in TOML.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use toml_edit::{InlineTable, Item};

use super::Ramp;
use crate::color::srgb_to_linear;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Bool(bool),
    /// One to four linear channels.
    Vector(Vec<f64>),
    /// sRGB bytes, from `"#rrggbb"` or `"#rrggbbaa"`.
    Color {
        rgb: [u8; 3],
        alpha: Option<u8>,
    },
    /// An option's name or an image's path; the port decides which.
    Text(String),
    Image(Image),
    /// A gradient or a curve.
    Ramp(Ramp),
    /// Two to four rows of as many numbers.
    Matrix(Vec<Vec<f64>>),
    Wire(Wire),
    Param(String),
    /// TOML that means nothing here, kept so that a save loses nothing.
    Invalid {
        toml: String,
        why: String,
    },
}

/// The far end of a wire.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    pub node: String,
    /// `None` is the node's first output.
    pub port: Option<String>,
}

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

impl Value {
    pub fn wire(node: impl Into<String>, port: Option<&str>) -> Self {
        Self::Wire(Wire { node: node.into(), port: port.map(str::to_owned) })
    }

    pub fn as_wire(&self) -> Option<&Wire> {
        match self {
            Self::Wire(wire) => Some(wire),
            _ => None,
        }
    }

    /// The texture that this means on a texture port.
    pub fn as_image(&self) -> Option<Image> {
        match self {
            Self::Image(image) => Some(image.clone()),
            Self::Text(path) => Some(Image::file(path)),
            _ => None,
        }
    }

    /// A number, boolean, vector or colour as four linear channels, and how many of them it gives.
    ///
    /// A scalar fills every channel; a vector is padded with 0, and with 1 for the fourth.
    pub fn channels(&self) -> Option<([f64; 4], usize)> {
        match self {
            Self::Number(number) => Some(([*number; 4], 1)),
            Self::Bool(flag) => Some(([f64::from(u8::from(*flag)); 4], 1)),
            Self::Vector(numbers) if numbers.len() == 1 => Some(([numbers[0]; 4], 1)),
            Self::Vector(numbers) if (2..=4).contains(&numbers.len()) => {
                let mut channels = [0.0, 0.0, 0.0, 1.0];
                channels[..numbers.len()].copy_from_slice(numbers);
                Some((channels, numbers.len()))
            }
            Self::Color { rgb, alpha } => {
                let [r, g, b] = rgb.map(|byte| f64::from(srgb_to_linear(f32::from(byte) / 255.0)));
                let opacity = f64::from(alpha.unwrap_or(255)) / 255.0;
                Some(([r, g, b, opacity], 3 + usize::from(alpha.is_some())))
            }
            _ => None,
        }
        .filter(|(channels, _)| channels.iter().all(|&channel| (channel as f32).is_finite()))
    }

    /// The `vec4f`s in which a shader holds it. A matrix is the columns of a 4×4, padded with the identity.
    pub fn rows(&self) -> Vec<[f64; 4]> {
        match self {
            Self::Ramp(ramp) => ramp.rows(),
            Self::Matrix(rows) => {
                let entry = |row: usize, column: usize| {
                    rows.get(row).and_then(|row| row.get(column)).copied().unwrap_or(f64::from(row == column))
                };
                (0..4).map(|column| std::array::from_fn(|row| entry(row, column))).collect()
            }
            _ => self.channels().map(|(channels, _)| channels).into_iter().collect(),
        }
    }

    /// Two values of one shape can stand in for each other in a live shader. `None` for what no buffer holds.
    pub fn shape(&self) -> Option<(&'static str, usize)> {
        match self {
            Self::Ramp(ramp) => Some((ramp.tag(), 0)),
            Self::Matrix(rows) => Some(("matrix", rows.len())),
            _ => self.channels().map(|(_, width)| ("numbers", width)),
        }
    }

    /// Reads a value as it would stand after `=` in a file. Anything else is taken as a string.
    pub fn parse(text: &str) -> Self {
        text.parse().map_or_else(|_| text.into(), |toml| Self::from_toml(&toml))
    }

    pub(super) fn from_item(item: &Item) -> Self {
        match item {
            Item::Value(toml) => Self::from_toml(toml),
            item => Self::from_toml(&item.clone().into_value().unwrap_or_else(|_| InlineTable::new().into())),
        }
    }

    pub(super) fn from_toml(toml: &toml_edit::Value) -> Self {
        use toml_edit::Value as Toml;
        let number = |toml: &Toml| match toml {
            Toml::Integer(number) => Ok(*number.value() as f64),
            Toml::Float(number) if (*number.value() as f32).is_finite() => Ok(*number.value()),
            Toml::Float(_) => Err("a number must be finite and within ±3.4e38".to_owned()),
            other => Err(format!("expected a number, found {}", other.type_name())),
        };
        let value = match toml {
            Toml::String(text) => Ok((*with_line_feeds(text.value())).into()),
            Toml::Boolean(flag) => Ok(Self::Bool(*flag.value())),
            Toml::Array(array) if (1..=4).contains(&array.len()) => {
                array.iter().map(number).collect::<Result<_, _>>().map(Self::Vector)
            }
            Toml::Array(array) => Err(format!("a vector has 2 to 4 numbers, and this has {}", array.len())),
            Toml::InlineTable(table) => match table.get("text").and_then(Toml::as_str) {
                Some(text) if table.len() == 1 => Ok(Self::Text(with_line_feeds(text).into_owned())),
                _ if table.contains_key("gradient") || table.contains_key("curve") => {
                    Ramp::from_toml(table, table.contains_key("curve")).map(Self::Ramp)
                }
                _ if table.contains_key("matrix") => matrix(table).map(Self::Matrix),
                _ => deserialize(toml.clone()).and_then(|image: Image| {
                    (image.slot.is_some() || image.file.is_some() || image.builtin.is_some())
                        .then_some(Self::Image(image))
                        .ok_or_else(|| "a texture needs `file`, `builtin` or `slot`".to_owned())
                }),
            },
            other => number(other).map(Self::Number),
        };
        value.unwrap_or_else(|why| Self::Invalid { toml: toml.clone().decorated("", "").to_string(), why })
    }

    pub(super) fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Number(number) => toml_number(*number),
            Self::Bool(flag) => (*flag).into(),
            Self::Vector(numbers) => numbers.iter().map(|&number| toml_number(number)).collect(),
            Self::Color { rgb: [r, g, b], alpha: None } => format!("#{r:02x}{g:02x}{b:02x}").into(),
            Self::Color { rgb: [r, g, b], alpha: Some(a) } => format!("#{r:02x}{g:02x}{b:02x}{a:02x}").into(),
            Self::Text(text) if Self::from(text.as_str()) == *self => text.into(),
            Self::Text(text) => InlineTable::from_iter([("text", text)]).into(),
            Self::Image(image) => serialize(image),
            Self::Ramp(ramp) => ramp.to_toml(),
            Self::Matrix(rows) => InlineTable::from_iter([("matrix", serialize(rows))]).into(),
            Self::Wire(Wire { node, port: None }) => format!("@{node}").into(),
            Self::Wire(Wire { node, port: Some(port) }) => format!("@{node}.{port}").into(),
            Self::Param(name) => format!("${name}").into(),
            Self::Invalid { toml, .. } => toml.parse().unwrap_or_else(|_| toml.into()),
        }
    }
}

impl fmt::Display for Value {
    /// The value as a file spells it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}

impl From<&str> for Value {
    /// Reads a string as a file does: `@wire`, `$parameter`, `#colour`, or else text.
    fn from(text: &str) -> Self {
        if let Some(wire) = text.strip_prefix('@') {
            return match wire.split_once('.') {
                Some((node, port)) => Self::wire(node, Some(port)),
                None => Self::wire(wire, None),
            };
        }
        if let Some(name) = text.strip_prefix('$') {
            return Self::Param(name.to_owned());
        }
        let hex = text.strip_prefix('#').filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match hex.and_then(|hex| Some((hex.len(), u32::from_str_radix(hex, 16).ok()?.to_be_bytes()))) {
            Some((6, [_, r, g, b])) => Self::Color { rgb: [r, g, b], alpha: None },
            Some((8, [r, g, b, a])) => Self::Color { rgb: [r, g, b], alpha: Some(a) },
            _ => Self::Text(text.to_owned()),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<const N: usize> From<[f64; N]> for Value {
    fn from(numbers: [f64; N]) -> Self {
        Self::Vector(numbers.to_vec())
    }
}

impl From<Image> for Value {
    fn from(image: Image) -> Self {
        Self::Image(image)
    }
}

fn matrix(table: &InlineTable) -> Result<Vec<Vec<f64>>, String> {
    let rows = table
        .get("matrix")
        .filter(|_| table.len() == 1)
        .and_then(|rows| deserialize::<Vec<Vec<f64>>>(rows.clone()).ok());
    let is_sound = |rows: &Vec<Vec<f64>>| {
        (2..=4).contains(&rows.len())
            && rows.iter().all(|row| row.len() == rows.len() && row.iter().all(|&entry| (entry as f32).is_finite()))
    };
    rows.filter(is_sound).ok_or_else(|| "a matrix is 2, 3 or 4 rows of as many numbers".to_owned())
}

/// Whole numbers are written without `.0`.
fn toml_number(number: f64) -> toml_edit::Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// Text of several lines is the same whichever way its file ends them.
pub(super) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

pub(super) fn deserialize<T: DeserializeOwned>(mut toml: toml_edit::Value) -> Result<T, String> {
    let fields = toml.as_inline_table_mut().into_iter().flat_map(InlineTable::iter_mut);
    for (_, field) in fields.filter(|(_, field)| field.as_str().is_some_and(|text| text.contains('\r'))) {
        *field = with_line_feeds(field.as_str().unwrap_or_default()).into_owned().into();
    }
    T::deserialize(toml.into_deserializer()).map_err(|error| error.message().to_owned())
}

pub(super) fn serialize(value: &impl Serialize) -> toml_edit::Value {
    struct WholeNumbers;
    impl toml_edit::visit_mut::VisitMut for WholeNumbers {
        fn visit_value_mut(&mut self, value: &mut toml_edit::Value) {
            match value.as_float() {
                Some(number) => *value = toml_number(number),
                None => toml_edit::visit_mut::visit_value_mut(self, value),
            }
        }
    }
    let serializer = toml_edit::ser::ValueSerializer::new();
    // The document's types hold only strings, numbers and arrays, which TOML always takes.
    let mut toml = value.serialize(serializer).unwrap_or_else(|_| InlineTable::new().into());
    toml_edit::visit_mut::VisitMut::visit_value_mut(&mut WholeNumbers, &mut toml);
    toml
}
