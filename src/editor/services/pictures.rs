//! The job that writes a bake, a matcap or a picture of the preview, to an image file.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;

use super::Services;
use super::jobs::Job;
use super::reply::Reply;
use crate::assets::{Encoding, PictureFormat};
use crate::compile::Content;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{self, Reads};
use crate::graph::Graph;
use crate::live::{Bake, Recorder, Shot};
use crate::render::{FrameParams, GpuScene, Quality};

#[derive(Clone)]
pub struct BakeSettings {
    pub bake: Bake,
    /// How a PNG is encoded. `None` infers it from the map.
    pub content: Option<Content>,
    pub sixteen_bit: bool,
}

#[derive(Clone, Copy)]
pub struct MatcapSettings {
    pub side: u32,
    pub sixteen_bit: bool,
}

/// One frame of the preview, to render again at another size.
pub struct PreviewCapture {
    pub gpu_scene: GpuScene,
    pub frame_params: FrameParams,
    pub size: UVec2,
    pub quality: Quality,
}

pub enum PictureSource {
    Preview(Box<PreviewCapture>),
    Bake(Box<BakeSettings>),
    Matcap(MatcapSettings),
}

pub struct PictureJob {
    pub source: PictureSource,
    pub graph: Arc<Graph>,
    /// The files that the graph reads, which the picture must not overwrite.
    pub inputs: Reads,
}

pub fn write(services: &Services, job: PictureJob, chosen: PathBuf) {
    let gpu = services.screen.gpu.clone();
    let studio = services.studio.with_exact_masks();
    let library = services.library.clone();
    let PictureJob { source, graph, mut inputs } = job;
    let work = move || -> Result<Reply, Diagnostic> {
        let path = if chosen.extension().is_some() { chosen.clone() } else { chosen.with_extension("png") };
        let keeps_alpha = PictureFormat::of(&path)? == PictureFormat::Exr;
        if path != chosen && path.exists() {
            return Err(Diagnostic::error(format!("`{}` already exists", files::shown(&path)))
                .help("give its whole name to replace it"));
        }
        inputs.note_files(graph.named_files());
        files::require_replaceable(&path, &inputs)?;
        let warnings = match source {
            PictureSource::Preview(capture) => {
                let PreviewCapture { gpu_scene, frame_params, size, quality } = *capture;
                Recorder::new(&gpu, gpu_scene, size, quality)?
                    .picture(&FrameParams { keeps_alpha, ..frame_params })?
                    .save(&path, Encoding::default())?;
                Vec::new()
            }
            PictureSource::Matcap(MatcapSettings { side, sixteen_bit }) => {
                let size = UVec2::splat(side);
                let shot = Shot { size, matcap: true, quality: Quality::High, keeps_alpha, ..Shot::default() };
                let picture = studio.render(&graph, &library, &shot).map_err(Problems::into_first_error)?;
                picture.save(&path, Encoding { sixteen_bit, ..Encoding::default() })?;
                picture.nan_warning().into_iter().collect()
            }
            PictureSource::Bake(settings) => {
                let mut baked = studio.bake(&graph, &library, &settings.bake).map_err(Problems::into_first_error)?;
                baked.content = settings.content.unwrap_or(baked.content);
                baked.save(&path, settings.sixteen_bit, None)?
            }
        };
        Ok(Reply::PictureSaved { path, warnings })
    };
    services.jobs.run(Job::Long, move || work().unwrap_or_else(Reply::Failed));
}
