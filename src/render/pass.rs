//! What is drawn: objects, seen by a camera, under a light.

use glam::{Mat4, UVec2, Vec2, Vec4};
use wgpu::{CommandEncoder, RenderPass, TextureView};

use super::filters::Filter;
use super::gpu::attachment;
use super::program::TargetFormat;
use super::shadows;
use super::{Camera, Destination, Gpu, GpuMesh, Light, Material, RenderTarget, Strip, ViewProjection};
use crate::assets::Picture;
use crate::compile::{Blend, MATERIAL_GROUP, SCENE_GROUP};
use crate::diagnostic::Diagnostic;
use crate::graph::RenderTexture;
use crate::graph::scene::MAX_LIGHTS;
use crate::hashing::FastMap;
use crate::library::SceneField;

pub const MAX_EXTRA_LIGHTS: usize = MAX_LIGHTS - 1;

/// The size of `Scene` in the generated WGSL: a multiple of every adapter's uniform alignment.
const SCENE_SIZE: usize = 1024;

/// What earlier passes have drawn.
pub type Inputs = FastMap<RenderTexture, TextureView>;

/// The one slot of a mesh that is drawn.
#[derive(Clone, Copy, Debug)]
pub struct DrawnSlot {
    pub(super) of_mesh: usize,
    pub(super) of_material: usize,
}

/// The part of a target to draw in, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    /// The top left corner.
    pub corner: UVec2,
    /// The width and the height.
    pub size: UVec2,
}

/// One draw of a mesh with a material.
#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    /// Its triangles.
    pub mesh: &'a GpuMesh,
    /// Its shader and bindings.
    pub material: &'a Material,
    /// From object to world space.
    pub transform: Mat4,
    /// The instance index. In a thumbnail shader, the index of the node output to show.
    pub instance: u32,
    /// `None` draws every slot of the mesh, each with the material's slot of the same index.
    pub slot: Option<DrawnSlot>,
    /// The weights of its first morph targets, for shaders to read.
    pub morph_weights: [f32; 8],
}

impl<'a> Object<'a> {
    /// All of a mesh, at the origin.
    pub fn new(mesh: &'a GpuMesh, material: &'a Material) -> Self {
        Self { mesh, material, transform: Mat4::IDENTITY, instance: 0, slot: None, morph_weights: [0.0; 8] }
    }
}

/// Objects, and all that their shaders read of the scene.
#[derive(Clone, Debug)]
pub struct Pass<'a> {
    /// In draw order.
    pub objects: Vec<Object<'a>>,
    /// The point of view, unless there is a `lens`.
    pub camera: Camera,
    /// Takes the camera's place.
    pub lens: Option<ViewProjection>,
    /// The main light.
    pub light: Light,
    /// Those past [`MAX_EXTRA_LIGHTS`] are left out.
    pub extra_lights: &'a [Light],
    /// In seconds.
    pub time: f32,
    /// `None` is all of the target.
    pub viewport: Option<Viewport>,
    /// The textures that earlier passes have drawn.
    pub inputs: Inputs,
    /// The centre and the radius of what the light's view is fitted to.
    pub light_focus: Vec4,
    /// The corner of the UV square that a UV pass draws.
    pub uv_tile: Vec2,
    /// The level that a mip pass draws.
    pub mip_level: u32,
    /// The world Y of the ground.
    pub ground_height: f32,
    /// `None` where no light casts a shadow.
    pub shadows: Option<wgpu::BindGroup>,
}

impl<'a> Pass<'a> {
    /// All of the target at time 0, under the default light.
    pub fn new(objects: Vec<Object<'a>>, camera: Camera) -> Self {
        Self {
            objects,
            camera,
            lens: None,
            light: Light::default(),
            extra_lights: &[],
            time: 0.0,
            viewport: None,
            inputs: Inputs::default(),
            light_focus: camera.subject.centre.extend(camera.subject.radius),
            uv_tile: Vec2::ZERO,
            mip_level: 0,
            ground_height: camera.subject.centre.y - camera.subject.half_size.y,
            shadows: None,
        }
    }

    /// Appends one `Scene` uniform for each object.
    fn write_scenes(&self, size: UVec2, out: &mut Vec<f32>) {
        let lens = self.lens.unwrap_or_else(|| ViewProjection::of(&self.camera, size));
        out.reserve(self.objects.len() * SCENE_SIZE / 4);
        for object in &self.objects {
            let end = out.len() + SCENE_SIZE / 4;
            for &field in SceneField::ALL {
                out.resize(out.len().next_multiple_of(field.ty().alignment / 4), 0.0);
                self.write_field(field, object, &lens, size, out);
            }
            debug_assert!(out.len() <= end, "`Scene` has outgrown `SCENE_SIZE`");
            out.resize(end, 0.0);
        }
    }

