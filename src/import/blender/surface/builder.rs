//! Arithmetic on terms. It adds a node only where the result is neither a constant nor one of the operands.

use super::term::{Range, Term, Wire};
use crate::import::blender::document::{Endpoint, Link, Node, NodeId, Property, Socket, SocketKind, Tree, Value};
use crate::import::blender::sockets;

/// The nodes and links to append to a tree.
pub struct Builder {
    added: Tree,
    /// The id of the first added node.
    first_id: usize,
    /// The location and frame of the next node.
    place: Node,
}

/// A Matsmith node that is about to be added.
pub struct NewNode<'n> {
    /// Its id in the graph.
    pub name: &'n str,
    pub kind: &'n str,
    pub inputs: &'n [(&'n str, &'n Term)],
    /// The ports that take an option or code.
    pub texts: &'n [(&'n str, &'n str)],
}

impl Builder {
    pub fn new(tree: &Tree) -> Self {
        Self { added: Tree::default(), first_id: tree.nodes.len(), place: Node::default() }
    }

    /// `tree` is the one that the builder was made for.
    pub fn append_to(self, tree: &mut Tree) {
        tree.nodes.extend(self.added.nodes);
        tree.links.extend(self.added.links);
    }

    /// Puts the next nodes where `node` is.
    pub fn place_at(&mut self, node: &Node) {
        self.place = Node { location: node.location, size: node.size, parent: node.parent, ..Node::default() };
    }

    /// Adds `node` with these further inputs.
    pub fn push(&mut self, mut node: Node, inputs: &[(&str, &Term)]) -> NodeId {
        let id = NodeId(self.first_id + self.added.nodes.len());
        for (port, term) in inputs {
            let value = match (term.as_float(), term.constant()) {
                (Some(value), _) => Value::Float(value),
                (None, Some([red, green, blue])) => Value::Color([red, green, blue, 1.0]),
                (None, None) => Value::None,
            };
            let input = Socket { value, ..socket(&node, port, term.kind()) };
            if let Term::Wire(wire) = term {
                let to = Endpoint { node: id, socket: input.identifier.clone() };
                self.added.links.push(Link { from: wire.from.clone(), to, muted: false });
            }
            node.inputs.push(input);
        }
        let Node { location, size, parent, .. } = self.place;
        self.added.nodes.push(Node { location, size, parent, ..node });
        id
    }

    /// Gives an added node an output.
    pub fn output(&mut self, id: NodeId, port: &str, kind: SocketKind) -> Wire {
        let node = &mut self.added.nodes[id.0 - self.first_id];
        let output = socket(node, port, kind);
        let from = Endpoint { node: id, socket: output.identifier.clone() };
        node.outputs.push(output);
        Wire { from, kind, range: Range::Any }
    }

    pub fn add_node(&mut self, new: &NewNode<'_>) -> NodeId {
        let properties = new.texts.iter().map(|(port, text)| ((*port).to_owned(), Property::Text((*text).to_owned())));
        let node = Node {
            kind: format!("{MATSMITH}{}", new.kind),
            name: format!("{} {}", new.kind, self.added.nodes.len()),
            label: new.name.to_owned(),
            properties: properties.collect(),
            ..Node::default()
        };
        self.push(node, new.inputs)
    }

    /// Adds a node, and reads its only output as `kind`.
    pub fn wire(&mut self, new: &NewNode<'_>, kind: SocketKind) -> Wire {
        let node = self.add_node(new);
        self.output(node, "out", kind)
    }

    /// Folds constants channel by channel, or else adds a node whose result has the widest type of its inputs.
    fn apply<const N: usize>(&mut self, new: &NewNode<'_>, evaluate: impl Fn([f32; N]) -> f32) -> Term {
        let constants: Option<Vec<[f32; 3]>> = new.inputs.iter().map(|(_, term)| term.constant()).collect();
        if let Some(constants) = constants {
            let result = [0, 1, 2].map(|channel| evaluate(std::array::from_fn(|at| constants[at][channel])));
            return Term::Constant(result.map(to_six_digits));
        }
        let has = |kind: &SocketKind| new.inputs.iter().any(|(_, term)| term.kind() == *kind);
        let kind = [SocketKind::Vector, SocketKind::Color].into_iter().find(has).unwrap_or(SocketKind::Float);
        Term::Wire(self.wire(new, kind))
    }

