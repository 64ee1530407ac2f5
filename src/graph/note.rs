//! Notes and frames.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Point, Value};

/// Text on the canvas: a note, or the title of a frame around some nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// The note's text, or a frame's title.
    pub text: String,
    /// Whether it is a frame around nodes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub frame: bool,
    /// What it is tinted with. Without one it has the editor's own colour.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "valid_color")]
    pub color: Option<NoteColor>,
    /// Its top left corner on the canvas.
    pub at: Point,
    /// Its width and height.
    pub size: Point,
}

/// The colour of a note or a frame, as sRGB bytes. A file has it as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoteColor(pub [u8; 3]);

impl Serialize for NoteColor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::Color { rgb: self.0, alpha: None }.to_toml().as_str().serialize(serializer)
    }
}

/// Anything but a colour counts as none, so that a slip does not hide the whole note.
fn valid_color<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NoteColor>, D::Error> {
    Ok(match String::deserialize(deserializer).map(|text| Value::from(text.as_str())) {
        Ok(Value::Color { rgb, .. }) => Some(NoteColor(rgb)),
        _ => None,
    })
}
