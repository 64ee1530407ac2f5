//! Node groups and their interfaces.

use std::collections::{HashMap, HashSet};

use super::trees::{HIDE_VALUE, socket_kind, socket_name, socket_value, value_record};
use super::{Error, Reader, declarations};
use crate::import::blender::document::{Group, InterfaceSocket, Node, Socket, SocketKind, Tree, Value};
use crate::import::blender::file::{Record, Version};
use crate::import::blender::upgrade::drop_dangling_links;

const ITEM_IS_INPUT: i32 = 1;
const ITEM_IS_OUTPUT: i32 = 2;
const ITEM_HIDES_VALUE: i32 = 4;

#[derive(Clone, Default)]
struct Interface {
    inputs: Vec<InterfaceSocket>,
    outputs: Vec<InterfaceSocket>,
}

impl Reader {
    /// Reads the groups that the materials use, and those that these use.
    pub(super) fn read_groups(&mut self) -> Result<(), Error> {
        let mut interfaces = Vec::new();
        while let Some(&place) = self.groups.get(interfaces.len()) {
            let file = place.map(|place| self.libraries.file(place.file));
            let Some((place, record)) =
                place.and_then(|place| Some((place, file.as_ref()?.blend.datablock(place.index)?)))
            else {
                interfaces.push(None);
                continue;
            };
            self.document.groups[interfaces.len()].tree = self.tree(place.file, record)?;
            interfaces.push(Some(interface(record)));
        }
        let mut document = std::mem::take(&mut self.document);
        for material in &mut document.materials {
            self.match_interfaces(&mut material.tree, None, &interfaces)?;
        }
        for (group, own) in document.groups.iter_mut().zip(&interfaces) {
            self.match_interfaces(&mut group.tree, own.as_ref(), &interfaces)?;
            let Interface { inputs, outputs } = own.clone().unwrap_or_default();
            *group = Group { inputs, outputs, ..std::mem::take(group) };
        }
        self.document = document;
        Ok(())
    }

    /// The value that an input has in a new node. That of a group comes from its interface.
    pub(super) fn default_input(&self, node: &Node, identifier: &str) -> Option<Value> {
        let Some(group) = node.group else { return declarations::default_input(&node.kind, identifier) };
        let place = self.groups[group.0]?;
        let file = self.libraries.file(place.file);
        let inputs = interface(file.blend.datablock(place.index)?).inputs;
        inputs.iter().find(|input| input.identifier == identifier).map(|input| input.default)
    }

    /// Gives group nodes the sockets that their groups have now: a library may have changed since the file was saved.
    /// A node whose group is missing keeps its own.
    fn match_interfaces(
        &mut self,
        tree: &mut Tree,
        own: Option<&Interface>,
        all: &[Option<Interface>],
    ) -> Result<(), Error> {
        for node in &mut tree.nodes {
            let (inputs, outputs) = match (node.kind.as_str(), own, node.group.and_then(|id| all[id.0].as_ref())) {
                ("NodeGroupInput", Some(own), _) => (&[][..], &own.inputs[..]),
                ("NodeGroupOutput", Some(own), _) => (&own.outputs[..], &[][..]),
                (_, _, Some(group)) => (&group.inputs[..], &group.outputs[..]),
                _ => continue,
            };
            self.count_sockets(inputs.len() + outputs.len())?;
            node.inputs = sockets(inputs, &node.inputs);
            node.outputs = sockets(outputs, &node.outputs);
        }
        drop_dangling_links(tree);
        Ok(())
    }
}

fn sockets(interface: &[InterfaceSocket], saved: &[Socket]) -> Vec<Socket> {
    let saved: HashMap<&str, &Socket> = saved.iter().map(|socket| (socket.identifier.as_str(), socket)).collect();
    let socket = |socket: &InterfaceSocket| {
        let saved = saved.get(socket.identifier.as_str()).filter(|saved| saved.kind == socket.kind);
        Socket {
            identifier: socket.identifier.clone(),
            name: socket_name(&socket.name),
            kind: socket.kind,
            value: saved.map_or(socket.default, |saved| saved.value),
            enabled: true,
            hide_value: socket.hide_value,
        }
    };
    interface.iter().map(socket).collect()
}

fn interface(tree: Record) -> Interface {
    let root = tree.inner("tree_interface").and_then(|interface| interface.inner("root_panel"));
    let mut interface = match root.filter(|_| tree.file.version >= Version(400, 20)) {
        Some(root) => panel_sockets(root),
        None => Interface {
            inputs: tree.list("inputs").map(old_socket).collect(),
            outputs: tree.list("outputs").map(old_socket).collect(),
        },
    };
    for side in [&mut interface.inputs, &mut interface.outputs] {
        let mut seen = HashSet::new();
        side.retain(|socket| seen.insert(socket.identifier.clone()));
    }
    interface
}

/// The sockets of a panel and of the panels in it, from top to bottom.
fn panel_sockets(root: Record) -> Interface {
    let mut interface = Interface::default();
    let mut seen = HashSet::new();
    let mut pending = vec![root];
    while let Some(item) = pending.pop() {
        if item.kind() == "bNodeTreeInterfacePanel" {
            let children = item.addresses("items_array").filter(|address| seen.insert(*address));
            let start = pending.len();
            pending.extend(children.filter_map(|address| item.at(address)));
            pending[start..].reverse();
            continue;
        }
        let kind = kind_named(&item.string("socket_type"));
        let socket = InterfaceSocket {
            identifier: socket_name(&item.string("identifier")),
            name: item.string("name"),
            description: item.string("description"),
            hide_value: item.flag("flag", ITEM_HIDES_VALUE),
            ..valued(kind, value_record(item, "socket_data", kind))
        };
        if item.flag("flag", ITEM_IS_INPUT) {
            interface.inputs.push(socket);
        } else if item.flag("flag", ITEM_IS_OUTPUT) {
            interface.outputs.push(socket);
        }
    }
    interface
}

fn kind_named(socket_type: &str) -> SocketKind {
    let kinds = [
        ("NodeSocketFloat", SocketKind::Float),
        ("NodeSocketInt", SocketKind::Int),
        ("NodeSocketBool", SocketKind::Bool),
        ("NodeSocketVector", SocketKind::Vector),
        ("NodeSocketColor", SocketKind::Color),
        ("NodeSocketShader", SocketKind::Shader),
    ];
    kinds.into_iter().find(|(start, _)| socket_type.starts_with(start)).map_or(SocketKind::Other, |(_, kind)| kind)
}

/// Before 4.0, the interface was two lists of ordinary sockets.
fn old_socket(socket: Record) -> InterfaceSocket {
    let kind = socket_kind(socket);
    InterfaceSocket {
        identifier: socket_name(&socket.text("identifier")),
        name: socket.text("name"),
        description: socket.text("description"),
        hide_value: socket.flag("flag", HIDE_VALUE),
        ..valued(kind, value_record(socket, "default_value", kind))
    }
}

/// A socket with only its type, default and range.
fn valued(kind: SocketKind, value: Option<Record>) -> InterfaceSocket {
    let end = |name| {
        let value = value.filter(|value| value.has(name))?;
        Some(if kind == SocketKind::Int { value.int(name) as f32 } else { value.float(name) })
    };
    InterfaceSocket { kind, default: socket_value(kind, value), min: end("min"), max: end("max"), ..Default::default() }
}
