//! Decides which calls of node groups a subgraph cannot stand for, and inlines those.

use super::geometry::Geometry;
use super::{BLENDER_5, MAX_NODES, named_objects, network_of, too_many_nodes, zones};
use crate::hashing::{FastMap, FastSet};
use crate::import::blender::document::{Document, Group, GroupId, Node, NodeId, SocketKind};
use crate::import::blender::geometry_reads::{GeometryReads, ReadsByNode};
use crate::import::blender::network::{
    CONVERSION, Entry, GROUP, GROUP_INPUT, GROUP_OUTPUT, INPUTS_JUNCTION, InputId, JUNCTION, MATERIAL_OUTPUT, Network,
    Origin, REROUTE,
};

/// How deep groups may nest. A Matsmith graph allows more, so an imported one can still be used as a subgraph.
const MAX_DEPTH: usize = 32;

/// What a group does with one of its inputs.
#[derive(Clone, Default)]
struct Readers {
    kinds: FastSet<SocketKind>,
    geometry: FastSet<Geometry>,
    /// Whether it leads to a Bump's height, which is evaluated again at nearby points.
    feeds_bump: bool,
}

/// A group that can be converted.
pub struct UsableGroup {
    pub network: Network,
    /// The active Group Output.
    pub output: Option<NodeId>,
    /// Whether it, or a group within it, holds a shader, or a repeat zone or coordinates that depend on the caller.
    holds_inlined_nodes: bool,
    /// The fewest nodes that inlining it adds.
    inlined_size: usize,
    /// What its outputs depend on, besides its inputs.
    reads: GeometryReads,
    /// By the input's identifier.
    readers: FastMap<String, Readers>,
}

impl UsableGroup {
    fn is_always_inlined(&self, call: &Node) -> bool {
        self.holds_inlined_nodes || !call.has_only_numbers()
    }
}

/// The node groups of a file.
pub struct Groups<'d> {
    pub document: &'d Document,
    /// `None` for a group that contains itself or nests too deep.
    groups: Vec<Option<Result<UsableGroup, String>>>,
}

impl<'d> Groups<'d> {
    pub fn of(document: &'d Document) -> Self {
        let mut groups = Self { document, groups: document.groups.iter().map(|_| None).collect() };
        // Each round takes the groups whose inner groups are all known, so a recursive one is never taken.
        for _ in 0..MAX_DEPTH {
            let is_known = |id: GroupId| groups.groups[id.0].is_some();
            let is_ready = |(position, group): &(usize, &Group)| {
                !is_known(GroupId(*position)) && group.tree.nodes.iter().filter_map(|node| node.group).all(is_known)
            };
            for (position, group) in Vec::from_iter(document.groups.iter().enumerate().filter(is_ready)) {
                groups.groups[position] = Some(groups.analyse(group));
            }
        }
        groups
    }

    /// The group that a Group node calls, or why it cannot be converted.
    pub fn called_by(&self, call: &Node) -> Result<&UsableGroup, String> {
        match &self.groups[call.group.ok_or("it has no node group")?.0] {
            Some(group) => group.as_ref().map_err(String::clone),
            None => Err(format!("it holds a group that contains itself, or groups nest more than {MAX_DEPTH} deep")),
        }
    }

    /// What the group does with an input of a Group node.
    fn readers_behind(&self, network: &Network, input: InputId) -> Option<&Readers> {
        let call = Some(&network[input.node]).filter(|entry| entry.is(GROUP))?;
        self.called_by(&call.node).ok()?.readers.get(&network.input(input).identifier)
    }

