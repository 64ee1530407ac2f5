//! A shader's pipelines. Building one is the slow step of any edit, so each is built once.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wgpu::{BindingType, BlendComponent, BlendState, BufferBindingType, Face};

use super::Gpu;
use super::anisotropy;
use super::gpu::{DEPTH_FORMAT, SAMPLES};
use super::loop_guard::bound_loops;
use crate::assets::Vertex;
use crate::compile::{
    Blend, Cull, DepthTest, FRAGMENT_ENTRY, MAX_DRAWN_OPERATIONS, PARAMS_BINDING, RenderState, Shader, VALUES_BINDING,
    VERTEX_ENTRY, check_size,
};
use crate::diagnostic::Diagnostic;
use crate::hashing::FastMap;
use crate::library::statements;

const ATTRIBUTES: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
    0 => Float32x3, 1 => Float32x3, 2 => Float32x4,
    3 => Float32x2, 4 => Float32x2, 5 => Float32x2, 6 => Float32x2,
    7 => Float32x4,
];

/// The attachment formats of a host application's render pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    /// Materials write linear light, so a window's format must be an sRGB or a float one.
    pub format: wgpu::TextureFormat,
    /// The format of its depth attachment, if it has one.
    pub depth: Option<wgpu::TextureFormat>,
    /// Its sample count: 1 without multisampling.
    pub samples: u32,
}

impl From<Destination> for TargetFormat {
    fn from(Destination { format, depth, samples }: Destination) -> Self {
        Self { format: Some(format), samples, depth, is_mirrored: false, is_premultiplied: false }
    }
}

/// The properties of a render target that a pipeline depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TargetFormat {
    /// `None` where only depth is drawn.
    pub format: Option<wgpu::TextureFormat>,
    pub samples: u32,
    pub depth: Option<wgpu::TextureFormat>,
    /// Whether front faces are clockwise, as in a mirror view.
    pub is_mirrored: bool,
    /// Whether the target holds premultiplied alpha, as blending produces.
    pub is_premultiplied: bool,
}

impl TargetFormat {
    /// That of a multisampled [`super::RenderTarget`] in which nothing blends.
    pub(super) fn screen(gpu: &Gpu) -> Self {
        Self {
            format: Some(gpu.sample_format),
            samples: SAMPLES,
            depth: Some(DEPTH_FORMAT),
            is_mirrored: false,
            is_premultiplied: false,
        }
    }
}

/// All that decides the pipelines of a material slot's draw, apart from the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineDesc {
    pub(super) state: RenderState,
    pub(super) single_sided: bool,
    pub(super) target_format: TargetFormat,
}

