//! Builds a Matsmith graph from an expanded tree, node by node.

mod conditions;
mod inputs;
mod long_ramps;
mod rules;
mod sources;
mod templates;
mod upstream;

use std::collections::BTreeSet;
use std::ops::BitOr;
use std::path::Path;

use super::document::{Document, Group, GroupId, ImageId, Node, NodeId, SocketKind};
use super::expand;
use super::geometry_reads::ReadsByNode;
use super::images::Images;
use super::network::{CONSTANT, CONVERSION, FRAME, GROUP_INPUT, Network, REROUTE, RGB, Role, VALUE};
use super::parameters::Parameters;
use super::placement::Placement;
use super::ramps;
use super::subgraphs::SubgraphsById;
use crate::files;
use crate::graph::{Graph, Value};
use crate::hashing::{FastMap, FastSet};
use crate::import::Report;
use crate::import::assemble::Canvas;
use crate::import::convert::{Converter, Signal};
use crate::import::pending::{PendingGraph, PlaceHint, TypedValue};
use crate::import::rule::{MAIN, MappingRule};
use crate::library::PassKind;
use upstream::Upstream;

/// What all of a file's graphs share.
#[derive(Clone, Copy)]
pub struct Context<'c> {
    pub document: &'c Document,
    pub images: &'c Images,
    pub subgraphs: &'c SubgraphsById,
}

impl<'c> Context<'c> {
    /// The subgraph that a Group node calls.
    fn called_by(self, call: &Node) -> Option<&'c Built> {
        Some(&self.subgraphs.get(&call.group?)?.as_ref().ok()?.built)
    }
}

/// One graph to build.
pub struct Job<'j> {
    /// The node that becomes the graph's output.
    pub output: NodeId,
    /// The group that the tree belongs to. `None` for a material.
    pub group: Option<&'j Group>,
    pub destination: &'j Path,
    /// Names the source in the graph's description.
    pub origin: String,
}

pub struct Built {
    pub graph: Graph,
    pub report: Report,
    /// The groups whose subgraphs it uses, at any depth.
    pub groups: BTreeSet<GroupId>,
    /// The images that it and those subgraphs refer to.
    pub images: BTreeSet<ImageId>,
    /// The table's rules that were taken.
    pub rules: Vec<&'static MappingRule>,
    /// What feeds its output.
    upstream: Upstream,
}

/// One output of a Blender node.
#[derive(Clone, Default)]
struct BuiltOutput {
    is_read: bool,
    /// A reroute's is that of its source.
    kind: SocketKind,
    /// Whether it is a colour whose channels are equal, so that any of them is its luminance.
    is_grey: bool,
    /// Empty if the output has no value.
    signal: Signal,
    /// Counts only if the output affects the result.
    report: Report,
}

/// What has been made of one Blender node.
#[derive(Default)]
struct BuiltNode {
    outputs: Vec<BuiltOutput>,
    /// The index in the pending graph of each node that stands for it, by template name.
    created: FastMap<String, usize>,
    /// The inputs that its rule reads, by position.
    read_inputs: Vec<usize>,
    /// Counts only if the node affects the result.
    report: Report,
}

struct Builder<'b> {
    network: &'b Network,
    job: &'b Job<'b>,
    context: Context<'b>,
    hints: Vec<PlaceHint>,
    nodes: Vec<BuiltNode>,
    /// For each node, whether any link leads from it to the output.
    feeds_output: Vec<bool>,
    /// The warnings for unsupported nodes that do not, and so need no placeholder.
    left_out: Report,
    /// For each node, what is among it and the nodes that it reads.
    upstream: Vec<Upstream>,
    rules: Vec<&'static MappingRule>,
    pending: PendingGraph,
    converter: Converter,
    parameters: Parameters,
    /// In a subgraph, the parameter for each input, by the socket's identifier.
    group_inputs: FastMap<&'b str, TypedValue>,
}

/// `report` holds what the earlier steps could not convert.
pub fn build(mut network: Network, job: &Job<'_>, context: Context<'_>, mut report: Report) -> Result<Built, String> {
    expand::add_texture_coordinates(&mut network);
    let reads = ReadsByNode::of(&mut network, |call| {
        context.called_by(call).map(|built| built.upstream.geometry).unwrap_or_default()
    });
    expand::hold_shading_normals(&mut network, &reads);
    let mut order = network.sort();
    order.retain(|&node| job.draws(&network, node) || gives_numbers(&network, node));
    let Placement { hints, frames, notes } = Placement::of(&network, &order);
    let mut builder = Builder::new(&network, job, context, hints);
    builder.skip_unread(&mut order);
    // Parameters are listed as they lie on the canvas, from the top.
    let height = |node: &NodeId| if network[*node].is_constant() { builder.hints[node.0].at[1] } else { f64::MAX };
    order.sort_by(|a, b| height(a).total_cmp(&height(b)));
    for &node in &order {
        builder.build_node(node)?;
    }

    builder.add_reports(&mut report);
    report.extend(&builder.left_out);
    let is_kept = builder.nodes_to_keep(&order);
    let mut groups = BTreeSet::new();
    let mut images = BTreeSet::new();
    for node in order.into_iter().filter(|node| builder.nodes[node.0].created.values().any(|&index| is_kept[index])) {
        let node = &network[node].node;
        images.extend(node.image);
        if let Some(subgraph) = context.called_by(node) {
            groups.extend(subgraph.groups.iter().chain(&node.group));
            images.extend(&subgraph.images);
        }
    }
    let nodes = builder.pending.finish(&is_kept);
    let mut params = builder.parameters.by_name;
    if job.group.is_none() {
        let values = nodes.iter().flat_map(|entry| entry.node.inputs.values());
        let used = FastSet::from_iter(
            values.filter_map(|value| if let Value::Param(name) = value { Some(name) } else { None }),
        );
        params.retain(|name, _| used.contains(name));
    }
    let graph = Canvas { nodes, notes, frames }.into_graph(&job.origin, params, &report).with_path(job.destination);
    Ok(Built { graph, report, groups, images, rules: builder.rules, upstream: builder.upstream[job.output.0] })
}

