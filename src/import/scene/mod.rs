//! The scene for an imported graph that reads or multiplies what is drawn behind it, and so shows nothing by itself.

use std::path::Path;

use super::has_image;
use super::pending::{PendingGraph, text_of};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::graph::{Builtin, Graph, Image, Node, OUTPUT, SCREEN, SPRITE, SUBGRAPH, Scene, Value};
use crate::library::{Input, InputDefault, SURFACE_BLENDS};

/// The name of the graph that the scene's solid objects use.
pub const PROPS_NAME: &str = "Scene Props";

const SCENE_NODES: [&str; 3] = ["scene_color", "scene_depth", "scene_normal"];

fn is_drawn(image: &Image) -> bool {
    image.builtin.is_some_and(Builtin::is_of_scene)
}

/// Whether the node is HLSL that calls the library for the scene. Its input for that is a default, so no file has it.
fn code_reads_scene(node: &Node) -> bool {
    let Some(code) = node.inputs.get("code").filter(|_| node.kind == "hlsl") else { return false };
    let has_drawn_default =
        |input: &Input| matches!(&input.default, InputDefault::Value(Value::Image(image)) if is_drawn(image));
    let def = PendingGraph::default().ports(&node.kind, &[("code", text_of(code))]);
    def.is_ok_and(|def| def.inputs.iter().any(has_drawn_default))
}

fn reads_scene(graph: &Graph) -> bool {
    has_image(graph, is_drawn)
        || graph.nodes().any(|(_, node)| SCENE_NODES.contains(&node.kind.as_str()) || code_reads_scene(node))
}

fn output_type(graph: &Graph) -> &str {
    graph.node(OUTPUT).map_or("", |output| output.kind.as_str())
}

/// Whether its output multiplies, or does so with the default of the parameter that chooses.
fn multiplies(graph: &Graph) -> bool {
    let of_param =
        |name: &str| SURFACE_BLENDS.get(graph.params().get(name)?.value()?.channels()?.0[0] as usize).copied();
    let blend = match graph.input(OUTPUT, "blend") {
        Some(Value::Text(name)) => Some(name.as_str()),
        Some(Value::Param(name)) => of_param(name),
        _ => None,
    };
    blend == Some("multiply")
}

/// Whether `graph`, which uses these subgraphs, needs objects behind it.
pub fn is_needed(graph: &Graph, subgraphs: &[Graph]) -> bool {
    let refracts = graph.input(OUTPUT, "transmission").is_some();
    ![SUBGRAPH, SPRITE].contains(&output_type(graph))
        && (refracts || multiplies(graph) || reads_scene(graph) || subgraphs.iter().any(reads_scene))
}

/// The graph of the scene's solid objects.
pub fn props() -> Result<Graph, Diagnostic> {
    Graph::parse(include_str!("props.toml"))
}

/// The scene for `graph`, which is in `folder`. `props` is the path of [`props`].
pub fn scene_for(graph: &Graph, folder: &Path, props: &Path) -> Result<Scene, Diagnostic> {
    let text = if output_type(graph) == SCREEN { include_str!("screen.toml") } else { include_str!("surface.toml") };
    let mut scene = Scene::clone(Graph::parse(text)?.scene());
    let of_objects = scene.objects.values_mut().map(|object| &mut object.material);
    for material in of_objects.chain(scene.ground.as_mut().map(|ground| &mut ground.material)).flatten() {
        *material = files::relative(props, folder);
    }
    Ok(scene)
}
