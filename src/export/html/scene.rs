//! A graph's scene as a page shows it: the visible slots of its objects, the camera, the lights and the environment.

use glam::Vec3;
use serde_json::{Map, Value as Json, json};

use crate::assets::{Bounds, LoadedScene, MAIN_MATERIAL, MeshSource, Slot};
use crate::compile::{Analysis, Mode};
use crate::diagnostic::Problems;
use crate::export::{ExportCache, slots};
use crate::files::Reads;
use crate::graph::{Domain, Graph};
use crate::library::{Library, SceneField};
use crate::render::{Camera, Light, MAX_EXTRA_LIGHTS};

/// The members of the shaders' `SceneLight`, each with its number of floats.
const LIGHT_MEMBERS: [(&str, usize); 6] =
    [("direction", 3), ("cone_scale", 1), ("color", 3), ("cone_offset", 1), ("position", 3), ("inverse_range", 1)];

pub struct ShownScene {
    pub loaded: LoadedScene,
    /// Whether a sprite or an effect fills the picture alone.
    pub is_flat: bool,
}

/// A material slot of an object.
#[derive(Clone, Copy)]
pub struct ShownSlot {
    pub object: usize,
    pub index: usize,
}

impl ShownScene {
    pub fn of(
        graph: &Graph,
        mesh: Option<&MeshSource>,
        library: &Library,
        cache: &ExportCache,
        reads: &mut Reads,
    ) -> Result<Self, Problems> {
        let mut loaded = slots::load_scene(graph, mesh, true, cache, reads)?;
        let domain = graph.domain();
        let reads_scene = || {
            let source = Analysis::of(graph, library).source(graph, Mode::Baked);
            source.is_some_and(|source| source.reads_drawn_scene())
        };
        let is_flat = loaded.is_default && (domain == Domain::Sprite || (domain == Domain::Screen && !reads_scene()));
        // A mesh that the user names is the first object's, and is to show the graph.
        let first_user = loaded.first_with_material(MAIN_MATERIAL).map(|(object, _)| object);
        if mesh.is_some() && domain != Domain::Screen && first_user != Some(0) {
            loaded = slots::load_scene(&graph.without_objects(), mesh, true, cache, reads)?;
        }
        Ok(Self { loaded, is_flat })
    }

    /// The visible slots that use one of the scene's materials.
    pub fn slots_with(&self, material: usize) -> Vec<ShownSlot> {
        let mut slots = Vec::new();
        let objects = self.loaded.objects.iter().enumerate();
        for (object, loaded) in objects.filter(|(_, loaded)| !self.is_flat && !loaded.transforms.is_empty()) {
            let uses_it = |index: &usize| loaded.visible_materials[*index] == Some(material);
            slots.extend((0..loaded.visible_materials.len()).filter(uses_it).map(|index| ShownSlot { object, index }));
        }
        slots
    }

    /// A slot, in the scene's environment.
    pub fn slot(&self, ShownSlot { object, index }: ShownSlot) -> Slot {
        let slot = self.loaded.objects[object].mesh.slots.get(index).cloned().unwrap_or_default();
        Slot { environment: self.loaded.environment.clone(), ..slot }
    }

    pub fn time(&self) -> f32 {
        self.loaded.scene.time.unwrap_or(0.0) as f32
    }

    pub fn has_shadows(&self) -> bool {
        self.loaded.scene.shadows == Some(true) && !self.is_flat
    }

    /// There is at least one.
    pub fn lights(&self) -> Vec<Light> {
        let lights = Light::all_of(&self.loaded.scene);
        if lights.is_empty() { vec![Light::default()] } else { lights }
    }

    pub fn camera(&self) -> Json {
        let subject = self.loaded.subject;
        let camera = if self.is_flat { Camera::unit_orthographic(subject) } else { Camera::of(&self.loaded, false) };
        let sphere = |bounds: Bounds| json!({ "centre": bounds.centre.to_array(), "radius": bounds.radius });
        let distance_in_extents = Camera { focus: Vec3::ZERO, extent: 1.0, ..camera }.position().length();
        json!({
            "focus": camera.focus.to_array(),
            "yaw": camera.yaw,
            "pitch": camera.pitch,
            "extent": camera.extent,
            "isOrthographic": camera.orthographic,
            "distanceInExtents": distance_in_extents,
            "bounds": sphere(camera.subject),
            "subject": sphere(subject),
        })
    }

    /// The fields of the shaders' scene that never change, by their names in WebGL.
    pub fn uniforms(&self) -> Map<String, Json> {
        let lights = self.lights();
        let main = lights.first().copied().unwrap_or_default();
        let extra = lights.get(1..).unwrap_or_default();
        let focus = self.loaded.focus;
        let mut uniforms = Map::new();
        for &field in SceneField::ALL {
            let value = match field {
                SceneField::LightDirection => json!(main.unit_direction().to_array()),
                SceneField::LightColor => json!(main.color.to_array()),
                SceneField::LightPosition => json!(main.position.unwrap_or_default().to_array()),
                SceneField::LightInverseRange => json!(main.inverse_range()),
                SceneField::LightCone => json!(main.cone_ramp().to_array()),
                SceneField::ExtraLightCount => json!(extra.len().min(MAX_EXTRA_LIGHTS)),
                SceneField::LightFocus => json!(focus.centre.extend(focus.radius).to_array()),
                SceneField::GroundHeight => json!(self.loaded.ground_height),
                SceneField::UvTile => json!([0, 0]),
                SceneField::SpriteRegion => json!([0, 0, 1, 1]),
                SceneField::ExtraLights => {
                    uniforms.extend(extra.iter().enumerate().flat_map(|(index, light)| extra_light(index, light)));
                    continue;
                }
                // Each mesh or instance has its own: see `mesh.rs`.
                SceneField::ObjectToWorld
                | SceneField::WorldToObject
                | SceneField::BoundsLow
                | SceneField::BoundsHigh
                | SceneField::MorphWeights => continue,
                // The viewer sets these for each frame or draw.
                SceneField::WorldToView
                | SceneField::ViewToClip
                | SceneField::CameraPosition
                | SceneField::Orthographic
                | SceneField::ClipRange
                | SceneField::Time
                | SceneField::ScreenSize
                | SceneField::MipLevel => continue,
            };
            uniforms.insert(field.to_string(), value);
        }
        uniforms
    }
}

fn extra_light(index: usize, light: &Light) -> [(String, Json); 6] {
    let mut floats = light.uniform().into_iter();
    LIGHT_MEMBERS.map(|(member, width)| {
        let value: Vec<f32> = floats.by_ref().take(width).collect();
        (format!("{}[{index}].{member}", SceneField::ExtraLights), json!(value))
    })
}
