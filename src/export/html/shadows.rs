//! The views from the lights: the scene's shadow maps, and a graph's own depth passes. The lights of a page never move.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::draws::{self, Draw};
use super::scene::ShownScene;
use crate::assets::Bounds;
use crate::compile::{Offset, PassDesc, View};
use crate::library::SceneField;
use crate::render::{Light, ShadowViews, ViewProjection};

pub struct Shadows {
    pub layer_count: usize,
    /// What `shadows.js` takes, and the uniforms of `shadows.glsl`.
    pub described: Json,
}

impl Shadows {
    /// `None` unless the scene has `shadows`.
    pub fn of(scene: &ShownScene, draws: &[Draw<'_>]) -> Option<Self> {
        if !scene.has_shadows() {
            return None;
        }
        let lights = scene.lights();
        let is_moved = draws.iter().any(|draw| draw.is_in_shadow_maps() && draw.pass.code.moves(Offset::Position));
        let ShadowViews { views, side, layers } = ShadowViews::of(&lights, &scene.loaded, is_moved, 1.0);
        let source = |light: &Light| match light.position {
            Some(position) => position.extend(1.0),
            None => light.unit_direction().extend(0.0),
        };
        let sources = lights.iter().take(layers.first.len()).flat_map(|light| source(light).to_array());
        let of_light = |light: usize| [layers.first[light] as f32, layers.is_cube[light] as f32, layers.texel[light]];
        let to_clip = layers.world_to_clip[..views.len()].iter().flat_map(|matrix| matrix.to_cols_array());
        let lenses = views.iter().map(|view| view.has_casters.then(|| lens(&view.lens, scene.loaded.focus)));
        let described = json!({
            "side": side,
            "lenses": Vec::from_iter(lenses),
            "draws": draws::chosen(draws, |draw| draw.is_in_shadow_maps()),
            "uniforms": {
                "pageLightSources[0]": Vec::from_iter(sources),
                "pageLightLayers[0]": Vec::from_iter((0..layers.first.len()).flat_map(of_light)),
                "pageLayerToClip[0]": Vec::from_iter(to_clip),
            },
        });
        Some(Self { layer_count: views.len(), described })
    }
}

/// What a depth pass draws, and the view from the light if that is its view.
pub fn depth_pass(desc: &PassDesc, scene: &ShownScene, draws: &[Draw<'_>]) -> Json {
    let loaded = &scene.loaded;
    let is_named = |draw: &Draw<'_>| {
        let names = |name: &String| {
            draw.slot.is_some_and(|slot| loaded.objects[slot.object].slots_named(name).contains(&slot.index))
        };
        desc.objects.is_empty() || desc.objects.iter().any(names)
    };
    let towards = scene.lights().first().map_or(Vec3::Y, |light| light.direction);
    let from_light = || lens(&ViewProjection::from_light(towards, loaded.focus, loaded.everything), loaded.focus);
    json!({
        "draws": draws::chosen(draws, |draw| draw.is_in_depth_pass(desc.view) && is_named(draw)),
        "lens": (desc.view == View::Light).then(from_light),
    })
}

/// The uniforms that `viewOf` gives for the camera.
fn lens(lens: &ViewProjection, subject: Bounds) -> Json {
    let depth = -lens.world_to_view.transform_point3(subject.centre).z;
    json!({
        SceneField::WorldToView.name(): lens.world_to_view.to_cols_array(),
        SceneField::ViewToClip.name(): lens.view_to_clip().to_cols_array(),
        SceneField::CameraPosition.name(): lens.position.to_array(),
        SceneField::Orthographic.name(): f32::from(lens.orthographic),
        SceneField::ClipRange.name(): lens.clip_range,
        "grey_range": [depth - subject.radius, depth + 2.0 * subject.radius],
    })
}