    fn analyse(&self, group: &Group) -> Result<UsableGroup, String> {
        if group.missing {
            return Err("the file that it is linked from is missing, or lacks it".to_owned());
        }
        let mut network = network_of(&group.tree)?;
        let reads = self.reads(&mut network);
        let is_height = |input: &InputId| {
            network[input.node].is("ShaderNodeBump") && network.input(*input).identifier == "Height"
                || self.readers_behind(&network, *input).is_some_and(|readers| readers.feeds_bump)
        };
        let heights = network.input_ids().filter(is_height).filter_map(|input| Some(network.source(input)?.node));
        let feeds_bump = network.upstream_of(heights);
        let mut all_readers: FastMap<String, Readers> = FastMap::default();
        for input in network.input_ids().filter(|input| !network[input.node].is(REROUTE)) {
            let Origin::Output(source) = network.origin(input) else { continue };
            if !network[source.node].is(GROUP_INPUT) {
                continue;
            }
            let readers = all_readers.entry(source.socket.clone()).or_default();
            readers.kinds.insert(network.input(input).kind);
            readers.geometry.extend(Geometry::read_by(&network[input.node].node, network.input(input)));
            readers.feeds_bump |= feeds_bump[input.node.0] || is_height(&input);
            if let Some(inner) = self.readers_behind(&network, input) {
                readers.kinds.extend(&inner.kinds);
                readers.geometry.extend(&inner.geometry);
            }
        }
        let output = network.active(|entry| entry.is(GROUP_OUTPUT));
        let is_used = network.upstream_of(output);
        let is_inlined = |entry: &Entry| {
            entry.node.has_shader_socket()
                || zones::has_linked_count(entry)
                || named_objects::named_by(entry).is_some()
                || self.called_by(&entry.node).is_ok_and(|inner| inner.holds_inlined_nodes)
        };
        let holds_inlined_nodes =
            network.ids().any(|id| network[id].is(MATERIAL_OUTPUT) || is_used[id.0] && is_inlined(&network[id]));
        let added_by = |entry: &Entry| {
            let inner = self.called_by(&entry.node).ok().filter(|inner| inner.is_always_inlined(&entry.node));
            inner.filter(|_| !entry.node.muted).map_or(0, |inner| inner.inlined_size)
        };
        // A frame comes with the copy.
        let inlined_size = network.entries.iter().map(added_by).fold(network.entries.len() + 1, usize::saturating_add);
        let reads = output.map(|output| reads.of_node(output)).unwrap_or_default();
        Ok(UsableGroup { network, output, holds_inlined_nodes, inlined_size, reads, readers: all_readers })
    }

    /// What each node of a network reads of the geometry, inside the groups that it calls too.
    pub fn reads(&self, network: &mut Network) -> ReadsByNode {
        ReadsByNode::of(network, |node| {
            node.group.and_then(|_| self.called_by(node).ok()).map(|group| group.reads).unwrap_or_default()
        })
    }

    /// Inlines each call that needs it, also among the nodes that inlining adds.
    pub(super) fn inline_calls(&self, network: &mut Network) {
        self.inline_with(network, &[]);
        // The normals in such a height are rewritten, which a shared subgraph does not allow.
        for _ in 0..MAX_DEPTH {
            let heights = self.reads(network).heights(network, |reads| reads.object_normal);
            if heights.is_empty() {
                break;
            }
            let count = network.entries.len();
            self.inline_with(network, &network.upstream_of(heights));
            if network.entries.len() == count {
                break;
            }
        }
    }

    /// `is_forced` marks further calls to inline.
    fn inline_with(&self, network: &mut Network, is_forced: &[bool]) {
        let mut call = NodeId(0);
        while let Some(entry) = network.entries.get(call.0) {
            if entry.is(GROUP) {
                let is_forced = is_forced.get(call.0) == Some(&true);
                match self.called_by(&entry.node) {
                    Err(why) => network[call].set_problem(why),
                    Ok(group) if entry.node.muted || !is_forced && !self.needs_inlining(network, call, group) => {}
                    Ok(group) if group.inlined_size.saturating_add(network.entries.len()) > MAX_NODES => {
                        network[call].set_problem(too_many_nodes());
                    }
                    Ok(group) => self.inline(network, call, group),
                }
            }
            call.0 += 1;
        }
    }