impl PipelineDesc {
    /// A draw that is the only one on the screen.
    pub(crate) fn on_screen(gpu: &Gpu, state: RenderState, single_sided: bool) -> Self {
        Self { state, single_sided, target_format: TargetFormat::screen(gpu) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PipelineKey {
    target_format: TargetFormat,
    blend: Blend,
    cull_mode: Option<Face>,
    depth_test: DepthTest,
    writes_depth: bool,
}

/// A pipeline that is built on first use. Other threads that need it wait for that build.
type LazyPipeline = Arc<OnceLock<Result<wgpu::RenderPipeline, Diagnostic>>>;

/// A shader module with its bind group layout and a cache of its pipelines.
#[derive(Debug)]
pub struct Program {
    module: wgpu::ShaderModule,
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) reads_shadows: bool,
    /// Whether a node of the graph has a `discard`.
    has_discard: bool,
    screen_format: TargetFormat,
    pipelines: Mutex<FastMap<PipelineKey, LazyPipeline>>,
}

impl Program {
    /// Creates the shader module, with its loops limited. Fails if the shader is too large or has too many textures.
    pub fn new(gpu: &Gpu, shader: &Shader) -> Result<Self, Diagnostic> {
        let reflection = &shader.reflection;
        let max_textures = gpu.device.limits().max_sampled_textures_per_shader_stage as usize;
        if reflection.textures.len() > max_textures {
            return Err(Diagnostic::error(format!(
                "the graph reads {} textures, and this GPU takes {max_textures}",
                reflection.textures.len()
            ))
            .help("pack masks into the channels of one image, or images into a texture array"));
        }
        if reflection.code.is_none() {
            check_size(&shader.module, MAX_DRAWN_OPERATIONS)?;
        }
        let mut node_statements = shader.module.functions.iter().flat_map(|(_, function)| statements(&function.body));
        let has_discard = node_statements.any(|statement| matches!(statement, naga::Statement::Kill));
        let emulated = gpu.emulates_anisotropy.then(|| anisotropy::emulated(&shader.wgsl, reflection)).flatten();
        let mut module = emulated.unwrap_or_else(|| shader.module.clone());
        if reflection.has_unbounded_loops {
            bound_loops(&mut module, gpu.is_software(), |name| reflection.code.is_some() && name.starts_with("vm_run"));
        }
        let buffer =
            |ty: BufferBindingType| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |shape| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: super::texture::view_dimension(shape),
            multisampled: false,
        };
        let values = if reflection.has_uniform_values() {
            BufferBindingType::Uniform
        } else {
            BufferBindingType::Storage { read_only: true }
        };
        let mut bindings = Vec::new();
        if !reflection.params.is_empty() || reflection.code.is_some() {
            bindings.push((PARAMS_BINDING, buffer(BufferBindingType::Uniform)));
        }
        if !reflection.values.is_empty() {
            bindings.push((VALUES_BINDING, buffer(values)));
        }
        for bound in &reflection.textures {
            bindings.push((bound.binding, texture(bound.texture.shape)));
        }
        for bound in &reflection.samplers {
            bindings.push((bound.binding, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)));
        }
        let entries: Vec<_> = bindings
            .into_iter()
            .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            })
            .collect();
        gpu.guard("load the shader", || {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            Self {
                module: gpu
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("material"), source }),
                layout: gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: Some("material"),
                    entries: &entries,
                }),
                reads_shadows: reflection.reads_shadows,
                has_discard,
                screen_format: TargetFormat::screen(gpu),
                pipelines: Default::default(),
            }
        })
    }

    /// Builds the pipelines that draw a slot to the screen, unless they are cached.
    pub fn prepare(&self, gpu: &Gpu, state: RenderState, single_sided: bool) -> Result<(), Diagnostic> {
        self.pipelines(gpu, state, single_sided, self.screen_format).map(drop)
    }

    /// Whether [`Program::prepare`] would return at once, and without an error.
    pub fn is_built(&self, state: RenderState, single_sided: bool) -> bool {
        self.is_built_for(PipelineDesc { state, single_sided, target_format: self.screen_format })
    }

    /// Like [`Program::prepare`], for any target.
    pub(crate) fn prepare_for(&self, gpu: &Gpu, desc: PipelineDesc) -> Result<(), Diagnostic> {
        self.pipelines(gpu, desc.state, desc.single_sided, desc.target_format).map(drop)
    }

    /// Like [`Program::is_built`], for any target.
    pub(crate) fn is_built_for(&self, desc: PipelineDesc) -> bool {
        pipeline_keys(desc.state, desc.single_sided, desc.target_format)
            .all(|key| self.pipeline(key).get().is_some_and(Result::is_ok))
    }

    /// How many pipelines have been built.
    pub(super) fn pipeline_count(&self) -> usize {
        let pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        pipelines.values().filter(|pipeline| pipeline.get().is_some()).count()
    }

    /// A slot's pipelines, in draw order. Builds any that are not cached.
    pub(super) fn pipelines(
        &self,
        gpu: &Gpu,
        state: RenderState,
        single_sided: bool,
        target_format: TargetFormat,
    ) -> Result<Vec<wgpu::RenderPipeline>, Diagnostic> {
        let pipeline = |key: PipelineKey| {
            self.pipeline(key).get_or_init(|| gpu.guard("build the pipeline", || self.build(gpu, key))).clone()
        };
        pipeline_keys(state, single_sided, target_format).map(pipeline).collect()
    }

    fn pipeline(&self, key: PipelineKey) -> LazyPipeline {
        self.pipelines.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }

    fn build(
        &self,
        gpu: &Gpu,
        PipelineKey { target_format, blend, cull_mode, depth_test, writes_depth }: PipelineKey,
    ) -> wgpu::RenderPipeline {
        let needs_fragments = target_format.format.is_some() || blend == Blend::Clip || self.has_discard;
        let premultiply = BlendComponent { src_factor: wgpu::BlendFactor::SrcAlpha, ..BlendComponent::REPLACE };
        let additive = BlendComponent { dst_factor: wgpu::BlendFactor::One, ..BlendComponent::REPLACE };
        let multiply = BlendComponent { src_factor: wgpu::BlendFactor::Dst, ..BlendComponent::REPLACE };
        let blend = match blend {
            Blend::Opaque | Blend::Clip => {
                target_format.is_premultiplied.then_some(BlendState { color: premultiply, ..BlendState::REPLACE })
            }
            Blend::Over => Some(BlendState::ALPHA_BLENDING),
            Blend::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Additive => Some(BlendState { color: additive, alpha: BlendComponent::OVER }),
            Blend::Multiply => Some(BlendState { color: multiply, alpha: BlendComponent::OVER }),
        };
        let targets =
            Vec::from_iter(target_format.format.map(|format| Some(wgpu::ColorTargetState { blend, ..format.into() })));
        let shadows = self.reads_shadows.then(|| super::shadows::layout(gpu));
        let groups = [Some(&gpu.scene_layout), Some(&self.layout), shadows.as_ref()];
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups[..2 + usize::from(self.reads_shadows)],
            immediate_size: 0,
        });
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &ATTRIBUTES,
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("material"),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(VERTEX_ENTRY),
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: needs_fragments.then(|| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(FRAGMENT_ENTRY),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState {
                cull_mode,
                front_face: if target_format.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                ..Default::default()
            },
            depth_stencil: target_format.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(writes_depth),
                depth_compare: Some(match depth_test {
                    DepthTest::LessEqual => wgpu::CompareFunction::LessEqual,
                    DepthTest::Less => wgpu::CompareFunction::Less,
                    DepthTest::Greater => wgpu::CompareFunction::Greater,
                    DepthTest::Always => wgpu::CompareFunction::Always,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target_format.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn pipeline_keys(
    state: RenderState,
    single_sided: bool,
    target_format: TargetFormat,
) -> impl Iterator<Item = PipelineKey> {
    // Alpha clipping happens in the shader, so it shares the opaque pipeline and the interpreter needs no other.
    let blend = if state.blend == Blend::Clip && target_format.format.is_some() { Blend::Opaque } else { state.blend };
    let target_format =
        TargetFormat { is_premultiplied: target_format.is_premultiplied || state.blends(), ..target_format };
    // A shadow map or a depth pass holds the nearest surface, however that one is tested and written on the screen.
    let depth_test = if target_format.format.is_some() { state.depth_test } else { DepthTest::Less };
    let writes_depth = state.writes_depth() || target_format.format.is_none();
    cull_modes(state, single_sided).iter().map(move |&cull_mode| PipelineKey {
        target_format,
        blend,
        cull_mode,
        depth_test,
        writes_depth,
    })
}

/// The face culled in each of a slot's draws. A double-sided blended slot draws its back faces first.
fn cull_modes(state: RenderState, single_sided: bool) -> &'static [Option<Face>] {
    match state.cull {
        Cull::Back => &[Some(Face::Back)],
        Cull::Auto if single_sided => &[Some(Face::Back)],
        Cull::Front => &[Some(Face::Front)],
        _ if state.blend.draws_back_faces_first() => &[Some(Face::Front), Some(Face::Back)],
        _ => &[None],
    }
}
