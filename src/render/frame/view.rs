//! Draws the scene's objects from one view: to the screen, into a scene pass, or as depth only.

use glam::UVec2;
use wgpu::TextureView;

use super::draws::{Draw, ObjectSlots, any_blends};
use super::{Frame, with_input};
use crate::compile::{Blend, PassDesc, RenderPhase, View};
use crate::diagnostic::Diagnostic;
use crate::graph::{Builtin, OUTPUT, RenderTexture};
use crate::hashing::FastSet;
use crate::render::filters::Filter;
use crate::render::gpu::DEPTH_FORMAT;
use crate::render::pass::Attachments;
use crate::render::render_targets::{PassId, RenderTargetDesc, TargetRole, level_of};
use crate::render::shadows::{ShadowView, ShadowViews};
use crate::render::target::size_of_view;
use crate::render::{Light, MaterialPass, ViewProjection};

/// A view while it is being drawn.
struct ViewPass<'d> {
    owner: PassId<'d>,
    view: View,
    lens: ViewProjection,
    attachments: Attachments,
    /// The view's previous frame, if a pass reads it.
    previous: Option<&'d TextureView>,
}

/// When a draw comes among the passes of its order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Queue {
    Opaque,
    Transparent { priority: i32 },
    FullScreen,
}

impl<'f> Frame<'f> {
    pub(super) fn draw_screen(&mut self, previous: Option<&TextureView>) -> Result<(), Diagnostic> {
        let attachments = Attachments { strip: self.strip, ..self.target.attachments() };
        let mut view_pass = ViewPass {
            owner: PassId::SCREEN,
            view: View::Camera,
            lens: self.lens(View::Camera),
            attachments,
            previous,
        };
        self.draw_view(&mut view_pass, self.gpu_scene.screen_draws(), true)?;
        let attachments = Attachments { keeps_alpha: self.frame_params.keeps_alpha, ..view_pass.attachments.clone() };
        self.resolve(&ViewPass { attachments, ..view_pass }, &self.target.pixels);
        // Passes that no draw has read are drawn last, so that they can be inspected.
        let is_pending = |(material_index, material_pass): (usize, &MaterialPass)| {
            material_pass.desc.phase == RenderPhase::Screen
                && !material_pass.desc.kind.is_on_screen()
                && !self.drawn[material_index]
                    .contains_key(&RenderTexture::Pass { id: material_pass.desc.id.clone(), is_depth: false })
        };
        if self.gpu_scene.passes().any(is_pending) {
            let scene = self.capture_scene_textures(&view_pass)?;
            for drawn in &mut self.drawn {
                drawn.extend(scene.clone());
            }
            self.draw_textures(RenderPhase::Screen, None)?;
        }
        Ok(())
    }

    /// Draws a scene pass into `result`. Returns its linear depth.
    pub(super) fn draw_scene(
        &mut self,
        material_index: usize,
        material_pass: &'f MaterialPass,
        result: &TextureView,
        previous: Option<&TextureView>,
    ) -> Result<TextureView, Diagnostic> {
        let desc = &material_pass.desc;
        let size = size_of_view(result);
        let samples = self.target.samples.texture().sample_count();
        let owner = PassId { material_index, id: &desc.id };
        let mut render_target = |role, format| {
            self.render_targets
                .get(self.gpu, owner, role, RenderTargetDesc { samples, ..RenderTargetDesc::new(size, format) })
                .map(Some)
        };
        let attachments = Attachments::new(
            render_target(TargetRole::Samples, self.gpu.sample_format)?,
            render_target(TargetRole::Depth, DEPTH_FORMAT)?,
            size,
        );
        let draws = self.gpu_scene.scene_pass_draws(material_index, material_pass);
        let mut view_pass = ViewPass { owner, view: desc.view, lens: self.lens(desc.view), attachments, previous };
        self.draw_view(&mut view_pass, draws, false)?;
        self.resolve(&view_pass, result);
        self.linear_depth(&view_pass, TargetRole::Distance)
    }

    /// Draws a depth pass. Returns it as linear depth.
    pub(super) fn draw_depth(
        &mut self,
        owner: PassId<'_>,
        desc: &PassDesc,
        size: UVec2,
    ) -> Result<TextureView, Diagnostic> {
        let depth = Some(self.render_targets.get(
            self.gpu,
            owner,
            TargetRole::Depth,
            RenderTargetDesc::new(size, DEPTH_FORMAT),
        )?);
        let attachments = Attachments::new(None, depth, size);
        let draws = self.gpu_scene.depth_draws(desc);
        let mut view_pass =
            ViewPass { owner, view: desc.view, lens: self.lens(desc.view), attachments, previous: None };
        self.draw_view(&mut view_pass, draws, false)?;
        self.linear_depth(&view_pass, TargetRole::Distance)
    }

