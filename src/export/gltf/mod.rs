//! Bakes a graph into a binary glTF file: the mesh that it is shown on, with a material for each slot.

mod animation;
mod atlas;
mod baker;
mod buffer;
mod charts;
mod file;
mod geometry;
mod lobes;
mod losses;
mod material;
mod morphs;
mod packing;
mod proxy;
mod rig;
mod shown_mesh;
mod skin;
mod slot_mesh;
mod values;

use std::sync::Arc;

use super::{ExportCache, ExportOptions, SingleFile};
use crate::assets::{LoadedObject, LoadedScene, MAIN_MATERIAL, MeshSource, Shape};
use crate::compile::slot_variants::{SlotVariants, edited};
use crate::compile::{Analysis, Cull, Mode, Offset};
use crate::diagnostic::{Diagnostic, Problems, Subject};
use crate::files::{self, Reads};
use crate::graph::{Domain, Graph, OUTPUT};
use crate::library::{Library, LitInput};
use crate::live::Studio;
use crate::live::offline::slot_bake::SlotBake;
use baker::{Baker, has_errors};
use file::{GlbFile, Primitive};
use material::MaterialWriter;
use proxy::Proxies;
use shown_mesh::ShownMesh;
use slot_mesh::SlotMesh;

/// The largest side of a map. Its texels are held as floats while it is baked.
const MAX_SIZE: u32 = 8192;

/// Bakes the first object that uses the graph. `reads` records every file that is used, even on failure.
pub(super) fn export(
    graph: &Graph,
    name: &str,
    options: &ExportOptions,
    library: &Library,
    cache: &ExportCache,
    reads: &mut Reads,
) -> Result<SingleFile, Problems> {
    if !(1..=MAX_SIZE).contains(&options.size) {
        return Err(Diagnostic::error(format!("the size of the maps must be from 1 to {MAX_SIZE}")).into());
    }
    let analysis = checked(graph, library, reads)?;
    let studio = cache.studio(library)?;
    let Stage { scene_graph, scene, object } = Stage::of(&studio, graph, options.mesh.as_ref(), reads)?;
    let object = &scene.objects[object];
    let has_other_graphs = object.slot_materials.iter().any(|&material| material != MAIN_MATERIAL);
    let object =
        &if has_other_graphs || may_need_tangents(graph, &analysis) { object.with_tangents()? } else { object.clone() };
    let mut warnings = analysis.problems;
    warnings.extend(scene.warnings());

    let shown = ShownMesh::of(object, scene.scene.time.unwrap_or(0.0) as f32);
    let exporter = SlotExporter { name, size: options.size, library, shown: &shown };
    let mut primitives = Vec::new();
    for slot in exported_slots(object) {
        let bake = SlotBake { studio: &studio, scene_graph: &scene_graph, scene: &scene, object, slot };
        let Some(external) = object.slot_materials[slot].checked_sub(1) else {
            primitives.push(exporter.primitive(bake, graph, reads, &mut warnings)?);
            continue;
        };
        let (path, subject) = &scene.external_materials[external];
        let assigned = library.graph(path, reads).map_err(Problems::from);
        match assigned.and_then(|assigned| exporter.primitive(bake, &assigned, reads, &mut warnings)) {
            Ok(primitive) => primitives.push(primitive),
            Err(problems) => {
                let slot = object.mesh.slot_name(slot);
                let why = problems.into_first_error().headline();
                let message = format!("the slot `{slot}` is left out: in `{}`, {why}", files::name_of(path));
                warnings.push(Diagnostic::error(message).on(subject.clone()).into_warning());
            }
        }
    }

    graph.locate(&mut warnings);
    let mut distinct = Vec::new();
    for warning in warnings {
        if !distinct.contains(&warning) {
            distinct.push(warning);
        }
    }
    let contents = GlbFile::encode(name, object, primitives)?.into();
    Ok(SingleFile { name: format!("{name}.glb"), contents, warnings: distinct })
}

/// The graph's analysis, if it is a material for a surface and has no errors.
fn checked(graph: &Graph, library: &Library, reads: &mut Reads) -> Result<Analysis, Problems> {
    let analysis = Analysis::of(graph, library);
    reads.extend(&analysis.reads());
    let problems = match losses::refusal(graph) {
        Some(refusal) => vec![refusal.on(Subject::node(OUTPUT))],
        None if analysis.problems.iter().any(Diagnostic::is_error) => analysis.problems,
        None => return Ok(analysis),
    };
    Err(graph.located(Problems(problems)))
}

