//! Bakes a graph's values into a texture in a mesh's UV space.

use std::panic::resume_unwind;
use std::path::Path;

use glam::UVec2;
use rayon::prelude::*;

use crate::assets::{
    Encoding, LoadedObject, LoadedScene, MAIN_MATERIAL, Picture, PictureFormat, UvLayout, encode_image,
};
use crate::compile::{Analysis, BAKE, BakeSource, Blend, Content, Map, PassDesc};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::{ColorSpace, Graph, RenderTexture};
use crate::library::{Library, PassKind};
use crate::live::{Recorder, Shot, Studio};
use crate::render::{FrameParams, Quality, TextureLevel};

/// UV overlap below this fraction of the texels is treated as rounding error.
const HARMLESS_OVERLAP: f32 = 0.001;
/// How far outside 0..1 a value can be before it counts as clipped in a PNG.
const HARMLESS_EXCESS: f32 = 1e-3;

/// The settings of a bake.
#[derive(Clone, Debug)]
pub struct Bake {
    /// What to bake.
    pub map: Map,
    /// `OBJECT` or `OBJECT/SLOT`. `None` means the slots that use the graph, on the first object that has any.
    pub part: Option<String>,
    /// In texels.
    pub size: UVec2,
    /// How far each UV island is dilated, in pixels.
    pub padding: u32,
    /// The mesh, the lights, the time, and the size of any screen-sized passes.
    pub shot: Shot,
}

impl Default for Bake {
    fn default() -> Self {
        Self { map: Map::Output, part: None, size: UVec2::splat(1024), padding: 8, shot: Shot::default() }
    }
}

/// The result of a bake.
#[derive(Clone, Debug)]
pub struct Baked {
    /// The values as the graph computes them. Texels outside the UV islands and their padding are 0 in all channels.
    pub picture: Picture,
    /// What the values mean, which decides how [`Baked::save`] stores them.
    pub content: Content,
    /// Faults of the mesh's UVs, and the like.
    pub warnings: Vec<Diagnostic>,
    /// The images and meshes that the graph names.
    pub(crate) inputs: Reads,
    /// Whether the graph's colour is already multiplied by its alpha.
    pub(crate) is_premultiplied: bool,
}

impl Baked {
    /// Writes a PNG or an EXR, and warns of any values that the file cannot hold.
    ///
    /// A PNG stores colour as sRGB and other content as linear, unless `color_space` overrides that.
    /// Normals are remapped to 0..1.
    pub fn save(
        mut self,
        path: &Path,
        sixteen_bit: bool,
        color_space: Option<ColorSpace>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        if PictureFormat::of(path)? == PictureFormat::Png {
            let content = self.content;
            let tasks = self.picture.as_pixels_mut().par_chunks_mut(Picture::PIXELS_PER_TASK);
            let clipped: usize = tasks.map(|texels| fit_to_unit_range(texels, content)).sum();
            if clipped > 0 {
                let warning = Diagnostic::error(format!("{clipped} texels lie outside 0..1, and are clipped"));
                self.warnings.push(warning.help("an `.exr` file keeps them").into_warning());
            }
        }
        if PictureFormat::of(path)? == PictureFormat::Exr && (self.content != Content::Color || self.is_premultiplied) {
            // The fourth channel of data is no opacity, so the others are not multiplied by it.
            let bytes = encode_image(&self.picture.0.into(), path)?;
            files::write_atomic(path, &bytes).map_err(|error| Diagnostic::unwritable(path, &error))?;
            return Ok(self.warnings);
        }
        let default_space = if self.content == Content::Color { ColorSpace::Srgb } else { ColorSpace::Linear };
        self.picture.save(path, Encoding { color_space: color_space.unwrap_or(default_space), sixteen_bit })?;
        Ok(self.warnings)
    }
}

/// Remaps normals to 0..1, and returns how many texels still lie outside that. Empty texels stay empty.
fn fit_to_unit_range(texels: &mut [[f32; 4]], content: Content) -> usize {
    let mut clipped = 0;
    for texel in texels.iter_mut().filter(|texel| **texel != [0.0; 4]) {
        if content == Content::Normal {
            for value in &mut texel[..3] {
                *value = 0.5 + 0.5 * *value;
            }
        }
        clipped += usize::from(!texel.iter().all(|value| (value - 0.5).abs() <= 0.5 + HARMLESS_EXCESS));
    }
    clipped
}

