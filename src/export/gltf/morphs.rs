//! Writes morph targets. glTF has no in-betweens, so each of those is a target of its own.

use glam::{Mat3, Vec3};
use serde_json::{Value as Json, json};

use super::buffer::Buffer;
use super::file::Surface;
use crate::assets::morph::{MorphShape, MorphTarget};
use crate::assets::rig::{Piece, flatten_normals};
use crate::assets::{Pose, Rig};

/// The attributes in the order of a shape's deltas.
const ATTRIBUTES: [&str; 3] = ["POSITION", "NORMAL", "TANGENT"];

/// The morph targets of one joint's mesh.
pub struct Morphs<'r> {
    rig: &'r Rig,
    pub targets: &'r [MorphTarget],
    /// The weight of each where no clip sets it.
    pub rest_weights: Vec<f32>,
}

impl<'r> Morphs<'r> {
    /// They have the weights that the scene sets in `pose`.
    pub fn of(rig: &'r Rig, joint: usize, pose: &Pose) -> Self {
        let of_pieces = rig.pieces.iter().filter(|piece| piece.joint == joint).map(|piece| piece.targets.as_slice());
        let targets = of_pieces.max_by_key(|targets| targets.len()).unwrap_or_default();
        let weight =
            |(index, target): (usize, &MorphTarget)| Rig::weight(pose, &rig.joints[joint], index, target.morph);
        Self { rig, targets, rest_weights: targets.iter().enumerate().map(weight).collect() }
    }

    /// Whether the file has no targets for the mesh.
    pub fn is_empty(&self) -> bool {
        self.targets.iter().flat_map(MorphTarget::shapes).next().is_none()
    }

    /// Adds the names and weights of the file's targets to a mesh. An in-between's name ends in its percentage.
    pub fn describe(&self, mesh: &mut Json) {
        let mut names = Vec::new();
        for target in self.targets {
            let name = &self.rig.morphs[target.morph];
            let mut shapes = target.shapes().peekable();
            while let Some(shape) = shapes.next() {
                let is_full = shapes.peek().is_none();
                names.push(if is_full { name.clone() } else { format!("{name}_{:.0}", 100.0 * shape.weight) });
            }
        }
        let weights = self.targets.iter().zip(&self.rest_weights).flat_map(|(target, &weight)| target.shares(weight));
        mesh["weights"] = weights.collect();
        mesh["extras"] = json!({ "targetNames": names });
    }

    /// The targets of a primitive that was made of `piece`, by way of the transform `to_stored`.
    pub fn of_primitive(
        &self,
        surface: &Surface,
        piece: &Piece,
        to_stored: Mat3,
        has_normals: bool,
        buffer: &mut Buffer,
    ) -> Vec<Json> {
        let Surface { mesh, has_tangents, .. } = surface;
        let side = if mesh.is_inside_out { -1.0 } else { 1.0 };
        let for_normals = to_stored.inverse().transpose();
        let stored = |source: u32, [position, normal, tangent]: [Vec3; 3]| {
            let vertex = &self.rig.bound[source as usize];
            // The direction that it is added to has been made unit length.
            let turned = |matrix: Mat3, delta: Vec3, of: &[f32]| {
                side * (matrix * delta) / (matrix * Vec3::from_slice(of)).length()
            };
            [
                to_stored * position,
                turned(for_normals, normal, &vertex.normal),
                turned(to_stored, tangent, &vertex.tangent),
            ]
            .map(|delta| if delta.is_finite() { delta } else { Vec3::ZERO })
        };
        let mut shapes: Vec<Vec<[Vec3; 3]>> = Vec::new();
        for (index, target) in self.targets.iter().enumerate() {
            let mut own_shapes = piece.targets.get(index).into_iter().flat_map(MorphTarget::shapes);
            for _ in target.shapes() {
                let deltas = own_shapes.next().map(|shape| self.deltas(piece, shape)).unwrap_or_default();
                let delta = |source: u32| deltas.get(source as usize - piece.vertices.start).copied();
                let of_vertex = |&source: &u32| stored(source, delta(source).unwrap_or_default());
                shapes.push(mesh.sources.iter().map(of_vertex).collect());
            }
        }
        // The tangents of an atlas are not those that the deltas were made for.
        let is_stored = [true, has_normals, *has_tangents && !mesh.is_unwrapped];
        let changes = |part: usize| shapes.iter().flatten().any(|delta| delta[part] != Vec3::ZERO);
        let parts: Vec<usize> = (0..3).filter(|&part| part == 0 || (is_stored[part] && changes(part))).collect();
        let target = |deltas: &Vec<[Vec3; 3]>| {
            let attribute = |&part: &usize| {
                (ATTRIBUTES[part], buffer.deltas(&Vec::from_iter(deltas.iter().map(|delta| delta[part]))))
            };
            parts.iter().map(attribute).collect()
        };
        shapes.iter().map(target).collect()
    }

    /// For each of the piece's vertices. The normals of a flat-shaded piece follow its triangles.
    fn deltas(&self, piece: &Piece, shape: &MorphShape) -> Vec<[Vec3; 3]> {
        let mut deltas = shape.deltas.clone();
        if piece.is_faceted {
            let bound = &self.rig.bound[piece.vertices.clone()];
            let mut morphed = bound.to_vec();
            shape.add_to(&mut morphed, 1.0);
            flatten_normals(&mut morphed);
            for ([_, normal, _], (before, after)) in deltas.iter_mut().zip(bound.iter().zip(morphed)) {
                *normal = Vec3::from(after.normal) - Vec3::from(before.normal);
            }
        }
        deltas
    }
}
