//! Still pictures and sequences of a graph's scene.

use std::sync::Arc;

use glam::UVec2;

use crate::assets::{LoadedScene, MeshSource, Picture};
use crate::compile::{Mode, ShaderSource, compile};
use crate::diagnostic::Problems;
use crate::files::Reads;
use crate::graph::Graph;
use crate::library::Library;
use crate::live::{Recorder, Studio};
use crate::render::{Camera, FrameParams, GpuScene, Light, Quality, TextureLevel};

/// The settings for rendering a graph. Anything left unset comes from the graph's scene.
#[derive(Clone, Debug)]
pub struct Shot {
    /// Replaces the scene's first mesh.
    pub mesh: Option<MeshSource>,
    /// In pixels.
    pub size: UVec2,
    /// Whether the camera has no perspective.
    pub orthographic: bool,
    /// Draws a matcap: the sphere alone, orthographically, with its edge extended to the picture's corners.
    pub matcap: bool,
    /// The main light first. If empty, the scene's lights are used.
    pub lights: Vec<Light>,
    /// In seconds.
    pub time: Option<f32>,
    /// The anti-aliasing, and the resolution of passes.
    pub quality: Quality,
    /// A pass's texture and its mip level, to show in place of the final picture.
    pub inspected: Option<TextureLevel>,
    /// Whether the picture is for an EXR: see [`FrameParams::keeps_alpha`].
    pub keeps_alpha: bool,
}

impl Default for Shot {
    fn default() -> Self {
        let quality = Quality::default();
        Self {
            mesh: None,
            size: quality.size(),
            orthographic: false,
            matcap: false,
            lights: Vec::new(),
            time: None,
            quality,
            inspected: None,
            keeps_alpha: false,
        }
    }
}

impl Shot {
    /// The camera, lights and time for rendering this scene.
    pub fn frame_params(&self, loaded_scene: &LoadedScene) -> FrameParams {
        FrameParams {
            lights: if self.lights.is_empty() { Light::all_of(&loaded_scene.scene) } else { self.lights.clone() },
            time: self.time.or(loaded_scene.scene.time.map(|time| time as f32)).unwrap_or(0.0),
            pass_scale: self.quality.scale(),
            inspected: self.inspected.clone(),
            keeps_alpha: self.keeps_alpha,
            ..FrameParams::new(Camera::of(loaded_scene, self.orthographic || self.matcap))
        }
    }
}

impl Studio {
    /// Compiles and draws a graph.
    pub fn render(&self, graph: &Graph, library: &Library, shot: &Shot) -> Result<Picture, Problems> {
        // `Mode::Baked` drops unread passes, so inspecting a pass needs `Mode::Live`.
        let shader = compile(graph, library, if shot.inspected.is_some() { Mode::Live } else { Mode::Baked })?;
        self.picture(graph, &shader, shot, &mut Reads::default())
    }

    /// Compiles a graph, and loads its whole scene for a [`Film`](crate::render::Film) to draw.
    ///
    /// ```no_run
    /// # use matsmith::{graph::Graph, library::Library, live::{Shot, Studio}, render::{Film, Gpu, RenderTarget}};
    /// let gpu = Gpu::new()?;
    /// let scene = Studio::new(gpu.clone()).show(&Graph::load("graphs/glass_dice.graph.toml")?, &Library::default())?;
    /// let target = RenderTarget::new(&gpu, glam::UVec2::splat(512))?;
    /// let frame = Shot::default().frame_params(&scene.loaded_scene);
    /// let picture = Film::default().picture(&gpu, &scene, &frame, &target)?;
    /// # Ok::<(), matsmith::diagnostic::Problems>(())
    /// ```
    pub fn show(&self, graph: &Graph, library: &Library) -> Result<GpuScene, Problems> {
        let shader = compile(graph, library, Mode::Baked)?;
        let reads = &mut Reads::default();
        self.complete_gpu_scene(graph, &shader, self.load_scene(graph, None, reads), reads)
    }

    /// Draws a compiled graph, and adds the files that it used to `reads`.
    pub fn picture(
        &self,
        graph: &Graph,
        source: &ShaderSource,
        shot: &Shot,
        reads: &mut Reads,
    ) -> Result<Picture, Problems> {
        let mut recorder = self.recorder(graph, source, shot, reads)?;
        Ok(recorder.picture(&shot.frame_params(&recorder.gpu_scene.loaded_scene))?)
    }

    /// Loads a compiled graph's scene, ready to render several frames.
    #[doc(hidden)]
    pub fn recorder(
        &self,
        graph: &Graph,
        source: &ShaderSource,
        shot: &Shot,
        reads: &mut Reads,
    ) -> Result<Recorder, Problems> {
        let loaded_scene = if shot.matcap {
            self.load_scene(&graph.without_objects(), None, reads)
        } else {
            self.load_scene(graph, shot.mesh.as_ref(), reads)
        };
        let gpu_scene = self.complete_gpu_scene(graph, source, loaded_scene, reads)?;
        if shot.quality.is_multisampled() && shot.inspected.is_none() {
            gpu_scene.build_pipelines(self.gpu())?;
        }
        let mut recorder = Recorder::new(self.gpu(), gpu_scene, shot.size, shot.quality)?;
        recorder.is_matcap = shot.matcap;
        Ok(recorder)
    }

    /// The scene on the GPU if there is no problem at all. Otherwise every problem, located in the file.
    pub(super) fn complete_gpu_scene(
        &self,
        graph: &Graph,
        source: &ShaderSource,
        loaded_scene: Result<Arc<LoadedScene>, Problems>,
        reads: &mut Reads,
    ) -> Result<GpuScene, Problems> {
        let mut problems = Vec::new();
        let gpu_scene = match loaded_scene {
            Ok(loaded_scene) => self.bind_scene(graph, source, loaded_scene, reads, &mut problems),
            Err(Problems(scene_problems)) => {
                self.bind_material(graph, source, &[Default::default()], reads, &mut problems);
                problems.extend(scene_problems);
                None
            }
        };
        // A mesh that was given on the command line is in no file.
        let (mut located, outside): (Vec<_>, Vec<_>) =
            problems.into_iter().partition(|problem| problem.subject != Default::default());
        graph.locate(&mut located);
        located.extend(outside);
        gpu_scene.filter(|_| located.is_empty()).ok_or(Problems(located))
    }
}
