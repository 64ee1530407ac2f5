//! A scene that is ready to draw, and the settings for one frame of it.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Camera, Gpu, GpuMesh, Light, Material};
use crate::assets::{LoadedScene, MAIN_MATERIAL};
use crate::compile::PassDesc;
use crate::diagnostic::Diagnostic;
use crate::graph::{Builtin, Graph, RenderTexture};
use crate::hashing::hash_of;
use crate::library::PassKind;

/// A scene with its meshes and materials on the GPU.
#[derive(Clone, Debug)]
pub struct GpuScene {
    /// Its objects, lights and bounds.
    pub loaded_scene: Arc<LoadedScene>,
    /// One for each object.
    #[doc(hidden)]
    pub meshes: Vec<Arc<GpuMesh>>,
    /// The scene's own graph first, then one for each of [`LoadedScene::external_materials`].
    pub(crate) materials: Vec<Arc<GpuMaterial>>,
    /// The mesh that full-screen passes draw.
    pub(crate) quad: Arc<GpuMesh>,
    /// The screen pass that shows the environment, if the scene asks for that.
    pub(crate) background: Option<Arc<GpuMaterial>>,
}

/// The passes of one graph: its output first, then the others in dependency order.
#[derive(Debug)]
pub struct GpuMaterial {
    pub passes: Vec<MaterialPass>,
    pub is_animated: bool,
}

/// One pass of a graph, with its shaders bound.
#[derive(Debug)]
pub struct MaterialPass {
    pub desc: PassDesc,
    /// One for each of the pass's shaders. Each is bound for the material slots of all objects, in scene order.
    pub materials: Vec<Material>,
    /// For each of those slots, whether the pass draws it. An output may have a pass for each kind of slot.
    pub only_slots: Option<Vec<bool>>,
}

impl MaterialPass {
    /// Whether any of the pass's shaders samples this built-in texture.
    pub fn reads(&self, builtin: Builtin) -> bool {
        self.materials.iter().flat_map(Material::reads).any(|read| read == RenderTexture::Builtin(builtin))
    }
}

impl GpuScene {
    /// The material of the output pass of the scene's own graph.
    pub(crate) fn material(&self) -> &Material {
        &self.materials[MAIN_MATERIAL].passes[0].materials[0]
    }

    /// The materials of every pass of the scene's own graph.
    pub(crate) fn own_materials(&self) -> impl Iterator<Item = &Material> {
        self.materials[MAIN_MATERIAL].passes.iter().flat_map(|material_pass| &material_pass.materials)
    }

    /// The one of those that the interpreter has the most work with. It is a compiled one if none is interpreted.
    #[doc(hidden)]
    pub fn slowest_material(&self) -> &Material {
        self.own_materials().max_by_key(|material| material.interpreted_work()).unwrap_or(self.material())
    }

    /// The ids of the passes of the scene's own graph that the interpreter draws.
    #[doc(hidden)]
    pub fn interpreted_passes(&self) -> Vec<&str> {
        let is_interpreted =
            |pass: &&MaterialPass| pass.materials.iter().any(|material| material.interpreted_work().is_some());
        self.materials[MAIN_MATERIAL].passes.iter().filter(is_interpreted).map(|pass| pass.desc.id.as_str()).collect()
    }

    /// Each mesh with each material of its own.
    fn mesh_materials(&self) -> impl Iterator<Item = (&GpuMesh, &Material)> {
        self.loaded_scene.objects.iter().zip(&self.meshes).flat_map(|(object, mesh)| {
            let passes = self.passes().filter(|(material_index, pass)| {
                pass.desc.kind != PassKind::Screen && object.visible_materials.contains(&Some(*material_index))
            });
            passes.flat_map(|(_, pass)| &pass.materials).map(|material| (&**mesh, material))
        })
    }

    pub(crate) fn has_its_tangents(&self) -> bool {
        self.mesh_materials().all(|(mesh, material)| mesh.is_ready_for(material))
    }

    /// Makes the tangents that the objects' own materials read, so that no frame waits for them.
    pub(crate) fn prepare_tangents(&self, gpu: &Gpu) -> Result<(), Diagnostic> {
        for (mesh, material) in self.mesh_materials() {
            mesh.for_material(gpu, material)?;
        }
        Ok(())
    }

