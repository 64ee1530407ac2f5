//! The translated graphs that a page draws: the user's, the others in its scene, and the preview's own.

use super::dialect::WebGl;
use super::scene::{ShownScene, ShownSlot};
use crate::assets::MAIN_MATERIAL;
use crate::compile::PassDesc;
use crate::compile::slot_variants::edited;
use crate::diagnostic::{Diagnostic, Problems};
use crate::export::builder::Translation;
use crate::export::model::{ExportModel, Pass};
use crate::export::preview_only::is_backdrop;
use crate::export::{Engine, ExportCache};
use crate::files::{self, Reads};
use crate::graph::{Domain, Edit, Graph};
use crate::library::{Library, PassKind};

const PLAIN: &str = include_str!("../../live/resources/under_effect.graph.toml");
const BACKGROUND: &str = include_str!("../../live/resources/background.graph.toml");

/// A model, and the slots that are drawn with it.
pub struct Variant {
    pub model: ExportModel,
    pub slots: Vec<ShownSlot>,
}

/// One graph.
pub struct Material {
    /// Its place in [`Materials::all`].
    pub index: usize,
    /// There is at least one, which may have no slots.
    pub variants: Vec<Variant>,
    /// The screen passes of a graph that is only assigned to objects are not drawn.
    pub draws_effects: bool,
    passes: Vec<PassDesc>,
}

pub struct Materials {
    /// The user's graph is first.
    pub all: Vec<Material>,
    /// A warning for each backdrop or other graph that a page cannot run. They are not yet located in the user's file.
    pub failures: Vec<Diagnostic>,
}

struct Translator<'t> {
    scene: &'t ShownScene,
    library: &'t Library,
    cache: &'t ExportCache,
    reads: &'t mut Reads,
    materials: Vec<Material>,
}

impl Translator<'_> {
    fn add(&mut self, graph: &Graph, slots: &[ShownSlot], draws_effects: bool) -> Result<(), Problems> {
        let Self { scene, library, cache, .. } = *self;
        let compiled = cache.compiled(graph, library, self.reads)?;
        let dialect = if scene.has_shadows() { &WebGl { has_shadows: true } } else { &WebGl { has_shadows: false } };
        let mut model = |shown: ShownSlot| {
            let to = Translation { engine: Engine::Html, dialect, library, cache, slot: Some(&scene.slot(shown)) };
            to.shader(&compiled, self.reads).model(graph, "page", dialect)
        };
        // Slots share a model unless the graph takes something from them.
        let follows_slots = compiled.follows_slots();
        let are_alike = |a: ShownSlot, b: ShownSlot| {
            let [of_a, of_b] = [a, b].map(|slot| &scene.loaded.objects[slot.object]);
            if follows_slots {
                of_a.source == of_b.source && a.index == b.index
            } else {
                of_a.mesh.slots[a.index].single_sided == of_b.mesh.slots[b.index].single_sided
            }
        };
        let mut variants: Vec<Variant> = Vec::new();
        for &slot in slots {
            match variants.iter().position(|known| are_alike(known.slots[0], slot)) {
                Some(known) => variants[known].slots.push(slot),
                None => variants.push(Variant { model: model(slot)?, slots: vec![slot] }),
            }
        }
        if variants.is_empty() {
            variants.push(Variant { model: model(ShownSlot { object: 0, index: 0 })?, slots: Vec::new() });
        }
        let passes = compiled.compilation.shader.iter().flat_map(|shader| &shader.passes);
        let passes = passes.map(|pass| pass.desc.clone()).collect();
        self.materials.push(Material { index: self.materials.len(), variants, draws_effects, passes });
        Ok(())
    }

    /// The graph without the passes that `is_removed` accepts. `None` if it has no such pass.
    fn without(&mut self, graph: &Graph, is_removed: impl Fn(&PassDesc) -> bool) -> Option<Graph> {
        let compiled = self.cache.compiled(graph, self.library, self.reads).ok()?;
        let passes = compiled.compilation.shader.as_ref()?.passes.iter().filter(|pass| is_removed(&pass.desc));
        let edits = Vec::from_iter(passes.map(|pass| Edit::RemoveNode(pass.desc.id.clone())));
        if edits.is_empty() { None } else { edited(graph, &edits) }
    }

    /// Adds the user's graph. Backdrops that a page cannot run do not stop it, and give a warning.
    fn add_own(&mut self, graph: &Graph, slots: &[ShownSlot]) -> Result<Option<Diagnostic>, Problems> {
        let Err(problems) = self.add(graph, slots, true) else { return Ok(None) };
        let bare = self.without(graph, is_backdrop);
        if bare.is_none_or(|bare| self.add(&bare, slots, true).is_err()) {
            return Err(problems);
        }
        let mut problem = problems.into_first_error();
        problem.message += ", so the backdrops are left out";
        Ok(Some(problem.into_warning()))
    }

    /// Adds a graph that the scene assigns to these slots.
    fn add_assigned(&mut self, graph: &Graph, slots: &[ShownSlot]) -> Result<(), Problems> {
        if graph.domain() == Domain::Screen {
            return Err(Diagnostic::error("the output is a screen effect").into());
        }
        let bare = self.without(graph, |desc| desc.kind == PassKind::Screen);
        self.add(bare.as_ref().unwrap_or(graph), slots, false)
    }
}

