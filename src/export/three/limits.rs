//! What three.js cannot do with a graph, and what its user has to do there.

use crate::diagnostic::{Diagnostic, Subject};
use crate::export::drawn::OffscreenPass;
use crate::export::model::ExportModel;
use crate::graph::{Domain, OUTPUT};

/// The texture units that WebGL 2 guarantees.
const TEXTURE_UNITS: usize = 16;
/// The texture units that three.js's lighting uses, not counting shadow maps.
const LIGHTING_UNITS: usize = 2;

pub fn of(model: &ExportModel) -> Vec<Diagnostic> {
    let of_graph = [too_many_textures(model), separate_effect(model), render_order(model)];
    of_graph.into_iter().flatten().chain(model.offscreen.iter().filter_map(named_objects)).collect()
}

fn too_many_textures(model: &ExportModel) -> Option<Diagnostic> {
    let is_lit = model.passes.iter().any(|pass| pass.is_lit());
    let count = model.textures.len() + model.all_passes().map(|pass| pass.code.drawn.len()).max().unwrap_or(0);
    let max = TEXTURE_UNITS - if is_lit { LIGHTING_UNITS } else { 0 };
    let problem = Diagnostic::error(format!("the graph reads {count} textures, and WebGL 2 has room for {max}"));
    (count > max).then(|| problem.help("pack masks into one image").on(Subject::node(OUTPUT)))
}

fn separate_effect(model: &ExportModel) -> Option<Diagnostic> {
    let effect = model.effects.first().filter(|_| model.domain != Domain::Screen)?;
    let problem =
        Diagnostic::error("in three.js a material cannot draw over the whole picture, so this is a separate pass")
            .help("add `await createPass(material, { scene, camera })` to an EffectComposer, after its RenderPass");
    Some(problem.on(Subject::node(&effect.id)).into_warning())
}

fn render_order(model: &ExportModel) -> Option<Diagnostic> {
    let output = model.output().filter(|pass| pass.state.sort_priority != 0)?;
    let problem = Diagnostic::error("in three.js this is no setting of a material, but each mesh's `renderOrder`")
        .help("give a mesh its material with `applyTo`, which sets that");
    Some(problem.on(output.subject("sort_priority")).into_warning())
}

fn named_objects(OffscreenPass { desc, .. }: &OffscreenPass) -> Option<Diagnostic> {
    if desc.objects.is_empty() {
        return None;
    }
    let names = Vec::from_iter(desc.objects.iter().map(|name| format!("`{name}`"))).join(", ");
    let problem =
        Diagnostic::error(format!("this pass finds its objects by name, so the three.js scene needs {names}"))
            .help("set each object's `name`, and for a slot the `name` of its material");
    Some(problem.on(Subject::port(&desc.id, "objects")).into_warning())
}
