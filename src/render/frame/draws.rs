//! Lists what each view and pass of a scene draws.

use crate::assets::MAIN_MATERIAL;
use crate::compile::{PassDesc, View};
use crate::graph::{Builtin, OUTPUT, RenderTexture};
use crate::library::PassKind;
use crate::render::{GpuScene, Material, MaterialPass};

/// One material pass, drawn on one object or over the whole view.
pub(super) struct Draw<'f> {
    pub material_index: usize,
    pub material_pass: &'f MaterialPass,
    pub material: &'f Material,
    /// `None` for a full-screen pass.
    pub geometry: Option<ObjectSlots>,
}

/// Some of the material slots of one object.
pub(super) struct ObjectSlots {
    pub object_index: usize,
    pub slots: Vec<usize>,
}

impl Draw<'_> {
    pub fn reads_scene(&self) -> bool {
        let mut reads = self.material_pass.materials.iter().flat_map(Material::reads);
        reads.any(|read| matches!(read, RenderTexture::Builtin(builtin) if builtin.is_of_scene()))
    }

    /// Whether a depth pass with this view holds it.
    fn is_in_depth_pass(&self, view: View) -> bool {
        self.material_pass.desc.id == OUTPUT && self.material.state().is_in_depth_pass(view)
    }
}

/// Whether the view that these are drawn in holds premultiplied alpha.
pub(super) fn any_blends(draws: &[Draw<'_>]) -> bool {
    draws.iter().any(|draw| draw.material.state().blends())
}

impl GpuScene {
    pub(super) fn screen_draws(&self) -> Vec<Draw<'_>> {
        self.assigned_draws(&PassDesc::new(OUTPUT, PassKind::Mesh), i32::MAX)
    }

    pub(super) fn scene_pass_draws<'s>(
        &'s self,
        material_index: usize,
        material_pass: &'s MaterialPass,
    ) -> Vec<Draw<'s>> {
        match material_pass.materials.first() {
            Some(material) => self
                .visible_slots(&material_pass.desc)
                .map(|slots| Draw { material_index, material_pass, material, geometry: Some(slots) })
                .collect(),
            // Full-screen passes of negative order are backdrops, which a mirror shows. Post effects are left out.
            None => self.assigned_draws(&material_pass.desc, -1),
        }
    }

    /// The outputs that hide what lies behind them, or from the light those that cast shadows.
    pub(super) fn depth_draws(&self, desc: &PassDesc) -> Vec<Draw<'_>> {
        let mut draws = self.assigned_draws(desc, i32::MIN);
        draws.retain(|draw| draw.is_in_depth_pass(desc.view));
        draws
    }

    /// The outputs that are in the scene's shadow maps.
    pub(super) fn shadow_draws(&self) -> Vec<Draw<'_>> {
        let mut draws = self.depth_draws(&PassDesc { view: View::Light, ..PassDesc::new(OUTPUT, PassKind::Depth) });
        draws.retain(|draw| draw.material.state().is_in_shadow_maps(draw.material_pass.reads(Builtin::BlurredScene)));
        draws
    }

    /// The priority of the draw's material, which its mesh passes share with its output.
    pub(super) fn sort_priority(&self, draw: &Draw<'_>) -> i32 {
        let output = self.materials[draw.material_index].passes.iter().find(|pass| pass.desc.id == OUTPUT);
        output.and_then(|pass| pass.materials.first()).map_or(0, |material| material.state().sort_priority)
    }

    /// The index and the slots of each object that a UV pass draws.
    pub(super) fn unwrapped_objects(&self, material_index: usize, desc: &PassDesc) -> Vec<(usize, Vec<usize>)> {
        let named = desc.objects.iter().filter_map(|name| self.loaded_scene.find(name).ok());
        named.chain(self.loaded_scene.first_with_material(material_index).filter(|_| desc.objects.is_empty())).collect()
    }

    /// The position of an object's first material slot among those of all objects.
    pub(super) fn first_slot(&self, object_index: usize) -> usize {
        self.loaded_scene.objects[..object_index].iter().map(|earlier| earlier.visible_materials.len()).sum()
    }

    /// Each object in a pass, with the slots that the pass draws. A mirror view omits the ground, which is the mirror.
    fn visible_slots(&self, desc: &PassDesc) -> impl Iterator<Item = ObjectSlots> {
        let objects = self.loaded_scene.objects.iter().enumerate();
        objects.filter(|(_, object)| !(object.is_ground && desc.view == View::Mirror)).map(|(object_index, object)| {
            let named: Vec<usize> = desc.objects.iter().flat_map(|name| object.slots_named(name)).collect();
            let is_visible = |slot: &usize| {
                object.visible_materials[*slot].is_some() && (desc.objects.is_empty() || named.contains(slot))
            };
            ObjectSlots { object_index, slots: (0..object.visible_materials.len()).filter(is_visible).collect() }
        })
    }

    /// The draws for each object's assigned materials, and for the full-screen passes of the scene's own graph whose
    /// order is at most `last_order`.
    fn assigned_draws(&self, desc: &PassDesc, last_order: i32) -> Vec<Draw<'_>> {
        let mut draws = Vec::new();
        let background = self.background.iter().flat_map(|background| background.passes.last());
        let passes = background.map(|pass| (MAIN_MATERIAL, pass)).chain(self.passes());
        for (material_index, material_pass) in
            passes.filter(|(_, material_pass)| material_pass.desc.kind.is_on_screen())
        {
            let Some(material) = material_pass.materials.first() else { continue };
            if material_pass.desc.kind == PassKind::Screen {
                if material_index == MAIN_MATERIAL && material_pass.desc.order <= last_order {
                    draws.push(Draw { material_index, material_pass, material, geometry: None });
                }
                continue;
            }
            for mut geometry in self.visible_slots(desc) {
                let object = &self.loaded_scene.objects[geometry.object_index];
                geometry.slots.retain(|&slot| object.visible_materials[slot] == Some(material_index));
                if let Some(is_drawn) = &material_pass.only_slots {
                    geometry.slots.retain(|&slot| is_drawn[self.first_slot(geometry.object_index) + slot]);
                }
                if !geometry.slots.is_empty() {
                    draws.push(Draw { material_index, material_pass, material, geometry: Some(geometry) });
                }
            }
        }
        draws
    }
}
