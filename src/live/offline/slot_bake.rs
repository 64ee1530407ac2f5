//! Bakes one material slot through a proxy: a hidden copy of its triangles, which may have other UVs.
//! Every other pass still draws the scene's own meshes.

use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, UVec2, Vec2, Vec3};

use crate::assets::{LoadedObject, LoadedScene, MAIN_MATERIAL, Mesh, MeshSource, Part, Picture, Pose, Shape, Vertex};
use crate::compile::{BAKE, Mode, PassDesc, ShaderSource, compile};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::Reads;
use crate::graph::{Graph, RenderTexture, Scene};
use crate::library::PassKind;
use crate::live::{Recorder, Shot, Studio};
use crate::render::{Camera, FrameParams, GpuMesh, GpuScene, Quality, TextureLevel};

/// The size of the picture that is drawn beside a bake which reads nothing of it.
const UNUSED_SCREEN: UVec2 = UVec2::splat(2);

/// One material slot of one object.
#[derive(Clone, Copy)]
pub(crate) struct SlotBake<'s> {
    pub studio: &'s Studio,
    /// The graph that holds the scene. The slot may use another.
    pub scene_graph: &'s Graph,
    pub scene: &'s Arc<LoadedScene>,
    pub object: &'s LoadedObject,
    pub slot: usize,
}

/// A vertex of a proxy.
#[derive(Clone, Copy)]
pub(crate) struct ProxyVertex {
    /// What the graph reads. Its normal and tangent are of unit length and at right angles.
    pub own: Vertex,
    /// What `vertex_id` reads.
    pub id: f32,
    /// Where it is drawn, from 0 to 1.
    pub uv: Vec2,
}

impl ProxyVertex {
    /// See [`crate::compile::Program::has_proxy_vertices`].
    fn packed(self) -> Vertex {
        let mut vertex = self.own;
        let normal = Vec3::from(vertex.normal);
        let tangent = Vec3::from_slice(&vertex.tangent);
        let frame = Quat::from_mat3(&Mat3::from_cols(tangent, normal.cross(tangent), normal));
        let [u, v] = vertex.uvs[0];
        vertex.normal = [u, v, (self.id + 1.0).copysign(vertex.tangent[3])];
        vertex.tangent = frame.normalize().into();
        vertex.uvs[0] = self.uv.into();
        vertex
    }
}

/// A graph with a [`BAKE`] pass, and what that is drawn on.
pub(crate) struct ProxyDraw<'d> {
    pub graph: &'d Graph,
    pub source: &'d ShaderSource,
    pub proxy: &'d Arc<GpuMesh>,
    pub camera: Camera,
}

impl SlotBake<'_> {
    /// The pass that draws the proxy, with no padding.
    pub fn pass(side: u32) -> PassDesc {
        PassDesc { size: Some([side; 2]), objects: vec![BAKE.to_owned()], ..PassDesc::new(BAKE, PassKind::Uv) }
    }

    /// Uploads a proxy. It has the slot's maps and the whole mesh's bounds, since graphs can read both.
    pub fn proxy(
        &self,
        vertices: impl Iterator<Item = ProxyVertex>,
        indices: Vec<u32>,
        reads: &mut Reads,
    ) -> Result<Arc<GpuMesh>, Diagnostic> {
        let mesh = Mesh {
            vertices: vertices.map(ProxyVertex::packed).collect(),
            parts: vec![Part { indices: 0..indices.len() as u32, slot: 0 }],
            indices,
            slots: vec![self.object.mesh.slots[self.slot].clone()],
            ..Mesh::default()
        };
        let mut proxy = GpuMesh::new(self.studio.gpu(), mesh)?;
        proxy.bounds = self.studio.mesh(&self.object.source, reads)?.bounds;
        Ok(Arc::new(proxy))
    }

    /// The texture that the [`BAKE`] pass draws. The graph's own problems are not yet located in its file.
    pub fn picture(
        &self,
        draw: &ProxyDraw<'_>,
        reads: &mut Reads,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Picture, Problems> {
        let has_shadows = self.scene.scene.shadows == Some(true);
        let mut shaders = draw.source.passes.iter().filter(|pass| pass.desc.id == BAKE).flat_map(|pass| &pass.shaders);
        let reads_scene = shaders.any(|shader| {
            shader.reflection.drawn().next().is_some() || (has_shadows && shader.reflection.scene_reads.has_light())
        });
        let material_index = if reads_scene { self.object.slot_materials[self.slot] } else { MAIN_MATERIAL };
        let mut gpu_scene = if reads_scene { self.whole_scene(reads)? } else { self.empty_scene(reads)? };
        Arc::make_mut(&mut gpu_scene.loaded_scene).objects.push(LoadedObject {
            name: BAKE.to_owned(),
            source: self.object.source.clone(),
            // Packed vertices cannot be interpolated, so a proxy brings its own patches over thin islands. The
            // renderer looks for those, and for UV tiles, in this mesh.
            mesh: Mesh { slots: draw.proxy.source.slots.clone(), ..Shape::Quad.mesh() }.into(),
            transforms: vec![self.object.transforms.first().copied().unwrap_or(Mat4::IDENTITY)],
            visible_materials: vec![None],
            slot_materials: vec![material_index],
            pose: Pose::default(),
            is_ground: false,
        });
        gpu_scene.meshes.push(draw.proxy.clone());

        let mut problems = Vec::new();
        let scene = &gpu_scene.loaded_scene;
        let material = self.studio.gpu_material(draw.graph, draw.source, scene, material_index, reads, &mut problems);
        let Some(material) = material.filter(|_| problems.is_empty()) else { return Err(Problems(problems)) };
        match gpu_scene.materials.get_mut(material_index) {
            Some(assigned) => *assigned = material,
            None => gpu_scene.materials.push(material),
        }

        let texture = RenderTexture::Pass { id: BAKE.to_owned(), is_depth: false };
        let shot =
            Shot { inspected: Some(TextureLevel { texture, level: 0 }), quality: Quality::Medium, ..Shot::default() };
        let frame_params = FrameParams { camera: draw.camera, ..shot.frame_params(self.scene) };
        let screen_size = if reads_scene { shot.size } else { UNUSED_SCREEN };
        let mut recorder = Recorder::new(self.studio.gpu(), gpu_scene, screen_size, shot.quality)?;
        let picture = recorder.picture(&frame_params)?;
        warnings.extend(recorder.gpu_scene.loop_limit_warning(&picture).or_else(|| picture.nan_warning()));
        Ok(picture)
    }

    fn whole_scene(&self, reads: &mut Reads) -> Result<GpuScene, Problems> {
        let shader = compile(self.scene_graph, &self.studio.library, Mode::Baked)?;
        self.studio.complete_gpu_scene(self.scene_graph, &shader, Ok(self.scene.clone()), reads)
    }

    /// The scene's lights and environment, with no objects or materials.
    fn empty_scene(&self, reads: &mut Reads) -> Result<GpuScene, Problems> {
        let mut loaded_scene = LoadedScene::clone(self.scene);
        loaded_scene.objects.clear();
        loaded_scene.scene = Arc::new(Scene { shadows: None, ..Scene::clone(&self.scene.scene) });
        Ok(GpuScene {
            loaded_scene: Arc::new(loaded_scene),
            meshes: Vec::new(),
            materials: Vec::new(),
            quad: self.studio.mesh(&MeshSource::Shape(Shape::Quad), reads)?,
            background: None,
        })
    }
}