    fn needs_inlining(&self, network: &Network, call: NodeId, group: &UsableGroup) -> bool {
        let node = &network[call].node;
        let version = self.document.version;
        let needs_the_caller = |input: InputId| {
            let Some(readers) = self.readers_behind(network, input) else { return false };
            match network.origin(input) {
                Origin::Stored(stored) => {
                    readers.geometry.iter().any(|geometry| geometry.replaces(network.input(stored), version))
                }
                Origin::Output(source) => {
                    let [kind, boundary] = [network.kind_of(source), network.input(input).kind];
                    let path = |reader: &SocketKind| [kind, boundary, *reader];
                    // A subgraph would make 1 of any number but 0, and Cycles keeps the number.
                    let is_number_as_bool = boundary == SocketKind::Bool && kind != boundary;
                    is_number_as_bool
                        || readers.feeds_bump && !network[source.node].is_constant()
                        || version >= BLENDER_5 && readers.kinds.iter().map(path).any(is_changed_at_boundary)
                }
            }
        };
        group.is_always_inlined(node)
            || network.inputs_of(call).any(needs_the_caller)
            || version >= BLENDER_5 && converts_a_result(network, call, group)
    }

    fn inline(&self, network: &mut Network, call: NodeId, group: &UsableGroup) {
        let node = &network[call].node;
        let name = node.group.map(|id| &self.document.groups[id.0].name).filter(|_| node.label.is_empty());
        let title = name.unwrap_or(&node.label).clone();
        let inputs = network.add_junction_like(call, INPUTS_JUNCTION);
        network[inputs].node.label.clone_from(&title);
        let inner = &group.network;
        let mut ids = FastMap::from_iter(inner.ids().filter(|&id| inner[id].is(GROUP_INPUT)).map(|id| (id, inputs)));
        let body = inner.ids().filter(|id| !ids.contains_key(id)).map(|id| (id, inner[id].clone())).collect();
        network.add_copy(body, &mut ids, call, title);
        let results = group.output.map(|output| ids[&output]);
        if let Some(results) = results {
            JUNCTION.clone_into(&mut network[results].node.kind);
        }
        network.forward_from(call, results);
        if self.document.version < BLENDER_5 {
            for junction in results.into_iter().chain([inputs]) {
                add_conversions(network, junction);
            }
        }
    }
}

/// Whether a reader gets another value if a link is converted to a group socket's type on its way.
fn is_changed_at_boundary([source, boundary, reader]: [SocketKind; 3]) -> bool {
    // A colour and a vector become a float in different ways.
    let changes_weights = source != boundary && source.narrows_to(SocketKind::Float) && boundary.narrows_to(reader);
    source.narrows_to(boundary) && reader.narrows_to(boundary) || changes_weights && reader == SocketKind::Float
}

/// Whether a subgraph's typed outputs would change what a reader of the call gets.
fn converts_a_result(network: &Network, call: NodeId, group: &UsableGroup) -> bool {
    let inner = &group.network;
    group.output.into_iter().flat_map(|output| inner.inputs_of(output)).any(|result| {
        let Origin::Output(source) = inner.origin(result) else { return false };
        let socket = inner.input(result);
        let kind = inner.kind_of(source);
        let is_changed = |reader: InputId| {
            matches!(network.origin(reader), Origin::Output(read) if read.node == call && read.socket == socket.identifier)
                && is_changed_at_boundary([kind, socket.kind, network.input(reader).kind])
        };
        kind != socket.kind && network.input_ids().any(is_changed)
    })
}

/// Converts each link into a junction to its socket's type, where that changes the value.
fn add_conversions(network: &mut Network, junction: NodeId) {
    for input in network.inputs_of(junction) {
        let socket = network.input(input).clone();
        if matches!(network.origin(input), Origin::Output(source) if network.kind_of(source).narrows_to(socket.kind)) {
            let inputs = vec![socket];
            let node = Node { kind: CONVERSION.to_owned(), outputs: inputs.clone(), inputs, ..Node::default() };
            network.insert_before(input, node);
        }
    }
}
