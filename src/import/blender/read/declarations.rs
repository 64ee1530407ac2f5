//! The properties and sockets that each kind of node has, from `nodes.toml` and `old_nodes.toml`.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::Deserialize;

use crate::import::blender::document::{Node, Property, Socket, SocketKind, Value};
use crate::import::blender::file::{Record, Version};

static CURRENT: LazyLock<HashMap<String, Declaration>> = LazyLock::new(|| parse(include_str!("nodes.toml")));
static OLD: LazyLock<HashMap<String, Declaration>> = LazyLock::new(|| parse(include_str!("old_nodes.toml")));

fn parse(text: &str) -> HashMap<String, Declaration> {
    toml_edit::de::from_str(text).expect("the embedded table of Blender's nodes is valid")
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Declaration {
    /// For an old node: the first version that it does not apply to. Without it, it applies to all.
    before: Option<Version>,
    /// Whether each node has sockets of its own.
    open_ended: bool,
    properties: Vec<PropertyDeclaration>,
    inputs: Vec<SocketDeclaration>,
    outputs: Vec<SocketDeclaration>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PropertyDeclaration {
    name: String,
    /// It also gives the type.
    #[serde(with = "Literal")]
    default: Property,
    /// Fields of `bNode`, or after `storage.` of the node's own struct. The first that the file has counts.
    fields: Vec<String>,
    /// For a flag that is one bit of its field.
    bit: Option<i32>,
    /// An enum's identifiers by number.
    items: Option<HashMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(remote = "Property", untagged)]
enum Literal {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SocketDeclaration {
    identifier: String,
    /// If it is not the identifier.
    name: Option<String>,
    #[serde(with = "SocketKindName")]
    kind: SocketKind,
    #[serde(default)]
    default: Vec<f32>,
    #[serde(default)]
    hide_value: bool,
    /// The modes that enable it, if not all do. In one of these, each property must have one of the listed items.
    when: Option<Vec<HashMap<String, Vec<Item>>>>,
}

#[derive(Deserialize)]
struct Item(#[serde(with = "Literal")] Property);

#[derive(Deserialize)]
#[serde(remote = "SocketKind")]
enum SocketKindName {
    Float,
    Int,
    Bool,
    Vector,
    Color,
    Shader,
    Other,
}

/// The properties of a node of this kind, as the file's version has them.
pub fn read_properties(kind: &str, node: Record, storage: Option<Record>) -> BTreeMap<String, Property> {
    let old = OLD.get(kind).filter(|old| old.before.is_none_or(|before| node.file.version < before));
    let properties = CURRENT.get(kind).into_iter().chain(old).flat_map(|declaration| &declaration.properties);
    properties.map(|property| (property.name.clone(), property.read(node, storage))).collect()
}

/// Gives a node exactly the properties and sockets that its kind has in Blender 5.0, with the values that it has.
pub fn conform(node: &mut Node) {
    let Some(declaration) = CURRENT.get(&node.kind) else { return };
    if let Some(old) = OLD.get(&node.kind) {
        let has = |declaration: &Declaration, name: &str| declaration.properties.iter().any(|other| other.name == name);
        node.properties.retain(|name, _| has(declaration, name) || !has(old, name));
    }
    for property in &declaration.properties {
        if !node.properties.contains_key(&property.name) {
            node.properties.insert(property.name.clone(), property.default.clone());
        }
    }
    if !declaration.open_ended {
        node.inputs =
            declaration.inputs.iter().map(|input| input.socket(node.input(&input.identifier), node)).collect();
        node.outputs =
            declaration.outputs.iter().map(|output| output.socket(node.output(&output.identifier), node)).collect();
    }
}

/// The value that an input of a new node of this kind has.
pub fn default_input(kind: &str, identifier: &str) -> Option<Value> {
    let mut inputs = CURRENT.get(kind).into_iter().chain(OLD.get(kind)).flat_map(|declaration| &declaration.inputs);
    inputs.find(|input| input.identifier == identifier).map(SocketDeclaration::default)
}

impl PropertyDeclaration {
    fn read(&self, node: Record, storage: Option<Record>) -> Property {
        let mut places = self.fields.iter().filter_map(|field| match field.strip_prefix("storage.") {
            Some(field) => Some((storage?, field)),
            None => Some((node, field.as_str())),
        });
        let Some((record, field)) = places.find(|(record, field)| record.has(field)) else {
            return self.default.clone();
        };
        match (&self.default, &self.items) {
            // An item that is not known stays a number, which no rule matches.
            (_, Some(items)) => {
                let number = record.int(field).to_string();
                Property::Text(items.get(&number).cloned().unwrap_or(number))
            }
            (Property::Bool(_), _) => Property::Bool(record.flag(field, self.bit.unwrap_or(!0))),
            (Property::Int(_), _) => Property::Int(record.int(field)),
            (Property::Float(_), _) => Property::Float(record.float(field)),
            (Property::Text(_), _) => Property::Text(record.text(field)),
        }
    }
}

impl SocketDeclaration {
    fn socket(&self, saved: Option<&Socket>, node: &Node) -> Socket {
        let holds = |mode: &HashMap<String, Vec<Item>>| {
            mode.iter().all(|(name, items)| items.iter().any(|item| node.properties.get(name) == Some(&item.0)))
        };
        let saved = saved.filter(|saved| saved.kind == self.kind && saved.value != Value::None);
        Socket {
            identifier: self.identifier.clone(),
            name: self.name.as_ref().unwrap_or(&self.identifier).clone(),
            kind: self.kind,
            value: saved.map_or_else(|| self.default(), |saved| saved.value),
            enabled: self.when.as_ref().is_none_or(|modes| modes.iter().any(holds)),
            hide_value: self.hide_value,
        }
    }

    fn default(&self) -> Value {
        let number = |index| self.default.get(index).copied().unwrap_or(0.0);
        match self.kind {
            SocketKind::Float => Value::Float(number(0)),
            SocketKind::Int => Value::Int(number(0) as i32),
            SocketKind::Bool => Value::Bool(number(0) != 0.0),
            SocketKind::Vector => Value::Vector(std::array::from_fn(number)),
            SocketKind::Color => Value::Color(std::array::from_fn(number)),
            SocketKind::Shader | SocketKind::Other => Value::None,
        }
    }
}
