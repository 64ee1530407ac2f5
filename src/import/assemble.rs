//! The last step of converting a graph: lays out its nodes, and adds the report as a note.

use indexmap::IndexMap;

use super::layout::{self, Frame};
use super::pending::PendingNode;
use super::{DESCRIPTION_START, Report};
use crate::graph::{Graph, Note, Param};

/// All that is to be placed on a graph's canvas.
pub struct Canvas {
    pub nodes: Vec<PendingNode>,
    /// Each with the frame that it is in.
    pub notes: Vec<(Note, Option<usize>)>,
    pub frames: Vec<Frame>,
}

impl Canvas {
    /// `origin` names what the graph was imported from.
    pub fn into_graph(self, origin: &str, params: IndexMap<String, Param>, report: &Report) -> Graph {
        let Self { mut nodes, notes, frames } = self;
        let mut notes = layout::arrange(&mut nodes, notes, &frames);
        let places = nodes.iter().filter_map(|entry| entry.node.place).chain(notes.iter().map(|note| note.at));
        let corner = places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
        notes.extend(report_note(report, corner));
        let description = format!("{DESCRIPTION_START}{}.", origin.replace(char::is_control, " "));
        Graph::assembled(&description, params, nodes.into_iter().map(|entry| entry.node), notes)
    }
}

/// The report as a note on the canvas, above the nodes.
fn report_note(report: &Report, [left, top]: [f64; 2]) -> Option<Note> {
    let lines: Vec<String> = report.diagnostics().iter().map(|line| format!("• {}", line.message)).collect();
    let rows: usize = lines.iter().map(|line| line.chars().count().div_ceil(90)).sum();
    let size = [680.0, 48.0 + 17.0 * rows as f64];
    let text = format!("From the import\n{}", lines.join("\n"));
    (rows > 0).then(|| Note { text, frame: false, color: None, at: [left, top - size[1] - 30.0], size })
}
