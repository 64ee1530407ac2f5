//! The mesh as the scene shows it, which is where its maps are baked. The file stores it in its bind pose.

use std::borrow::Cow;

use glam::{Mat3, Mat4, Vec3};

use super::slot_mesh::sanitized;
use crate::assets::rig::transform;
use crate::assets::{LoadedObject, Pose, Vertex};

/// Each `source` is an index into the whole mesh's vertices.
pub struct ShownMesh<'o> {
    vertices: Cow<'o, [Vertex]>,
    /// For each vertex, from the bind pose to this one. Empty if the mesh has no rig.
    from_bind_pose: Vec<Mat4>,
    object_to_world: Mat4,
}

impl<'o> ShownMesh<'o> {
    pub fn of(object: &'o LoadedObject, time: f32) -> Self {
        let pose = Pose { time, ..object.pose.clone() };
        Self {
            vertices: object.vertices(time),
            from_bind_pose: object.mesh.rig.as_ref().map(|rig| rig.vertex_transforms(&pose)).unwrap_or_default(),
            object_to_world: object.transforms.first().copied().unwrap_or_default(),
        }
    }

    pub fn vertex(&self, source: u32) -> Vertex {
        sanitized(self.vertices[source as usize])
    }

    /// The tangent that a viewer gets in this pose from a vertex of the file.
    pub fn tangent(&self, source: u32, mut stored: Vertex) -> [f32; 4] {
        if let Some(matrix) = self.from_bind_pose.get(source as usize) {
            transform(&mut stored, matrix);
        }
        stored.tangent
    }

    /// What must be added to a vertex of the file, so that in this pose it is at `world`. It is not finite where the
    /// pose has a scale of 0.
    pub fn stored_offset(&self, source: u32, world: Vec3) -> Vec3 {
        let offset = world - self.object_to_world.transform_point3(self.vertex(source).position.into());
        let to_pose = self.from_bind_pose.get(source as usize).copied().unwrap_or_default();
        Mat3::from_mat4(self.object_to_world * to_pose).inverse() * offset
    }
}
