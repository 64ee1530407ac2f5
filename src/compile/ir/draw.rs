//! What a shader draws: which values reach the picture, and with what render state.

use crate::compile::passes::setting;
use crate::compile::{Analysis, Arg, Blend, Cull, DepthTest, Probe, RenderState, Source, Typed};
use crate::graph::Graph;
use crate::library::{BLENDS, Body, CULLS, DEPTH_TESTS, PassKind, Type};

/// The output's input for [`RenderState::sort_priority`].
pub const SORT_PRIORITY: &str = "sort_priority";

/// An input of an output or a pass that moves each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    Position,
    Normal,
}

impl Offset {
    pub const ALL: [Self; 2] = [Self::Position, Self::Normal];

    pub fn port(self) -> &'static str {
        match self {
            Self::Position => "position_offset",
            Self::Normal => "normal_offset",
        }
    }
}

/// A value that an exported shader hands to its engine.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: &'static str,
    pub arg: Arg,
    pub ty: Type,
}

impl Field {
    /// A node's input.
    pub fn of(typed: &Typed, port: &'static str) -> Option<Self> {
        let (input, _) = typed.def.input(port)?;
        Some(Self { name: port, arg: typed.args[input].clone()?, ty: typed.input_type(input) })
    }

    pub fn color(name: &'static str, arg: Arg) -> Self {
        Self { name, arg, ty: Type::Vec3 }
    }
}

pub struct DrawDesc<'a> {
    /// The colour, and its alpha and cutoff if it has them.
    pub args: Vec<Arg>,
    /// The type that a lone value is read as. Unlike a probe's, its fourth channel is kept.
    pub read_as: Option<Type>,
    pub state: RenderState,
    /// The output or pass whose settings and vertex offsets apply.
    pub node: Option<&'a Typed>,
    pub in_uv_space: bool,
}

impl<'a> DrawDesc<'a> {
    /// What an output or a pass draws.
    pub fn of(graph: &Graph, typed: &'a Typed, args: Vec<Arg>) -> Self {
        let node = Some(typed).filter(|typed| typed.def.is_drawn());
        let state = node.map(|node| render_state(graph, node)).unwrap_or_default();
        let draw = Self { args, read_as: None, state, node, in_uv_space: false };
        if matches!(typed.def.body, Body::Pass(PassKind::Uv)) { draw.unwrapped() } else { draw }
    }

    /// The same in UV space, where depth only tells which texels the mesh covers.
    pub fn unwrapped(self) -> Self {
        let ignores_shadows = self.state.ignores_shadows;
        let state = RenderState { depth_write: Some(true), ignores_shadows, ..RenderState::COVERING };
        Self { state, in_uv_space: true, ..self }
    }
}

/// The colour that a probe shows, and its alpha and cutoff if it has them. Empty if it can show nothing.
pub fn result_args(analysis: &Analysis, Probe { node, output }: Probe) -> Vec<Arg> {
    let Some(typed) = analysis.node(node).filter(|typed| typed.is_valid) else { return Vec::new() };
    let color = match &typed.def.body {
        Body::Output(Some(_)) => Some(Arg { source: Source::Output { node, output: 0 }, ty: Type::Vec3 }),
        _ if typed.def.outputs.is_empty() => typed.args.first().cloned().flatten(),
        _ => analysis.output(node, output),
    };
    let mut args = Vec::from_iter(color.filter(|color| color.ty.side().is_none()));
    if typed.def.is_drawn() && typed.def.outputs.is_empty() {
        args.extend(opacity_args(typed, "alpha"));
    }
    args
}

/// [`result_args`] for a thumbnail. That has straight alpha, which would hide a premultiplied colour.
pub fn probe_args(graph: &Graph, analysis: &Analysis, probe: Probe) -> Vec<Arg> {
    let mut args = result_args(analysis, probe);
    let drawn = analysis.node(probe.node).filter(|typed| typed.def.is_drawn());
    if drawn.is_some_and(|typed| render_state(graph, typed).blend == Blend::Premultiplied) {
        args.truncate(1);
    }
    args
}

/// The input named `alpha`, and the cutoff where that counts.
pub fn opacity_args(typed: &Typed, alpha: &str) -> Vec<Arg> {
    let names = [alpha].into_iter().chain((typed.option("blend") == Some("clip")).then_some("cutoff"));
    names.filter_map(|name| typed.arg(name).cloned()).collect()
}

fn render_state(graph: &Graph, typed: &Typed) -> RenderState {
    let chosen = |name: &str, options: &[&str]| options.iter().position(|known| typed.option(name) == Some(known));
    let blend = Blend::ALL[chosen("blend", &BLENDS).unwrap_or(0)];
    let Some(cull) = chosen("cull", &CULLS) else {
        // A sprite has vertices, and objects may stand in front of it.
        let has_vertices = typed.def.input(Offset::Position.port()).is_some();
        let depth_test = if has_vertices { DepthTest::LessEqual } else { DepthTest::Always };
        return RenderState { blend, depth_test, ..RenderState::COVERING };
    };
    let tests = [DepthTest::LessEqual, DepthTest::Less, DepthTest::Greater, DepthTest::Always];
    let is_on = |name: &str| typed.option(name).filter(|&choice| choice != "auto").map(|choice| choice == "on");
    RenderState {
        blend,
        cull: [Cull::Auto, Cull::Back, Cull::Front, Cull::None][cull],
        depth_test: chosen("depth_test", &DEPTH_TESTS).map(|test| tests[test]).unwrap_or_default(),
        depth_write: is_on("depth_write"),
        cast_shadows: is_on("cast_shadows"),
        ignores_shadows: is_on("receive_shadows") == Some(false),
        sort_priority: setting(graph, typed, SORT_PRIORITY).unwrap_or(0.0) as i32,
    }
}
