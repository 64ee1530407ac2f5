//! The clip that an object plays, as `rig.js` takes it. What the clip does not move is applied here, once.

use glam::{Mat4, Vec3, Vec4};
use serde_json::{Value as Json, json};

use super::packing::{packed, packed_floats};
use crate::assets::morph::{MorphShape, MorphTarget};
use crate::assets::rig::{Channel, Clip, Interpolation, Joint, Piece, Property};
use crate::assets::{LoadedObject, Pose, Rig, Vertex};
use crate::diagnostic::Diagnostic;

/// How many morph weights a shader can read.
pub const READ_WEIGHTS: usize = 8;

pub struct Animation<'r> {
    rig: &'r Rig,
    clip: &'r Clip,
    pose: &'r Pose,
}

/// The keys of all tracks, one after another.
#[derive(Default)]
struct Keys {
    times: Vec<f32>,
    values: Vec<Vec4>,
}

impl Keys {
    /// A property that has no channel keeps its value at `rest`.
    fn track(&mut self, channel: Option<&Channel>, rest: Vec4) -> Json {
        let first = json!({ "time": self.times.len(), "value": self.values.len() });
        let Some(Channel { interpolation, times, values, .. }) = channel else {
            self.times.push(0.0);
            self.values.push(rest);
            return json!({ "first": first, "count": 1, "interpolation": "step" });
        };
        self.times.extend(times);
        self.values.extend(values);
        let interpolation = match interpolation {
            Interpolation::Step => "step",
            Interpolation::Linear => "linear",
            Interpolation::Spline => "spline",
        };
        json!({ "first": first, "count": times.len(), "interpolation": interpolation })
    }
}

/// The matrices that move the vertices. A piece that has no skin has one of its own.
#[derive(Default)]
struct Bones {
    /// `None` stands still.
    joints: Vec<Option<usize>>,
    /// From the bind pose into the joint's space.
    matrices: Vec<Mat4>,
    rigid: Vec<usize>,
}

impl Bones {
    fn add(&mut self, joint: Option<usize>, matrix: Mat4) -> usize {
        self.joints.push(joint);
        self.matrices.push(matrix);
        self.joints.len() - 1
    }
}

impl<'r> Animation<'r> {
    /// `None` if the object stands still.
    pub fn of(object: &'r LoadedObject) -> Option<Self> {
        object.duration()?;
        let rig = object.mesh.rig.as_ref()?;
        Some(Self { rig, clip: rig.clips.get(object.pose.clip?)?, pose: &object.pose })
    }

    /// In the bind pose, with the morph targets whose weights stay the same.
    pub fn vertices(&self) -> Vec<Vertex> {
        let mut vertices = self.rig.bound.clone();
        for piece in &self.rig.pieces {
            for (index, target) in piece.targets.iter().enumerate() {
                if self.weight_channel(piece, index).is_none() {
                    let weight = Rig::weight(self.pose, &self.rig.joints[piece.joint], index, target.morph);
                    target.apply(&mut vertices[piece.vertices.clone()], weight);
                }
            }
        }
        vertices
    }

    /// The page has the first `attribute_count` of the position, the normal and the tangent.
    pub fn described(&self, attribute_count: usize) -> Result<Json, Diagnostic> {
        let rig = self.rig;
        let mut keys = Keys::default();
        let joints = Vec::from_iter(rig.joints.iter().enumerate().map(|(at, joint)| self.joint(at, joint, &mut keys)));
        let mut morphs = Vec::new();
        let mut read_channels = [None; READ_WEIGHTS];
        // A shader reads the weights of the first piece that has each target.
        for piece in rig.pieces.iter().rev() {
            for (index, target) in piece.targets.iter().enumerate() {
                let channel = self.weight_channel(piece, index);
                if let Some(read) = read_channels.get_mut(target.morph) {
                    *read = channel;
                }
                if channel.is_some() {
                    let weight = keys.track(channel, Vec4::ZERO);
                    let shapes = shapes_of(target, attribute_count)?;
                    morphs.push(json!({ "first": piece.vertices.start, "weight": weight, "shapes": shapes }));
                }
            }
        }
        let weights = read_channels.into_iter().zip(rig.weights(self.pose));
        let weights = Vec::from_iter(weights.map(|(channel, rest)| keys.track(channel, Vec4::splat(rest))));
        let faceted = rig.pieces.iter().filter(|piece| piece.is_faceted).map(|piece| &piece.vertices);
        Ok(json!({
            "duration": self.clip.duration,
            "joints": joints,
            "order": rig.order,
            "skin": self.skin()?,
            "morphs": morphs,
            "weights": weights,
            "faceted": Vec::from_iter(faceted.map(|range| json!({ "first": range.start, "count": range.len() }))),
            "times": packed_floats(keys.times, 1)?,
            "values": packed_floats(keys.values.iter().flat_map(Vec4::to_array), 4)?,
        }))
    }

