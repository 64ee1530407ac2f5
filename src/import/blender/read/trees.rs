//! Node trees: their nodes, sockets and links.

use std::collections::{HashMap, HashSet};

use super::libraries::full_name;
use super::{Error, Reader, declarations, name_of, node_data};
use crate::import::blender::animation;
use crate::import::blender::document::{Endpoint, Link, Node, NodeId, Property, Socket, SocketKind, Tree, Value};
use crate::import::blender::file::Record;
use crate::import::blender::upgrade::upgrade;

const COLLAPSED: i32 = 1 << 3;
const MUTED: i32 = 1 << 9;
const CUSTOM_COLOR: i32 = 1 << 15;
const LINK_MUTED: i32 = 1 << 4;
const UNAVAILABLE: i32 = 1 << 3;
pub const HIDE_VALUE: i32 = 1 << 7;
const MENU_SOCKET: i32 = 15;
const MAX_SOCKET_NAME: usize = 63;
/// Bounds the work on frames that contain each other.
const MAX_FRAME_DEPTH: usize = 64;
/// What an upgrade may add to a node, for the limit on sockets.
const ADDED_SOCKETS: usize = 32;

/// A tree's sockets by address.
#[derive(Default)]
struct Endpoints {
    inputs: HashMap<u64, Endpoint>,
    outputs: HashMap<u64, Endpoint>,
}

impl Reader {
    /// Reads a `bNodeTree` of the file `file`, and upgrades it.
    pub(super) fn tree(&mut self, file: usize, record: Record) -> Result<Tree, Error> {
        let records = record.addressed_list("nodes");
        let ids: HashMap<u64, NodeId> = (0..).zip(&records).map(|(id, (address, _))| (*address, NodeId(id))).collect();
        let mut endpoints = Endpoints::default();
        let mut tree = Tree::default();
        for &(address, record) in &records {
            let mut node = self.node(file, record);
            node.parent = ids.get(&record.address("parent")).copied();
            node.inputs.extend(sockets(record, "inputs", ids[&address], &mut endpoints.inputs));
            node.outputs = sockets(record, "outputs", ids[&address], &mut endpoints.outputs);
            self.count_sockets(node.inputs.len() + node.outputs.len() + ADDED_SOCKETS)?;
            tree.nodes.push(node);
        }
        for (index, (_, record)) in records.iter().enumerate() {
            let frames = std::iter::successors(tree.nodes[index].parent, |frame| tree.node(*frame).parent);
            tree.nodes[index].location =
                location(*record, frames.take(MAX_FRAME_DEPTH).map(|frame| records[frame.0].1));
        }
        pair_zones(&mut tree, &records);
        let link = |link: Record| {
            let from = endpoints.outputs.get(&link.address("fromsock"))?.clone();
            let to = endpoints.inputs.get(&link.address("tosock"))?.clone();
            Some(Link { from, to, muted: link.flag("flag", LINK_MUTED) })
        };
        tree.links = record.list("links").filter_map(link).collect();
        let curves = self.curves(file, record);
        let tree =
            animation::apply(tree, curves, self.document.timeline, |node, input| self.default_input(node, input));
        self.count_sockets(
            tree.nodes[records.len()..].iter().map(|node| node.inputs.len() + node.outputs.len()).sum(),
        )?;
        Ok(upgrade(tree, records.len(), record.file.version))
    }

    /// All but its place and its sockets.
    fn node(&mut self, file: usize, record: Record) -> Node {
        let kind = record.text("idname");
        let storage = record.follow("storage");
        let mut node = Node {
            name: record.text("name"),
            label: record.text("label"),
            size: [record.float("width"), record.float("height")],
            color: Some(record.floats("color")).filter(|_| record.flag("flag", CUSTOM_COLOR)),
            muted: record.flag("flag", MUTED),
            collapsed: record.flag("flag", COLLAPSED),
            properties: declarations::read_properties(&kind, record, storage),
            kind,
            ..Node::default()
        };
        if let Some(storage) = storage {
            node_data::read(storage, &mut node);
        }
        if let Some(datablock) = record.datablock("id") {
            self.attach(file, datablock, &mut node);
        }
        node
    }

    /// Gives a node the datablock that it points at.
    fn attach(&mut self, file: usize, datablock: Record, node: &mut Node) {
        match full_name(datablock).get(..2) {
            Some("NT") => {
                // An add-on's node that is made of a group draws as that group.
                node.kind = "ShaderNodeGroup".to_owned();
                node.group = Some(self.group_id(file, datablock));
            }
            Some("IM") => {
                let image = self.image_id(file, datablock);
                node.image = Some(image);
                if node.properties.get("is_color") == Some(&Property::Bool(false)) {
                    self.document.images[image.0].color_space = "Non-Color".to_owned();
                }
            }
            Some("OB") => _ = node.properties.insert("object".to_owned(), Property::Text(name_of(datablock))),
            Some("TX") if node.kind == "NodeFrame" => {
                let lines = Vec::from_iter(datablock.list("lines").map(|line| line.string("line")));
                node.properties.insert("text".to_owned(), Property::Text(lines.join("\n")));
            }
            _ => {}
        }
    }
}

