//! A node tree in the form that the importer rewrites, in which each input knows its one source.

use std::ops::{Index, IndexMut};

use super::document::{Endpoint, Link, Node, NodeId, Property, Socket, SocketKind, Tree};

pub const FRAME: &str = "NodeFrame";
pub const REROUTE: &str = "NodeReroute";
pub const GROUP: &str = "ShaderNodeGroup";
pub const GROUP_INPUT: &str = "NodeGroupInput";
pub const GROUP_OUTPUT: &str = "NodeGroupOutput";
pub const MATERIAL_OUTPUT: &str = "ShaderNodeOutputMaterial";
pub const VALUE: &str = "ShaderNodeValue";
pub const RGB: &str = "ShaderNodeRGB";
pub const COMBINE_BUNDLE: &str = "NodeCombineBundle";
/// What is left of the boundary of an inlined group or zone. Each output is the input with the same identifier.
pub const JUNCTION: &str = "importer:junction";
/// A junction for a group's inputs, whose values may become parameters.
pub const INPUTS_JUNCTION: &str = "importer:inputs";
/// Gives the value that its output stores, and becomes no node.
pub const CONSTANT: &str = "importer:constant";
/// Converts its input to its socket's type, which a reroute does not.
pub const CONVERSION: &str = "importer:conversion";

/// The property that holds [`Entry::problem`], so that a copy of the node has it too.
const PROBLEM: &str = "importer:problem";

/// Why a node is in the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The artist put it on this canvas, so it is kept even if nothing reads it.
    Placed,
    /// The importer added or copied it.
    Added,
    /// It supplies the geometry that an input without a link reads.
    Implicit,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub node: Node,
    /// For each input, the output that is linked to it.
    pub sources: Vec<Option<Endpoint>>,
    pub role: Role,
    /// The same for nodes that the artist laid out together.
    pub canvas: usize,
    /// For the output node of a zone, its input node.
    pub zone_input: Option<NodeId>,
}

impl Entry {
    pub fn new(node: Node, role: Role) -> Self {
        Self { sources: vec![None; node.inputs.len()], node, role, canvas: 0, zone_input: None }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.node.kind == kind
    }

    /// Why it has to be a placeholder.
    pub fn problem(&self) -> Option<&str> {
        self.node.text(PROBLEM)
    }

    pub fn set_problem(&mut self, why: String) {
        self.node.properties.insert(PROBLEM.to_owned(), Property::Text(why));
    }

    pub fn is_constant(&self) -> bool {
        self.is(VALUE) || self.is(RGB) || self.is(CONSTANT)
    }

    pub fn is_junction(&self) -> bool {
        self.is(JUNCTION) || self.is(INPUTS_JUNCTION) || self.is(COMBINE_BUNDLE)
    }

    pub fn input_position(&self, identifier: &str) -> Option<usize> {
        self.node.inputs.iter().position(|socket| socket.identifier == identifier)
    }

    pub fn output_position(&self, identifier: &str) -> Option<usize> {
        self.node.outputs.iter().position(|socket| socket.identifier == identifier)
    }

    pub fn source_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.sources.iter().flatten().map(|source| source.node)
    }
}

/// An input socket, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputId {
    pub node: NodeId,
    pub input: usize,
}

/// Where an input's value comes from, behind any reroutes and junctions.
pub enum Origin<'n> {
    Output(&'n Endpoint),
    /// The value that this input stores: the one that was asked about, or a junction's.
    Stored(InputId),
}

#[derive(Clone, Debug, Default)]
pub struct Network {
    pub entries: Vec<Entry>,
}

impl Index<NodeId> for Network {
    type Output = Entry;

    fn index(&self, id: NodeId) -> &Entry {
        &self.entries[id.0]
    }
}

impl IndexMut<NodeId> for Network {
    fn index_mut(&mut self, id: NodeId) -> &mut Entry {
        &mut self.entries[id.0]
    }
}

impl Network {
    /// The tree without the links that Blender ignores.
    pub fn new(tree: Tree) -> Self {
        let mut network = Self { entries: tree.nodes.into_iter().map(|node| Entry::new(node, Role::Placed)).collect() };
        for Link { from, to, .. } in tree.links.into_iter().filter(|link| !link.muted) {
            let is_enabled = network.output(&from).is_some_and(|socket| socket.enabled);
            let reader = &mut network[to.node];
            if let Some(input) = reader.input_position(&to.socket)
                && is_enabled
                && reader.node.inputs[input].enabled
            {
                reader.sources[input] = Some(from);
            }
        }
        network
    }

