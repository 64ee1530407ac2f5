//! Keeps the source tool's node layout, and makes room in it for Matsmith's larger nodes and for helper nodes.

use glam::DVec2;

use super::pending::PendingNode;
use crate::graph::{Note, NoteColor, Point};
use crate::hashing::FastMap;
use crate::library::Body;

/// The horizontal distance between two columns of nodes in the editor.
pub const STEP: f64 = WIDTH + 40.0;
const WIDTH: f64 = 184.0;
const GAP: f64 = 16.0;
/// The padding between a frame and its nodes. The title adds `TITLE` at the top.
const MARGIN: DVec2 = DVec2::new(20.0, 20.0);
const TITLE: f64 = 30.0;

/// A titled group of nodes.
pub struct Frame {
    pub title: String,
    pub color: Option<NoteColor>,
    /// The frame that it is in, which comes before it in the list.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy)]
struct Rect {
    min: DVec2,
    size: DVec2,
}

impl Rect {
    fn max(self) -> DVec2 {
        self.min + self.size
    }

    fn bounding(rects: impl Iterator<Item = Self>) -> Option<Self> {
        rects.reduce(|a, b| Self { min: a.min.min(b.min), size: a.max().max(b.max()) - a.min.min(b.min) })
    }
}

/// An upper bound on the node's size in the editor.
fn size(entry: &PendingNode) -> DVec2 {
    let PendingNode { def, node, .. } = entry;
    if matches!(def.body, Body::Relay) && node.inputs.values().all(|value| value.shape().is_none()) {
        match node.kind.as_str() {
            "reroute" => return DVec2::new(28.0, 18.0),
            "parameter" => return DVec2::new((30.0 + 7.0 * node.id.chars().count() as f64).clamp(60.0, WIDTH), 26.0),
            _ => {}
        }
    }
    let rows = def.inputs.iter().map(|input| if input.is_texture() { 38.0 } else { 23.0 });
    let spare_row = if matches!(def.body, Body::Results) { 23.0 } else { 0.0 };
    DVec2::new(WIDTH, (30.0 + 18.0 * def.outputs.len() as f64).max(111.0) + rows.sum::<f64>() + spare_row + 5.0)
}

/// Places the nodes and the notes, each of which may be in a group, and adds a frame for each group that has members.
pub fn arrange(nodes: &mut [PendingNode], mut notes: Vec<(Note, Option<usize>)>, frames: &[Frame]) -> Vec<Note> {
    let mut rects: Vec<Rect> =
        nodes.iter().map(|entry| Rect { min: entry.hint.at.into(), size: size(entry) }).collect();
    let positions: FastMap<&str, usize> =
        nodes.iter().enumerate().map(|(at, entry)| (entry.node.id.as_str(), at)).collect();
    for (reader, entry) in nodes.iter().enumerate() {
        for &source in entry.node.wires().filter_map(|(_, wire)| positions.get(wire.node.as_str())) {
            // A wire that ran right to left in the source graph is deliberate, so it moves nothing.
            let is_added = |node: &PendingNode| node.is_helper || node.is_implicit;
            if nodes[source].hint.at[0] <= entry.hint.at[0] + STEP || is_added(entry) || is_added(&nodes[source]) {
                rects[reader].min.x = rects[reader].min.x.max(rects[source].max().x + STEP - WIDTH);
            }
        }
    }
    rects.extend(notes.iter().map(|(note, _)| Rect { min: note.at.into(), size: note.size.into() }));

    let group_of = nodes.iter().map(|entry| entry.hint.group).chain(notes.iter().map(|(_, group)| *group));
    let parents = Vec::from_iter(frames.iter().map(|frame| frame.parent).chain(group_of));
    let mut all = Vec::from_iter(frames.iter().map(|_| None).chain(rects.into_iter().map(Some)));
    separate_within_frames(&mut all, &parents, frames.len());
    let rects = Vec::from_iter(all.drain(frames.len()..).flatten());
    let point = |point: DVec2| -> Point { point.round().into() };
    let frames = frames.iter().zip(all).filter_map(|(frame, rect)| {
        Some(Note {
            text: frame.title.clone(),
            frame: true,
            color: frame.color,
            at: point(rect?.min),
            size: point(rect?.size),
        })
    });
    let mut places = rects.iter().map(|rect| point(rect.min));
    for entry in nodes.iter_mut() {
        entry.node.place = places.next();
    }
    for ((note, _), at) in notes.iter_mut().zip(places) {
        note.at = at;
    }
    frames.chain(notes.into_iter().map(|(note, _)| note)).collect()
}

/// Fits each frame around its members, and moves it with them until nothing overlaps.
/// The first `frame_count` of `rects` are the frames. One without members stays `None`.
fn separate_within_frames(rects: &mut [Option<Rect>], parents: &[Option<usize>], frame_count: usize) {
    let mut members: FastMap<Option<usize>, Vec<usize>> = FastMap::default();
    for (member, parent) in parents.iter().enumerate() {
        members.entry(*parent).or_default().push(member);
    }
    let mut moves = vec![DVec2::ZERO; rects.len()];
    for frame in (0..frame_count).rev().map(Some).chain([None]) {
        let placed = members.remove(&frame).into_iter().flatten().filter_map(|member| Some((member, rects[member]?)));
        let (members, mut inside): (Vec<usize>, Vec<Rect>) = placed.unzip();
        separate(&mut inside);
        for (member, after) in members.into_iter().zip(&inside) {
            moves[member] = rects[member].map_or(DVec2::ZERO, |before| after.min - before.min);
        }
        if let (Some(frame), Some(Rect { min, size })) = (frame, Rect::bounding(inside.into_iter())) {
            let title = DVec2::Y * TITLE;
            rects[frame] = Some(Rect { min: min - MARGIN - title, size: size + 2.0 * MARGIN + title });
        }
    }
    for (member, parent) in parents.iter().enumerate() {
        let inherited = parent.map_or(DVec2::ZERO, |parent| moves[parent]);
        moves[member] += inherited;
        if let Some(rect) = &mut rects[member] {
            rect.min += moves[member];
        }
    }
}

/// Moves rectangles down until none overlap.
fn separate(rects: &mut [Rect]) {
    const COLUMN: f64 = 8.0;
    /// Bounds the work for a frame around nodes that are very far apart.
    const MAX_COLUMNS: usize = 4096;
    let mut order: Vec<usize> = (0..rects.len()).collect();
    order.sort_by(|&a, &b| rects[a].min.y.total_cmp(&rects[b].min.y));
    let mut column_bottoms: FastMap<i64, f64> = FastMap::default();
    for position in order {
        let rect = &mut rects[position];
        let columns = ((rect.min.x / COLUMN).floor() as i64..=(rect.max().x / COLUMN).floor() as i64).take(MAX_COLUMNS);
        rect.min.y =
            columns.clone().filter_map(|column| column_bottoms.get(&column).copied()).fold(rect.min.y, f64::max);
        column_bottoms.extend(columns.map(|column| (column, rect.max().y + GAP)));
    }
}
