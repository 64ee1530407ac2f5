//! Inputs that read the geometry while they have no link, and the mapping that a texture node applies to its vector.

use super::BLENDER_5;
use crate::import::blender::document::{Endpoint, Node, Property, Socket, SocketKind, TextureMapping, Value};
use crate::import::blender::geometry_reads::ReadsByNode;
use crate::import::blender::network::{Entry, InputId, Network, Role};
use crate::import::blender::sockets::socket;
use crate::import::blender::table;

const HELD_NORMAL: &str = "\
fn node(surface: Surface, normal: vec3f) -> vec3f {
    let held = cross(surface.tangent, surface.bitangent);
    let agreement = dot(held, normal);
    return select(normal, sign(agreement) * unit(held), abs(agreement) > 0.5);
}
";

/// What an input reads while it has no link.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// A normal or a tangent.
    Direction,
    TextureCoordinate,
}

impl Geometry {
    pub fn read_by(node: &Node, input: &Socket) -> Option<Self> {
        let is_of_shader = input.hide_value && node.outputs.iter().any(|output| output.kind == SocketKind::Shader);
        let reads = input.kind == SocketKind::Vector && (is_of_shader || table::unwired(node, input).is_some());
        reads.then(|| if node.kind.starts_with("ShaderNodeTex") { Self::TextureCoordinate } else { Self::Direction })
    }

    /// Whether Cycles reads it even with a link, if that leads to `stored`, an unlinked socket of a group.
    pub fn replaces(self, stored: &Socket, version: u32) -> bool {
        version < BLENDER_5 || stored.hide_value && self == Self::Direction
    }
}

/// Adds the nodes for unlinked inputs that read the geometry, and for each texture node's own mapping.
pub fn add_texture_coordinates(network: &mut Network) {
    for node in network.ids() {
        for reader in network.inputs_of(node) {
            let input = network.input(reader);
            let unwired = table::unwired(&network[node].node, input).and_then(|source| source.split_once('.'));
            if let Some((kind, output)) = unwired.filter(|_| input.enabled && network.source(reader).is_none()) {
                let outputs = vec![socket(output, input.kind, Value::None)];
                let geometry = Node { kind: kind.to_owned(), name: output.to_owned(), outputs, ..Node::default() };
                let source = network.add_before(node, Entry::new(geometry, Role::Implicit));
                network.link(reader, Some(source));
            }
        }
        let vector = network[node].input_position("Vector").map(|input| InputId { node, input });
        if let Some((mapping, reader)) = network[node].node.texture_mapping.take().zip(vector) {
            for step in mapping_nodes(&mapping) {
                network.insert_before(reader, step);
            }
        }
    }
}

/// In a height that reads Texture Coordinate's Normal, `bump` moves the normal. Cycles holds Geometry's Normal all the
/// same, so that is rebuilt from the tangents, which do not move.
pub fn hold_shading_normals(network: &mut Network, reads: &ReadsByNode) {
    let is_in_height = network.upstream_of(reads.heights(network, |reads| reads.object_normal));
    let is_normal = |source: &Endpoint| network[source.node].is("ShaderNodeNewGeometry") && source.socket == "Normal";
    let readers = network.input_ids().filter(|input| is_in_height[input.node.0]);
    for reader in Vec::from_iter(readers.filter(|input| network.source(*input).is_some_and(is_normal))) {
        let direction = |port: &str| vec![socket(&format!("{port} as y_up"), SocketKind::Vector, Value::None)];
        let node = Node {
            kind: "matsmith:wgsl".to_owned(),
            label: "held normal".to_owned(),
            properties: [("code".to_owned(), Property::Text(HELD_NORMAL.to_owned()))].into(),
            inputs: direction("normal"),
            outputs: direction("out"),
            ..Node::default()
        };
        network.insert_before(reader, node);
    }
}

/// The nodes that apply a mapping, in order. Each takes the vector at its first input.
fn mapping_nodes(mapping: &TextureMapping) -> impl Iterator<Item = Node> + use<> {
    let vector = |identifier: &str, value: [f32; 3]| socket(identifier, SocketKind::Vector, Value::Vector(value));
    let node = |kind: &str, [property, text]: [&str; 2], inputs: Vec<Socket>, output: &str| Node {
        kind: kind.to_owned(),
        name: "Texture Mapping".to_owned(),
        properties: [(property.to_owned(), Property::Text(text.to_owned()))].into(),
        inputs,
        outputs: vec![vector(output, [0.0; 3])],
        ..Node::default()
    };
    let axes =
        mapping.axes.map(|axis| axis.and_then(|axis| ["v.x", "v.y", "v.z"].get(axis).copied()).unwrap_or("v.x * 0"));
    let code = format!("vec3f({})", axes.join(", "));
    let picks_axes = mapping.axes != [Some(0), Some(1), Some(2)];
    let pick = picks_axes.then(|| node("matsmith:expression", ["code", &code], vec![vector("v", [0.0; 3])], "out"));
    let inputs = vec![
        vector("Vector", [0.0; 3]),
        vector("Location", mapping.translation),
        vector("Rotation", mapping.rotation),
        vector("Scale", mapping.scale),
    ];
    pick.into_iter().chain([node("ShaderNodeMapping", ["vector_type", mapping.vector_type], inputs, "Vector")])
}

impl Network {
    /// Puts a node into the link to `reader`, by its first input and output.
    pub(super) fn insert_before(&mut self, reader: InputId, node: Node) {
        let mut entry = Entry::new(node, Role::Added);
        entry.sources[0] = self.source(reader).cloned();
        let source = self.add_before(reader.node, entry);
        self.link(reader, Some(source));
    }
}
