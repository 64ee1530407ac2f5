//! Textures on the GPU, and uploading them.

use std::sync::Arc;

use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use super::Gpu;
use crate::assets::{
    MipOptions, MipSink, MipStrip, OpenImage, TexelFormat, TextureLayout, generate_mips, generate_solid,
    generate_studio,
};
use crate::diagnostic::Diagnostic;
use crate::library::TextureShape;

/// wgpu holds a copy of what is written until it has been submitted and has run. This bounds that to twice as much.
const BYTES_PER_SUBMISSION: usize = 16 << 20;
const ACTION: &str = "upload the image";

/// A texture that materials can sample.
#[derive(Clone, Debug)]
pub struct GpuTexture {
    pub(crate) view: Arc<wgpu::TextureView>,
}

pub(super) fn view_dimension(shape: TextureShape) -> TextureViewDimension {
    match shape {
        TextureShape::Flat => TextureViewDimension::D2,
        TextureShape::Cube | TextureShape::Environment => TextureViewDimension::Cube,
        TextureShape::Array => TextureViewDimension::D2Array,
        TextureShape::Volume => TextureViewDimension::D3,
    }
}

impl GpuTexture {
    /// Uploads an image, with mip levels that are made on the way.
    pub(crate) fn new(gpu: &Gpu, image: OpenImage<'_>, options: &MipOptions) -> Result<Self, Diagnostic> {
        let deep_format = gpu.deep_format(image.size(), image.color(), options);
        generate_mips(image, options, deep_format, |layout| Upload::new(gpu, layout))?.finish()
    }

    /// The built-in environment.
    pub(crate) fn studio(gpu: &Gpu) -> Result<Self, Diagnostic> {
        generate_studio(gpu.float_format(), |layout| Upload::new(gpu, layout))?.finish()
    }

    /// A 1×1 texture of one linear colour.
    pub(crate) fn solid(gpu: &Gpu, color: [f32; 4], shape: TextureShape) -> Result<Self, Diagnostic> {
        generate_solid(color, shape, gpu.float_format(), |layout| Upload::new(gpu, layout))?.finish()
    }

    /// What dropping it would free on the GPU: all of its mip levels, or nothing while a material holds a clone.
    pub(crate) fn idle_bytes(&self) -> u64 {
        if Arc::strong_count(&self.view) > 1 {
            return 0;
        }
        let texture = self.view.texture();
        let size_of = |level: u32| texture.size().mip_level_size(level, texture.dimension());
        (0..texture.mip_level_count()).map(|level| texture.format().theoretical_memory_footprint(size_of(level))).sum()
    }
}

/// A texture that is being filled.
struct Upload<'g> {
    gpu: &'g Gpu,
    texture: wgpu::Texture,
    layout: TextureLayout,
    unsubmitted_bytes: usize,
    last_submission: Option<wgpu::SubmissionIndex>,
}

impl<'g> Upload<'g> {
    fn new(gpu: &'g Gpu, layout: TextureLayout) -> Result<Self, Diagnostic> {
        let TextureLayout { size, shape, planes, format, levels } = layout;
        gpu.check_size("image", size)?;
        let format = match format {
            TexelFormat::Srgb8 => TextureFormat::Rgba8UnormSrgb,
            TexelFormat::Linear8 => TextureFormat::Rgba8Unorm,
            TexelFormat::Linear16 => TextureFormat::Rgba16Unorm,
            TexelFormat::Float16 => TextureFormat::Rgba16Float,
            TexelFormat::Float32 => TextureFormat::Rgba32Float,
        };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: levels,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: planes },
            dimension: view_dimension(shape).compatible_texture_dimension(),
            ..Gpu::texture_descriptor(size, format, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST)
        };
        let texture = gpu.guard(ACTION, || gpu.device.create_texture(&descriptor))?;
        Ok(Self { gpu, texture, layout, unsubmitted_bytes: 0, last_submission: None })
    }

    /// The last strips go to the GPU with the next submission, ahead of anything that samples them.
    fn finish(self) -> Result<GpuTexture, Diagnostic> {
        let dimension = Some(view_dimension(self.layout.shape));
        let descriptor = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
        self.gpu.guard(ACTION, || GpuTexture { view: self.texture.create_view(&descriptor).into() })
    }
}

impl MipSink for Upload<'_> {
    fn write(&mut self, strip: &MipStrip<'_>) -> Result<(), Diagnostic> {
        let destination = wgpu::TexelCopyTextureInfo {
            mip_level: strip.level,
            origin: wgpu::Origin3d { x: 0, y: strip.top, z: strip.plane },
            ..self.texture.as_image_copy()
        };
        let bytes_per_row = Some(strip.size.x * self.layout.format.bytes_per_texel() as u32);
        let source = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let size = wgpu::Extent3d { width: strip.size.x, height: strip.size.y, depth_or_array_layers: 1 };
        self.gpu.guard(ACTION, || self.gpu.queue.write_texture(destination, strip.bytes, source, size))?;
        self.unsubmitted_bytes += strip.bytes.len();
        if self.unsubmitted_bytes >= BYTES_PER_SUBMISSION {
            self.unsubmitted_bytes = 0;
            let submission = self.gpu.run(ACTION, |_| Ok(()))?;
            if let Some(previous) = self.last_submission.replace(submission) {
                self.gpu.wait_for(previous);
            }
        }
        Ok(())
    }
}