    /// Draws the depth of the shadow casters from each light.
    pub(super) fn draw_shadows(&mut self) -> Result<wgpu::BindGroup, Diagnostic> {
        let default = [Light::default()];
        let lights = if self.frame_params.lights.is_empty() { &default[..] } else { &self.frame_params.lights };
        let casters = self.gpu_scene.shadow_draws();
        let is_moved = casters.iter().any(|draw| draw.material.moves_vertices());
        let shadows = ShadowViews::of(lights, &self.gpu_scene.loaded_scene, is_moved, self.frame_params.pass_scale);
        let size = UVec2::splat(shadows.side);
        let desc = RenderTargetDesc { layers: shadows.views.len() as u32, ..RenderTargetDesc::new(size, DEPTH_FORMAT) };
        let layers = self.render_targets.get(self.gpu, PassId::SCREEN, TargetRole::ShadowMaps, desc)?.texture().clone();
        for (base_array_layer, &ShadowView { lens, has_casters }) in (0..).zip(&shadows.views) {
            let layer = layers.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let draws = if has_casters { self.gpu_scene.shadow_draws() } else { Vec::new() };
            let attachments = Attachments::new(None, Some(layer), size);
            let mut view_pass =
                ViewPass { owner: PassId::SCREEN, view: View::Light, lens, attachments, previous: None };
            self.draw_view(&mut view_pass, draws, false)?;
        }
        Ok(shadows.bind(self.gpu, &layers))
    }

    /// Whether `draw` reads the texture of a pass that depends on the screen's contents.
    fn depends_on_screen(&self, draw: &Draw<'_>) -> bool {
        let passes = &self.gpu_scene.materials[draw.material_index].passes;
        let is_screen_phase = |id: &String| {
            passes
                .iter()
                .any(|material_pass| material_pass.desc.id == *id && material_pass.desc.phase == RenderPhase::Screen)
        };
        draw.material.reads().any(|read| matches!(read, RenderTexture::Pass { id, .. } if is_screen_phase(&id)))
    }

