//! A program with its values and textures bound, for each slot of a mesh.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::{BindGroupEntry, BindingResource, BufferUsages};

use super::program::Canvas;
use super::{Destination, Gpu, GpuTexture, Inputs, Program};
use crate::compile::interpreter::ROWS;
use crate::compile::{Filter, Interface, PARAMS_BINDING, RenderState, SamplerBinding, VALUES_BINDING, Wrap};
use crate::diagnostic::Diagnostic;
use crate::graph::{Drawn, Graph};

#[derive(Debug)]
pub struct Material {
    interface: Interface,
    params: Option<wgpu::Buffer>,
    values: Option<wgpu::Buffer>,
    slots: Vec<Dressed>,
    /// A hash of what the buffers hold.
    contents: AtomicU64,
}

#[derive(Debug)]
struct Dressed {
    gear: SlotGear,
    bindings: wgpu::BindGroup,
}

/// What one slot is drawn with. Its program differs from the others' where its maps lie their own way.
#[derive(Debug)]
pub struct SlotGear {
    pub single_sided: bool,
    pub program: Arc<Program>,
    /// In the interface's order.
    pub textures: Vec<GpuTexture>,
    pub samplers: Vec<SamplerBinding>,
}

impl Material {
    /// No pipeline is built yet.
    pub fn new(gpu: &Gpu, interface: &Interface, graph: &Graph, slots: Vec<SlotGear>) -> Result<Self, Diagnostic> {
        let buffer = |mut bytes: Vec<u8>, usage: BufferUsages| {
            interface.code.iter().for_each(|_| bytes.resize(16 * ROWS, 0));
            (!bytes.is_empty()).then(|| gpu.buffer(&bytes, usage | BufferUsages::COPY_DST))
        };
        let code = interface.code.as_ref().map(|code| bytemuck::cast_slice(&code.fields).to_vec());
        let params = buffer(code.unwrap_or_else(|| interface.param_bytes(graph)), BufferUsages::UNIFORM);
        let values = buffer(
            interface.value_bytes(graph),
            if interface.has_uniform_values() { BufferUsages::UNIFORM } else { BufferUsages::STORAGE },
        );
        let (interface, contents) = (interface.clone(), AtomicU64::default());
        let mut material = Self { interface, params, values, slots: Vec::new(), contents };
        for gear in slots {
            let bindings = gpu.guard("bind the material", || material.bind(gpu, &gear, &gear.textures))?;
            material.slots.push(Dressed { gear, bindings });
        }
        Ok(material)
    }

    /// Builds the pipelines that draw it to the screen, which the first picture would otherwise wait for.
    pub fn prepare(&self, gpu: &Gpu) -> Result<(), Diagnostic> {
        self.slots
            .iter()
            .try_for_each(|Dressed { gear, .. }| gear.program.prepare(gpu, self.state(), gear.single_sided))
    }

    pub fn prepare_for(&self, gpu: &Gpu, destination: Destination) -> Result<(), Diagnostic> {
        let prepare =
            |gear: &SlotGear| gear.program.pipelines(gpu, self.state(), gear.single_sided, destination.into());
        self.slots.iter().try_for_each(|slot| prepare(&slot.gear).map(drop))
    }

    fn bind(&self, gpu: &Gpu, gear: &SlotGear, textures: &[GpuTexture]) -> wgpu::BindGroup {
        let buffers = [(PARAMS_BINDING, &self.params), (VALUES_BINDING, &self.values)].into_iter();
        let buffers = buffers.filter_map(|(binding, buffer)| Some((binding, buffer.as_ref()?.as_entire_binding())));
        let textures = self.interface.textures.iter().zip(textures);
        let textures = textures.map(|(bound, texture)| (bound.binding, BindingResource::TextureView(&texture.view)));
        let samplers = gear.samplers.iter().map(|bound| {
            let by_wrap = &gpu.samplers[bound.filter as usize][bound.wrap as usize];
            (bound.binding, BindingResource::Sampler(&by_wrap[bound.wrap_down.unwrap_or(bound.wrap) as usize]))
        });
        let entries: Vec<BindGroupEntry<'_>> = buffers
            .chain(textures)
            .chain(samplers)
            .map(|(binding, resource)| BindGroupEntry { binding, resource })
            .collect();
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gear.program.layout,
            entries: &entries,
        })
    }

    /// What draws a slot, in order, and what is bound for it. A slot that it was not made for is dressed as its first.
    pub(super) fn for_slot(
        &self,
        gpu: &Gpu,
        slot: usize,
        canvas: Canvas,
        inputs: &Inputs,
    ) -> Result<Option<(Vec<wgpu::RenderPipeline>, wgpu::BindGroup)>, Diagnostic> {
        let Some(Dressed { gear, bindings }) = self.slots.get(slot).or(self.slots.first()) else { return Ok(None) };
        let mut textures = Cow::Borrowed(&gear.textures);
        for (position, drawn) in self.interface.drawn() {
            inputs.get(&drawn).into_iter().for_each(|view| textures.to_mut()[position].view = view.clone());
        }
        let bindings =
            if let Cow::Owned(textures) = textures { self.bind(gpu, gear, &textures) } else { bindings.clone() };
        Ok(Some((gear.program.pipelines(gpu, self.state(), gear.single_sided, canvas)?, bindings)))
    }

    /// The textures that it reads from other passes.
    pub fn reads(&self) -> impl Iterator<Item = Drawn> {
        self.interface.drawn().map(|(_, drawn)| drawn)
    }

    /// Takes the graph's present parameters and, in live mode, its unwired values. Nothing compiles.
    ///
    /// Returns a hash of them, by which a caller can tell whether the picture will differ.
    pub fn update(&self, gpu: &Gpu, graph: &Graph) -> u64 {
        let bytes = [self.interface.param_bytes(graph), self.interface.value_bytes(graph)];
        let hash = crate::files::hash_bytes(&bytes.concat());
        if self.contents.swap(hash, Ordering::Relaxed) != hash {
            for (buffer, bytes) in [&self.params, &self.values].into_iter().zip(bytes) {
                buffer.iter().for_each(|buffer| gpu.queue.write_buffer(buffer, 0, &bytes));
            }
        }
        hash
    }

    pub fn state(&self) -> RenderState {
        self.interface.state
    }

    pub(super) fn has_free_loops(&self) -> bool {
        self.interface.has_free_loops
    }

    /// About how many instructions a pixel runs, if the interpreter draws it.
    pub fn interpreted_work(&self) -> Option<usize> {
        self.interface.code.as_ref().map(|code| code.work)
    }
}

/// Every sampler, by filter, by wrap across and by wrap down.
pub(super) type Samplers = [[[wgpu::Sampler; 3]; 3]; 2];

pub(super) fn samplers(device: &wgpu::Device) -> Samplers {
    [Filter::Linear, Filter::Nearest]
        .map(|filter| Wrap::ALL.map(|across| Wrap::ALL.map(|down| sampler(device, filter, [across, down]))))
}

fn sampler(device: &wgpu::Device, filter: Filter, wrap: [Wrap; 2]) -> wgpu::Sampler {
    let [across, down] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    });
    let (filter, mipmap_filter) = match filter {
        Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
        Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: across,
        address_mode_v: down,
        address_mode_w: across,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter,
        ..Default::default()
    })
}
