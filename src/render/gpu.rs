//! The device, and what all drawing on it shares.

use std::sync::Arc;

use glam::UVec2;
use image::ColorType;
use wgpu::{Features, TextureFormat};

use super::filters::{Filter, Filters};
use crate::assets::{MipOptions, TexelFormat};
use crate::diagnostic::Diagnostic;
use crate::graph::ColorSpace;

/// The sample count of multisampled render targets.
pub(super) const SAMPLES: u32 = 4;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// An image of this many 32-bit float texels takes 1.4 GB with its mip levels.
const MAX_FLOAT32_PIXELS: u64 = 8192 * 8192;

/// A wgpu device with the renderer's shared resources. Cheap to clone, and usable from any thread.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The device that all resources are made on.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The adapter's name, kind and driver.
    pub adapter: Arc<wgpu::AdapterInfo>,
    /// The format of the colour attachment that materials draw into: 32-bit float where the adapter can multisample and
    /// blend it.
    pub(super) sample_format: TextureFormat,
    /// Whether shaders take anisotropic taps themselves: see [`super::anisotropy`].
    pub(super) emulates_anisotropy: bool,
    pub(super) scene_layout: wgpu::BindGroupLayout,
    pub(super) filters: Arc<Filters>,
    pub(super) samplers: Arc<super::samplers::Samplers>,
    pub(super) health: Arc<super::loss::Health>,
}