impl Job<'_> {
    /// Whether a node is the output, or a pass that is drawn with it.
    fn draws(&self, network: &Network, node: NodeId) -> bool {
        node == self.output || network[node].node.kind.strip_prefix(rules::NATIVE).and_then(PassKind::named).is_some()
    }

    fn drawn(&self, network: &Network) -> Vec<NodeId> {
        network.ids().filter(|&node| self.draws(network, node)).collect()
    }
}

fn gives_numbers(network: &Network, node: NodeId) -> bool {
    let entry = &network[node];
    entry.is(REROUTE) || entry.node.outputs.iter().any(|socket| socket.kind.is_numeric())
}

impl<'b> Builder<'b> {
    fn new(network: &'b Network, job: &'b Job<'b>, context: Context<'b>, hints: Vec<PlaceHint>) -> Self {
        let unbuilt = |id: NodeId| BuiltNode {
            outputs: vec![BuiltOutput::default(); network[id].node.outputs.len()],
            ..BuiltNode::default()
        };
        let mut parameters = Parameters::default();
        let inputs = job.group.iter().flat_map(|group| &group.inputs);
        let group_inputs = inputs.map(|input| (input.identifier.as_str(), parameters.add(input, None))).collect();
        Self {
            network,
            job,
            context,
            hints,
            nodes: network.ids().map(unbuilt).collect(),
            upstream: vec![Upstream::default(); network.entries.len()],
            feeds_output: network.upstream_of(job.drawn(network)),
            left_out: Report::default(),
            rules: Vec::new(),
            pending: PendingGraph::default(),
            converter: Converter::default(),
            parameters,
            group_inputs,
        }
    }

    fn folder(&self) -> &'b Path {
        files::folder_of(self.job.destination)
    }

    /// Whether a node stays in the graph even if nothing reads it.
    fn is_root(&self, node: NodeId) -> bool {
        let entry = &self.network[node];
        let is_visible =
            entry.node.has_only_numbers() && ![REROUTE, FRAME, GROUP_INPUT].contains(&entry.node.kind.as_str());
        self.job.draws(self.network, node) || entry.role == Role::Placed && is_visible
    }

    /// Marks the outputs that are read, and removes the nodes that need not be built.
    fn skip_unread(&mut self, order: &mut Vec<NodeId>) {
        let mut is_needed = vec![false; self.nodes.len()];
        for &node in order.iter().rev() {
            is_needed[node.0] |= self.is_root(node);
            for source in self.network[node].sources.iter().flatten() {
                if let Some(output) = self.network[source.node].output_position(&source.socket)
                    && is_needed[node.0]
                {
                    is_needed[source.node.0] = true;
                    self.nodes[source.node.0].outputs[output].is_read = true;
                }
            }
        }
        order.retain(|node| is_needed[node.0]);
    }

    fn build_node(&mut self, node: NodeId) -> Result<(), String> {
        let entry = &self.network[node];
        let sources = entry.sources.iter().flatten();
        self.upstream[node.0] = sources
            .map(|source| Upstream::of_output(source, self.network, &self.upstream))
            .chain(self.context.called_by(&entry.node).map(|subgraph| subgraph.upstream))
            .fold(Upstream::of_node(&entry.node), BitOr::bitor);
        let is_grey = entry.node.ramp.as_ref().is_some_and(ramps::is_grey);
        for (built, socket) in self.nodes[node.0].outputs.iter_mut().zip(&self.network[node].node.outputs) {
            built.kind = socket.kind;
            built.is_grey = is_grey;
        }
        match self.network[node].node.kind.as_str() {
            REROUTE => self.build_reroute(node),
            CONVERSION => self.build_conversion(node),
            VALUE | RGB | CONSTANT => self.build_constant(node),
            GROUP_INPUT => self.build_group_inputs(node),
            _ => match self.rule_for(node).and_then(|rule| self.build_rule(node, &rule)) {
                Err(why) if node != self.job.output => self.build_placeholder(node, &why),
                built => built,
            },
        }
    }

    /// Adds the reports of the nodes and outputs that affect the result.
    fn add_reports(&self, report: &mut Report) {
        let mut is_seen = vec![false; self.nodes.len()];
        let mut waiting = self.job.drawn(self.network);
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut is_seen[node.0], true) {
                continue;
            }
            let entry = &self.network[node];
            report.extend(&self.nodes[node.0].report);
            if let Some(subgraph) = self.context.called_by(&entry.node) {
                report.extend(&subgraph.report);
            }
            for source in self.nodes[node.0].read_inputs.iter().filter_map(|&input| entry.sources[input].as_ref()) {
                if let Some(output) = self.output(source) {
                    report.extend(&output.report);
                }
                waiting.push(source.node);
            }
        }
    }

    /// At least one node for each that the artist placed, and all that those read.
    fn nodes_to_keep(&self, order: &[NodeId]) -> Vec<bool> {
        let mut is_kept = vec![false; self.pending.nodes.len()];
        for &node in order.iter().rev().filter(|node| self.is_root(**node)) {
            let created = &self.nodes[node.0].created;
            let is_read = created.values().any(|&index| is_kept[index]);
            if let Some(&main) = created.get(MAIN).or(created.values().max()).filter(|_| !is_read) {
                self.pending.mark_with_sources(main, &mut is_kept);
            }
        }
        is_kept
    }
}