    fn write_field(
        &self,
        field: SceneField,
        object: &Object<'_>,
        lens: &ViewProjection,
        size: UVec2,
        out: &mut Vec<f32>,
    ) {
        let bounds = object.mesh.bounds;
        match field {
            SceneField::ObjectToWorld => out.extend(object.transform.to_cols_array()),
            SceneField::WorldToObject => out.extend(object.transform.inverse().to_cols_array()),
            SceneField::WorldToView => out.extend(lens.world_to_view.to_cols_array()),
            SceneField::ViewToClip => out.extend(lens.view_to_clip().to_cols_array()),
            SceneField::CameraPosition => out.extend(lens.position.to_array()),
            SceneField::Orthographic => out.push(f32::from(lens.orthographic)),
            SceneField::LightDirection => out.extend(self.light.unit_direction().to_array()),
            SceneField::Time => out.push(self.time),
            SceneField::LightColor => out.extend(self.light.color.to_array()),
            SceneField::ExtraLightCount => out.push(self.extra_lights.len().min(MAX_EXTRA_LIGHTS) as f32),
            SceneField::ScreenSize => out.extend(size.as_vec2().to_array()),
            SceneField::ClipRange => out.extend(lens.clip_range),
            SceneField::BoundsLow => out.extend((bounds.centre - bounds.half_size).to_array()),
            SceneField::BoundsHigh => out.extend((bounds.centre + bounds.half_size).to_array()),
            SceneField::ExtraLights => {
                for light in (0..MAX_EXTRA_LIGHTS).map(|position| self.extra_lights.get(position)) {
                    out.extend(light.map(Light::uniform).unwrap_or_default());
                }
            }
            SceneField::LightFocus => out.extend(self.light_focus.to_array()),
            SceneField::UvTile => out.extend(self.uv_tile.to_array()),
            SceneField::MipLevel => out.push(self.mip_level as f32),
            SceneField::GroundHeight => out.push(self.ground_height),
            SceneField::MorphWeights => out.extend(object.morph_weights),
            SceneField::LightPosition => out.extend(self.light.position.unwrap_or_default().to_array()),
            SceneField::LightInverseRange => out.push(self.light.inverse_range()),
            SceneField::LightCone => out.extend(self.light.cone_ramp().to_array()),
            SceneField::SpriteRegion => out.extend([0.0, 0.0, 1.0, 1.0]),
        }
    }
}

/// What passes are drawn into. It has a colour, a depth or both.
#[derive(Clone, Debug)]
pub(super) struct Attachments {
    pub color: Option<TextureView>,
    pub depth: Option<TextureView>,
    pub size: UVec2,
    /// Set where anything blends.
    pub is_premultiplied: bool,
    /// Set where anything has the blend mode `premultiplied`, whose colour may be brighter than its alpha.
    pub has_added_light: bool,
    /// See [`FrameParams::keeps_alpha`](super::FrameParams::keeps_alpha).
    pub keeps_alpha: bool,
    /// Set if the textures hold only this part of the picture.
    pub strip: Option<Strip>,
}

impl Attachments {
    pub fn new(color: Option<TextureView>, depth: Option<TextureView>, size: UVec2) -> Self {
        Self { color, depth, size, is_premultiplied: false, has_added_light: false, keeps_alpha: false, strip: None }
    }

    /// The uniform of [`Filter::Resolve`].
    pub fn resolve_settings(&self) -> [f32; 4] {
        let raised_alpha = if self.keeps_alpha { Picture::ADDED_LIGHT_ALPHA } else { 1.0 };
        [f32::from(self.is_premultiplied), if self.has_added_light { raised_alpha } else { 0.0 }, 0.0, 0.0]
    }
}