    /// Lets `edit` append nodes to the tree, and change its links.
    pub fn edit_as_tree<R>(&mut self, edit: impl FnOnce(&mut Tree) -> R) -> R {
        let link = |reader: InputId| {
            let to = Endpoint { node: reader.node, socket: self.input(reader).identifier.clone() };
            Some(Link { from: self.source(reader)?.clone(), to, muted: false })
        };
        let links = self.input_ids().filter_map(link).collect();
        let nodes = self.entries.iter_mut().map(|entry| std::mem::take(&mut entry.node)).collect();
        let mut tree = Tree { nodes, links, ..Tree::default() };
        let result = edit(&mut tree);
        let mut before = std::mem::replace(self, Self::new(tree)).entries.into_iter();
        for (position, entry) in self.entries.iter_mut().enumerate() {
            match before.next() {
                Some(Entry { role, canvas, .. }) => {
                    entry.role = role;
                    entry.canvas = canvas;
                }
                None => {
                    entry.role = Role::Added;
                    entry.canvas = position;
                }
            }
        }
        result
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.entries.len()).map(NodeId)
    }

    pub fn inputs_of(&self, node: NodeId) -> impl Iterator<Item = InputId> + use<> {
        (0..self[node].sources.len()).map(move |input| InputId { node, input })
    }

    pub fn input_ids(&self) -> impl Iterator<Item = InputId> {
        self.ids().flat_map(|node| self.inputs_of(node))
    }

    pub fn input(&self, id: InputId) -> &Socket {
        &self[id.node].node.inputs[id.input]
    }

    pub fn output(&self, endpoint: &Endpoint) -> Option<&Socket> {
        self[endpoint.node].node.output(&endpoint.socket)
    }

    pub fn kind_of(&self, output: &Endpoint) -> SocketKind {
        self.output(output).map_or(SocketKind::Other, |socket| socket.kind)
    }

    pub fn source(&self, id: InputId) -> Option<&Endpoint> {
        self[id.node].sources[id.input].as_ref()
    }

    /// Whether an input has a link in Blender.
    pub fn is_linked(&self, input: InputId) -> bool {
        self.source(input).is_some_and(|source| self[source.node].role != Role::Implicit)
    }

    pub fn link(&mut self, reader: InputId, source: Option<Endpoint>) {
        self[reader.node].sources[reader.input] = source;
    }

    pub fn add(&mut self, entry: Entry) -> NodeId {
        self.entries.push(entry);
        NodeId(self.entries.len() - 1)
    }

    /// Adds a node to the left of `reader`, in the same frame, and returns its first output.
    pub fn add_before(&mut self, reader: NodeId, mut entry: Entry) -> Endpoint {
        let Node { location: [x, y], parent, .. } = self[reader].node;
        entry.node.location = [x - 160.0, y];
        entry.node.parent = parent;
        entry.canvas = self[reader].canvas;
        let socket = entry.node.outputs.first().map(|socket| socket.identifier.clone()).unwrap_or_default();
        Endpoint { node: self.add(entry), socket }
    }

    /// The input that an output of a junction or a reroute passes on.
    pub fn passed_input(&self, output: &Endpoint) -> Option<InputId> {
        let entry = &self[output.node];
        let input = match entry.is(REROUTE) {
            true => (!entry.sources.is_empty()).then_some(0),
            false => entry.is_junction().then(|| entry.input_position(&output.socket))?,
        };
        Some(InputId { node: output.node, input: input? })
    }

    /// A link from a reroute that has no source counts as no link.
    pub fn origin(&self, reader: InputId) -> Origin<'_> {
        let mut stored = reader;
        let mut current = reader;
        // The count ends a loop, which only a damaged zone can close.
        for _ in self.ids() {
            let Some(source) = self.source(current) else { break };
            let Some(passed) = self.passed_input(source) else { return Origin::Output(source) };
            current = passed;
            if !self[passed.node].is(REROUTE) {
                stored = passed;
            }
        }
        Origin::Stored(stored)
    }

    /// The nodes, each after its sources. Removes the links that close a loop.
    pub fn sort(&mut self) -> Vec<NodeId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let mut visits = vec![Visit::New; self.entries.len()];
        let mut order = Vec::with_capacity(visits.len());
        for node in self.ids() {
            let mut path = Vec::from_iter((visits[node.0] == Visit::New).then_some(InputId { node, input: 0 }));
            while let Some(reader) = path.pop() {
                if reader.input == self[reader.node].sources.len() {
                    visits[reader.node.0] = Visit::Done;
                    order.push(reader.node);
                    continue;
                }
                visits[reader.node.0] = Visit::Open;
                path.push(InputId { input: reader.input + 1, ..reader });
                match self.source(reader).map(|source| (source.node, visits[source.node.0])) {
                    Some((node, Visit::New)) => path.push(InputId { node, input: 0 }),
                    Some((_, Visit::Open)) => self.link(reader, None),
                    _ => {}
                }
            }
        }
        order
    }

    /// For each node, whether it is one of `roots` or one of them reads it, at any distance.
    pub fn upstream_of(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut is_upstream = vec![false; self.entries.len()];
        let mut waiting = Vec::from_iter(roots);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_upstream[node.0], true) {
                waiting.extend(self[node].source_nodes());
            }
        }
        is_upstream
    }

    /// The output node of this kind that is marked active, or else the first.
    pub fn active(&self, is_candidate: impl Fn(&Entry) -> bool) -> Option<NodeId> {
        self.ids().filter(|&id| is_candidate(&self[id])).min_by_key(|&id| !self[id].node.flag("is_active_output"))
    }
}
