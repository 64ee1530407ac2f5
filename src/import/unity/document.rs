//! A Unity graph, the same for both of its file formats.

use serde_json::json;

use super::json::{Fields, Json};
use crate::graph::{Note, Point};
pub use crate::import::names::normalize_name;
use crate::library::Type;

/// A parsed `.shadergraph` or `.shadersubgraph` file.
#[derive(Clone, Debug, Default)]
pub struct UnityDocument {
    pub nodes: Vec<UnityNode>,
    /// The blackboard's properties, keywords and dropdowns.
    pub properties: Vec<Property>,
    /// The title of each group.
    pub groups: Vec<String>,
    /// Each sticky note, with the index of its group.
    pub notes: Vec<(Note, Option<usize>)>,
    /// The index of the output node: the merged blocks, the master node, or a subgraph's outputs.
    pub output: usize,
    /// The objects that hold the render state, each with its class.
    pub targets: Vec<(String, Json)>,
    pub is_subgraph: bool,
}

#[derive(Clone, Debug, Default)]
pub struct UnityNode {
    /// The C# class name, without its namespace and the suffix `Node`.
    pub class: String,
    pub title: String,
    pub fields: Json,
    pub slots: Vec<Slot>,
    pub at: Point,
    pub group: Option<usize>,
    /// The index of the property, keyword or dropdown that the node reads.
    pub property: Option<usize>,
    /// Whether the importer added the node to supply the geometry that an unwired slot reads.
    pub is_implicit: bool,
}

/// One end of a wire: a node's index, and a slot's index in that node.
pub type SlotRef = (usize, usize);

/// An input or output port of a Unity node.
#[derive(Clone, Debug)]
pub struct Slot {
    pub(crate) id: i64,
    /// The slot's name in the shader, after [`normalize_name`].
    pub name: String,
    pub(crate) label: String,
    /// The C# class name, without the suffix `MaterialSlot`.
    pub(crate) class: String,
    pub(crate) is_output: bool,
    pub(crate) fields: Json,
    /// The output slot that is wired to this input.
    pub(crate) source: Option<SlotRef>,
}

/// A blackboard property, keyword or dropdown.
#[derive(Clone, Debug)]
pub struct Property {
    /// The C# class name, without the suffix `ShaderProperty`.
    pub class: String,
    pub fields: Json,
    pub category: Option<String>,
}

/// The type of a slot. A dynamic slot takes its width from the node's wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Fixed(Type),
    DynamicVector,
    DynamicMatrix,
    /// A vector or a matrix.
    DynamicValue,
    /// A sampler state, or anything else that no Matsmith wire can carry.
    Other,
}

impl SlotKind {
    /// The kind for a slot's or a property's class.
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

    /// Whether this is a scalar or a vector.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Fixed(ty) if ty.width().is_some()) || self == Self::DynamicVector
    }
}

impl Slot {
    pub(crate) fn new(name: &str, class: &str, is_output: bool) -> Self {
        let label = name.to_owned();
        let class = class.to_owned();
        Self { id: 0, name: normalize_name(name), label, class, is_output, fields: Json::Null, source: None }
    }

    pub(crate) fn kind(&self) -> SlotKind {
        match SlotKind::of(&self.class) {
            // Render pipelines add slots of their own, which hold vectors.
            SlotKind::Other => match self.fields.channels("m_Value").len() {
                0 => SlotKind::Other,
                width => SlotKind::Fixed(Type::of_width(width)),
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

    /// Finds a slot's index by its normalized name or label, or by `#INDEX`.
    pub fn slot(&self, name: &str, is_output: bool) -> Option<usize> {
        if let Some(position) = name.strip_prefix('#') {
            return position.parse().ok();
        }
        let candidates = || self.slots.iter().enumerate().filter(|(_, slot)| slot.is_output == is_output);
        let found = candidates().find(|(_, slot)| slot.name == name);
        found
            .or_else(|| candidates().find(|(_, slot)| normalize_name(&slot.label) == name))
            .map(|(position, _)| position)
    }

    pub fn input(&self, name: &str) -> Option<&Slot> {
        self.slots.get(self.slot(&normalize_name(name), false)?)
    }
}

impl Property {
    /// A property that Unity's graph lacks: a choice of `options`, or without any a boolean.
    pub fn added(label: &str, options: &[&str], value: usize) -> Self {
        let class = if options.is_empty() { "Boolean" } else { OPTION };
        let fields = json!({ "m_Name": label, "m_Value": value, OPTION: options, IS_TENTATIVE: true });
        Self { class: class.to_owned(), fields, category: None }
    }

    /// The same for a whole number.
    pub fn added_integer(label: &str, value: i64) -> Self {
        let fields = json!({ "m_Name": label, "m_Value": value, "m_FloatType": 2, IS_TENTATIVE: true });
        Self { class: "Vector1".to_owned(), fields, category: None }
    }

    pub fn label(&self) -> &str {
        self.fields.text("m_Name")
    }

    /// The property's name in the shader, by which Unity matches keywords and dropdowns.
    pub fn reference(&self) -> &str {
        let custom = self.fields.text("m_OverrideReferenceName");
        if custom.is_empty() { self.fields.text("m_DefaultReferenceName") } else { custom }
    }

    pub fn is_keyword(&self) -> bool {
        self.class == "ShaderKeyword"
    }

    /// Whether a subgraph shares this with its callers, as it does a keyword. It is then no input of the subgraph.
    pub fn is_shared(&self) -> bool {
        self.is_keyword() || self.fields[IS_SHARED] == true
    }

    /// Whether Unity takes the two for the same property or keyword.
    pub fn has_name_of(&self, other: &Self) -> bool {
        self.class == other.class && self.reference() == other.reference()
    }

    /// Whether this is a keyword or a dropdown.
    pub fn is_choice(&self) -> bool {
        matches!(self.class.as_str(), "ShaderKeyword" | "ShaderDropdown")
    }
}

impl UnityDocument {
    /// The node that feeds a slot, following redirects.
    /// `Err` holds the unwired slot where the chain ends, with its inline value.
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

/// The class of Unity's redirect (reroute) node.
pub const REDIRECT: &str = "RedirectNodeData";
/// The class of an added property that chooses a node's option, and its field that lists the options.
pub const OPTION: &str = "Option";
/// The field that marks a property which a node declares, and not the blackboard.
pub const IS_SHARED: &str = "IsShared";
/// The field that marks a property which the importer added, and which is left out unless a node reads it.
pub const IS_TENTATIVE: &str = "IsTentative";
