//! What a graph has only for its preview, and an export leaves out: backdrops, the ground and shadow maps.

use super::Engine;
use crate::compile::{Analysis, PassDesc, Shader, Typed, View};
use crate::diagnostic::{Diagnostic, Subject};
use crate::graph::{Domain, Edit, Graph, OUTPUT, RenderTexture};
use crate::library::{LitInput, PassKind};

pub fn is_backdrop(desc: &PassDesc) -> bool {
    desc.kind == PassKind::Screen && desc.order < 0
}

fn left_out(message: String, id: &str) -> Diagnostic {
    Diagnostic::error(message).on(Subject::node(id)).into_warning()
}

/// Says that the backdrops and the ground are not exported.
pub fn notes(graph: &Graph, shader: &Shader, engine: Engine) -> Vec<Diagnostic> {
    let title = engine.title();
    let backdrops = shader.passes.iter().filter(|pass| is_backdrop(&pass.desc));
    let backdrops = backdrops
        .map(|pass| left_out(format!("this backdrop is left out, as a scene in {title} has its own"), &pass.desc.id));
    let ground = graph
        .scene()
        .ground
        .as_ref()
        .filter(|_| graph.domain() == Domain::Surface)
        .map(|_| left_out("the scene's ground is only for the preview, and is left out".to_owned(), OUTPUT));
    backdrops.chain(ground).collect()
}

/// Whether an input of `lit` takes only the surface's shadow on itself, which an engine's own shadows stand in for.
pub fn is_self_shadow(analysis: &Analysis, lit: &Typed, input: LitInput) -> bool {
    let source = lit.arg(input.name()).filter(|_| input == LitInput::Shadow).and_then(|arg| analysis.source_of(arg));
    source.and_then(|(_, source)| source.def.code()).is_some_and(|code| code.is_self_shadow)
}

/// The edits that take out each lookup in a shadow map, since an engine draws its own shadows.
pub fn without_shadows(
    graph: &Graph,
    analysis: &Analysis,
    shader: &Shader,
    engine: Engine,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Edit> {
    let is_shadow_map = |drawn: RenderTexture| {
        let mut maps = shader.passes.iter().filter(|pass| pass.desc.view == View::Light);
        matches!(drawn, RenderTexture::Pass { id, is_depth: true } if maps.any(|pass| pass.desc.id == id))
    };
    let is_lookup = |typed: &Typed| {
        let mut images = typed.args.iter().flatten().filter_map(|arg| arg.image(graph)?.drawn());
        typed.live && typed.def.code().is_some_and(|code| code.is_shadow_lookup) && images.any(is_shadow_map)
    };
    let mut edits = Vec::new();
    for (lookup, _) in analysis.nodes().filter(|(_, typed)| is_lookup(typed)) {
        let mut gets_shadows = true;
        for (reader, port) in graph.readers(lookup) {
            let id = &graph[reader].id;
            let is_lit_input = id == OUTPUT && LitInput::named(port) == Some(LitInput::Shadow);
            edits.push(if is_lit_input { Edit::unset(id, port) } else { Edit::set(id, port, 1.0) });
            gets_shadows &= is_lit_input;
        }
        let message = format!("this shadow and its pass are left out, as {} draws its own shadows", engine.title());
        let note = left_out(message, &graph[lookup].id);
        problems.push(if gets_shadows { note } else { note.help("they fall only on a `lit` or `custom_lit` output") });
    }
    edits
}
