//! The shadow maps of a scene that has `shadows = true`, as `compile/wgsl/shadows.wgsl` reads them.

use glam::camera::rh::proj::directx;
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, UVec2, Vec3};
use wgpu::{BindGroupEntry, BindGroupLayoutEntry, BindingResource, BindingType, TextureUsages};

use super::gpu::DEPTH_FORMAT;
use super::{Gpu, Light, ViewProjection};
use crate::assets::{Bounds, LoadedScene};

/// The bind group of the shadow maps.
pub const GROUP: u32 = 2;
/// The first lights of a scene cast shadows, and any others do not.
const MAX_CASTERS: usize = 4;
const CUBE_FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
/// The tangent of half a face's angle. It is more than 1, so that the filter stays inside the face.
const FACE_SPREAD: f32 = 1.03;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Layers {
    pub first: [i32; MAX_CASTERS],
    pub is_cube: [i32; MAX_CASTERS],
    pub texel: [f32; MAX_CASTERS],
    pub world_to_clip: [Mat4; 6 * MAX_CASTERS],
}

/// One layer of the shadow maps.
pub struct ShadowView {
    pub lens: ViewProjection,
    /// False if nothing that casts a shadow can be in it.
    pub has_casters: bool,
}

/// What a frame's shadow maps see: six layers for a light that is among the objects, and one for any other.
pub struct ShadowViews {
    pub views: Vec<ShadowView>,
    pub side: u32,
    pub layers: Layers,
}

impl ShadowViews {
    /// `is_moved` says whether the vertex stage of a solid object moves it.
    pub fn of(lights: &[Light], scene: &LoadedScene, is_moved: bool, scale: f32) -> Self {
        // How far it does is not known.
        let margin = if is_moved { 2.5 } else { 1.02 };
        let lights = &lights[..lights.len().min(MAX_CASTERS)];
        let [focus, subject] =
            [scene.focus, scene.subject].map(|bounds| Bounds { radius: margin * bounds.radius, ..bounds });
        let is_near = |position: Vec3| position.distance(subject.centre) < 1.3 * subject.radius;
        let side = if lights.iter().any(|light| light.position.is_some_and(is_near)) { 1024.0 } else { 2048.0 };
        let side = (side * scale.min(2.0)).max(2.0);
        let mut layers = Layers { first: [-1; MAX_CASTERS], ..bytemuck::Zeroable::zeroed() };
        let mut views = Vec::new();
        for (index, light) in lights.iter().enumerate() {
            layers.first[index] = views.len() as i32;
            let whole = |lens: ViewProjection| ShadowView { lens, has_casters: true };
            match light.position {
                Some(position) if is_near(position) => {
                    layers.is_cube[index] = 1;
                    views.extend(CUBE_FACES.map(|face| cube_face(position, face, subject, scene.everything)));
                }
                Some(position) => views.push(whole(aimed_at(subject, position))),
                None => views.push(whole(ViewProjection::from_light(light.direction, focus, scene.everything))),
            }
            let half_width = views.last().map_or(1.0, |view| view.lens.view_to_clip().x_axis.x.recip());
            layers.texel[index] = 2.0 * half_width / side;
        }
        for (matrix, ShadowView { lens, .. }) in layers.world_to_clip.iter_mut().zip(&views) {
            *matrix = lens.view_to_clip() * lens.world_to_view;
        }
        Self { views, side: side as u32, layers }
    }

    pub fn bind(&self, gpu: &Gpu, maps: &wgpu::Texture) -> wgpu::BindGroup {
        bind(gpu, &self.layers, maps)
    }
}

/// A view that the sphere just fills.
fn aimed_at(subject: Bounds, position: Vec3) -> ViewProjection {
    let distance = position.distance(subject.centre);
    let ahead = (subject.centre - position) / distance;
    let angle = 2.0 * (subject.radius / distance).asin();
    let projection = directx::perspective(angle, 1.0, distance - subject.radius, distance + subject.radius);
    ViewProjection::new(look_to_mat4(position, ahead, ahead.any_orthonormal_vector()), projection)
}

fn cube_face(position: Vec3, face: Vec3, subject: Bounds, everything: Bounds) -> ShadowView {
    let far = position.distance(everything.centre) + 2.0 * everything.radius.max(subject.radius);
    let projection = directx::perspective(2.0 * FACE_SPREAD.atan(), 1.0, 0.005 * subject.radius, far);
    let world_to_view = look_to_mat4(position, face, face.any_orthonormal_vector());
    let centre = world_to_view.transform_point3(subject.centre);
    let has_casters = centre.truncate().abs().max_element() + FACE_SPREAD * centre.z < 2.0 * subject.radius;
    ShadowView { lens: ViewProjection::new(world_to_view, projection), has_casters }
}

/// For a pass in which no light casts a shadow.
pub fn bind_none(gpu: &Gpu) -> wgpu::BindGroup {
    let maps = Gpu::texture_descriptor(UVec2::ONE, DEPTH_FORMAT, TextureUsages::TEXTURE_BINDING);
    bind(gpu, &Layers { first: [-1; MAX_CASTERS], ..bytemuck::Zeroable::zeroed() }, &gpu.device.create_texture(&maps))
}

/// The buffer is not a uniform, because Mesa 22's software driver crashes on a fourth one.
pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let entry =
        |binding, ty| BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None };
    let storage = wgpu::BufferBindingType::Storage { read_only: true };
    let sample_type = wgpu::TextureSampleType::Depth;
    let view_dimension = wgpu::TextureViewDimension::D2Array;
    let entries = &[
        entry(0, BindingType::Buffer { ty: storage, has_dynamic_offset: false, min_binding_size: None }),
        entry(1, BindingType::Texture { sample_type, view_dimension, multisampled: false }),
        entry(2, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)),
    ];
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("shadows"), entries })
}

fn bind(gpu: &Gpu, layers: &Layers, maps: &wgpu::Texture) -> wgpu::BindGroup {
    let buffer = gpu.buffer(bytemuck::bytes_of(layers), wgpu::BufferUsages::STORAGE);
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let maps = maps.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::LessEqual),
        ..Default::default()
    });
    let entries = &[
        BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() },
        BindGroupEntry { binding: 1, resource: BindingResource::TextureView(&maps) },
        BindGroupEntry { binding: 2, resource: BindingResource::Sampler(&sampler) },
    ];
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("shadows"), layout: &layout(gpu), entries })
}