impl Materials {
    pub fn of(
        graph: &Graph,
        scene: &ShownScene,
        library: &Library,
        cache: &ExportCache,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        let mut translator = Translator { scene, library, cache, reads, materials: Vec::new() };
        let mut own_slots = scene.slots_with(MAIN_MATERIAL);
        let mut plain_slots =
            if graph.domain() == Domain::Screen { std::mem::take(&mut own_slots) } else { Vec::new() };
        let mut failures = Vec::from_iter(translator.add_own(graph, &own_slots)?);
        for (material, (path, subject)) in (MAIN_MATERIAL + 1..).zip(&scene.loaded.external_materials) {
            let slots = scene.slots_with(material);
            if slots.is_empty() {
                continue;
            }
            let assigned = library.graph(path, translator.reads).map_err(Problems::from);
            if let Err(problems) = assigned.and_then(|assigned| translator.add_assigned(&assigned, &slots)) {
                let why = problems.into_first_error().headline();
                let message = format!("what uses `{}` is plain in the page: there, {why}", files::name_of(path));
                failures.push(Diagnostic::error(message).on(subject.clone()).into_warning());
                plain_slots.extend(slots);
            }
        }
        if !plain_slots.is_empty() {
            translator.add(&Graph::parse(PLAIN)?, &plain_slots, false)?;
        }
        if scene.loaded.scene.background == Some(true) {
            translator.add(&Graph::parse(BACKGROUND)?, &[], true)?;
        }
        Ok(Self { all: translator.materials, failures })
    }

    pub fn own_models(&self) -> impl Iterator<Item = &ExportModel> {
        self.all.iter().filter(|material| material.is_own()).flat_map(Material::models)
    }

    /// Those of the user's graph, each once.
    pub fn own_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for warning in self.own_models().flat_map(|model| &model.warnings) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }
}

impl Material {
    /// Whether it is the user's graph.
    pub fn is_own(&self) -> bool {
        self.index == 0
    }

    pub fn models(&self) -> impl Iterator<Item = &ExportModel> {
        self.variants.iter().map(|variant| &variant.model)
    }

    pub fn order_of(&self, pass: &Pass) -> i32 {
        self.passes.iter().find(|desc| desc.id == pass.id).map_or(0, |desc| desc.order)
    }

    /// The name in the page of one of its passes. Another graph may have a pass with the same id.
    pub fn key_of(&self, pass: &str) -> String {
        format!("{}/{pass}", self.index)
    }
}
