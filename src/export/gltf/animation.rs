//! Writes a rig's clips.

use glam::Vec4;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::buffer::Buffer;
use super::morphs::Morphs;
use crate::assets::morph::MorphTarget;
use crate::assets::rig::{Channel, Clip, Interpolation, Property, rotation};

/// What a clip can change in the file.
pub struct Targets<'r> {
    /// For each joint, whether its node has a translation, a rotation and a scale to animate.
    pub moved: Vec<bool>,
    /// By joint.
    pub morphed: IndexMap<usize, MorphedNode<'r>>,
}

pub struct MorphedNode<'r> {
    pub node: usize,
    pub morphs: Morphs<'r>,
}

/// The keys of one property of a node, with their values in the buffer.
struct Track {
    node: usize,
    path: &'static str,
    interpolation: Interpolation,
    times: Vec<f32>,
    values: usize,
}

/// `None` if the clip changes nothing that the file has.
pub fn of(clip: &Clip, targets: &Targets<'_>, buffer: &mut Buffer) -> Option<Json> {
    let is_kept = |channel: &&Channel| match channel.property {
        Property::Weight(_) => targets.morphed.contains_key(&channel.joint),
        _ => targets.moved[channel.joint],
    };
    // Of two channels for one property, the later counts.
    let by_property = |channel: &Channel| ((channel.joint, channel.property), channel.clipped(clip.duration));
    let channels: IndexMap<_, Channel> = clip.channels.iter().filter(is_kept).map(by_property).collect();

    let mut tracks: Vec<Track> = channels.values().filter_map(|channel| transform_track(channel, buffer)).collect();
    for (&joint, morphed) in &targets.morphed {
        let of_target = |target: usize| channels.get(&(joint, Property::Weight(target)));
        tracks.extend(weights_track(
            morphed,
            &Vec::from_iter((0..morphed.morphs.targets.len()).map(of_target)),
            buffer,
        ));
    }
    let mut samplers = Vec::new();
    let mut written = Vec::new();
    for Track { node, path, interpolation, times, values } in tracks {
        let interpolation = match interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Spline => "CUBICSPLINE",
        };
        written.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": buffer.times(&times), "output": values, "interpolation": interpolation }));
    }
    (!written.is_empty()).then(|| json!({ "name": clip.name, "channels": written, "samplers": samplers }))
}

/// `None` for a morph weight.
fn transform_track(channel: &Channel, buffer: &mut Buffer) -> Option<Track> {
    let Channel { joint, property, interpolation, times, values } = channel;
    let mut vectors = || buffer.floats(values.iter().map(|value| value.truncate().to_array()));
    let (path, values) = match property {
        Property::Translation => ("translation", vectors()),
        Property::Scale => ("scale", vectors()),
        Property::Rotation => {
            let unit = |(index, &value): (usize, &Vec4)| {
                if is_tangent(*interpolation, index) { value.to_array() } else { rotation(value).to_array() }
            };
            ("rotation", buffer.floats(values.iter().enumerate().map(unit)))
        }
        Property::Weight(_) => return None,
    };
    Some(Track { node: *joint, path, interpolation: *interpolation, times: times.clone(), values })
}

fn is_tangent(interpolation: Interpolation, value: usize) -> bool {
    interpolation == Interpolation::Spline && value % 3 != 1
}

/// glTF keys all of a node's weights together. `channels` has an entry for each of its morph targets.
fn weights_track(morphed: &MorphedNode<'_>, channels: &[Option<&Channel>], buffer: &mut Buffer) -> Option<Track> {
    let Morphs { targets, rest_weights, .. } = &morphed.morphs;
    let first = channels.iter().flatten().next()?;
    let interpolation = first.interpolation;
    let mut times = first.times.clone();
    let mut weights = Vec::new();
    if interpolation == Interpolation::Spline {
        // Only glTF has splines, so the channels have the same keys, and the targets no in-betweens.
        for index in 0..first.values.len() {
            for (channel, &rest) in channels.iter().zip(rest_weights) {
                let unkeyed = if is_tangent(interpolation, index) { 0.0 } else { rest };
                weights.push(channel.and_then(|channel| channel.values.get(index)).map_or(unkeyed, |value| value.x));
            }
        }
    } else {
        for (channel, target) in
            channels.iter().zip(*targets).filter_map(|(channel, target)| Some(((*channel)?, target)))
        {
            times.extend(&channel.times);
            times.extend(times_at_shapes(channel, target));
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        for &time in &times {
            for ((channel, target), &rest) in channels.iter().zip(*targets).zip(rest_weights) {
                weights.extend(target.shares(channel.map_or(rest, |channel| channel.at(time).x)));
            }
        }
    }
    let values = buffer.floats(weights.into_iter().map(|weight| [weight]));
    Some(Track { node: morphed.node, path: "weights", interpolation, times, values })
}

/// When a weight passes from one pair of a target's shapes to the next.
fn times_at_shapes(channel: &Channel, target: &MorphTarget) -> Vec<f32> {
    let mut times = Vec::new();
    if target.shapes().count() < 2 {
        return times;
    }
    for ([start, end], [from, to]) in channel.times.array_windows().zip(channel.values.array_windows()) {
        let weights = target.shapes().map(|shape| shape.weight).chain([0.0]);
        let shares = weights.map(|weight| (weight - from.x) / (to.x - from.x));
        times.extend(shares.filter(|&share| share > 0.0 && share < 1.0).map(|share| start + share * (end - start)));
    }
    times
}
