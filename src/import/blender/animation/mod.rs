//! Turns keyframes and drivers into nodes that read `time`, and links those to the sockets that were animated.

pub(super) mod curves;
mod expression;
mod keys;
mod modifiers;
mod motion;
mod nodes;
pub(super) mod paths;
mod ramp;

use indexmap::IndexMap;

use super::document::{Node, NodeId, Socket, SocketKind, Timeline, Tree, Value};
use super::network::{JUNCTION, REROUTE, RGB, VALUE};
use super::upgrade::{Editor, Operand};
use crate::graph::{Edit, Graph, Scene};
use crate::hashing::FastMap;
use crate::import::Import;
use curves::FCurve;
use nodes::{Nodes, TIME};

type NodesByName = FastMap<String, NodeId>;

/// Blender truncates what it writes to an integer, and sets a boolean from 1 up. The margins allow for a GPU's rounding.
const AS_INTEGER: &str = "trunc(x + 1e-5 * sign(x))";
const AS_BOOLEAN: &str = "step(1 - 1e-5, x)";
/// Of each channel of an RGB node.
const DEFAULT_GREY: f32 = 0.5;

/// Properties of a node that change nothing in a render.
const EDITOR_PROPERTIES: [&str; 7] = ["location", "width", "height", "color", "use_custom_color", "hide", "select"];

/// Appends nodes of Blender 5.0 to a tree that has not been upgraded, so that its sockets are those that the curves name.
/// Of two curves for one number, the later lies over the earlier. `default_input` gives an input's value in a new node.
pub fn apply(
    tree: Tree,
    curves: Vec<FCurve>,
    timeline: Timeline,
    default_input: impl Fn(&Node, &str) -> Option<Value>,
) -> Tree {
    if curves.is_empty() {
        return tree;
    }
    let by_name: NodesByName = tree.nodes.iter().map(|node| node.name.clone()).zip((0..).map(NodeId)).collect();
    let mut value_nodes = by_name.clone();
    value_nodes.retain(|_, id| tree.node(*id).kind == VALUE);
    let mut by_node: IndexMap<NodeId, IndexMap<(String, usize), FCurve>> = IndexMap::new();
    for mut curve in curves {
        let Some(&id) = by_name.get(&curve.node).filter(|id| !tree.node(**id).muted) else { continue };
        if curve.fades() {
            curve.default = default_of(&curve, tree.node(id), &default_input);
        }
        let of_node = by_node.entry(id).or_default();
        let number = (curve.property.clone(), curve.component);
        if let Some(lower) = of_node.swap_remove(&number) {
            curve = curve.over(lower);
        }
        of_node.insert(number, curve);
    }
    // The frame's nodes go beside their first reader, which should be the leftmost.
    by_node.sort_by(|a, _, b, _| tree.node(*a).location[0].total_cmp(&tree.node(*b).location[0]));
    let mut nodes = Nodes::new(Editor::new(tree), timeline);
    for (id, curves) in by_node {
        nodes.editor.select(id);
        nodes.animate_node(&Vec::from_iter(curves.values()), &value_nodes);
    }
    Tree { warnings: nodes.warnings, ..nodes.editor.finish() }
}

/// What the NLA gives a number where no strip acts on it. That is its default, and not the value that was saved.
fn default_of(curve: &FCurve, node: &Node, default_input: impl Fn(&Node, &str) -> Option<Value>) -> f32 {
    match paths::input(node, &curve.property).and_then(|input| default_input(node, &input.identifier)) {
        Some(value) => value.as_triple().get(curve.component).copied().unwrap_or(1.0),
        None if node.kind == RGB => DEFAULT_GREY,
        None => f32::from(paths::ramp_stop(&curve.property).is_some_and(|(_, field)| field == "alpha")),
    }
}

