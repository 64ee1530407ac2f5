//! The meshes and objects as the page embeds them. A mesh has only the vertex attributes that its shaders read.

use std::borrow::Cow;
use std::ops::Range;

use glam::Mat4;
use serde_json::{Value as Json, json};

use super::draws::Draw;
use super::packing::{packed, packed_floats};
use super::rig::{Animation, READ_WEIGHTS};
use super::scene::{ShownScene, ShownSlot};
use super::shaders;
use crate::assets::{LoadedObject, Mesh, Pose, Shape, Vertex};
use crate::diagnostic::Diagnostic;
use crate::export::model::Pass;
use crate::hashing::OrderedSet;
use crate::library::{SceneField, SurfaceField};

/// How many of the first attributes a rig changes.
const POSED_ATTRIBUTES: usize = 3;

/// A vertex attribute, and the fields of the surface that are made of it.
struct Attribute {
    values: fn(&Vertex) -> &[f32],
    fields: &'static [SurfaceField],
}

/// In the order of their locations in `vertex.glsl`.
const ATTRIBUTES: [Attribute; 8] = {
    use SurfaceField::{Bitangent, Color, Normal, Position, Tangent, Uv, Uv1, Uv2, Uv3};
    [
        Attribute { values: |vertex| &vertex.position, fields: &[Position] },
        Attribute { values: |vertex| &vertex.normal, fields: &[Normal, Tangent, Bitangent] },
        Attribute { values: |vertex| &vertex.tangent, fields: &[Tangent, Bitangent] },
        Attribute { values: |vertex| &vertex.uvs[0], fields: &[Uv] },
        Attribute { values: |vertex| &vertex.uvs[1], fields: &[Uv1] },
        Attribute { values: |vertex| &vertex.uvs[2], fields: &[Uv2] },
        Attribute { values: |vertex| &vertex.uvs[3], fields: &[Uv3] },
        Attribute { values: |vertex| &vertex.color, fields: &[Color] },
    ]
};

/// The objects that are drawn. Those with the same mesh and pose share it.
pub struct PageObjects<'s> {
    scene: &'s ShownScene,
    /// Their indices in the scene.
    objects: OrderedSet<usize>,
    meshes: Vec<PageMesh<'s>>,
}

struct PageMesh<'s> {
    /// The first that has it.
    object: &'s LoadedObject,
    /// For each of the mesh's slots, its part of `indices`. That of a slot which is not shown is empty.
    ranges: Vec<Range<usize>>,
    indices: Vec<u32>,
    passes: Vec<&'s Pass>,
}

fn share_mesh(a: &LoadedObject, b: &LoadedObject) -> bool {
    a.source == b.source && a.pose == b.pose
}

impl<'s> PageObjects<'s> {
    pub fn of(scene: &'s ShownScene, draws: &[Draw<'s>]) -> Self {
        let objects: OrderedSet<usize> = draws.iter().filter_map(|draw| Some(draw.slot?.object)).collect();
        let mut meshes: Vec<PageMesh<'s>> = Vec::new();
        for object in objects.iter().map(|&object| &scene.loaded.objects[object]) {
            if !meshes.iter().any(|known| share_mesh(known.object, object)) {
                let is_on_it = |slot: ShownSlot| share_mesh(&scene.loaded.objects[slot.object], object);
                let on_it = Vec::from_iter(draws.iter().copied().filter(|draw| draw.slot.is_some_and(is_on_it)));
                meshes.push(PageMesh::of(object, &on_it));
            }
        }
        Self { scene, objects, meshes }
    }

    fn mesh_of(&self, object: usize) -> usize {
        let object = &self.scene.loaded.objects[object];
        self.meshes.iter().position(|mesh| share_mesh(mesh.object, object)).unwrap_or_default()
    }

    /// Tells a draw its object, and its range of that object's indices.
    pub fn place(&self, draw: &mut Json, slot: ShownSlot) {
        let range = &self.meshes[self.mesh_of(slot.object)].ranges[slot.index];
        draw["object"] = json!(self.objects.get_index_of(&slot.object));
        draw["range"] = json!({ "first": range.start, "count": range.len() });
    }

    pub fn are_animated(&self) -> bool {
        self.meshes.iter().any(|mesh| mesh.object.duration().is_some())
    }

    /// What `loadObject` takes.
    pub fn objects(&self) -> Result<Vec<Json>, Diagnostic> {
        let described = |&index: &usize| {
            let object = &self.scene.loaded.objects[index];
            let transforms = packed_floats(object.transforms.iter().flat_map(Mat4::to_cols_array), 16)?;
            Ok(json!({ "mesh": self.mesh_of(index), "transforms": transforms, "isGround": object.is_ground }))
        };
        self.objects.iter().map(described).collect()
    }

    /// What `uploadMesh` takes.
    pub fn meshes(&self) -> Result<Vec<Json>, Diagnostic> {
        self.meshes.iter().map(|mesh| mesh.described(self.scene.has_shadows())).collect()
    }
}

