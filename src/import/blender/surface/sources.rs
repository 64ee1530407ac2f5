//! Reads the inputs of a tree's nodes as terms, with what is known of their values.

use super::term::{Range, Term, Wire};
use crate::hashing::FastMap;
use crate::import::blender::document::{Endpoint, Node, NodeId, SocketKind, Tree, Value};

/// How many Math nodes in a row are looked through.
const MAX_MATH_DEPTH: u32 = 4;

/// A tree as it was before any node was added.
pub struct Sources<'t> {
    pub tree: &'t Tree,
    /// The output that is linked to each input.
    links: FastMap<&'t Endpoint, &'t Endpoint>,
    /// What a shader's normal is while it has no link, if not the mesh's.
    displaced_normal: Option<Term>,
    /// The outputs that are read in place of those that depend on the displacement.
    on_displaced_surface: FastMap<Endpoint, Endpoint>,
}

/// Where an input's value comes from, past any reroutes.
enum Origin<'t> {
    Output(&'t Endpoint),
    Field(Value),
}

impl<'t> Sources<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        let links = tree.links.iter().map(|link| (&link.to, &link.from)).collect();
        Self { tree, links, displaced_normal: None, on_displaced_surface: FastMap::default() }
    }

    pub fn displace(&mut self, normal: Term, on_surface: FastMap<Endpoint, Endpoint>) {
        self.displaced_normal = Some(normal);
        self.on_displaced_surface = on_surface;
    }

    /// The output that is linked to an input.
    pub fn link(&self, node: NodeId, input: &str) -> Option<&'t Endpoint> {
        self.links.get(&Endpoint { node, socket: input.to_owned() }).copied()
    }

    /// The same, past any reroutes.
    pub fn producer(&self, node: NodeId, input: &str) -> Option<&'t Endpoint> {
        match self.origin(node, input) {
            Origin::Output(output) => Some(output),
            Origin::Field(_) => None,
        }
    }

    /// The node that gives an output, past any reroutes. `None` for a node that has been added.
    pub fn node_behind(&self, output: &Endpoint) -> Option<&'t Node> {
        let node = self.tree.nodes.get(output.node.0)?;
        match node.inputs.first().filter(|_| node.kind == "NodeReroute") {
            Some(input) => Some(self.tree.node(self.producer(output.node, &input.identifier)?.node)),
            None => Some(node),
        }
    }

    fn origin(&self, node: NodeId, input: &str) -> Origin<'t> {
        let mut reader = node;
        let mut input = input;
        while let Some(from) = self.link(reader, input) {
            let source = self.tree.node(from.node);
            let Some(passed) = source.inputs.first().filter(|_| source.kind == "NodeReroute") else {
                return Origin::Output(from);
            };
            reader = from.node;
            input = &passed.identifier;
        }
        Origin::Field(self.tree.node(reader).input(input).map_or(Value::None, |socket| socket.value))
    }

    /// An input as a float. A missing one is 0.
    pub fn float(&self, node: NodeId, input: &str) -> Term {
        match self.origin(node, input) {
            Origin::Output(output) => self.wire(node, input, output, SocketKind::Float),
            Origin::Field(field) => Term::Constant(field.converted_to(SocketKind::Float).as_triple()),
        }
    }

    /// An input as a colour. A missing one is white.
    pub fn color(&self, node: NodeId, input: &str) -> Term {
        match self.origin(node, input) {
            Origin::Output(output) => self.wire(node, input, output, SocketKind::Color),
            Origin::Field(Value::None) => Term::ONE,
            Origin::Field(field) => Term::Constant(field.as_triple()),
        }
    }

    /// An input as a direction, if a node supplies it.
    pub fn direction(&self, node: NodeId, input: &str) -> Option<Term> {
        Some(self.wire(node, input, self.producer(node, input)?, SocketKind::Vector))
    }

    /// A shader's normal, unless it is the mesh's.
    pub fn normal(&self, node: NodeId, input: &str) -> Option<Term> {
        self.direction(node, input).or_else(|| self.displaced_normal.clone())
    }

    fn wire(&self, node: NodeId, input: &str, producer: &Endpoint, kind: SocketKind) -> Term {
        let from = self.link(node, input).unwrap_or(producer);
        let from = self.on_displaced_surface.get(from).unwrap_or(from).clone();
        let is_float = self
            .tree
            .node(producer.node)
            .output(&producer.socket)
            .is_some_and(|output| output.kind == SocketKind::Float);
        // A colour of zeros and ones has a luminance between them.
        let range = self.range(producer).max(if is_float { Range::ZeroOrOne } else { Range::Unit });
        Term::Wire(Wire { from, kind, range })
    }

    fn range(&self, output: &Endpoint) -> Range {
        let node = self.tree.node(output.node);
        let is_unit = |channel: &f32| (0.0..=1.0).contains(channel);
        match (node.kind.as_str(), output.socket.as_str()) {
            ("ShaderNodeNewGeometry", "Backfacing") | ("ShaderNodeTexChecker", "Fac") => Range::ZeroOrOne,
            ("ShaderNodeMath", _) if self.is_threshold(output.node) => Range::ZeroOrOne,
            ("ShaderNodeMath", _) if node.flag("use_clamp") => Range::Unit,
            ("ShaderNodeFresnel" | "ShaderNodeLayerWeight" | "ShaderNodeTexImage" | "ShaderNodeVertexColor", _)
            | ("ShaderNodeTexGradient" | "ShaderNodeTexWave" | "ShaderNodeTexWhiteNoise", _)
            | ("ShaderNodeTexBrick", "Fac") => Range::Unit,
            _ => match &node.ramp {
                Some(ramp) if ramp.stops.iter().all(|stop| stop.color.iter().all(is_unit)) => Range::Unit,
                _ => Range::Any,
            },
        }
    }

    /// Whether a Math node is one of those that cut alpha out, which Blender's glTF exporter takes as clipping too.
    fn is_threshold(&self, math: NodeId) -> bool {
        let compares =
            |node: NodeId| matches!(operation(self.tree.node(node)), Some("GREATER_THAN" | "LESS_THAN" | "COMPARE"));
        match operation(self.tree.node(math)) {
            Some("ROUND") => self.producer(math, "Value").is_some_and(|from| {
                let source = self.tree.node(from.node);
                source.kind != "ShaderNodeMath" && self.range(from) <= Range::Unit
            }),
            Some("SUBTRACT") => {
                matches!(self.origin(math, "Value"), Origin::Field(Value::Float(1.0)))
                    && self.producer(math, "Value_001").is_some_and(|from| compares(from.node))
            }
            _ => compares(math),
        }
    }

    /// The value of an input for a ray from the camera, if it depends only on the type of the ray.
    pub fn for_camera_ray(&self, node: NodeId, input: &str) -> Option<f32> {
        self.producer(node, input)?;
        self.evaluate(node, input, MAX_MATH_DEPTH)
    }

    fn evaluate(&self, node: NodeId, input: &str, depth: u32) -> Option<f32> {
        let Some(from) = self.producer(node, input) else { return self.float(node, input).as_float() };
        let source = self.tree.node(from.node);
        if source.kind == "ShaderNodeLightPath" {
            return (from.socket != "Ray Length").then(|| f32::from(from.socket == "Is Camera Ray"));
        }
        let operation = operation(source)?;
        let depth = depth.checked_sub(1)?;
        // Arithmetic on fields alone is the artist's to edit, so it stays a node.
        self.producer(from.node, "Value").or(self.producer(from.node, "Value_001"))?;
        let first = self.evaluate(from.node, "Value", depth)?;
        let second = self.evaluate(from.node, "Value_001", depth)?;
        let result = match operation {
            "ADD" => first + second,
            "SUBTRACT" => first - second,
            "MULTIPLY" => first * second,
            "MAXIMUM" => first.max(second),
            "MINIMUM" => first.min(second),
            "GREATER_THAN" => f32::from(first > second),
            "LESS_THAN" => f32::from(first < second),
            _ => return None,
        };
        Some(if source.flag("use_clamp") { result.clamp(0.0, 1.0) } else { result })
    }
}

fn operation(node: &Node) -> Option<&str> {
    node.text("operation").filter(|_| node.kind == "ShaderNodeMath")
}
