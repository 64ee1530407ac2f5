//! A whole material: its output's program, and its passes in the order of their wires.

use super::Program;
use super::draw::{DrawDesc, opacity_args, result_args};
use crate::compile::passes::setting;
use crate::compile::{Analysis, Mode, PassDesc, Probe, RenderPhase, Source, Typed, View};
use crate::graph::{Graph, OUTPUT, RenderTexture, Value};
use crate::library::{Body, PassKind};

#[derive(Debug)]
pub(crate) struct MaterialIr {
    pub output: Program,
    /// Each after those whose textures it reads.
    pub passes: Vec<PassIr>,
}

#[derive(Debug)]
pub(crate) struct PassIr {
    pub desc: PassDesc,
    /// None where objects keep their own materials, and two for a mip pass with a filter.
    pub programs: Vec<Program>,
    /// The parameters whose values are in `desc`.
    pub static_params: Vec<String>,
}

impl MaterialIr {
    /// `None` if anything that reaches the screen has an error.
    pub fn of(graph: &Graph, analysis: &Analysis, mode: Mode) -> Option<Self> {
        let passes = passes(graph, analysis, mode)?;
        Some(Self { output: Program::of_output(graph, analysis, mode)?, passes })
    }

    /// Shows one node's output in place of the graph's own.
    pub fn of_probe(graph: &Graph, analysis: &Analysis, probe: Probe) -> Self {
        let mut passes = passes(graph, analysis, Mode::Live).unwrap_or_default();
        passes.retain(|pass| !pass.desc.kind.is_on_screen());
        Self { output: Program::of_probes(graph, analysis, &[probe]), passes }
    }

    /// Drops the passes that draw a texture which nothing reads, but for the one with the id `kept`.
    pub fn remove_unread_passes(&mut self, kept: &str) {
        let mut read: Vec<RenderTexture> = self.output.drawn().collect();
        for position in (0..self.passes.len()).rev() {
            let PassIr { desc, programs, .. } = &self.passes[position];
            let is_read = read.iter().any(|read| matches!(read, RenderTexture::Pass { id, .. } if *id == desc.id));
            if is_read || desc.id == kept || desc.kind.is_on_screen() {
                read.extend(programs.iter().flat_map(Program::drawn));
            } else {
                self.passes.remove(position);
            }
        }
    }
}

impl Program {
    /// Whether a scene's shadows change what it draws.
    pub fn receives_shadows(&self) -> bool {
        self.scene_reads.has_light() && !self.state.ignores_shadows
    }

    /// The shader of a graph's `[output]`, if nothing that feeds it has an error.
    pub fn of_output(graph: &Graph, analysis: &Analysis, mode: Mode) -> Option<Self> {
        let node = graph.index_of(OUTPUT)?;
        let typed = analysis.node(node).filter(|typed| typed.is_valid)?;
        let draw = DrawDesc::of(graph, typed, result_args(analysis, Probe { node, output: 0 }));
        Some(Self::of_draw(graph, analysis, mode, &draw))
    }
}

impl PassIr {
    /// Finds its render phase from the `earlier` passes that it reads.
    pub fn new(mut desc: PassDesc, programs: Vec<Program>, earlier: &[Self]) -> Self {
        let own = match desc.kind {
            PassKind::Depth => RenderPhase::DepthPass,
            PassKind::Scene => RenderPhase::ScenePass,
            _ => RenderPhase::Independent,
        };
        let phase = |read: RenderTexture| match read {
            RenderTexture::Pass { id, .. } => {
                earlier.iter().find(|pass| pass.desc.id == id).map_or(own, |pass| pass.desc.phase)
            }
            // A scene pass has a scene colour and depth of its own.
            RenderTexture::Builtin(builtin) if builtin.is_of_scene() && own == RenderPhase::Independent => {
                RenderPhase::Screen
            }
            RenderTexture::Builtin(_) => own,
        };
        desc.phase = programs.iter().flat_map(Program::drawn).map(phase).fold(own, RenderPhase::max);
        Self { desc, programs, static_params: Vec::new() }
    }
}

/// `None` if one that reaches the screen has an error. A live graph keeps those that nothing reads, for inspection.
fn passes(graph: &Graph, analysis: &Analysis, mode: Mode) -> Option<Vec<PassIr>> {
    let mut passes = Vec::new();
    for (index, typed) in analysis.nodes().filter(|(_, typed)| typed.muted.is_none()) {
        let Body::Pass(kind) = typed.def.body else { continue };
        if typed.is_valid && (typed.live || mode == Mode::Live) {
            let program = |(color, alpha): (&str, &str)| {
                let args = [vec![typed.wired(color)?.clone()], opacity_args(typed, alpha)].concat();
                Some(Program::of_draw(graph, analysis, mode, &DrawDesc::of(graph, typed, args)))
            };
            let programs = [("color", "alpha"), ("next_color", "next_alpha")].into_iter().filter_map(program).collect();
            let pass = PassIr::new(describe(graph, &graph[index].id, kind, typed), programs, &passes);
            passes.push(PassIr { static_params: setting_params(graph, typed), ..pass });
        } else if typed.live {
            return None;
        }
    }
    Some(passes)
}

/// The inputs of a pass that are whole numbers in its [`PassDesc`].
const SETTINGS: [&str; 3] = ["order", "size", "padding"];

fn describe(graph: &Graph, id: &str, kind: PassKind, typed: &Typed) -> PassDesc {
    let [order, size, padding] = SETTINGS.map(|name| setting(graph, typed, name).unwrap_or(0.0) as i32);
    let names = if let Some(Value::Text(names)) = graph.input(id, "objects") { names } else { "" };
    PassDesc {
        order,
        size: Some([size as u32; 2]).filter(|_| size > 0),
        padding: padding as u32,
        view: match typed.option("view") {
            Some("light") => View::Light,
            Some("mirror") => View::Mirror,
            _ => View::Camera,
        },
        objects: names.split(',').map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect(),
        ..PassDesc::new(id, kind)
    }
}

fn setting_params(graph: &Graph, typed: &Typed) -> Vec<String> {
    let param = |port: &str| match typed.arg(port)?.source {
        Source::Param(param) | Source::Option { param: Some(param), .. } => {
            Some(graph.params().get_index(param)?.0.clone())
        }
        _ => None,
    };
    SETTINGS.into_iter().chain(["view"]).filter_map(param).collect()
}