/// What these full-screen passes draw.
pub fn quad(passes: &[&Pass], has_shadows: bool) -> Result<Json, Diagnostic> {
    let mesh = Shape::Quad.mesh();
    described(&mesh, &mesh.vertices, &mesh.indices, &read_locations(passes, has_shadows), &[])
}

impl<'s> PageMesh<'s> {
    fn of(object: &'s LoadedObject, draws: &[Draw<'s>]) -> Self {
        let mesh = &object.mesh;
        // The viewer winds the triangles of a mesh that it poses.
        let fixed_rig = mesh.rig.as_ref().filter(|_| object.pose != Pose::default() && object.duration().is_none());
        let rewound = fixed_rig.and_then(|rig| rig.rewound(&object.pose, &mesh.indices));
        let all_indices = rewound.as_ref().unwrap_or(&mesh.indices);
        let mut indices = Vec::new();
        let mut ranges = Vec::new();
        for slot in 0..mesh.slots.len() {
            let first = indices.len();
            let is_shown = draws.iter().any(|draw| draw.slot.is_some_and(|shown| shown.index == slot));
            for part in mesh.parts.iter().filter(|part| is_shown && part.slot == slot) {
                indices.extend_from_slice(&all_indices[part.indices.start as usize..part.indices.end as usize]);
            }
            ranges.push(first..indices.len());
        }
        Self { object, ranges, indices, passes: draws.iter().map(|draw| draw.pass).collect() }
    }

    fn described(&self, has_shadows: bool) -> Result<Json, Diagnostic> {
        let object = self.object;
        let locations = read_locations(&self.passes, has_shadows);
        let animation = Animation::of(object);
        let vertices = animation.as_ref().map_or_else(|| object.vertices(0.0), |it| Cow::Owned(it.vertices()));
        let weights = object.mesh.rig.as_ref().map(|rig| rig.weights(&object.pose)).unwrap_or_default();
        let mut mesh = described(&object.mesh, &vertices, &self.indices, &locations, &weights)?;
        if let Some(animation) = animation {
            let posed = locations.iter().filter(|&&location| location < POSED_ATTRIBUTES);
            mesh["animation"] = animation.described(posed.count())?;
        }
        Ok(mesh)
    }
}

/// Those of the attributes that these passes read.
fn read_locations(passes: &[&Pass], has_shadows: bool) -> Vec<usize> {
    let is_read = |&field: &SurfaceField| {
        let for_shadows = |pass: &Pass| has_shadows && field == SurfaceField::Normal && shaders::is_shadowed(pass);
        field == SurfaceField::Position || passes.iter().any(|pass| pass.code.reads_surface(field) || for_shadows(pass))
    };
    (0..ATTRIBUTES.len()).filter(|&location| ATTRIBUTES[location].fields.iter().any(is_read)).collect()
}

fn described(
    mesh: &Mesh,
    vertices: &[Vertex],
    indices: &[u32],
    locations: &[usize],
    morph_weights: &[f32],
) -> Result<Json, Diagnostic> {
    let mut attributes = Vec::new();
    for &location in locations {
        let values = ATTRIBUTES[location].values;
        let width = vertices.first().map_or(1, |first| values(first).len());
        let values = packed_floats(vertices.iter().flat_map(values).copied(), width)?;
        attributes.push(json!({ "location": location, "values": values }));
    }
    let bounds = mesh.bounds();
    let weights: [f32; READ_WEIGHTS] = std::array::from_fn(|morph| morph_weights.get(morph).copied().unwrap_or(0.0));
    let uniforms = json!({
        SceneField::BoundsLow.name(): (bounds.centre - bounds.half_size).to_array(),
        SceneField::BoundsHigh.name(): (bounds.centre + bounds.half_size).to_array(),
        // WebGL names an array by its first element.
        format!("{}[0]", SceneField::MorphWeights): weights,
    });
    let centre = bounds.centre.to_array();
    Ok(json!({ "attributes": attributes, "indices": packed(indices, 3)?, "uniforms": uniforms, "centre": centre }))
}
