//! Rewrites a node tree until each of its nodes can become Matsmith nodes by itself.

mod geometry;
mod groups;
mod junctions;
mod muting;
mod named_objects;
mod zones;

use super::document::{Endpoint, Node, NodeId, Socket, Tree, Value};
use super::network::{Entry, FRAME, JUNCTION, Network, Role};
use crate::hashing::FastMap;
use crate::import::Report;
pub use geometry::{add_texture_coordinates, hold_shading_normals};
pub use groups::Groups;
pub use junctions::PARAMETER_GROUP;
pub use named_objects::transform_coordinates;

/// The most nodes in a tree, with the copies that inlining and unrolling make.
const MAX_NODES: usize = 10_000;
/// From this version on, Cycles converts no type at a group's boundary, and takes more constants through it.
const BLENDER_5: u32 = 500;

fn too_many_nodes() -> String {
    format!("it would take the graph past {MAX_NODES} nodes")
}

/// The tree with no loop, and with its links led around muted nodes.
pub fn network_of(tree: &Tree) -> Result<Network, String> {
    if tree.nodes.len() > MAX_NODES {
        return Err(format!("it has more than {MAX_NODES} nodes"));
    }
    let mut network = Network::new(tree.clone());
    muting::bypass(&mut network);
    zones::pair(&mut network);
    Ok(network)
}

/// Inlines the groups that cannot be subgraphs, and resolves zones, bundles and menus.
/// With `makes_parameters`, the values of inlined groups' inputs become Value nodes.
pub fn expand(network: &mut Network, groups: &Groups<'_>, makes_parameters: bool, report: &mut Report) {
    groups.inline_calls(network);
    zones::resolve(network, report);
    junctions::dissolve(network, groups.document.version, makes_parameters, report);
    network.sort();
}

/// Nodes to copy, each with its id in the network that it comes from.
type Body = Vec<(NodeId, Entry)>;

impl Network {
    /// Adds a copy of `body` in a new frame, with its left edge at `place`. `ids` maps the nodes that are replaced
    /// and not copied, and gains the copies.
    fn add_copy(&mut self, body: Body, ids: &mut FastMap<NodeId, NodeId>, place: NodeId, title: String) {
        let Node { location, parent, .. } = self[place].node;
        let frame = Node { kind: FRAME.to_owned(), label: title, parent, ..Node::default() };
        let frame = self.add(Entry::new(frame, Role::Added));
        ids.extend(body.iter().enumerate().map(|(number, (id, _))| (*id, NodeId(frame.0 + 1 + number))));
        let places = body.iter().filter(|(_, entry)| !entry.is(FRAME)).map(|(_, entry)| entry.node.location);
        let corner = places.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        for (_, mut entry) in body {
            for id in entry.sources.iter_mut().flatten().map(|source| &mut source.node).chain(&mut entry.zone_input) {
                *id = ids.get(id).copied().unwrap_or(*id);
            }
            entry.node.parent = entry.node.parent.and_then(|parent| ids.get(&parent).copied()).or(Some(frame));
            entry.node.location = [0, 1].map(|axis| entry.node.location[axis] - corner[axis] + location[axis]);
            self.add(Entry { role: Role::Added, canvas: frame.0, ..entry });
        }
    }

    /// Adds a junction with a node's inputs and their links.
    fn add_junction_like(&mut self, node: NodeId, kind: &str) -> NodeId {
        let mut entry = Entry { role: Role::Added, ..self[node].clone() };
        kind.clone_into(&mut entry.node.kind);
        self.add(entry)
    }

    /// Turns a node into a junction. Each output passes on what `source` gives for it, or else 0.
    fn forward(&mut self, node: NodeId, source: impl Fn(&Self, &Socket) -> Option<Endpoint>) {
        let inputs = Vec::from_iter(
            self[node].node.outputs.iter().map(|output| Socket { value: Value::None, ..output.clone() }),
        );
        let sources = inputs.iter().map(|socket| source(self, socket)).collect();
        let entry = &mut self[node];
        entry.sources = sources;
        entry.node.inputs = inputs;
        JUNCTION.clone_into(&mut entry.node.kind);
    }

    /// The output of a junction for the first of its inputs that `is_wanted` accepts.
    fn junction_output(&self, junction: NodeId, is_wanted: impl Fn(&Socket) -> bool) -> Option<Endpoint> {
        let input = self[junction].node.inputs.iter().find(|input| is_wanted(input))?;
        Some(Endpoint { node: junction, socket: input.identifier.clone() })
    }

    /// Turns a node into a junction that passes on another junction's values, by identifier.
    fn forward_from(&mut self, node: NodeId, junction: Option<NodeId>) {
        self.forward(node, |network, output| {
            network.junction_output(junction?, |input| input.identifier == output.identifier)
        });
    }
}