impl Nodes {
    fn animate_node(&mut self, curves: &[&FCurve], value_nodes: &NodesByName) {
        let mut by_property: IndexMap<&str, Vec<&FCurve>> = IndexMap::new();
        let mut of_stops = Vec::new();
        for &curve in curves {
            match paths::ramp_stop(&curve.property) {
                Some(_) => of_stops.push(curve),
                None => by_property.entry(&curve.property).or_default().push(curve),
            }
        }
        let node = self.editor.node().clone();
        for (property, curves) in by_property {
            let output = paths::output(&node, property);
            if let Some(input) = paths::input(&node, property).filter(|_| node.kind != "GeometryNodeRepeatInput") {
                self.animate_input(input, &curves, value_nodes);
            } else if let Some(output) = output.filter(|_| [VALUE, RGB].contains(&node.kind.as_str())) {
                self.animate_constant(output, &curves, value_nodes);
            } else if !EDITOR_PROPERTIES.contains(&property) {
                self.warn(&format!("its animated `{property}` stays as it was saved, since no wire can set it"));
            }
        }
        self.animate_ramp(&of_stops, value_nodes);
    }

    fn animate_input(&mut self, input: &Socket, curves: &[&FCurve], value_nodes: &NodesByName) {
        let reads_geometry = input.hide_value && input.kind == SocketKind::Vector;
        // 2.80's Mapping has inputs that were made from its settings, and have no name.
        let is_in_use = input.enabled || input.name.is_empty();
        if !is_in_use || reads_geometry || self.editor.input(&input.identifier).is_supplied() {
            return;
        }
        let label = if input.name.is_empty() { &input.identifier } else { &input.name };
        if let Some(value) = self.socket_value(input, label, curves, value_nodes) {
            self.editor.set_input(&input.identifier, value);
        }
    }

    /// A Value or RGB node then only passes its value on. It stays on the canvas if it has a label.
    fn animate_constant(&mut self, output: &Socket, curves: &[&FCurve], value_nodes: &NodesByName) {
        let Some(value) = self.socket_value(output, &output.name, curves, value_nodes) else { return };
        let node = self.editor.node();
        (if node.label.is_empty() { JUNCTION } else { REROUTE }).clone_into(&mut node.kind);
        node.inputs = vec![output.clone()];
        self.editor.set_input(&output.identifier, value);
    }

    /// `None` if no part of it changes.
    fn socket_value(
        &mut self,
        socket: &Socket,
        label: &str,
        curves: &[&FCurve],
        value_nodes: &NodesByName,
    ) -> Option<Operand> {
        let mut components = socket.value.as_triple().map(Operand::from);
        for curve in curves {
            if let Some(component) = components.get_mut(curve.component)
                && let Some(value) = self.value_of(curve, label, value_nodes)
            {
                *component = value;
            }
        }
        match socket.kind {
            _ if !components.iter().any(Operand::is_linked) => None,
            SocketKind::Vector => Some(self.vector(&components)),
            SocketKind::Color => Some(self.color(label, &components)),
            SocketKind::Shader | SocketKind::Other => {
                self.warn(&format!("its animated {label} stays as it was saved, since it is no number"));
                None
            }
            SocketKind::Int | SocketKind::Bool if components[0].is_linked() => {
                let code = if socket.kind == SocketKind::Int { AS_INTEGER } else { AS_BOOLEAN };
                Some(self.formula(label, code, &[("x", &components[0])]))
            }
            _ => components.into_iter().next().filter(Operand::is_linked),
        }
    }
}

/// Makes an animated material's preview loop over the scene's frames, and a still picture show the frame that was saved.
pub fn record_timeline(import: &mut Import, timeline: Timeline) -> Result<(), String> {
    if !import.graphs().any(|graph: &Graph| graph.nodes().any(|(_, node)| node.kind == TIME)) {
        return Ok(());
    }
    let seconds = |frames: f32| f64::from(frames) / f64::from(timeline.rate);
    let scene = Scene {
        duration: Some(seconds(timeline.length)),
        time: Some(seconds(timeline.current - timeline.start)).filter(|time| *time != 0.0),
        ..Scene::clone(import.graph.scene())
    };
    import.graph.apply(Edit::SetScene(scene.into())).map(drop).map_err(|error| error.to_string())
}