    fn channel(&self, joint: usize, property: Property) -> Option<&'r Channel> {
        self.clip.channels.iter().rfind(|channel| channel.joint == joint && channel.property == property)
    }

    /// `None` also if the scene sets the weight.
    fn weight_channel(&self, piece: &Piece, target: usize) -> Option<&'r Channel> {
        let is_set = self.pose.morphs.iter().any(|&(morph, _)| morph == piece.targets[target].morph);
        self.channel(piece.joint, Property::Weight(target)).filter(|_| !is_set)
    }

    fn joint(&self, index: usize, joint: &Joint, keys: &mut Keys) -> Json {
        let channels = [Property::Translation, Property::Rotation, Property::Scale].map(|it| self.channel(index, it));
        if joint.matrix.is_some() || channels.iter().all(Option::is_none) {
            return json!({ "parent": joint.parent, "matrix": joint.local().to_cols_array() });
        }
        let [translation, rotation, scale] = channels;
        json!({
            "parent": joint.parent,
            "translation": keys.track(translation, joint.translation.extend(0.0)),
            "rotation": keys.track(rotation, joint.rotation.into()),
            "scale": keys.track(scale, joint.scale.extend(0.0)),
        })
    }

    /// The bones, and as many of them for each vertex as any vertex has.
    fn skin(&self) -> Result<Json, Diagnostic> {
        let rig = self.rig;
        let mut bones = Bones::default();
        // Bone 0 is for the vertices that have no weights.
        bones.add(None, Mat4::IDENTITY);
        let width = rig.pieces.iter().flat_map(|piece| &piece.influences).map(Vec::len).fold(1, usize::max);
        let mut indices = vec![0_u32; width * rig.bound.len()];
        let mut weights = Vec::from_iter((0..indices.len()).map(|at| f32::from(at % width == 0)));
        let mut first_bones = vec![None; rig.skins.len()];
        for piece in &rig.pieces {
            let Some(skin) = piece.skin else {
                let bone = bones.add(Some(piece.joint), piece.to_joint_space);
                bones.rigid.push(bone);
                indices[width * piece.vertices.start..width * piece.vertices.end].fill(bone as u32);
                continue;
            };
            let first_bone = *first_bones[skin].get_or_insert_with(|| {
                let first = bones.joints.len();
                for &(joint, inverse_bind) in &rig.skins[skin] {
                    bones.add(Some(joint), inverse_bind);
                }
                first
            });
            for (vertex, influences) in piece.vertices.clone().zip(&piece.influences) {
                for (at, &(joint, weight)) in (width * vertex..).zip(influences) {
                    indices[at] = (first_bone + joint) as u32;
                    weights[at] = weight;
                }
            }
        }
        Ok(json!({
            "joints": bones.joints,
            "matrices": packed_floats(bones.matrices.iter().flat_map(Mat4::to_cols_array), 16)?,
            "rigid": bones.rigid,
            "bones": packed(&indices, width)?,
            "weights": packed_floats(weights, width)?,
        }))
    }
}

fn shapes_of(target: &MorphTarget, attribute_count: usize) -> Result<Vec<Json>, Diagnostic> {
    let described = |shape: &MorphShape| {
        let deltas = shape.deltas.iter().flat_map(|delta| &delta[..attribute_count]).flat_map(Vec3::to_array);
        Ok(json!({ "weight": shape.weight, "deltas": packed_floats(deltas, 3 * attribute_count)? }))
    };
    target.shapes().map(described).collect()
}
