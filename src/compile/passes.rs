//! A pass's settings, and their checks.

use std::sync::Arc;

use super::{Source, Typed};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Builtin, Graph, Image, NodeIndex, PassOutput};
use crate::library::{MAX_PADDING, MAX_PASS_SIZE, NodeDef, PassKind};

/// How a pass is drawn, apart from its shaders.
#[derive(Clone, Debug, PartialEq)]
pub struct PassDesc {
    pub(crate) id: String,
    pub(crate) kind: PassKind,
    pub(crate) order: i32,
    /// The render target's size. `None` follows the size of the final picture.
    pub(crate) size: Option<[u32; 2]>,
    pub(crate) padding: u32,
    pub(crate) view: View,
    /// What the pass draws, each as `OBJECT` or `OBJECT/SLOT`.
    pub(crate) objects: Vec<String>,
    pub(crate) phase: RenderPhase,
}

/// Where a scene pass or a depth pass looks from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Camera,
    Light,
    Mirror,
}

/// When in a frame a pass runs: the latest of its own kind's phase and those of the passes that it reads.
/// So a shadow map is ready before a reflection shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RenderPhase {
    /// The pass needs no other view of the scene.
    Independent,
    DepthPass,
    ScenePass,
    /// The pass reads the main view's colour or depth.
    Screen,
}

impl PassDesc {
    /// A pass with default settings.
    pub fn new(id: &str, kind: PassKind) -> Self {
        Self {
            id: id.to_owned(),
            kind,
            order: 0,
            size: None,
            padding: 0,
            view: View::Camera,
            objects: Vec::new(),
            phase: RenderPhase::Independent,
        }
    }
}

/// The image for each of a pass's outputs. A built-in image is the fallback until the pass is drawn.
pub(super) fn textures(id: &str, def: &NodeDef) -> Vec<Arc<Image>> {
    let texture = |is_depth: bool| {
        let blank = Image::builtin(if is_depth { Builtin::SceneDepth } else { Builtin::SceneColor });
        Image { pass: Some(PassOutput { id: id.to_owned(), is_depth }), ..blank }.into()
    };
    def.outputs.iter().map(|output| texture(output.name == "depth")).collect()
}

/// The number at one of the inputs of a pass or the output. A parameter gives its default.
pub(super) fn setting(graph: &Graph, typed: &Typed, name: &str) -> Option<f64> {
    match &typed.arg(name)?.source {
        Source::Literal { channels, .. } => Some(channels[0]),
        Source::Param(position) => Some(graph.params()[*position].value()?.channels()?.0[0]),
        _ => None,
    }
}

pub(super) fn check(graph: &Graph, index: NodeIndex, typed: &Typed, problems: &mut Vec<Diagnostic>) {
    let id = &graph[index].id;
    if graph.is_subgraph() {
        let problem = Diagnostic::error("a subgraph cannot hold a pass");
        problems.push(problem.help("move it to the main graph, and wire its texture in").on(Subject::node(id)));
    }
    for (name, max) in [("size", MAX_PASS_SIZE), ("padding", MAX_PADDING)] {
        if setting(graph, typed, name).is_some_and(|value| !(0.0..=f64::from(max)).contains(&value)) {
            problems.push(Diagnostic::error(format!("this must be from 0 to {max}")).on(Subject::port(id, name)));
        }
    }
}
