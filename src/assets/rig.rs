//! Mesh animation: joints, skins, morph targets and clips. Posing is done on the CPU, so that every shader sees a plain
//! mesh.

use std::ops::Range;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use rayon::prelude::*;

use super::Vertex;
use super::geometry::MIN_JOB;
use super::morph::MorphTarget;

/// A mesh's joints, skins, morph targets and animation clips.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The names of the morph targets. Targets of the same name in different parts of the mesh share one weight.
    pub morphs: Vec<String>,
    pub clips: Vec<Clip>,
    pub(crate) joints: Vec<Joint>,
    /// Joint indices, ordered so that each comes after its parent.
    pub(crate) order: Vec<usize>,
    /// For each skin, its joints with their inverse bind matrices.
    pub(crate) skins: Vec<Vec<(usize, Mat4)>>,
    pub(crate) pieces: Vec<Piece>,
    /// The vertices in the bind pose, with no morphing or skinning applied.
    pub(crate) bound: Vec<Vertex>,
}

/// A node in the mesh file's hierarchy.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    /// May be empty.
    pub name: String,
    pub parent: Option<usize>,
    /// Overrides `translation`, `rotation` and `scale`.
    pub matrix: Option<Mat4>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// The weights of the morph targets of the node's mesh.
    pub weights: Vec<f32>,
}

/// A range of vertices that is attached to one joint or one skin.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub vertices: Range<usize>,
    pub joint: usize,
    /// Transforms a bind-pose vertex into its joint's space.
    pub to_joint_space: Mat4,
    pub skin: Option<usize>,
    /// For each vertex, indices into the skin's joints, with their weights.
    pub influences: Vec<Vec<(usize, f32)>>,
    pub targets: Vec<MorphTarget>,
    /// Whether each three vertices are one flat-shaded triangle.
    pub is_faceted: bool,
}

/// An animation clip.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// In seconds.
    pub duration: f32,
    pub(crate) channels: Vec<Channel>,
}

/// The keyframes of one property of one joint.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub joint: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty.
    pub times: Vec<f32>,
    /// One value for each time, or three for a spline: the in-tangent, the value and the out-tangent.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Spline,
}

/// A time in an animation clip, with any morph weights that override the clip's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// An index into [`Rig::clips`]. The clip loops.
    pub clip: Option<usize>,
    /// In seconds.
    pub time: f32,
    /// Indices into [`Rig::morphs`], with weights that override the clip's.
    pub morphs: Vec<(usize, f32)>,
}

impl Joint {
    pub fn local(&self) -> Mat4 {
        self.matrix
            .unwrap_or_else(|| Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation))
    }
}

impl Channel {
    pub fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(self.values[from]).slerp(rotation(self.values[to]), t).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], t),
            Interpolation::Spline => {
                let [start, out_tangent] = [1, 2].map(|part| self.values[3 * from + part]);
                let [in_tangent, end] = [0, 1].map(|part| self.values[3 * to + part]);
                start.lerp(end, t * t * (3.0 - 2.0 * t))
                    + span * t * (t - 1.0) * (out_tangent * (t - 1.0) + in_tangent * t)
            }
        }
    }

    /// The same motion, with keys whose times rise strictly from 0 or later to `duration`. An FBX take may have keys
    /// outside its range, or end after its last key. A spline keeps its own keys, as only glTF has those.
    pub fn clipped(&self, duration: f32) -> Self {
        let mut clipped = self.clone();
        if self.interpolation == Interpolation::Spline {
            clipped.values.truncate(3 * self.times.len());
        } else {
            let keys = self.times.iter().copied().zip(self.values.iter().copied());
            let mut keys: Vec<(f32, Vec4)> = keys.filter(|(time, _)| (0.0..=duration).contains(time)).collect();
            if self.times[0] < 0.0 && keys.first().is_none_or(|(time, _)| *time > 0.0) {
                keys.insert(0, (0.0, self.at(0.0)));
            }
            if keys.last().is_none_or(|(time, _)| *time < duration) {
                keys.push((duration, self.at(duration)));
            }
            (clipped.times, clipped.values) = keys.into_iter().unzip();
        }
        let mut earliest = 0.0_f32;
        for time in &mut clipped.times {
            *time = time.max(earliest);
            earliest = time.next_up();
        }
        clipped
    }
}

