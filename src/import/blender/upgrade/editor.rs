//! The edits that upgrades and animation are made of.

use std::collections::HashSet;

use crate::import::blender::document::{Endpoint, Link, Node, NodeId, Property, Socket, SocketKind, Tree, Value};
use crate::import::blender::read::declarations::conform;

/// How far apart added nodes are stacked. They are collapsed.
const ROW_HEIGHT: f32 = 40.0;

/// What an input gets: a link, or else its own value.
#[derive(Clone, Default)]
pub struct Operand {
    pub value: Value,
    link: Option<Source>,
}

#[derive(Clone)]
struct Source {
    output: Endpoint,
    muted: bool,
}

impl Operand {
    pub fn output(node: NodeId, socket: &str) -> Self {
        let output = Endpoint { node, socket: socket.to_owned() };
        Self { value: Value::None, link: Some(Source { output, muted: false }) }
    }

    pub fn is_linked(&self) -> bool {
        self.link.is_some()
    }

    /// Whether it has a link that is not muted.
    pub fn is_supplied(&self) -> bool {
        self.link.as_ref().is_some_and(|link| !link.muted)
    }

    /// The same link, with another value beneath it.
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, link: self.link.clone() }
    }

    pub fn float(&self) -> f32 {
        if let Value::Float(number) = self.value { number } else { 0.0 }
    }

    pub fn color(&self) -> [f32; 4] {
        if let Value::Color(color) = self.value { color } else { [0.0; 4] }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self { value, link: None }
    }
}

impl From<f32> for Operand {
    fn from(number: f32) -> Self {
        Value::Float(if number.is_finite() { number } else { 0.0 }).into()
    }
}

/// The links that left an output, waiting for another.
pub struct Readers(Vec<Link>);

impl Readers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A tree, and the node of it that is being upgraded.
pub struct Editor {
    nodes: Vec<Node>,
    /// `None` where one was removed.
    links: Vec<Option<Link>>,
    /// For each node, the indices of the links into it, and of those out of it.
    incoming: Vec<Vec<usize>>,
    outgoing: Vec<Vec<usize>>,
    names: HashSet<String>,
    warnings: Vec<String>,
    pub id: NodeId,
    /// How many nodes have been added for this one.
    added: usize,
}

impl Editor {
    pub fn new(tree: Tree) -> Self {
        let mut editor = Self {
            links: Vec::new(),
            incoming: vec![Vec::new(); tree.nodes.len()],
            outgoing: vec![Vec::new(); tree.nodes.len()],
            names: tree.nodes.iter().map(|node| node.name.clone()).collect(),
            nodes: tree.nodes,
            warnings: tree.warnings,
            id: NodeId(0),
            added: 0,
        };
        for link in tree.links {
            editor.link(link);
        }
        editor
    }

    pub fn select(&mut self, id: NodeId) {
        self.id = id;
        self.added = 0;
    }

    pub fn finish(self) -> Tree {
        Tree { nodes: self.nodes, links: self.links.into_iter().flatten().collect(), warnings: self.warnings }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&mut self) -> &mut Node {
        &mut self.nodes[self.id.0]
    }

    pub fn kind(&self) -> &str {
        &self.nodes[self.id.0].kind
    }

    /// An enum property's item, or "".
    pub fn item(&self, property: &str) -> &str {
        self.nodes[self.id.0].text(property).unwrap_or_default()
    }

    pub fn set_item(&mut self, property: &str, item: &str) {
        self.set_property(property, Property::Text(item.to_owned()));
    }

    pub fn set_property(&mut self, property: &str, value: Property) {
        self.node().properties.insert(property.to_owned(), value);
    }

    pub fn has_input(&self, socket: &str) -> bool {
        self.nodes[self.id.0].input(socket).is_some()
    }

    pub fn input(&self, socket: &str) -> Operand {
        let mut links = self.incoming[self.id.0].iter().filter_map(|index| self.links[*index].as_ref());
        let link = links.find(|link| link.to.socket == socket);
        Operand {
            value: self.nodes[self.id.0].input(socket).map_or(Value::None, |socket| socket.value),
            link: link.map(|link| Source { output: link.from.clone(), muted: link.muted }),
        }
    }

    pub fn output(&self, socket: &str) -> Operand {
        Operand::output(self.id, socket)
    }

    /// Replaces an input's link, and its value if the operand has one. Adds the input if there is none.
    pub fn set_input(&mut self, socket: &str, operand: impl Into<Operand>) {
        self.feed(self.id, socket, operand.into());
    }

    pub fn rename_input(&mut self, old: &str, new: &str) {
        if self.has_input(old) && !self.has_input(new) {
            self.set_input(new, self.input(old));
            self.set_input(old, Value::None);
        }
    }

    /// Moves the links that leave one output to another.
    pub fn rename_output(&mut self, old: &str, new: &str) {
        let readers = self.detach(old);
        self.attach(readers, &self.output(new));
    }

    /// Removes the links that leave an output.
    pub fn detach(&mut self, socket: &str) -> Readers {
        let take = |index: &usize| self.links[*index].take_if(|link| link.from.socket == socket);
        Readers(self.outgoing[self.id.0].iter().filter_map(take).collect())
    }