/// A bake that is ready to draw.
pub(super) struct PreparedBake {
    pub recorder: Recorder,
    pub frame_params: FrameParams,
    content: Content,
    is_premultiplied: bool,
    object_index: usize,
    slots: Vec<usize>,
}

impl LoadedScene {
    /// The object and slot indices that [`Bake::part`] names. Hidden slots are left out, unless all are hidden.
    pub(crate) fn part(&self, name: Option<&str>) -> Result<(usize, Vec<usize>), Diagnostic> {
        let (object, mut slots) = match name {
            Some(name) => self.find(name)?,
            None => self.first_with_material(MAIN_MATERIAL).map_or_else(|| self.find(&self.objects[0].name), Ok)?,
        };
        let is_visible = |slot: &usize| self.objects[object].visible_materials[*slot].is_some();
        if slots.iter().any(is_visible) {
            slots.retain(is_visible);
        }
        Ok((object, slots))
    }
}

/// Warnings about the UVs of an object's slots.
fn uv_warnings(object: &LoadedObject, slots: &[usize]) -> Vec<Diagnostic> {
    let overlap = UvLayout::overlap(&object.mesh, slots);
    let mut messages = Vec::new();
    if overlap > HARMLESS_OVERLAP {
        let percent = 100.0 * overlap;
        messages.push(format!("the mesh's UVs overlap on {percent:.1}% of its texels, where only one face can show"));
    }
    let unmapped = UvLayout::unmapped(&object.mesh, slots);
    if unmapped > HARMLESS_OVERLAP {
        messages
            .push(format!("{:.1}% of the mesh's surface has no area in its UVs, and is left out", 100.0 * unmapped));
    }
    if UvLayout::of(&object.mesh, slots).is_truncated {
        messages.push("the mesh's UVs reach into too many squares, and the furthest are left out".to_owned());
    }
    let help = "give each face its own place in 0..1, or bake one material slot at a time";
    let warnings = messages.into_iter().map(|message| Diagnostic::error(message).help(help).into_warning());
    packed_tiling_warning(object, slots).into_iter().chain(warnings).collect()
}

/// A packed glTF has one transform for both quantization and tiling. UVs that it takes outside 0..1 suggest tiling.
fn packed_tiling_warning(object: &LoadedObject, slots: &[usize]) -> Option<Diagnostic> {
    let restored = Vec::from_iter(slots.iter().copied().filter(|&slot| object.mesh.slots[slot].has_restored_uvs));
    UvLayout::of(&object.mesh, &restored).tiles.iter().any(|&tile| tile != glam::Vec2::ZERO).then(|| {
        Diagnostic::error(
            "the mesh's UVs are quantized and reach outside 0..1, so they may include its material's tiling",
        )
        .help("use the mesh as it was before gltfpack or another packer, which merges the tiling into the UVs")
        .into_warning()
    })
}

#[cfg(feature = "mesh-maps")]
fn mesh_map(
    map: &Map,
    positions: &Picture,
    normals: &Picture,
    object: &LoadedObject,
    time: f32,
) -> Result<Picture, Diagnostic> {
    let surface = crate::assets::mesh_maps::Surface::new(positions, normals, object.triangles(time))?;
    Ok(if *map == Map::Curvature { surface.curvature() } else { surface.ambient_occlusion() })
}

#[cfg(not(feature = "mesh-maps"))]
fn mesh_map(_: &Map, _: &Picture, _: &Picture, _: &LoadedObject, _: f32) -> Result<Picture, Diagnostic> {
    Err(Diagnostic::error("this program was built without Matsmith's `mesh-maps` feature"))
}

