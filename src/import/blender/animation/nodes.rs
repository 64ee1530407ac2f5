//! Adds the nodes that animation is made of, beside the node that is animated.

use super::curves::Key;
use super::expression::{Expression, Term};
use super::keys;
use crate::import::blender::document::{Node, Property, Socket, SocketKind, Timeline, Value};
use crate::import::blender::sockets::socket;
use crate::import::blender::upgrade::{Editor, Operand};

/// The node that the frame comes from.
pub const TIME: &str = "time";
/// The rounding keeps a whole frame whole, so that a constant key does not act a frame late.
const FRAME_AT_TIME: &str = "start + round(256 * rate * seconds) / 256";
const MATH_INPUTS: [&str; 3] = ["Value", "Value_001", "Value_002"];

pub struct Nodes {
    pub editor: Editor,
    timeline: Timeline,
    frame: Option<Operand>,
    /// What could not be carried over, each as a sentence.
    pub warnings: Vec<String>,
}

impl Nodes {
    pub fn new(editor: Editor, timeline: Timeline) -> Self {
        Self { editor, timeline, frame: None, warnings: Vec::new() }
    }

    /// Warns about the node that is being animated.
    pub fn warn(&mut self, warning: &str) {
        let node = self.editor.node();
        let warning = format!("{}: {warning}", if node.label.is_empty() { &node.name } else { &node.label });
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Blender's frame number, which the whole tree shares.
    pub fn frame(&mut self) -> Operand {
        let frame = self.frame.take().unwrap_or_else(|| {
            let seconds = self.native(TIME, TIME, None, &[], SocketKind::Float);
            let Timeline { start, rate, .. } = self.timeline;
            let inputs = [("start", &start.into()), ("rate", &rate.into()), ("seconds", &seconds)];
            self.formula("frame", FRAME_AT_TIME, &inputs)
        });
        self.frame.insert(frame).clone()
    }

    /// A Matsmith node whose inputs are floats.
    fn native(
        &mut self,
        label: &str,
        kind: &str,
        code: Option<&str>,
        inputs: &[(&str, &Operand)],
        result: SocketKind,
    ) -> Operand {
        let input = |(name, operand): &(&str, &Operand)| -> Socket { socket(name, SocketKind::Float, operand.value) };
        let node = Node {
            kind: format!("matsmith:{kind}"),
            label: label.to_owned(),
            properties: code.iter().map(|code| ("code".to_owned(), Property::Text((*code).to_owned()))).collect(),
            inputs: inputs.iter().map(input).collect(),
            outputs: vec![socket("out", result, Value::None)],
            ..Node::default()
        };
        Operand::output(self.editor.insert(node, inputs), "out")
    }

    /// An `expression` node that gives a float.
    pub fn formula(&mut self, label: &str, code: &str, inputs: &[(&str, &Operand)]) -> Operand {
        self.native(label, "expression", Some(code), inputs, SocketKind::Float)
    }

    /// Blender keeps an animated colour from going below 0.
    pub fn color(&mut self, label: &str, [r, g, b]: &[Operand; 3]) -> Operand {
        let code = Some("max(vec3f(r, g, b), vec3f(0))");
        self.native(label, "expression", code, &[("r", r), ("g", g), ("b", b)], SocketKind::Color)
    }

    pub fn vector(&mut self, [x, y, z]: &[Operand; 3]) -> Operand {
        Operand::output(self.editor.add("ShaderNodeCombineXYZ", &[], &[("X", x), ("Y", y), ("Z", z)]), "Vector")
    }

    /// The curve through `keys` at `frame`. With no keys it is 0.
    pub fn keys(&mut self, label: &str, keys: &[Key], extrapolates: bool, frame: &Operand) -> Operand {
        if let Some(value) = keys::constant(keys) {
            return value.into();
        } else if keys::is_identity(keys, extrapolates) {
            return frame.clone();
        }
        let Some(code) = keys::code(keys, extrapolates) else { return 0.0.into() };
        self.native(label, "wgsl", Some(&code), &[("frame", frame)], SocketKind::Float)
    }

    /// A Math node for each step. `variables` has an operand for each name that the expression was parsed with.
    pub fn expression(&mut self, expression: &Expression, variables: &[Operand]) -> Operand {
        let operand = |term: &Term, steps: &[Operand]| match *term {
            Term::Number(number) => Operand::from(number as f32),
            Term::Variable(index) => variables[index].clone(),
            Term::Step(index) => steps[index].clone(),
        };
        let mut steps = Vec::new();
        for step in &expression.steps {
            let operands = Vec::from_iter(step.operands.iter().map(|term| operand(term, &steps)));
            let inputs = Vec::from_iter(MATH_INPUTS.into_iter().zip(&operands));
            let node = self.editor.add("ShaderNodeMath", &[("operation", step.operation)], &inputs);
            steps.push(Operand::output(node, "Value"));
        }
        operand(&expression.result, &steps)
    }

    /// A Value node, which becomes a parameter.
    pub fn value(&mut self, label: &str, number: f32) -> Operand {
        let outputs = vec![socket("Value", SocketKind::Float, Value::Float(number))];
        let node = Node { kind: "ShaderNodeValue".to_owned(), label: label.to_owned(), outputs, ..Node::default() };
        Operand::output(self.editor.insert(node, &[]), "Value")
    }
}