impl Gpu {
    /// Clears the target, and draws the passes into it in order.
    pub(crate) fn draw(
        &self,
        encoder: &mut CommandEncoder,
        passes: &[Pass<'_>],
        target: &RenderTarget,
    ) -> Result<(), Diagnostic> {
        let states = || passes.iter().flat_map(|pass| &pass.objects).map(|object| object.material.state());
        let attachments = Attachments {
            is_premultiplied: states().any(|state| state.blends()),
            has_added_light: states().any(|state| state.blend == Blend::Premultiplied),
            ..target.attachments()
        };
        self.rasterize(encoder, passes, &attachments, false)?;
        self.filter(
            encoder,
            Filter::Resolve,
            &[&target.samples],
            &attachments.resolve_settings(),
            &target.pixels,
            passes,
        );
        Ok(())
    }

    /// Draws the passes in order, clearing the attachments first unless `keep_contents`.
    pub(super) fn rasterize(
        &self,
        encoder: &mut CommandEncoder,
        passes: &[Pass<'_>],
        Attachments { color, depth, size, is_premultiplied, strip, .. }: &Attachments,
        keep_contents: bool,
    ) -> Result<(), Diagnostic> {
        let picture_size = strip.map_or(*size, |strip| strip.picture_size);
        let viewport = |pass: &Pass<'_>| pass.viewport.unwrap_or(Viewport { corner: UVec2::ZERO, size: picture_size });
        let scene = self.bind_scenes(passes.iter().map(|pass| (pass, viewport(pass).size)));
        let load = if keep_contents { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(1.0) };
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
        let mut render = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.as_ref().map(|view| Some(attachment(view, keep_contents)))),
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let mut offsets = (0..).step_by(SCENE_SIZE);
        for pass in passes {
            let Viewport { corner, size } = viewport(pass);
            let top = corner.y as f32 - strip.map_or(0.0, |strip| strip.top as f32);
            render.set_viewport(corner.x as f32, top, size.x as f32, size.y as f32, 0.0, 1.0);
            render.set_scissor_rect(corner.x, corner.y, size.x, strip.map_or(size.y, |strip| strip.height));
            let format = TargetFormat {
                format: color.as_ref().map(|view| view.texture().format()),
                samples: color.iter().chain(depth).next().map_or(1, |view| view.texture().sample_count()),
                depth: depth.as_ref().map(|view| view.texture().format()),
                is_premultiplied: *is_premultiplied,
                is_mirrored: pass.lens.is_some_and(|lens| lens.is_mirrored()),
            };
            self.draw_objects(&mut render, pass, format, &scene, &mut offsets)?;
        }
        Ok(())
    }

    /// Adds a pass's draws to another program's render pass, whose viewport has this size.
    pub(crate) fn record(
        &self,
        render: &mut RenderPass<'_>,
        pass: &Pass<'_>,
        size: UVec2,
        destination: Destination,
    ) -> Result<(), Diagnostic> {
        let format =
            TargetFormat { is_mirrored: pass.lens.is_some_and(|lens| lens.is_mirrored()), ..destination.into() };
        self.draw_objects(render, pass, format, &self.bind_scenes([(pass, size)]), &mut (0..).step_by(SCENE_SIZE))
    }

    /// One `Scene` for each object of each pass, at the size that it is drawn in.
    fn bind_scenes<'p>(&self, passes: impl IntoIterator<Item = (&'p Pass<'p>, UVec2)>) -> wgpu::BindGroup {
        let mut scenes = Vec::new();
        for (pass, size) in passes {
            pass.write_scenes(size, &mut scenes);
        }
        scenes.resize(scenes.len().max(SCENE_SIZE), 0.0);
        let buffer = self.buffer(bytemuck::cast_slice(&scenes), wgpu::BufferUsages::UNIFORM);
        let one_scene =
            wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(SCENE_SIZE as u64) };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("scene"),
            layout: &self.scene_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(one_scene) }],
        })
    }

    fn draw_objects(
        &self,
        render: &mut RenderPass<'_>,
        pass: &Pass<'_>,
        format: TargetFormat,
        scene: &wgpu::BindGroup,
        offsets: &mut impl Iterator<Item = u32>,
    ) -> Result<(), Diagnostic> {
        if pass.objects.iter().any(|object| object.material.reads_shadows()) {
            render.set_bind_group(
                shadows::GROUP,
                &pass.shadows.clone().unwrap_or_else(|| shadows::bind_none(self)),
                &[],
            );
        }
        // Instances share these.
        let mut bound: FastMap<(*const Material, usize), _> = FastMap::default();
        let mut bound_mesh = std::ptr::null();
        for (object, offset) in pass.objects.iter().zip(offsets) {
            render.set_bind_group(SCENE_GROUP, scene, &[offset]);
            let mesh = object.mesh.for_material(self, object.material)?;
            if !std::ptr::eq(mesh, bound_mesh) {
                render.set_vertex_buffer(0, mesh.vertices.slice(..));
                render.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
                bound_mesh = mesh;
            }
            for part in object.mesh.parts.iter().filter(|part| object.slot.is_none_or(|only| only.of_mesh == part.slot))
            {
                let slot = object.slot.map_or(part.slot, |only| only.of_material);
                let bind = || object.material.for_slot(self, slot, format, &pass.inputs);
                let slot_bindings = bound.entry((object.material, slot)).or_insert_with(bind);
                let Some((pipelines, bindings)) = slot_bindings.as_ref().map_err(Diagnostic::clone)? else { continue };
                render.set_bind_group(MATERIAL_GROUP, bindings, &[]);
                for pipeline in pipelines {
                    render.set_pipeline(pipeline);
                    render.draw_indexed(part.indices.clone(), 0, object.instance..object.instance + 1);
                }
            }
        }
        Ok(())
    }
}