impl Gpu {
    /// Opens the best adapter. wgpu's `WGPU_BACKEND` and `WGPU_POWER_PREF` variables steer the choice.
    pub fn new() -> Result<Self, Diagnostic> {
        let instance = wgpu::Instance::new(Self::instance_descriptor());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| Self::no_adapter())?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Self::device_descriptor(&adapter))).map_err(|error| {
                Diagnostic::error(format!("cannot open the GPU `{}`: {error}", adapter.get_info().name))
            })?;
        let gpu = Self::from_device(&adapter, device, queue);
        gpu.watch_for_loss(|| {});
        gpu.record_uncaptured_errors();
        Ok(gpu)
    }

    /// Vulkan, Metal and DirectX 12, without the drivers' debugging layers.
    pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::PRIMARY;
        descriptor.flags = wgpu::InstanceFlags::empty();
        descriptor.with_env()
    }

    /// The error for a machine with no usable GPU adapter.
    pub(crate) fn no_adapter() -> Diagnostic {
        Diagnostic::error("no GPU adapter was found").help(
            "install your graphics card's Vulkan, Metal or DirectX 12 driver; without a card, install Mesa's \
             software Vulkan driver (on Debian and Ubuntu: `apt-get install mesa-vulkan-drivers`)",
        )
    }

    /// The features and limits that give the best pictures on this adapter. None is required.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let wanted = Features::FLOAT32_FILTERABLE
            | Features::FLOAT32_BLENDABLE
            | Features::TEXTURE_FORMAT_16BIT_NORM
            | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Draws on a device that the caller already has.
    pub fn from_device(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let has_float32_samples = device
            .features()
            .contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES | Features::FLOAT32_BLENDABLE)
            && adapter.get_texture_format_features(TextureFormat::Rgba32Float).flags.sample_count_supported(SAMPLES);
        let scene = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let scene_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("scene"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: scene,
                count: None,
            }],
        });
        let gpu = Self {
            emulates_anisotropy: adapter.get_info().device_type == wgpu::DeviceType::Cpu,
            filters: Arc::default(),
            health: Arc::default(),
            sample_format: if has_float32_samples { TextureFormat::Rgba32Float } else { TextureFormat::Rgba16Float },
            adapter: Arc::new(adapter.get_info()),
            samplers: Arc::default(),
            scene_layout,
            device,
            queue,
        };
        gpu.filter_pipeline(Filter::Resolve, SAMPLES, super::RenderTarget::FORMAT);
        gpu
    }

    /// The format of the textures that passes draw for other passes to sample.
    pub(super) fn pass_texture_format(&self) -> TextureFormat {
        let filters_floats = self.device.features().contains(Features::FLOAT32_FILTERABLE);
        if filters_floats { TextureFormat::Rgba32Float } else { TextureFormat::Rgba16Float }
    }

    /// Submits the commands that `work` encodes, without waiting. `action` is as for [`Gpu::guard`].
    pub(crate) fn run(
        &self,
        action: &str,
        work: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<(), Diagnostic>,
    ) -> Result<wgpu::SubmissionIndex, Diagnostic> {
        self.guard(action, || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            work(&mut encoder).map(|()| self.queue.submit([encoder.finish()]))
        })?
    }

    /// On a software driver, the same device with trilinear filtering only. Pictures on it can be compared with those of
    /// the interpreter, and of other shaders that leave anisotropy to the sampler.
    #[doc(hidden)]
    pub fn without_emulated_anisotropy(self) -> Self {
        Self { emulates_anisotropy: false, ..self }
    }

    /// Whether the adapter is a software rasterizer.
    pub fn is_software(&self) -> bool {
        self.adapter.device_type == wgpu::DeviceType::Cpu
    }

    /// Blocks until the GPU has finished `submission`.
    pub fn wait_for(&self, submission: wgpu::SubmissionIndex) {
        _ = self.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None });
    }

    /// The most precise format for floats that the device can filter.
    pub(crate) fn float_format(&self) -> TexelFormat {
        if self.device.features().contains(Features::FLOAT32_FILTERABLE) {
            TexelFormat::Float32
        } else {
            TexelFormat::Float16
        }
    }

    /// The format for an image that does not fit in 8 bits a channel.
    pub(crate) fn deep_format(&self, size: UVec2, color: ColorType, options: &MipOptions) -> TexelFormat {
        let pixels = u64::from(size.x) * u64::from(size.y);
        let has_floats = self.float_format() == TexelFormat::Float32;
        let fits_floats =
            has_floats && pixels <= MAX_FLOAT32_PIXELS && 16 * pixels <= self.device.limits().max_buffer_size;
        let bytes_per_channel = color.bytes_per_pixel() / color.channel_count();
        let fits_integers = bytes_per_channel == 2
            && !options.adjustment.needs_floats()
            && self.device.features().contains(Features::TEXTURE_FORMAT_16BIT_NORM);
        // Decoding sRGB crowds the dark values, so those need floats.
        let is_exact = options.color_space == ColorSpace::Linear && pixels > MAX_FLOAT32_PIXELS / 4;
        match bytes_per_channel {
            _ if fits_integers && (is_exact || !fits_floats) => TexelFormat::Linear16,
            2.. if fits_floats => TexelFormat::Float32,
            _ => TexelFormat::Float16,
        }
    }

    /// Runs `work` and returns any wgpu error in it, which would otherwise panic, as "the GPU could not `action`".
    pub(crate) fn guard<T>(&self, action: &str, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, OutOfMemory, Internal].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<wgpu::Error> = scopes
            .into_iter()
            .rev()
            .filter_map(|scope| pollster::block_on(scope.pop()))
            .chain(self.health.take_uncaptured_error())
            .collect();
        // This comes first, because running out of memory may also lose the device.
        if errors.iter().any(|error| matches!(error, wgpu::Error::OutOfMemory { .. })) {
            let problem = Diagnostic::error(format!("there is not enough memory for the GPU to {action}"));
            return Err(problem.help("use a smaller size, or close other programs"));
        }
        if !errors.is_empty() {
            // A device loss first appears as the errors that it causes.
            self.check_device()?;
        }
        match errors.first() {
            _ if self.is_lost() => Err(Self::lost()),
            Some(error) => {
                let cause =
                    std::iter::successors(Some(error as &dyn std::error::Error), |&cause| cause.source()).last();
                Err(Diagnostic::error(format!("the GPU could not {action}: {}", cause.unwrap_or(error))))
            }
            None => Ok(result),
        }
    }

    pub(crate) fn check_size(&self, what: &str, size: UVec2) -> Result<(), Diagnostic> {
        let max_side = self.device.limits().max_texture_dimension_2d;
        if size.min_element() > 0 && size.max_element() <= max_side {
            return Ok(());
        }
        Err(Diagnostic::error(format!(
            "the {what} is {}×{}, and this GPU takes 1 to {max_side} pixels a side",
            size.x, size.y
        )))
    }
}

/// A colour attachment that is cleared to transparent, unless `keep_contents` is set.
pub(super) fn attachment(view: &wgpu::TextureView, keep_contents: bool) -> wgpu::RenderPassColorAttachment<'_> {
    let load = if keep_contents { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) };
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
