//! Writes the joints and weights of a primitive's vertices.

use serde_json::Value as Json;

use super::buffer::Buffer;
use super::slot_mesh::SlotMesh;
use crate::assets::rig::Piece;

/// The most joints that a skin's 16-bit indices can name.
pub const MAX_JOINTS: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Influence {
    joint: u16,
    weight: f32,
}

/// Names each joint once, as glTF requires. The heaviest come first, since some viewers read only four.
fn influences(given: &[(usize, f32)], fixed_joint: usize) -> Vec<Influence> {
    let mut merged: Vec<Influence> = Vec::new();
    for &(joint, weight) in given.iter().filter(|(_, weight)| *weight > 0.0) {
        match merged.iter_mut().find(|known| usize::from(known.joint) == joint) {
            Some(known) => known.weight += weight,
            None => merged.push(Influence { joint: joint as u16, weight }),
        }
    }
    if given.is_empty() {
        merged.push(Influence { joint: fixed_joint as u16, weight: 1.0 });
    }
    merged.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let sum: f64 = merged.iter().map(|influence| f64::from(influence.weight)).sum();
    for influence in &mut merged {
        influence.weight = (f64::from(influence.weight) / sum) as f32;
    }
    merged
}

/// Adds as many sets of four as the vertices need. One that has no weights gets the `fixed_joint`.
pub fn add_weights(attributes: &mut Json, mesh: &SlotMesh, piece: &Piece, fixed_joint: usize, buffer: &mut Buffer) {
    let of_vertex = |&source: &u32| influences(&piece.influences[source as usize - piece.vertices.start], fixed_joint);
    let all: Vec<Vec<Influence>> = mesh.sources.iter().map(of_vertex).collect();
    for set in 0..all.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
        let four = |own: &Vec<Influence>| [0, 1, 2, 3].map(|at| own.get(4 * set + at).copied().unwrap_or_default());
        let joints = buffer.joints(all.iter().map(|own| four(own).map(|influence| influence.joint)));
        let weights = buffer.attribute(all.iter().map(|own| four(own).map(|influence| influence.weight)));
        attributes[format!("JOINTS_{set}")] = joints.into();
        attributes[format!("WEIGHTS_{set}")] = weights.into();
    }
}
