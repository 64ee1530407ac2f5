//! A Unity graph, the same for both of its file formats.

use super::json::{Fields, Json};
use crate::graph::{Note, Point};
use crate::library::Type;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub nodes: Vec<UnityNode>,
    /// Keywords and dropdowns are among them.
    pub properties: Vec<Property>,
    /// Their titles.
    pub groups: Vec<String>,
    pub notes: Vec<(Note, Option<usize>)>,
    /// The node that stands for the blocks, the master node, or a subgraph's outputs.
    pub output: usize,
    /// The objects that hold the render state, each with its class.
    pub targets: Vec<(String, Json)>,
    pub is_subgraph: bool,
}

#[derive(Clone, Debug, Default)]
pub struct UnityNode {
    /// Without its namespace and the ending `Node`.
    pub class: String,
    pub title: String,
    pub fields: Json,
    pub slots: Vec<Slot>,
    pub at: Point,
    pub group: Option<usize>,
    /// The property, keyword or dropdown that it reads.
    pub property: Option<usize>,
    /// Whether it stands for the geometry that an unwired slot reads.
    pub is_implicit: bool,
}

/// A node's position, and that of one of its slots.
pub type End = (usize, usize);

#[derive(Clone, Debug)]
pub struct Slot {
    pub id: i64,
    /// As [`plain`] gives it.
    pub name: String,
    pub label: String,
    /// Without the ending `MaterialSlot`.
    pub class: String,
    pub is_output: bool,
    pub fields: Json,
    pub source: Option<End>,
}

#[derive(Clone, Debug)]
pub struct Property {
    /// Without the ending `ShaderProperty`.
    pub class: String,
    pub fields: Json,
    pub category: Option<String>,
}

/// What a slot carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Fixed(Type),
    DynamicVector,
    DynamicMatrix,
    /// A vector or a matrix.
    DynamicValue,
    /// A sampler state, or something else that no wire of ours carries.
    Other,
}

impl Kind {
    /// Of a slot's or a property's class.
    pub fn of(class: &str) -> Self {
        Self::Fixed(match class.trim_end_matches("Input") {
            "DynamicVector" => return Self::DynamicVector,
            "DynamicMatrix" => return Self::DynamicMatrix,
            "DynamicValue" | "PropertyConnectionState" => return Self::DynamicValue,
            "Boolean" => Type::Bool,
            "Vector1" | "Float" | "Vector1Enum" | "DiffusionProfile" => Type::Float,
            "Vector2" | "UV" => Type::Vec2,
            "Vector3" | "ColorRGB" | "Normal" | "Position" | "Tangent" | "Bitangent" | "ViewDirection" => Type::Vec3,
            "Vector4" | "ColorRGBA" | "Color" | "ScreenPosition" | "VertexColor" => Type::Vec4,
            "Matrix2" => Type::Mat2,
            "Matrix3" => Type::Mat3,
            "Matrix4" => Type::Mat4,
            "Texture" | "Texture2D" | "Texture2DArray" | "Texture3D" | "Cubemap" => Type::Texture,
            "Gradient" => Type::Gradient,
            _ => return Self::Other,
        })
    }

    pub fn is_dynamic(self) -> bool {
        matches!(self, Self::DynamicVector | Self::DynamicMatrix | Self::DynamicValue)
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Fixed(ty) if ty.width().is_some()) || self == Self::DynamicVector
    }
}

/// A name as it is compared: its letters and digits, in lower case.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Slot {
    pub fn new(name: &str, class: &str, is_output: bool) -> Self {
        let (label, class) = (name.to_owned(), class.to_owned());
        Self { id: 0, name: plain(name), label, class, is_output, fields: Json::Null, source: None }
    }

    pub fn kind(&self) -> Kind {
        match Kind::of(&self.class) {
            // Render pipelines add slots of their own, which hold vectors.
            Kind::Other => match self.fields.channels("m_Value").len() {
                0 => Kind::Other,
                width => Kind::Fixed(Type::of_width(width)),
            },
            kind => kind,
        }
    }
}

impl UnityNode {
    pub fn inputs(&self) -> impl Iterator<Item = (usize, &Slot)> {
        self.slots.iter().enumerate().filter(|(_, slot)| !slot.is_output)
    }

    pub fn outputs(&self) -> impl Iterator<Item = (usize, &Slot)> {
        self.slots.iter().enumerate().filter(|(_, slot)| slot.is_output)
    }

    /// By a [`plain`] name, which may be the label, or by `#` and its position.
    pub fn slot(&self, name: &str, is_output: bool) -> Option<usize> {
        if let Some(position) = name.strip_prefix('#') {
            return position.parse().ok();
        }
        let side = || self.slots.iter().enumerate().filter(|(_, slot)| slot.is_output == is_output);
        let found = side().find(|(_, slot)| slot.name == name);
        found.or_else(|| side().find(|(_, slot)| plain(&slot.label) == name)).map(|(position, _)| position)
    }

    pub fn input(&self, name: &str) -> Option<&Slot> {
        self.slots.get(self.slot(&plain(name), false)?)
    }
}

impl Property {
    pub fn label(&self) -> &str {
        self.fields.text("m_Name")
    }

    /// Its name in the shader, by which Unity matches keywords and dropdowns.
    pub fn reference(&self) -> &str {
        let own = self.fields.text("m_OverrideReferenceName");
        if own.is_empty() { self.fields.text("m_DefaultReferenceName") } else { own }
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.class.as_str(), "ShaderKeyword" | "ShaderDropdown")
    }
}

impl Document {
    /// The wire into a slot, seen through redirects. The last of those may have an inline value instead.
    pub fn origin<'d>(&'d self, mut slot: &'d Slot) -> Result<&'d UnityNode, &'d Slot> {
        for _ in 0..self.nodes.len() {
            let source = &self.nodes[slot.source.ok_or(slot)?.0];
            match source.inputs().next().filter(|_| source.class == REDIRECT) {
                Some((_, input)) => slot = input,
                None => return Ok(source),
            }
        }
        Err(slot)
    }

    pub fn property_of(&self, node: &UnityNode) -> Option<&Property> {
        self.properties.get(node.property?)
    }

    /// Whether the slot has a wire that the artist drew.
    pub fn is_wired(&self, slot: &Slot) -> bool {
        slot.source.is_some_and(|(source, _)| !self.nodes[source].is_implicit)
    }
}

pub const REDIRECT: &str = "RedirectNodeData";
