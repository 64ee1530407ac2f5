//! Lists what a frame draws, as `render/frame/draws.rs` does. The viewer sorts it, since that depends on the camera.

use super::materials::{Material, Materials};
use super::scene::{ShownScene, ShownSlot};
use crate::compile::{RenderPhase, View};
use crate::export::model::{ExportModel, Pass};
use crate::graph::{Builtin, OUTPUT};

/// One pass, on one slot of an object or over the whole picture.
#[derive(Clone, Copy)]
pub struct Draw<'m> {
    pub material: &'m Material,
    pub model: &'m ExportModel,
    pub pass: &'m Pass,
    pub slot: Option<ShownSlot>,
}

pub fn all<'m>(scene: &ShownScene, materials: &'m Materials) -> Vec<Draw<'m>> {
    let mut draws = Vec::new();
    for material in &materials.all {
        let pass_count = material.models().map(|model| model.passes.len()).max().unwrap_or(0);
        for position in 0..pass_count {
            for variant in &material.variants {
                let model = &variant.model;
                let Some(pass) = model.passes.get(position) else { continue };
                draws.extend(variant.slots.iter().map(|&slot| Draw { material, model, pass, slot: Some(slot) }));
                // A sprite with no scene fills the picture.
                if scene.is_flat && material.is_own() && pass.id == OUTPUT {
                    draws.push(Draw { material, model, pass, slot: None });
                }
            }
        }
        if let Some(model) = material.models().next().filter(|_| material.draws_effects) {
            draws.extend(model.effects.iter().map(|pass| Draw { material, model, pass, slot: None }));
        }
    }
    draws
}

impl Draw<'_> {
    pub fn order(&self) -> i32 {
        self.material.order_of(self.pass)
    }

    /// What the draws are first sorted by. A transparent material's earlier passes wait with it for the opaque objects.
    pub fn turn(&self) -> i32 {
        let is_transparent = |pass: &Pass| Draw { pass, ..*self }.is_transparent();
        let waits = self.slot.is_some() && self.is_transparent() && self.model.output().is_some_and(is_transparent);
        if waits { self.order().max(0) } else { self.order() }
    }

    /// Whether it shows what lies behind it.
    pub fn is_transparent(&self) -> bool {
        self.pass.state.follows_opaque()
            || self.pass.code.drawn.iter().any(|drawn| {
                drawn.is_of_scene() || drawn.pass(self.model).is_some_and(|pass| pass.desc.phase == RenderPhase::Screen)
            })
    }

    pub fn is_in_depth_pass(&self, view: View) -> bool {
        self.is_output_on_mesh() && self.pass.state.is_in_depth_pass(view)
    }

    pub fn is_in_shadow_maps(&self) -> bool {
        self.is_output_on_mesh()
            && self.pass.state.is_in_shadow_maps(self.pass.code.reads_builtin(Builtin::BlurredScene))
    }

    fn is_output_on_mesh(&self) -> bool {
        self.slot.is_some() && self.pass.id == OUTPUT
    }
}

/// The indices of the draws that `is_chosen` accepts.
pub fn chosen(draws: &[Draw<'_>], is_chosen: impl Fn(&Draw<'_>) -> bool) -> Vec<usize> {
    (0..draws.len()).filter(|&index| is_chosen(&draws[index])).collect()
}
