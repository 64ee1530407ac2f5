//! A mesh's blend shapes. Most exporters store no normals for them, or zeros, so those are worked out from the faces.

use glam::{Mat4, Quat, Vec3};

use super::vector;
use crate::assets::Vertex;
use crate::assets::morph::MorphShape;
use crate::hashing::OrderedSet;

/// The face corners that are shaded as one: those of a vertex that have the same normal.
#[derive(PartialEq, Eq, Hash)]
struct SmoothVertex {
    index: u32,
    normal_bits: [u32; 3],
}

/// The shapes of a whole mesh. They are worked out once, however many materials it has.
pub struct BlendShapes<'m> {
    mesh: &'m ufbx::Mesh,
    transform: Mat4,
    /// For each face corner, its smooth vertex.
    smooth_vertices: Vec<usize>,
    /// The normal of each smooth vertex at rest, as its faces give it.
    rest: Vec<Vec3>,
    /// For each channel, its in-betweens and its full shape.
    channels: Vec<Vec<Shape>>,
}

struct Shape {
    weight: f32,
    /// For each of the file's vertices.
    offsets: Vec<Vec3>,
    /// How the normal of each smooth vertex turns.
    rotations: Vec<Quat>,
}

impl<'m> BlendShapes<'m> {
    /// `transform` is what the vertices were loaded with.
    pub fn new(mesh: &'m ufbx::Mesh, transform: Mat4) -> Self {
        let mut distinct = OrderedSet::default();
        let smooth_vertex = |(corner, &index): (usize, &u32)| {
            let normal = if mesh.vertex_normal.exists { vector(mesh.vertex_normal[corner]) } else { Vec3::ZERO };
            // Adding 0 makes −0 the same as 0.
            distinct.insert_full(SmoothVertex { index, normal_bits: (normal + 0.0).to_array().map(f32::to_bits) }).0
        };
        let smooth_vertices = mesh.vertex_indices.iter().enumerate().map(smooth_vertex).collect();
        let rest = vec![Vec3::ZERO; distinct.len()];
        let mut shapes = Self { mesh, transform, smooth_vertices, rest, channels: Vec::new() };
        shapes.rest = shapes.normals(&vec![Vec3::ZERO; mesh.vertices.len()]);
        let channels = mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter());
        shapes.channels =
            channels.map(|channel| channel.keyframes.iter().map(|key| shapes.shape(key)).collect()).collect();
        shapes
    }

    /// A channel's shapes for the vertices that were made from these face corners.
    pub fn of_part(&self, channel: usize, vertices: &[Vertex], corners: &[u32]) -> Vec<MorphShape> {
        let of_shape = |shape: &Shape| {
            let deltas = vertices.iter().zip(corners).map(|(vertex, &corner)| {
                let offset = shape.offsets[self.mesh.vertex_indices[corner as usize] as usize];
                let rotation = shape.rotations[self.smooth_vertices[corner as usize]];
                let turned = |direction: &[f32]| rotation * Vec3::from_slice(direction) - Vec3::from_slice(direction);
                [offset, turned(&vertex.normal), turned(&vertex.tangent)]
            });
            MorphShape { weight: shape.weight, deltas: deltas.collect() }
        };
        self.channels[channel].iter().map(of_shape).collect()
    }

    fn shape(&self, key: &ufbx::BlendKeyframe) -> Shape {
        // Unlike the offset of one vertex, these have the weights of a Blender shape key's vertex group.
        let mut offsets = vec![ufbx::Vec3::default(); self.mesh.vertices.len()];
        ufbx::add_blend_shape_vertex_offsets(&key.shape, &mut offsets, 1.0);
        let offsets =
            Vec::from_iter(offsets.into_iter().map(|offset| self.transform.transform_vector3(vector(offset))));
        let rotation = |(&rest, moved): (&Vec3, Vec3)| match [rest, moved].map(Vec3::try_normalize) {
            [Some(before), Some(after)] => Quat::from_rotation_arc(before, after),
            _ => Quat::IDENTITY,
        };
        let rotations = self.rest.iter().zip(self.normals(&offsets)).map(rotation).collect();
        Shape { weight: key.target_weight as f32, offsets, rotations }
    }

    /// For each smooth vertex, the sum of its faces' normals, weighted by their areas.
    fn normals(&self, offsets: &[Vec3]) -> Vec<Vec3> {
        let position = |corner: usize| {
            let offset = offsets[self.mesh.vertex_indices[corner] as usize];
            self.transform.transform_point3(vector(self.mesh.vertex_position[corner])) + offset
        };
        let mut sums = vec![Vec3::ZERO; self.rest.len()];
        for face in self.mesh.faces.iter().filter(|face| face.num_indices >= 3) {
            let first = face.index_begin as usize;
            let corners = first..first + face.num_indices as usize;
            let origin = position(first);
            let fan =
                (first + 2..corners.end).map(|corner| (position(corner - 1) - origin).cross(position(corner) - origin));
            let normal: Vec3 = fan.sum();
            for corner in corners {
                sums[self.smooth_vertices[corner]] += normal;
            }
        }
        sums
    }
}
