//! Glass for an engine whose lit model has no transmission: what shows through is read from the scene, and emitted.

use super::code::Dialect;
use super::lighting::{LitSupport, is_default};
use crate::compile::Typed;
use crate::graph::{Edit, Graph, Node, OUTPUT, Value, free_name};
use crate::library::LitInput::{self, *};

/// The inputs that only the added node needs.
const MOVED: [LitInput; 5] = [Transmission, Thickness, AttenuationColor, AttenuationDistance, Behind];
/// The inputs that the engine's lighting needs too, besides the colour.
const SHARED: [LitInput; 7] = [Metallic, Roughness, Normal, Emission, Specular, SpecularColor, Ior];

pub(super) fn node_id(graph: &Graph) -> String {
    free_name("glass", |id| graph.node(id).is_some())
}

/// The edits that put `transmission.wgsl` before the `output`, if that transmits and the engine needs it.
pub(super) fn edits(graph: &Graph, output: &Typed, dialect: &dyn Dialect) -> Option<Vec<Edit>> {
    let (position, _) = output.def.input(Transmission.name())?;
    let transmits = graph.input(OUTPUT, Transmission.name()).is_some() && !is_default(output, position);
    if !transmits || !dialect.has_lighting() || dialect.lit_support(Transmission) != LitSupport::Emitted {
        return None;
    }
    let id = node_id(graph);
    let code = Value::Text(include_str!("transmission.wgsl").to_owned());
    let mut glass = Node::new(&id, "wgsl").with("code", code);
    let given = graph.node(OUTPUT)?;
    let key_of = |port: &str| Some(output.def.input(port)?.1.key_in(given));
    for port in MOVED.into_iter().chain(SHARED).map(LitInput::name).chain(["color"]) {
        glass.inputs.extend(given.inputs.get(key_of(port)?).map(|value| (port.to_owned(), value.clone())));
    }
    let mut edits = vec![Edit::AddNode(glass)];
    edits.extend(MOVED.map(|input| Edit::unset(OUTPUT, input.name())));
    for port in ["color", Emission.name()] {
        edits.push(Edit::set(OUTPUT, key_of(port)?, Value::wire(&id, Some(port))));
    }
    Some(edits)
}