    /// Links the readers to an output, or gives them 0 if the operand is none.
    pub fn attach(&mut self, readers: Readers, operand: &Operand) {
        for link in readers.0 {
            if let Some(source) = &operand.link {
                self.link(Link { from: source.output.clone(), ..link });
            } else if let Some(socket) = self.socket(link.to.node, &link.to.socket) {
                socket.value = match socket.value {
                    Value::Float(_) => Value::Float(0.0),
                    Value::Vector(_) => Value::Vector([0.0; 3]),
                    Value::Color(_) => Value::Color([0.0; 4]),
                    other => other,
                };
            }
        }
    }

    /// If anything reads an output, makes it read what `replacement` gives. That may itself read the output.
    pub fn replace_output(&mut self, socket: &str, replacement: impl FnOnce(&mut Self) -> Operand) {
        let readers = self.detach(socket);
        if !readers.is_empty() {
            let operand = replacement(self);
            self.attach(readers, &operand);
        }
    }

    /// Adds a node above the one that is being upgraded. `items` are its enum properties.
    pub fn add(&mut self, kind: &str, items: &[(&str, &str)], inputs: &[(&str, &Operand)]) -> NodeId {
        let item = |(property, item): &(&str, &str)| ((*property).to_owned(), Property::Text((*item).to_owned()));
        self.insert(
            Node { kind: kind.to_owned(), properties: items.iter().map(item).collect(), ..Node::default() },
            inputs,
        )
    }

    /// The same for any node, which gets its name and place here.
    pub fn insert(&mut self, node: Node, inputs: &[(&str, &Operand)]) -> NodeId {
        let owner = &self.nodes[self.id.0];
        self.added += 1;
        let mut name = format!("{} {}", owner.name, node.kind.trim_start_matches("ShaderNode"));
        if self.names.contains(&name) {
            name = format!("{name} {}", self.nodes.len());
        }
        self.names.insert(name.clone());
        let mut node = Node {
            name,
            location: [owner.location[0], owner.location[1] + ROW_HEIGHT * self.added as f32],
            size: [140.0, 100.0],
            parent: owner.parent,
            collapsed: true,
            ..node
        };
        conform(&mut node);
        let id = NodeId(self.nodes.len());
        self.nodes.push(node);
        self.incoming.push(Vec::new());
        self.outgoing.push(Vec::new());
        for (socket, operand) in inputs {
            self.feed(id, socket, (*operand).clone());
        }
        id
    }

    pub fn math(&mut self, operation: &str, a: &Operand, b: &Operand) -> Operand {
        let node = self.add("ShaderNodeMath", &[("operation", operation)], &[("Value", a), ("Value_001", b)]);
        Operand::output(node, "Value")
    }

    /// Like [`Editor::math`], with the result clamped to 0 to 1.
    pub fn clamped_math(&mut self, operation: &str, a: &Operand, b: &Operand) -> Operand {
        let result = self.math(operation, a, b);
        if let Some(node) = self.nodes.last_mut() {
            node.properties.insert("use_clamp".to_owned(), Property::Bool(true));
        }
        result
    }

    pub fn vector_math(&mut self, operation: &str, a: &Operand, b: &Operand) -> Operand {
        let node = self.add("ShaderNodeVectorMath", &[("operation", operation)], &[("Vector", a), ("Vector_001", b)]);
        Operand::output(node, if matches!(operation, "DOT_PRODUCT" | "LENGTH") { "Value" } else { "Vector" })
    }

    /// Clamps to 0 to 1.
    pub fn saturate(&mut self, value: &Operand) -> Operand {
        Operand::output(self.add("ShaderNodeClamp", &[], &[("Value", value)]), "Result")
    }

    /// Mixes two colours. It takes a node only if one of the three is linked.
    pub fn mix(&mut self, a: &Operand, b: &Operand, factor: &Operand) -> Operand {
        let mixed = |channel: usize| a.color()[channel] * (1.0 - factor.float()) + b.color()[channel] * factor.float();
        let value = Value::Color(std::array::from_fn(mixed));
        if ![a, b, factor].into_iter().any(Operand::is_linked) {
            return value.into();
        }
        let inputs = [("A_Color", a), ("B_Color", b), ("Factor_Float", factor)];
        Operand::output(self.add("ShaderNodeMix", &[("data_type", "RGBA")], &inputs), "Result_Color").with_value(value)
    }

    fn socket(&mut self, node: NodeId, identifier: &str) -> Option<&mut Socket> {
        self.nodes[node.0].inputs.iter_mut().find(|socket| socket.identifier == identifier)
    }

    fn feed(&mut self, node: NodeId, socket: &str, operand: Operand) {
        for index in &self.incoming[node.0] {
            self.links[*index].take_if(|link| link.to.socket == socket);
        }
        if let Some(Source { output, muted }) = operand.link {
            self.link(Link { from: output, to: Endpoint { node, socket: socket.to_owned() }, muted });
        }
        let kind = match operand.value {
            Value::Float(_) => SocketKind::Float,
            Value::Vector(_) => SocketKind::Vector,
            Value::Color(_) => SocketKind::Color,
            _ => return,
        };
        let new = Socket { identifier: socket.to_owned(), kind, value: operand.value, ..Socket::default() };
        match self.socket(node, socket) {
            Some(old) if old.kind == kind => old.value = new.value,
            Some(old) => *old = new,
            None => self.nodes[node.0].inputs.push(new),
        }
    }

    fn link(&mut self, link: Link) {
        self.incoming[link.to.node.0].push(self.links.len());
        self.outgoing[link.from.node.0].push(self.links.len());
        self.links.push(Some(link));
    }
}