    /// Whether the picture is all a sprite or an effect, with no objects for a camera to move around.
    pub(crate) fn is_flat(&self) -> bool {
        self.passes().all(|(_, pass)| pass.desc.kind != PassKind::Mesh)
    }

    /// Like [`Material::update`], for every pass of the scene's own graph.
    pub(crate) fn update(&self, gpu: &Gpu, graph: &Graph) -> u64 {
        self.own_materials().fold(0, |hash, material| hash_of((hash, material.update(gpu, graph))))
    }

    /// Whether a material or an animation clip changes with time.
    pub(crate) fn is_animated(&self) -> bool {
        self.materials.iter().any(|material| material.is_animated)
            || self.loaded_scene.objects.iter().any(|object| object.duration().is_some())
    }

    /// The passes that read their previous frame.
    pub(crate) fn feedback_passes(&self) -> impl Iterator<Item = &MaterialPass> {
        self.passes().map(|(_, pass)| pass).filter(|pass| pass.reads(Builtin::PreviousFrame))
    }

    /// Whether a change to the picture's size restarts the feedback passes.
    pub(crate) fn feedback_follows_size(&self) -> bool {
        self.feedback_passes().any(|pass| pass.desc.size.is_none() || pass.desc.kind.is_on_screen())
    }

    /// Every pass of every material, each with its index in [`GpuScene::materials`].
    pub(crate) fn passes(&self) -> impl Iterator<Item = (usize, &MaterialPass)> {
        self.materials
            .iter()
            .enumerate()
            .flat_map(|(material_index, material)| material.passes.iter().map(move |pass| (material_index, pass)))
    }
}

/// The settings for drawing one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameParams {
    /// The point of view.
    pub camera: Camera,
    /// The main light comes first. If this is empty, the default light is used.
    pub lights: Vec<Light>,
    /// In seconds.
    pub time: f32,
    /// Scales the resolution of passes that set their own size.
    pub pass_scale: f32,
    /// A sub-pixel offset for anti-aliasing, in pixels.
    pub jitter: Vec2,
    /// A pass's texture and a mip level, to show instead of the picture.
    pub inspected: Option<TextureLevel>,
    /// For a picture that is saved with premultiplied alpha, as an EXR is. Otherwise `blend = "premultiplied"` raises
    /// alpha to the brightness of the light that it adds, which straight alpha could not show.
    pub keeps_alpha: bool,
}

/// One mip level of a texture that is drawn during a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureLevel {
    /// The pass's texture, or a built-in one.
    pub texture: RenderTexture,
    /// 0 is the largest.
    pub level: u32,
}

impl FrameParams {
    /// Time 0, under the default light.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            lights: Vec::new(),
            time: 0.0,
            pass_scale: 1.0,
            jitter: Vec2::ZERO,
            inspected: None,
            keeps_alpha: false,
        }
    }
}

/// A preset for resolution and anti-aliasing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Quality {
    /// 256 pixels, with no anti-aliasing.
    Draft,
    /// 512 pixels, multisampled.
    #[default]
    Medium,
    /// 1024 pixels, the mean of 4 frames.
    High,
    /// 2048 pixels, the mean of 9 frames.
    Ultra,
}

impl Quality {
    /// From the lowest to the highest.
    pub const ALL: [Self; 4] = [Self::Draft, Self::Medium, Self::High, Self::Ultra];

    /// The default size of a picture.
    pub(crate) fn size(self) -> UVec2 {
        UVec2::splat(256 << self as u32)
    }

    /// The resolution scale of pass textures and of the preview.
    pub(crate) fn scale(self) -> f32 {
        [0.5, 1.0, 1.5, 2.0][self as usize]
    }

    pub(crate) fn is_multisampled(self) -> bool {
        self != Self::Draft
    }

    /// Sub-pixel offsets for supersampling: a picture is the mean of one frame at each. Unlike multisampling, this also
    /// smooths edges made by a shader.
    pub(crate) fn jitters(self) -> Vec<Vec2> {
        let side = [1, 1, 2, 3][self as usize];
        let jitter = |number: u32| (UVec2::new(number % side, number / side).as_vec2() + 0.5) / side as f32 - 0.5;
        (0..side * side).map(jitter).collect()
    }
}