/// Gives the input node of each zone the name of its output node, as `paired_output`.
fn pair_zones(tree: &mut Tree, records: &[(u64, Record)]) {
    let by_identifier: HashMap<i32, Record> = records.iter().map(|(_, node)| (node.int("identifier"), *node)).collect();
    for (node, (_, record)) in tree.nodes.iter_mut().zip(records) {
        let zone = record.follow("storage").filter(|storage| storage.has("output_node_id"));
        if let Some(output) = zone.and_then(|zone| by_identifier.get(&zone.int("output_node_id"))) {
            node.properties.insert("paired_output".to_owned(), Property::Text(output.text("name")));
        }
    }
}

/// The number N of a menu socket's choice, for which a Menu Switch has the sockets `Item_N`.
fn menu_choice(socket: Record) -> Option<Value> {
    let menu =
        (socket.int("type") == MENU_SOCKET).then(|| socket.follow_as("default_value", "bNodeSocketValueMenu"))??;
    Some(Value::Int(menu.int("value")))
}

/// Before 4.4, a location was relative to the frame that the node is in.
fn location<'f>(node: Record<'f>, frames: impl Iterator<Item = Record<'f>>) -> [f32; 2] {
    if node.has("location") {
        return node.floats("location");
    }
    let start = [node.float("offsetx"), node.float("offsety")];
    let sum = frames.chain([node]).fold(start, |[x, y], record| [x + record.float("locx"), y + record.float("locy")]);
    sum.map(|coordinate| if coordinate.is_finite() { coordinate } else { 0.0 })
}

/// The inputs or the outputs of a node. They are also added to `endpoints`.
fn sockets(node: Record, side: &str, id: NodeId, endpoints: &mut HashMap<u64, Endpoint>) -> Vec<Socket> {
    let is_reroute = node.text("idname") == "NodeReroute";
    let mut seen = HashSet::new();
    let mut sockets = Vec::new();
    for (address, record) in node.addressed_list(side) {
        let name = record.text("name");
        let mut identifier = socket_name(&record.text("identifier"));
        if is_reroute {
            identifier = if side == "inputs" { "Input" } else { "Output" }.to_owned();
        } else if let Some(number) = identifier.strip_prefix(&name).and_then(|rest| rest.strip_prefix('.')) {
            // Some versions before 3.0 wrote `Value.001`.
            identifier = format!("{name}_{number}");
        }
        // That is the empty socket at the end of a Group Input or Output.
        if identifier == "__extend__" || !seen.insert(identifier.clone()) {
            continue;
        }
        endpoints.insert(address, Endpoint { node: id, socket: identifier.clone() });
        let kind = socket_kind(record);
        sockets.push(Socket {
            identifier,
            name,
            kind,
            value: menu_choice(record)
                .unwrap_or_else(|| socket_value(kind, value_record(record, "default_value", kind))),
            enabled: !record.flag("flag", UNAVAILABLE),
            hide_value: record.flag("flag", HIDE_VALUE),
        });
    }
    sockets
}

/// As long as Blender lets a node's socket have it. Each link and group node gets a copy.
pub fn socket_name(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_SOCKET_NAME)].to_owned()
}

pub fn socket_kind(socket: Record) -> SocketKind {
    match socket.int("type") {
        0 => SocketKind::Float,
        1 => SocketKind::Vector,
        2 => SocketKind::Color,
        3 => SocketKind::Shader,
        4 => SocketKind::Bool,
        6 => SocketKind::Int,
        _ => SocketKind::Other,
    }
}

/// The struct that holds a socket's value and range.
pub fn value_record<'f>(socket: Record<'f>, pointer: &str, kind: SocketKind) -> Option<Record<'f>> {
    let name = match kind {
        SocketKind::Float => "bNodeSocketValueFloat",
        SocketKind::Int => "bNodeSocketValueInt",
        SocketKind::Bool => "bNodeSocketValueBoolean",
        SocketKind::Vector => "bNodeSocketValueVector",
        SocketKind::Color => "bNodeSocketValueRGBA",
        SocketKind::Shader | SocketKind::Other => return None,
    };
    socket.follow_as(pointer, name)
}

pub fn socket_value(kind: SocketKind, record: Option<Record>) -> Value {
    match (kind, record) {
        (SocketKind::Float, Some(record)) => Value::Float(record.float("value")),
        (SocketKind::Int, Some(record)) => Value::Int(record.int("value")),
        (SocketKind::Bool, Some(record)) => Value::Bool(record.int("value") != 0),
        (SocketKind::Vector, Some(record)) => {
            let [x, y, z] = record.floats("value");
            Value::Vector([x, y, if record.int("dimensions") == 2 { 0.0 } else { z }])
        }
        (SocketKind::Color, Some(record)) => Value::Color(record.floats("value")),
        _ => Value::None,
    }
}