    /// Sorts the draws and encodes them. Among passes of equal order, opaque objects come first, then those that show
    /// what is behind them, by priority and from back to front, then full-screen passes.
    fn draw_view(
        &mut self,
        view_pass: &mut ViewPass<'_>,
        mut draws: Vec<Draw<'f>>,
        is_screen: bool,
    ) -> Result<(), Diagnostic> {
        let lens = view_pass.lens;
        let mut batch = Vec::new();
        let mut keep_contents = false;
        view_pass.attachments.is_premultiplied = view_pass.attachments.color.is_some() && any_blends(&draws);
        view_pass.attachments.has_added_light =
            draws.iter().any(|draw| draw.material.state().blend == Blend::Premultiplied);
        let is_transparent = |draw: &Draw<'_>| {
            draw.material.state().follows_opaque()
                || draw.reads_scene()
                || self.depends_on_screen(draw)
                || self.gpu_scene.sort_priority(draw) != 0
        };
        let queue = |draw: &Draw<'_>| match draw.geometry {
            None => Queue::FullScreen,
            Some(_) if is_transparent(draw) => Queue::Transparent { priority: self.gpu_scene.sort_priority(draw) },
            Some(_) => Queue::Opaque,
        };
        let nearness = |draw: &Draw<'_>| {
            let Some(geometry) = draw.geometry.as_ref().filter(|_| is_transparent(draw)) else { return 0.0 };
            let object = &self.gpu_scene.loaded_scene.objects[geometry.object_index];
            if object.is_ground {
                f32::MIN
            } else {
                let placement = object.transforms.first().copied().unwrap_or_default();
                view_z(&lens, placement.transform_point3(self.posed[geometry.object_index].mesh.bounds.centre))
            }
        };
        let transparent_outputs =
            draws.iter().filter(|draw| draw.material_pass.desc.id == OUTPUT && is_transparent(draw));
        let transparent_materials: FastSet<usize> = transparent_outputs.map(|draw| draw.material_index).collect();
        // As in the engines, a transparent material's earlier passes wait with it for the opaque objects.
        let turn = |draw: &Draw<'_>| {
            let order = draw.material_pass.desc.order;
            let waits =
                draw.geometry.is_some() && is_transparent(draw) && transparent_materials.contains(&draw.material_index);
            if waits { order.max(0) } else { order }
        };
        draws.sort_by(|a, b| {
            let by_order = a.material_pass.desc.order.cmp(&b.material_pass.desc.order);
            turn(a).cmp(&turn(b)).then(queue(a).cmp(&queue(b))).then(nearness(a).total_cmp(&nearness(b))).then(by_order)
        });

        for draw in draws {
            let needs_screen_passes = is_screen && self.depends_on_screen(&draw);
            let state = draw.material.state();
            let mut scene = Vec::new();
            if (draw.reads_scene() || needs_screen_passes) && view_pass.attachments.color.is_some() {
                self.gpu.rasterize(self.encoder, &std::mem::take(&mut batch), &view_pass.attachments, keep_contents)?;
                keep_contents = true;
                scene = self.capture_scene_textures(view_pass)?;
            }
            if is_screen {
                self.drawn[draw.material_index].extend(scene.clone());
                if needs_screen_passes {
                    self.draw_textures(RenderPhase::Screen, Some(draw.material_index))?;
                }
            }
            let mut pass = match &draw.geometry {
                Some(ObjectSlots { object_index, slots }) => {
                    let objects = self.objects(*object_index, slots, draw.material);
                    self.pass(draw.material_index, draw.material_pass, objects, lens)
                }
                None => self.full_screen_pass(draw.material_index, draw.material_pass, draw.material, lens),
            };
            if state.blends() {
                pass.objects.sort_by(|a, b| {
                    let [a, b] = [a, b].map(|object| view_z(&lens, object.transform.w_axis.truncate()));
                    a.total_cmp(&b)
                });
            }
            pass.inputs.extend(scene);
            batch.push(with_input(pass, Builtin::PreviousFrame, view_pass.previous));
        }
        self.gpu.rasterize(self.encoder, &batch, &view_pass.attachments, keep_contents)
    }

    /// Copies the colour and depth drawn so far into textures that later draws can sample.
    fn capture_scene_textures(
        &mut self,
        view_pass: &ViewPass<'_>,
    ) -> Result<Vec<(RenderTexture, TextureView)>, Diagnostic> {
        let desc = RenderTargetDesc::new(view_pass.attachments.size, self.gpu.pass_texture_format());
        let color = self.render_targets.get(self.gpu, view_pass.owner, TargetRole::SceneColor, desc)?;
        self.resolve(view_pass, &color);
        let depth = self.linear_depth(view_pass, TargetRole::SceneDepth)?;
        let mut textures = vec![(Builtin::SceneColor, color), (Builtin::SceneDepth, depth)];
        if self.gpu_scene.passes().any(|(_, pass)| pass.reads(Builtin::BlurredScene)) {
            let levels = desc.size.max_element().ilog2() + 1;
            let desc = RenderTargetDesc { levels, ..desc };
            let blurred = self.render_targets.get(self.gpu, view_pass.owner, TargetRole::BlurredScene, desc)?;
            self.resolve(view_pass, &level_of(blurred.texture(), 0));
            for level in 1..levels {
                let [above, own] = [level - 1, level].map(|level| level_of(blurred.texture(), level));
                self.gpu.filter(self.encoder, Filter::Halve, &[&above], &[], &own, &[]);
            }
            textures.push((Builtin::BlurredScene, blurred));
        }
        Ok(textures.into_iter().map(|(builtin, view)| (RenderTexture::Builtin(builtin), view)).collect())
    }

    fn resolve(&mut self, view_pass: &ViewPass<'_>, target: &TextureView) {
        if let Some(samples) = &view_pass.attachments.color {
            self.gpu.filter(
                self.encoder,
                Filter::Resolve,
                &[samples],
                &view_pass.attachments.resolve_settings(),
                target,
                &[],
            );
        }
    }

    /// Converts the view's depth buffer into a texture of distances in front of the camera.
    fn linear_depth(&mut self, view_pass: &ViewPass<'_>, role: TargetRole) -> Result<TextureView, Diagnostic> {
        let loaded_scene = &self.gpu_scene.loaded_scene;
        let lens = view_pass.lens;
        let target = self.render_targets.get(
            self.gpu,
            view_pass.owner,
            role,
            RenderTargetDesc::new(view_pass.attachments.size, self.gpu.pass_texture_format()),
        )?;
        let subject = if view_pass.view == View::Light { loaded_scene.focus } else { loaded_scene.subject };
        let centre_depth = -view_z(&lens, subject.centre);
        let [.., no_surface] = Builtin::SceneDepth.color();
        let range = [centre_depth - subject.radius, centre_depth + 2.0 * subject.radius, no_surface, 0.0];
        let settings = [&lens.view_to_clip().inverse().to_cols_array()[..], &range].concat();
        if let Some(depth) = &view_pass.attachments.depth {
            self.gpu.filter(self.encoder, Filter::Distance, &[depth], &settings, &target, &[]);
        }
        Ok(target)
    }
}

/// A point's Z in view space. It is negative in front of the camera, so larger is nearer.
fn view_z(lens: &ViewProjection, point: glam::Vec3) -> f32 {
    lens.world_to_view.transform_point3(point).z
}
