//! What can be baked into a mesh's UV space, and the pass that bakes it.

use super::content::{self, Content};
use super::ir::{DrawDesc, MaterialIr, PassIr, Program, result_args};
use super::{Analysis, Arg, Mode, PassDesc, Probe, ShaderSource, Source, Typed, inputs};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Graph, OUTPUT, Value, Wire};
use crate::library::{Body, EvalRate, Geometry, PassKind, PortType};

/// The id of the pass that draws a bake. The dot keeps it from clashing with a node's id.
pub const BAKE: &str = ".bake";

/// What a bake draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Map {
    /// The finished colour, with its alpha.
    #[default]
    Output,
    /// The mesh's own position, in world space.
    Position,
    /// The mesh's own normal, in world space.
    Normal,
    /// How open the mesh is to the sky: 1 where none of it is in the way.
    AmbientOcclusion,
    /// How the mesh bends: 0.5 where it is flat, more on edges and less in cavities.
    Curvature,
    /// One of the output's inputs, such as its roughness.
    Input(String),
    /// An output of any node.
    Node(Wire),
}

impl Map {
    /// Parses a map's name, `output.INPUT`, or a wire as a graph file writes it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match (name, Value::from(name)) {
            ("output", _) => Self::Output,
            ("position", _) => Self::Position,
            ("normal", _) => Self::Normal,
            ("ambient_occlusion", _) => Self::AmbientOcclusion,
            ("curvature", _) => Self::Curvature,
            (_, Value::Wire(wire)) => Self::Node(wire),
            _ => Self::Input(name.strip_prefix("output.")?.to_owned()),
        })
    }
}

/// A graph's live shader, with one more pass, [`BAKE`], that draws a map.
#[derive(Debug)]
pub struct BakeSource {
    pub(crate) source: ShaderSource,
    /// How the baked values are to be stored.
    pub content: Content,
}

impl BakeSource {
    /// Compiles a graph for baking `map`. `desc` gives the bake's size, padding and objects.
    pub fn of(graph: &Graph, analysis: &Analysis, map: &Map, desc: PassDesc) -> Result<Self, Diagnostic> {
        let has_errors = || Diagnostic::error("the graph has errors, so nothing can be baked");
        let mut material = MaterialIr::of(graph, analysis, Mode::Live).ok_or_else(has_errors)?;
        let node = graph.index_of(OUTPUT).ok_or_else(has_errors)?;
        let output = analysis.node(node).ok_or_else(has_errors)?;
        let one_value =
            |arg: Arg| DrawDesc { read_as: arg.ty.width().map(|_| arg.ty), ..DrawDesc::of(graph, output, vec![arg]) };
        // The mesh's own geometry is baked without the graph's vertex offsets.
        let geometry = |geometry: &'static Geometry| DrawDesc {
            node: None,
            ..one_value(Arg { source: Source::Geometry(geometry), ty: geometry.ty })
        };
        let (draw, content) = match map {
            Map::Output => {
                let args = result_args(analysis, Probe { node, output: 0 });
                let draw =
                    if let [only] = &args[..] { one_value(only.clone()) } else { DrawDesc::of(graph, output, args) };
                (draw, Content::Color)
            }
            // The last two are calculated from the positions.
            Map::Position | Map::AmbientOcclusion | Map::Curvature => (geometry(&Geometry::POSITION), Content::Data),
            Map::Normal => (geometry(&Geometry::NORMAL), Content::Normal),
            Map::Input(name) => {
                let names = bakeable_inputs(output);
                let unknown = || Diagnostic::error(format!("the output has no `{name}` to bake")).choices(name, &names);
                let (input, _) = output.def.input(name).filter(|_| names.contains(&name)).ok_or_else(unknown)?;
                let draw = one_value(output.args[input].clone().ok_or_else(has_errors)?);
                (DrawDesc { read_as: Some(output.input_type(input)), ..draw }, content::port_content(output, input))
            }
            Map::Node(wire) => {
                let arg = inputs::follow(analysis, graph, &Value::Wire(wire.clone()))?;
                let arg = arg.filter(|arg| analysis.source_of(arg).is_none_or(|(_, source)| source.is_valid));
                let arg = arg.ok_or_else(has_errors)?;
                if arg.ty.side().is_some() {
                    return Err(Diagnostic::error("a matrix cannot be baked").on(Subject::node(&wire.node)));
                }
                let content = content::content_of(graph, analysis, &arg);
                (one_value(arg), content)
            }
        };
        let program = Program::of_draw(graph, analysis, Mode::Live, &draw.unwrapped());
        let desc = PassDesc { id: BAKE.to_owned(), kind: PassKind::Uv, ..desc };
        material.passes.push(PassIr::new(desc, vec![program], &material.passes));
        material.remove_unread_passes(BAKE);
        Ok(Self { source: material.into(), content })
    }
}

/// The names of an output's numeric, per-pixel inputs.
pub fn bakeable_inputs(output: &Typed) -> Vec<&String> {
    let inputs = output.def.inputs.iter().filter(|_| matches!(output.def.body, Body::Output(_)));
    let is_number = |ty: &PortType| matches!(ty, PortType::Fixed(ty) if ty.width().is_some());
    inputs.filter(|input| is_number(&input.ty) && input.eval_rate == EvalRate::Plain).map(|input| &input.name).collect()
}