impl Studio {
    /// Bakes a map. If the part is assigned another graph or material, that material is baked.
    pub fn bake(&self, graph: &Graph, library: &Library, bake: &Bake) -> Result<Baked, Problems> {
        let mut inputs = Reads::default();
        let PreparedBake { mut recorder, frame_params, content, is_premultiplied, object_index, slots } =
            self.prepare_bake(graph, library, bake, &mut inputs)?;
        let loaded_scene = recorder.gpu_scene.loaded_scene.clone();
        let object = &loaded_scene.objects[object_index];
        let (picture, mut warnings) = std::thread::scope(|scope| {
            let checking = scope.spawn(|| uv_warnings(object, &slots));
            (recorder.picture(&frame_params), checking.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let mut picture = picture?;
        if matches!(bake.map, Map::AmbientOcclusion | Map::Curvature) {
            let normals = self.bake(graph, library, &Bake { map: Map::Normal, ..bake.clone() })?.picture;
            picture = mesh_map(&bake.map, &picture, &normals, object, frame_params.time)?;
        }
        warnings.extend(loaded_scene.warnings());
        warnings.extend(recorder.gpu_scene.loop_limit_warning(&picture).or_else(|| picture.nan_warning()));
        Ok(Baked { picture, content, warnings, inputs, is_premultiplied })
    }

    /// Loads the scene, and binds a [`BAKE`] pass that draws the part.
    pub(super) fn prepare_bake(
        &self,
        graph: &Graph,
        library: &Library,
        bake: &Bake,
        reads: &mut Reads,
    ) -> Result<PreparedBake, Problems> {
        let analysis = Analysis::without_errors(graph, library)?;
        let loaded_scene =
            self.load_scene(graph, bake.shot.mesh.as_ref(), reads).map_err(|problems| graph.located(problems))?;
        let replaced_object = bake
            .shot
            .mesh
            .as_ref()
            .filter(|_| !loaded_scene.objects[0].visible_materials.contains(&Some(MAIN_MATERIAL)))
            .map(|_| &loaded_scene.objects[0].name);
        let (object_index, slots) = loaded_scene.part(bake.part.as_ref().or(replaced_object).map(String::as_str))?;
        let object = &loaded_scene.objects[object_index];
        if object.transforms.is_empty() {
            return Err(Diagnostic::error(format!("`{}` has no instances to bake", object.name)).into());
        }
        UvLayout::require(&object.mesh, &slots)?;
        let uses_main_graph = match &bake.map {
            Map::Node(wire) => graph.node(&wire.node).is_some(),
            map => !matches!(map, Map::Output | Map::Input(_)),
        };
        let material_index = if uses_main_graph { MAIN_MATERIAL } else { object.slot_materials[slots[0]] };
        let objects: Vec<String> =
            slots.iter().map(|&slot| format!("{}/{}", object.name, object.mesh.slot_name(slot))).collect();
        if !uses_main_graph && slots.iter().any(|&slot| object.slot_materials[slot] != material_index) {
            let problem = Diagnostic::error(format!("the slots of `{}` use different materials", object.name));
            return Err(problem.help(format!("bake one at a time, such as `{}`", objects[0])).into());
        }

        let desc = PassDesc {
            size: Some(bake.size.into()),
            padding: bake.padding,
            objects,
            ..PassDesc::new(BAKE, PassKind::Uv)
        };
        let main_map = if material_index == MAIN_MATERIAL { &bake.map } else { &Map::Position };
        let BakeSource { mut source, mut content } = BakeSource::of(graph, &analysis, main_map, desc.clone())?;
        source.passes.retain(|pass| material_index == MAIN_MATERIAL || pass.desc.id != BAKE);
        let mut gpu_scene = self.complete_gpu_scene(graph, &source, Ok(loaded_scene.clone()), reads)?;
        if let Some(external_index) = material_index.checked_sub(1)
            && let Some(external_graph) =
                self.external_material(&loaded_scene.external_materials[external_index].0, reads).graph.clone()
        {
            BakeSource { source, content } =
                BakeSource::of(&external_graph, &Analysis::without_errors(&external_graph, library)?, &bake.map, desc)?;
            let mut problems = Vec::new();
            let material =
                self.gpu_material(&external_graph, &source, &loaded_scene, material_index, reads, &mut problems);
            gpu_scene.materials[material_index] =
                material.filter(|_| problems.is_empty()).ok_or_else(|| external_graph.located(Problems(problems)))?;
        }
        let is_premultiplied = bake.map == Map::Output && source.reflection.state.blend == Blend::Premultiplied;
        let inspected =
            Some(TextureLevel { texture: RenderTexture::Pass { id: BAKE.to_owned(), is_depth: false }, level: 0 });
        let frame_params =
            Shot { inspected, quality: Quality::Medium, ..bake.shot.clone() }.frame_params(&loaded_scene);
        self.gpu().check_size("picture", bake.size)?;
        let recorder = Recorder::new(self.gpu(), gpu_scene, bake.shot.size, Quality::Medium)?;
        reads.note_files(analysis.image_files(graph).into_iter().map(|(_, image)| image));
        reads.note_files(graph.named_files());
        Ok(PreparedBake { recorder, frame_params, content, is_premultiplied, object_index, slots })
    }
}
