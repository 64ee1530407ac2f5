//! What moves a mesh: its nodes, skins, morph targets and clips. Posing is done on the CPU, so that every
//! shader sees a plain mesh.

use std::ops::Range;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::Vertex;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The names of the morph targets. Parts of the mesh that have a name in common move together.
    pub morphs: Vec<String>,
    pub clips: Vec<Clip>,
    pub(super) joints: Vec<Joint>,
    /// Each joint after its parent.
    pub(super) order: Vec<usize>,
    /// For each skin, its joints with their inverse bind matrices.
    pub(super) skins: Vec<Vec<(usize, Mat4)>>,
    pub(super) pieces: Vec<Piece>,
    /// The vertices with no morph and no skin applied.
    pub(super) bound: Vec<Vertex>,
}

/// A node of the file.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    pub parent: Option<usize>,
    /// Takes the place of the three below.
    pub matrix: Option<Mat4>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

/// A run of vertices that hang on one joint or one skin.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub vertices: Range<usize>,
    pub joint: usize,
    /// Takes a bound vertex back to its joint's space.
    pub unplace: Mat4,
    pub skin: Option<usize>,
    /// For each vertex, its positions in the skin with their weights.
    pub influences: Vec<Vec<(usize, f32)>>,
    /// Each a position in [`Rig::morphs`], and what it adds to each vertex's position, normal and tangent.
    pub targets: Vec<(usize, Vec<[Vec3; 3]>)>,
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// In seconds.
    pub duration: f32,
    pub(super) channels: Vec<Channel>,
}

#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub joint: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Never empty.
    pub times: Vec<f32>,
    /// For each time a value, or for a spline its slope in, its value and its slope out.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    Spline,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// A position in [`Rig::clips`]. It loops.
    pub clip: Option<usize>,
    pub time: f32,
    /// Positions in [`Rig::morphs`], with weights that hold whatever the clip says.
    pub morphs: Vec<(usize, f32)>,
}

impl Joint {
    pub fn local(&self) -> Mat4 {
        self.matrix
            .unwrap_or_else(|| Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation))
    }
}

impl Channel {
    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(self.values[from]).slerp(rotation(self.values[to]), t).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], t),
            Interpolation::Spline => {
                let [start, slope_out] = [1, 2].map(|part| self.values[3 * from + part]);
                let [slope_in, end] = [0, 1].map(|part| self.values[3 * to + part]);
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + span * t * (t - 1.0) * (slope_out * (t - 1.0) + slope_in * t)
            }
        }
    }
}

pub(super) fn rotation(numbers: Vec4) -> Quat {
    Quat::from_vec4(numbers.normalize_or(Vec4::W))
}

impl Rig {
    /// Its position in [`Rig::morphs`], where it is added if need be.
    pub(super) fn morph_named(&mut self, name: String) -> usize {
        self.morphs.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.morphs.push(name);
            self.morphs.len() - 1
        })
    }

    fn joints_in(&self, pose: &Pose) -> Vec<Joint> {
        let mut joints = self.joints.clone();
        let Some(clip) = pose.clip.and_then(|clip| self.clips.get(clip)) else { return joints };
        let time = if clip.duration > 0.0 { pose.time.rem_euclid(clip.duration) } else { 0.0 };
        for channel in &clip.channels {
            let (joint, value) = (&mut joints[channel.joint], channel.at(time));
            match channel.property {
                Property::Translation => joint.translation = value.truncate(),
                Property::Rotation => joint.rotation = rotation(value),
                Property::Scale => joint.scale = value.truncate(),
                Property::Weight(target) => {
                    joint.weights.get_mut(target).into_iter().for_each(|weight| *weight = value.x)
                }
            }
        }
        joints
    }

    fn weight(pose: &Pose, joint: &Joint, target: usize, morph: usize) -> f32 {
        let held = pose.morphs.iter().find(|(held, _)| *held == morph).map(|(_, weight)| weight);
        held.or(joint.weights.get(target)).copied().unwrap_or(0.0)
    }

    /// One for each of [`Rig::morphs`].
    pub fn weights(&self, pose: &Pose) -> Vec<f32> {
        let (joints, mut weights) = (self.joints_in(pose), vec![0.0; self.morphs.len()]);
        for piece in self.pieces.iter().rev() {
            for (target, &(morph, _)) in piece.targets.iter().enumerate() {
                weights[morph] = Self::weight(pose, &joints[piece.joint], target, morph);
            }
        }
        weights
    }

    pub fn vertices(&self, pose: &Pose) -> Vec<Vertex> {
        let (joints, mut vertices) = (self.joints_in(pose), self.bound.clone());
        let mut world = vec![Mat4::IDENTITY; joints.len()];
        for &joint in &self.order {
            world[joint] = joints[joint].parent.map_or(Mat4::IDENTITY, |parent| world[parent]) * joints[joint].local();
        }
        for piece in &self.pieces {
            let own = &mut vertices[piece.vertices.clone()];
            for (target, (morph, shifts)) in piece.targets.iter().enumerate() {
                let weight = Self::weight(pose, &joints[piece.joint], target, *morph);
                own.iter_mut().zip(shifts).filter(|_| weight != 0.0).for_each(|(vertex, by)| shift(vertex, by, weight));
            }
            let Some(skin) = piece.skin else {
                let matrix = world[piece.joint] * piece.unplace;
                own.iter_mut().for_each(|vertex| transform(vertex, &matrix));
                continue;
            };
            let palette: Vec<Mat4> = self.skins[skin].iter().map(|&(joint, unbind)| world[joint] * unbind).collect();
            for (vertex, influences) in own.iter_mut().zip(&piece.influences).filter(|(_, all)| !all.is_empty()) {
                transform(vertex, &influences.iter().map(|&(joint, weight)| palette[joint] * weight).sum());
            }
        }
        vertices
    }
}

fn shift(vertex: &mut Vertex, [position, normal, tangent]: &[Vec3; 3], weight: f32) {
    vertex.position = (Vec3::from(vertex.position) + weight * position).into();
    vertex.normal = (Vec3::from(vertex.normal) + weight * normal).into();
    vertex.tangent = (Vec4::from(vertex.tangent) + weight * tangent.extend(0.0)).into();
}

fn transform(vertex: &mut Vertex, matrix: &Mat4) {
    let (linear, tangent) = (Mat3::from_mat4(*matrix), Vec4::from(vertex.tangent));
    vertex.position = matrix.transform_point3(vertex.position.into()).into();
    vertex.normal = (linear.inverse().transpose() * Vec3::from(vertex.normal)).normalize_or(Vec3::Z).into();
    vertex.tangent = (linear * tangent.truncate()).normalize_or(Vec3::X).extend(tangent.w).into();
}