/// The time of the last keyframe in any of the channels, in seconds.
pub(crate) fn last_key_time(channels: &[Channel]) -> f32 {
    channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
}

pub(crate) fn rotation(numbers: Vec4) -> Quat {
    Quat::from_vec4(numbers.normalize_or(Vec4::W))
}

impl Rig {
    /// The index of `name` in [`Rig::morphs`], where it is added if it is new.
    pub(super) fn morph_named(&mut self, name: String) -> usize {
        self.morphs.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.morphs.push(name);
            self.morphs.len() - 1
        })
    }

    /// The memory that its bind pose, skin weights and morph targets take.
    pub(super) fn bytes(&self) -> usize {
        let of_piece = |piece: &Piece| {
            let influences = piece.influences.iter().map(|own| size_of_val(own.as_slice()));
            let targets = piece.targets.iter().map(MorphTarget::bytes);
            size_of_val(piece.influences.as_slice()) + influences.chain(targets).sum::<usize>()
        };
        size_of_val(self.bound.as_slice()) + self.pieces.iter().map(of_piece).sum::<usize>()
    }

    fn posed_joints(&self, pose: &Pose) -> Vec<Joint> {
        let mut joints = self.joints.clone();
        let Some(clip) = pose.clip.and_then(|clip| self.clips.get(clip)) else { return joints };
        let time = if clip.duration > 0.0 { pose.time.rem_euclid(clip.duration) } else { 0.0 };
        for channel in &clip.channels {
            let joint = &mut joints[channel.joint];
            let value = channel.at(time);
            match channel.property {
                Property::Translation => joint.translation = value.truncate(),
                Property::Rotation => joint.rotation = rotation(value),
                Property::Scale => joint.scale = value.truncate(),
                Property::Weight(target) => {
                    if let Some(weight) = joint.weights.get_mut(target) {
                        *weight = value.x;
                    }
                }
            }
        }
        joints
    }

    /// The weight of one of a joint's morph targets, which is `morph` in [`Rig::morphs`].
    pub(crate) fn weight(pose: &Pose, joint: &Joint, target: usize, morph: usize) -> f32 {
        let overridden = pose.morphs.iter().find(|(index, _)| *index == morph).map(|(_, weight)| weight);
        overridden.or(joint.weights.get(target)).copied().unwrap_or(0.0)
    }

    /// The weight of each of [`Rig::morphs`] in a pose.
    pub(crate) fn weights(&self, pose: &Pose) -> Vec<f32> {
        let joints = self.posed_joints(pose);
        let mut weights = vec![0.0; self.morphs.len()];
        for piece in self.pieces.iter().rev() {
            for (target, &MorphTarget { morph, .. }) in piece.targets.iter().enumerate() {
                weights[morph] = Self::weight(pose, &joints[piece.joint], target, morph);
            }
        }
        weights
    }

    fn world_transforms(&self, joints: &[Joint]) -> Vec<Mat4> {
        let mut world = vec![Mat4::IDENTITY; joints.len()];
        for &joint in &self.order {
            world[joint] = joints[joint].parent.map_or(Mat4::IDENTITY, |parent| world[parent]) * joints[joint].local();
        }
        world
    }

    /// The mesh's `indices` with the triangles that a pose mirrors wound the other way. `None` if it mirrors none.
    pub(crate) fn rewound(&self, pose: &Pose, indices: &[u32]) -> Option<Vec<u32>> {
        let world = self.world_transforms(&self.posed_joints(pose));
        let is_mirrored =
            |piece: &&Piece| piece.skin.is_none() && (world[piece.joint] * piece.to_joint_space).determinant() < 0.0;
        let mirrored: Vec<&Range<usize>> =
            self.pieces.iter().filter(is_mirrored).map(|piece| &piece.vertices).collect();
        let mut indices = (!mirrored.is_empty()).then(|| indices.to_vec())?;
        for triangle in indices.as_chunks_mut::<3>().0 {
            let vertex = triangle[0] as usize;
            if mirrored
                .get(mirrored.partition_point(|range| range.end <= vertex))
                .is_some_and(|range| range.start <= vertex)
            {
                triangle.swap(1, 2);
            }
        }
        Some(indices)
    }

    /// The matrix of each of a skin's joints, from the bind pose to the pose whose `world` transforms these are.
    fn palette(&self, skin: usize, world: &[Mat4]) -> Vec<Mat4> {
        self.skins[skin].iter().map(|&(joint, inverse_bind)| world[joint] * inverse_bind).collect()
    }

    /// For each vertex, the matrix that takes it from the bind pose to `pose` once it is morphed.
    pub(crate) fn vertex_transforms(&self, pose: &Pose) -> Vec<Mat4> {
        let world = self.world_transforms(&self.posed_joints(pose));
        let mut transforms = vec![Mat4::IDENTITY; self.bound.len()];
        for piece in &self.pieces {
            let of_piece = &mut transforms[piece.vertices.clone()];
            let Some(skin) = piece.skin else {
                of_piece.fill(world[piece.joint] * piece.to_joint_space);
                continue;
            };
            let palette = self.palette(skin, &world);
            for (matrix, influences) in of_piece.iter_mut().zip(&piece.influences).filter(|(_, own)| !own.is_empty()) {
                *matrix = blended(&palette, influences);
            }
        }
        transforms
    }

    /// The mesh's vertices, morphed and skinned for a pose.
    pub fn vertices(&self, pose: &Pose) -> Vec<Vertex> {
        let joints = self.posed_joints(pose);
        let mut vertices = self.bound.clone();
        let world = self.world_transforms(&joints);
        for piece in &self.pieces {
            let piece_vertices = &mut vertices[piece.vertices.clone()];
            for (index, target) in piece.targets.iter().enumerate() {
                target.apply(piece_vertices, Self::weight(pose, &joints[piece.joint], index, target.morph));
            }
            let Some(skin) = piece.skin else {
                if piece.is_faceted {
                    flatten_normals(piece_vertices);
                }
                let matrix = world[piece.joint] * piece.to_joint_space;
                piece_vertices.par_iter_mut().with_min_len(MIN_JOB).for_each(|vertex| transform(vertex, &matrix));
                continue;
            };
            let palette = self.palette(skin, &world);
            let skinned = piece_vertices.par_iter_mut().zip(&piece.influences).with_min_len(MIN_JOB);
            skinned.filter(|(_, influences)| !influences.is_empty()).for_each(|(vertex, influences)| {
                transform(vertex, &blended(&palette, influences));
            });
            if piece.is_faceted {
                flatten_normals(piece_vertices);
            }
        }
        vertices
    }
}

fn blended(palette: &[Mat4], influences: &[(usize, f32)]) -> Mat4 {
    influences.iter().map(|&(joint, weight)| palette[joint] * weight).sum()
}

pub(crate) fn flatten_normals(corners: &mut [Vertex]) {
    for triangle in corners.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|corner| Vec3::from(corner.position));
        let normal = (b - a).cross(c - a).normalize_or(triangle[0].normal.into());
        for corner in triangle {
            corner.normal = normal.into();
        }
    }
}

pub(crate) fn transform(vertex: &mut Vertex, matrix: &Mat4) {
    let linear = Mat3::from_mat4(*matrix);
    let tangent = Vec4::from(vertex.tangent);
    vertex.position = matrix.transform_point3(vertex.position.into()).into();
    vertex.normal = (linear.inverse().transpose() * Vec3::from(vertex.normal)).normalize_or(Vec3::Z).into();
    let handedness = if linear.determinant() < 0.0 { -tangent.w } else { tangent.w };
    vertex.tangent = (linear * tangent.truncate()).normalize_or(Vec3::X).extend(handedness).into();
}
