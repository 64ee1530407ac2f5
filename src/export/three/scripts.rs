//! The fixed scripts that follow a module's tables. A module has only those that its graph needs.

use super::shadows;
use crate::export::model::ExportModel;
use crate::graph::Domain;
use crate::library::PassKind;

fn materials_read_drawn(model: &ExportModel) -> bool {
    model.passes.iter().any(|pass| !pass.code.drawn.is_empty())
}

/// Whether the module has render targets of its own.
pub fn draws_textures(model: &ExportModel) -> bool {
    materials_read_drawn(model) || !model.effects.is_empty()
}

pub fn of(model: &ExportModel) -> String {
    let has = |kind: PassKind| model.offscreen.iter().any(|pass| pass.desc.kind == kind);
    let has_view = has(PassKind::Scene) || has(PassKind::Depth);
    let shaping_pass = shadows::shaping_pass(model);
    let reads_grey = model.reads_grey();
    let scripts = [
        (true, include_str!("web/common.js")),
        (true, include_str!("web/material.js")),
        (model.domain == Domain::Sprite, include_str!("web/sprite_map.js")),
        (model.domain == Domain::Sprite, include_str!("web/sprite.js")),
        (shadows::replaces_shadow(model), include_str!("web/shadows.js")),
        (has_view || reads_grey, include_str!("web/ground.js")),
        (reads_grey, include_str!("web/depth_grey.js")),
        (draws_textures(model), include_str!("web/nesting.js")),
        (draws_textures(model), include_str!("web/targets.js")),
        (draws_textures(model), include_str!("web/scene_textures.js")),
        (draws_textures(model), include_str!("web/offscreen.js")),
        (has_view || materials_read_drawn(model), include_str!("web/reading.js")),
        (has_view || has(PassKind::Uv), include_str!("web/named_objects.js")),
        (has_view, include_str!("web/scene_pass.js")),
        (has(PassKind::Uv), include_str!("web/uv_pass.js")),
        (materials_read_drawn(model), include_str!("web/mesh_textures.js")),
        (shaping_pass.is_some_and(|pass| !pass.code.drawn.is_empty()), include_str!("web/shadow_textures.js")),
        (!model.effects.is_empty(), include_str!("web/effects.js")),
    ];
    scripts.into_iter().filter_map(|(is_needed, script)| is_needed.then_some(script)).collect()
}
