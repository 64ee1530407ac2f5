//! Where a tree's nodes, frames and notes go on Matsmith's canvas.

use super::document::{Node, NodeId};
use super::network::{FRAME, Network, Role};
use crate::graph::{Note, NoteColor, Point};
use crate::hashing::FastSet;
use crate::import::constants::shortest_f32;
use crate::import::layout::Frame;
use crate::import::pending::PlaceHint;

/// Matsmith's nodes are about this much larger than Blender's.
const SCALE: f64 = 1.35;
const MAX_COORDINATE: f64 = 1e6;

pub struct Placement {
    /// For each node.
    pub hints: Vec<PlaceHint>,
    pub frames: Vec<Frame>,
    /// Each with the frame that it is in.
    pub notes: Vec<(Note, Option<usize>)>,
}

fn scaled([x, y]: [f32; 2]) -> Point {
    [x, y].map(|length| (shortest_f32(length.into()) * SCALE).clamp(-MAX_COORDINATE, MAX_COORDINATE))
}

fn place_of(node: &Node) -> Point {
    scaled([node.location[0], -node.location[1]])
}

fn color_of(node: &Node) -> Option<NoteColor> {
    node.color.map(|color| NoteColor(color.map(|channel| (255.0 * channel).round() as u8)))
}

impl Placement {
    /// `order` has each node after its sources.
    pub fn of(network: &Network, order: &[NodeId]) -> Self {
        let (frames, frame_numbers) = frames(network);
        let frame_of = |node: &Node| node.parent.and_then(|parent| frame_numbers[parent.0]);
        let hint = |id: NodeId| PlaceHint { at: place_of(&network[id].node), group: frame_of(&network[id].node) };
        let mut hints = Vec::from_iter(network.ids().map(hint));
        for &reader in order {
            let entry = &network[reader];
            for source in entry.source_nodes() {
                // The artist meant a link that runs right to left. Any other must not.
                let is_backward = network[source].node.location[0] > entry.node.location[0];
                if !is_backward || network[source].canvas != entry.canvas {
                    hints[reader.0].at[0] = hints[reader.0].at[0].max(hints[source.0].at[0]);
                }
            }
        }

        let parents = FastSet::from_iter(network.entries.iter().filter_map(|entry| entry.node.parent));
        let note = |id: NodeId| {
            let node = &network[id].node;
            let is_empty = !parents.contains(&id);
            let lines = [node.label.as_str()].into_iter().filter(|_| is_empty).chain(node.text("text"));
            let text = Vec::from_iter(lines).join("\n").trim().to_owned();
            let size = if is_empty { scaled(node.size).map(|side| side.max(60.0).round()) } else { [300.0, 120.0] };
            let frame = if is_empty { frame_of(node) } else { frame_numbers[id.0] };
            (!text.is_empty())
                .then(|| (Note { text, frame: false, color: color_of(node), at: place_of(node), size }, frame))
        };
        let placed_frames = network.ids().filter(|&id| network[id].is(FRAME) && network[id].role == Role::Placed);
        Self { hints, frames, notes: placed_frames.filter_map(note).collect() }
    }
}

/// The frames, each after its parent, and for each node that is a frame its position among them.
fn frames(network: &Network) -> (Vec<Frame>, Vec<Option<usize>>) {
    let mut frames = Vec::new();
    let mut numbers = vec![None; network.entries.len()];
    let mut is_seen = vec![false; network.entries.len()];
    for id in network.ids() {
        let ancestors = std::iter::successors(Some(id), |&frame| network[frame].node.parent);
        let is_new = |frame: &NodeId| network[*frame].is(FRAME) && !std::mem::replace(&mut is_seen[frame.0], true);
        for frame in Vec::from_iter(ancestors.take_while(is_new)).into_iter().rev() {
            let node = &network[frame].node;
            let parent = node.parent.and_then(|parent| numbers[parent.0]);
            numbers[frame.0] = Some(frames.len());
            frames.push(Frame { title: node.label.clone(), color: color_of(node), parent });
        }
    }
    (frames, numbers)
}