/// Whether a bake may read the mesh's tangents, or the file hold a map in their space.
fn may_need_tangents(graph: &Graph, analysis: &Analysis) -> bool {
    let directions = [LitInput::Normal, LitInput::ClearcoatNormal, LitInput::Anisotropy].map(|input| input.name());
    let is_given = |port: &str| graph.input(OUTPUT, port).is_some();
    directions.into_iter().any(is_given)
        || is_given(Offset::Normal.port())
        || analysis.source(graph, Mode::Baked).is_none_or(|source| {
            source.slot_variants.is_some() || source.with_passes().any(|pass| pass.reflection.reads_tangents)
        })
}

/// The slots that have triangles. Hidden ones are left out, unless the whole object is hidden.
fn exported_slots(object: &LoadedObject) -> Vec<usize> {
    let is_hidden = object.visible_slots().is_empty();
    let is_exported = |slot: &usize| {
        (is_hidden || object.visible_materials[*slot].is_some()) && object.mesh.triangles(&[*slot]).next().is_some()
    };
    (0..object.slot_materials.len()).filter(is_exported).collect()
}

/// The object that is exported, in its scene.
struct Stage {
    scene_graph: Graph,
    scene: Arc<LoadedScene>,
    object: usize,
}

impl Stage {
    fn of(studio: &Studio, graph: &Graph, mesh: Option<&MeshSource>, reads: &mut Reads) -> Result<Self, Problems> {
        let quad = MeshSource::Shape(Shape::Quad);
        let is_flat = graph.domain() == Domain::Sprite && graph.names_no_mesh();
        let mesh = mesh.or(is_flat.then_some(&quad));
        let scene = studio.load_scene(graph, mesh, reads).map_err(|problems| graph.located(problems))?;
        let shown = scene.first_with_material(MAIN_MATERIAL).map(|(object, _)| object);
        let assigned = || scene.objects.iter().position(|object| object.slot_materials.contains(&MAIN_MATERIAL));
        // Only the first object's mesh can be replaced in its scene.
        if let Some(object) = shown.or_else(assigned).filter(|&object| mesh.is_none() || object == 0) {
            return Ok(Self { scene_graph: graph.clone(), scene, object });
        }
        let scene_graph = graph.without_objects();
        let scene = studio.load_scene(&scene_graph, mesh, reads).map_err(|problems| graph.located(problems))?;
        Ok(Self { scene_graph, scene, object: 0 })
    }
}

/// What the slots of the object have in common.
struct SlotExporter<'e> {
    name: &'e str,
    size: u32,
    library: &'e Library,
    shown: &'e ShownMesh<'e>,
}

impl SlotExporter<'_> {
    /// Bakes a slot with the graph that it uses, in whose file problems and warnings are located.
    fn primitive(
        &self,
        bake: SlotBake<'_>,
        graph: &Graph,
        reads: &mut Reads,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Primitive, Problems> {
        let slot = &bake.object.mesh.slots[bake.slot];
        let variants = SlotVariants::of(graph, &checked(graph, self.library, reads)?, Mode::Baked);
        let edits = variants.map(|variants| variants.edits(slot.alpha_mode, |map| slot.maps.contains_key(&map)));
        let variant = edits.and_then(|edits| edited(graph, &edits));
        let mut own_warnings = Vec::new();
        let primitive = self.bake_variant(bake, variant.as_ref().unwrap_or(graph), reads, &mut own_warnings);
        let primitive = primitive.map_err(|problems| graph.located(problems))?;
        graph.locate(&mut own_warnings);
        warnings.append(&mut own_warnings);
        Ok(primitive)
    }

    /// `graph` has the slot's own blending and lobes.
    fn bake_variant(
        &self,
        bake: SlotBake<'_>,
        graph: &Graph,
        reads: &mut Reads,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Primitive, Problems> {
        let analysis = Analysis::of(graph, self.library);
        let source = analysis.source(graph, Mode::Baked).ok_or_else(has_errors)?;
        let state = source.reflection.state;
        warnings.extend(losses::of_shader(&source));

        let whole = &bake.object.mesh;
        let slot = &whole.slots[bake.slot];
        let mut mesh = SlotMesh::of(whole, bake.slot);
        if state.cull == Cull::Front {
            mesh.turn_inside_out();
        }
        let mut baker = Baker::new(Proxies { bake, shown: self.shown }, graph, &analysis, mesh, self.size, reads)?;
        if source.reflection.moves_vertices {
            baker.displace()?;
        }
        let mut primitive = MaterialWriter::write(baker, state.blend, warnings)?;
        let is_unnamed = whole.slots.len() == 1 && slot.name.is_empty();
        let name = if is_unnamed { self.name.to_owned() } else { whole.slot_name(bake.slot) };
        primitive.material["name"] = name.into();
        let shows_both_sides = state.cull == Cull::None || (state.cull == Cull::Auto && !slot.single_sided);
        if shows_both_sides && !lobes::has_volume(&primitive.material) {
            primitive.material["doubleSided"] = true.into();
        }
        Ok(primitive)
    }
}