    /// The built-in node `kind`, which `evaluate` must equal.
    fn operation<const N: usize>(
        &mut self,
        name: &str,
        kind: &str,
        inputs: [(&str, &Term); N],
        evaluate: impl Fn([f32; N]) -> f32,
    ) -> Term {
        self.apply(&NewNode { name, kind, inputs: &inputs, texts: &[] }, evaluate)
    }

    /// An `expression` node with this code, which `evaluate` must equal.
    pub fn formula<const N: usize>(
        &mut self,
        name: &str,
        code: &str,
        inputs: [(&str, &Term); N],
        evaluate: impl Fn([f32; N]) -> f32,
    ) -> Term {
        self.apply(&NewNode { name, kind: "expression", inputs: &inputs, texts: &[("code", code)] }, evaluate)
    }

    pub fn add(&mut self, name: &str, a: &Term, b: &Term) -> Term {
        match (a.is(0.0), b.is(0.0)) {
            (true, _) => b.clone(),
            (_, true) => a.clone(),
            _ => self.operation(name, "add", [("a", a), ("b", b)], |[a, b]| a + b),
        }
    }

    pub fn multiply(&mut self, name: &str, a: &Term, b: &Term) -> Term {
        if a.is(0.0) || b.is(1.0) {
            return a.clone();
        } else if b.is(0.0) || a.is(1.0) {
            return b.clone();
        }
        self.operation(name, "multiply", [("a", a), ("b", b)], |[a, b]| a * b).within(a.range().max(b.range()))
    }

    /// The share of `whole` that `part` is, or 0 if `whole` is.
    pub fn share(&mut self, part: &Term, whole: &Term) -> Term {
        if whole.is(1.0) || part.is(0.0) {
            return part.clone();
        }
        let divide = |[a, b]: [f32; 2]| if b == 0.0 { 0.0 } else { a / b };
        self.operation("share", "divide", [("a", part), ("b", whole)], divide).within(Range::Unit)
    }

    pub fn mix(&mut self, name: &str, a: &Term, b: &Term, t: &Term) -> Term {
        if a == b || t.is(0.0) {
            return a.clone();
        } else if t.is(1.0) {
            return b.clone();
        } else if a.is(0.0) {
            return self.multiply(name, b, t);
        } else if a.is(1.0) && b.is(0.0) {
            return self.one_minus(name, t);
        }
        let mixed = self.operation(name, "mix", [("a", a), ("b", b), ("t", t)], |[a, b, t]| a + (b - a) * t);
        mixed.within(a.range().max(b.range()).max(t.range()))
    }

    pub fn one_minus(&mut self, name: &str, x: &Term) -> Term {
        self.operation(name, "one_minus", [("x", x)], |[x]| 1.0 - x).within(x.range())
    }

    pub fn saturate(&mut self, name: &str, x: &Term) -> Term {
        if x.range() <= Range::Unit {
            return x.clone();
        }
        self.operation(name, "saturate", [("x", x)], |[x]| x.clamp(0.0, 1.0)).within(Range::Unit)
    }

    pub fn largest_channel(&mut self, color: &Term) -> Term {
        if let Some([red, green, blue]) = color.constant() {
            return Term::float(red.max(green).max(blue));
        }
        let new = NewNode { name: "brightest", kind: "largest_component", inputs: &[("x", color)], texts: &[] };
        Term::Wire(self.wire(&new, SocketKind::Float))
    }

    pub fn mesh_normal(&mut self) -> Term {
        self.direction("normal", "normal", &[])
    }

    /// Adds a node whose only output is a direction in world space.
    pub fn direction(&mut self, name: &str, kind: &str, inputs: &[(&str, &Term)]) -> Term {
        Term::Wire(self.wire(&NewNode { name, kind, inputs, texts: &[] }, SocketKind::Vector))
    }
}

/// So that 0.9 × 0.1 is written as 0.09, and not as 0.089999996.
fn to_six_digits(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// How the idname of a node that is already Matsmith's starts.
const MATSMITH: &str = "matsmith:";

fn socket(node: &Node, port: &str, kind: SocketKind) -> Socket {
    let is_y_up = kind == SocketKind::Vector && node.kind.starts_with(MATSMITH);
    let identifier = if is_y_up { format!("{port} as y_up") } else { port.to_owned() };
    sockets::socket(&identifier, kind, Value::None)
}
