//! An export that is a shader with its materials and images.

use super::builder::{TranslatedShader, Translation};
use super::compiled::CompiledGraph;
use super::extents::SceneExtents;
use super::model::ExportModel;
use super::slots::{self, FollowedSlots, NamedSlot};
use super::{Engine, ExportOptions, Exporter, File, PlacedExport, claim, image_names};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::Graph;
use crate::outputs::{FileContents, SharedNames};

#[derive(Clone, Debug)]
pub(super) struct ShaderExport {
    exporter: &'static dyn Exporter,
    /// If the graph follows its mesh's material slots, this is for the first.
    model: ExportModel,
    /// The model of a material's base graph, if the two share a shader.
    base: Option<ExportModel>,
    /// One for each of those slots, if there are several.
    slots: Vec<ExportModel>,
}

/// The files that an exporter has `generated` for a model, and that model's images.
fn with_images(generated: Vec<File>, model: &ExportModel) -> Vec<(String, FileContents)> {
    let images = model.textures.iter().map(|texture| (texture.image.file.clone(), texture.image.bytes.clone()));
    generated.into_iter().map(|(name, bytes)| (name, FileContents::from(bytes))).chain(images).collect()
}

impl ShaderExport {
    pub fn of(
        graph: &Graph,
        name: &str,
        exporter: &'static dyn Exporter,
        to: Translation<'_>,
        options: &ExportOptions,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        let compiled_base = graph.base().map(|base| to.cache.compiled(base, to.library, reads)).transpose()?;
        let compiled = match &compiled_base {
            Some(base) if base.has_translations_of(graph, to) => base.clone(),
            _ => to.cache.compiled(graph, to.library, reads)?,
        };
        let slots_of = |compiled: &CompiledGraph, graph: &Graph, reads: &mut Reads| {
            // Painter has its own channels for each slot.
            if to.engine == Engine::Painter || !compiled.follows_slots() {
                return Ok(FollowedSlots::default());
            }
            slots::of(graph, options.mesh.as_ref(), to.cache, reads)
        };
        let model_of = |shader: &TranslatedShader, graph: &Graph, name: &str, reads: &mut Reads| {
            let Some(code) = shader.code().filter(|_| exporter.stores_extents()) else {
                return shader.model(graph, name, to.dialect);
            };
            match SceneExtents::of(graph, code, options.mesh.as_ref(), to.cache, reads) {
                Ok(extents) => shader.model_with(graph, name, to.dialect, extents),
                // The material needs no mesh, so it is exported as for a graph that names none.
                Err(Problems(problems)) => {
                    let mut model = shader.model(graph, name, to.dialect)?;
                    model.warnings.extend(problems.into_iter().map(Diagnostic::into_warning));
                    Ok(model)
                }
            }
        };
        let own_model = |name: &str, slot: Option<&NamedSlot>, reads: &mut Reads| -> Result<ExportModel, Problems> {
            model_of(&*compiled.translated(to, slot, reads)?, graph, name, reads)
        };
        let for_model = |name: &str| options.model_name().map_or(name.to_owned(), |model| format!("{name}_{model}"));
        let name = &for_model(name);
        let FollowedSlots { named: own_slots, warnings } = slots_of(&compiled, graph, reads)?;
        let mut model = own_model(name, own_slots.first(), reads)?;
        model.warnings.extend(warnings);
        let base = graph.base().zip(compiled_base.as_deref()).and_then(|(base, compiled)| {
            let name = files::document_name(base.path()?).map(|base| for_model(&base)).filter(|base| base != name)?;
            let slots = slots_of(compiled, base, reads).ok()?.named;
            let shader = compiled.translated(to, slots.first(), reads).ok()?;
            model_of(&shader, base, &name, reads).ok().filter(|base| base.has_shader_of(&model))
        });
        let mut slots = Vec::new();
        for slot in own_slots.iter().filter(|_| own_slots.len() > 1) {
            let own = own_model(&format!("{name}_{}", slot.suffix), Some(slot), reads)?;
            let new_warnings = own.warnings.iter().filter(|warning| !model.warnings.contains(warning));
            model.warnings.extend(Vec::from_iter(new_warnings.cloned()));
            slots.push(own);
        }
        Ok(Self { exporter, model, base, slots })
    }

    /// Generates the files for the folder of `placed`.
    pub fn place(&self, engine: Engine, names: &mut SharedNames, placed: &mut PlacedExport) -> Result<(), Diagnostic> {
        let Self { exporter, model, base, slots } = self;
        let mut shader = base.as_ref().unwrap_or(model).clone();
        let mut materials: Vec<ExportModel> = base.iter().map(|_| model).chain(slots).cloned().collect();
        image_names::assign(&mut shader, &mut materials, engine, names, placed);
        let shader = &shader;
        let folder = &placed.folder;
        let mut all = with_images(exporter.shader(shader, folder)?, shader);
        if let Some(base_file) = base.as_ref().and_then(|base| base.source.as_ref()) {
            placed.origins = all.iter().map(|(name, _)| (name.clone(), base_file.clone())).collect();
        }
        for material in &materials {
            let generated = match shader.has_shader_of(material) {
                true => exporter.material(shader, material, folder)?,
                false => exporter.shader(material, folder)?,
            };
            all.extend(with_images(generated, material));
        }
        for (name, bytes) in all {
            if placed.files.get(&name).is_some_and(|other| *other != bytes) {
                return Err(claim::shared_name(&name));
            }
            placed.files.insert(name, bytes);
        }
        placed.renames.clone_from(&model.renames);
        placed.warnings.clone_from(&model.warnings);
        Ok(())
    }
}
