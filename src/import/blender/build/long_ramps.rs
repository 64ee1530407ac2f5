//! A node whose ramps have more stops than it takes, as a node for each piece of them.

use std::sync::Arc;

use crate::graph::{MAX_STOPS, Node, Ramp, Value};
use crate::import::blender::ramps::{self, Piece};
use crate::import::pending::{PendingGraph, PlaceHint, TypedValue};
use crate::library::{InputDefault, NodeDef, PortType, Type};

type Inputs = Vec<(String, TypedValue)>;

struct SplitRamp<'p> {
    port: &'p str,
    pieces: Vec<Piece>,
}

impl SplitRamp<'_> {
    /// A ramp that has fewer pieces than another of the node's repeats its last.
    fn piece(&self, number: usize) -> &Piece {
        &self.pieces[number.min(self.pieces.len() - 1)]
    }
}

fn ramp_of(input: &TypedValue) -> Option<&Ramp> {
    if let Value::Ramp(ramp) = &input.value { Some(ramp) } else { None }
}

/// Adds a node, and returns the index of that which has its outputs. A node with ramps must have one for all channels or
/// one for each, and be read at its first other input.
pub fn add(
    pending: &mut PendingGraph,
    node: Node,
    def: Arc<NodeDef>,
    inputs: Inputs,
    hint: PlaceHint,
) -> Result<usize, String> {
    if !inputs.iter().filter_map(|(_, input)| ramp_of(input)).any(|ramp| ramp.stops.len() > MAX_STOPS) {
        return pending.add(node, def, inputs, hint);
    }
    // In the order of the node's ports, which is that of the channels.
    let given = |port: &str| inputs.iter().find(|(name, _)| name == port).map(|(_, input)| input);
    let mut split = Vec::new();
    let mut place = None;
    for port in &def.inputs {
        if matches!(port.ty, PortType::Fixed(Type::Curve | Type::Gradient)) {
            let ramp = given(&port.name).and_then(ramp_of).ok_or("one of its curves is missing")?;
            split.push(SplitRamp { port: &port.name, pieces: ramps::pieces(ramp) });
        } else if place.is_none() {
            place = match (given(&port.name), &port.default) {
                (None, InputDefault::Value(default)) => Some(TypedValue::literal(default.clone())),
                (given, _) => given.cloned(),
            };
        }
    }
    let place = place.ok_or("its ramp is read nowhere")?;
    let add_piece = |pending: &mut PendingGraph, number: usize| {
        let mut inputs = inputs.clone();
        for (port, input) in &mut inputs {
            if let Some(ramp) = split.iter().find(|ramp| ramp.port == port) {
                input.value = Value::Ramp(ramp.piece(number).ramp.clone());
            }
        }
        let index = pending.add(node.clone(), def.clone(), inputs, hint)?;
        pending.output(index, None).ok_or_else(|| "its ramp gives nothing".to_owned())
    };
    let mut joined = add_piece(pending, 0)?;
    for number in 1..split.iter().map(|ramp| ramp.pieces.len()).max().unwrap_or(0) {
        let piece = add_piece(pending, number)?;
        let edge = match split.iter().map(|ramp| ramp.piece(number).start).collect::<Vec<_>>()[..] {
            [start] => Value::Number(start),
            ref starts => Value::Vector(starts.to_vec()),
        };
        let reached = [("edge", TypedValue::literal(edge)), ("x", place.clone())];
        let is_reached = pending.helper(&format!("{}_reached", node.id), "step", &reached, hint)?;
        let operands = [("a", joined), ("b", piece), ("t", is_reached)];
        joined = pending.helper(&format!("{}_joined", node.id), "mix", &operands, hint)?;
    }
    // A gradient's readers take its colour or its alpha.
    if def.outputs.len() > 1 {
        joined = pending.helper(&format!("{}_color", node.id), "color", &[("value", joined)], hint)?;
    }
    joined.source().ok_or_else(|| "its ramp gives nothing".to_owned())
}
