//! The node canvas: a view of the document that turns gestures into edits.

mod arrange;
mod card;
mod clipboard;
mod commands;
mod context_menu;
mod cutting;
mod frame;
mod gestures;
mod inputs;
mod layout;
mod minimap;
mod node_view;
mod nodes;
mod note_color;
mod notes;
mod promotion;
mod replacing;
mod search;
mod search_items;
mod sections;
mod surface;
mod wire_drag;
mod wires;
mod wiring;

use std::sync::Arc;

use eframe::egui::{Pos2, Rect, pos2};

use crate::editor::model::document::{Document, DocumentId};
use crate::editor::model::selection::{Selection, Socket};
use crate::editor::services::session::CanvasView;
use crate::graph::{Edit, Point};
use crate::library::NodeDef;
pub use arrange::place_unplaced_nodes;
pub use commands::{CanvasCommand, Side};
use context_menu::Menu;
use layout::CanvasLayout;
use search::Search;
use surface::Surface;
use wire_drag::WireDrag;

/// Below this zoom a node shows only its name and its picture.
const DETAIL_ZOOM: f32 = 0.55;

pub struct Canvas {
    surface: Surface,
    layout: CanvasLayout,
    /// The document revision that `layout` was built for. `None` forces a rebuild.
    layout_revision: Option<u64>,
    selection: Selection,
    gesture: Option<Gesture>,
    search: Option<Search>,
    menu: Option<Menu>,
    note_edit: Option<NoteEdit>,
    view_goal: Option<ViewGoal>,
    /// The pointer in canvas coordinates, if it is over the canvas.
    pointer: Option<Pos2>,
    shows_minimap: bool,
}

/// A note whose text is being edited.
struct NoteEdit {
    id: String,
    text: String,
}

enum Gesture {
    /// `with` is all that moves: the selection, and what its frames hold.
    Move {
        with: Selection,
        grabbed: Option<String>,
        has_moved: bool,
    },
    Box {
        from: Pos2,
    },
    WireDrag(WireDrag),
    /// The stroke so far, which cuts the wires that it crosses.
    Cut(Vec<Pos2>),
}

/// What the view frames once the layout is up to date.
#[derive(Clone, Copy)]
enum ViewGoal {
    Everything,
    /// Everything, or if that is too small to read, the output and what is near it.
    Readable,
    Selection,
    /// The selection, unless it is already fully visible.
    SelectionIfHidden,
    /// What is visible now, and the selection.
    AlsoSelection,
    Saved(CanvasView),
}

fn position([x, y]: Point) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// Rounds to whole numbers, which keep files short. Adding 0 turns -0 into 0.
fn point(position: Pos2) -> Point {
    [position.x, position.y].map(|coordinate| f64::from(coordinate.round()) + 0.0)
}

impl Canvas {
    pub fn new(document: DocumentId) -> Self {
        Self {
            surface: Surface::new(document),
            layout: CanvasLayout::default(),
            layout_revision: None,
            selection: Selection::default(),
            gesture: None,
            search: None,
            menu: None,
            note_edit: None,
            view_goal: Some(ViewGoal::Everything),
            pointer: None,
            shows_minimap: true,
        }
    }

    pub fn follow_renames(&mut self, edits: &[Edit]) {
        self.selection.follow_renames(edits);
    }

    fn invalidate(&mut self) {
        self.layout_revision = None;
    }

    pub fn is_stale(&self, document: &Document) -> bool {
        self.layout_revision != Some(document.revisions.layout)
    }

    pub fn select(&mut self, selection: Selection) {
        self.selection = selection;
    }

    /// Shows as much as can be read, from the output back.
    pub fn show_readable(&mut self) {
        self.view_goal = Some(ViewGoal::Readable);
    }

    /// Brings the result of an automatic layout into view.
    pub fn show_arranged(&mut self, is_whole_graph: bool) {
        self.view_goal = Some(if is_whole_graph { ViewGoal::Everything } else { ViewGoal::SelectionIfHidden });
    }

    pub fn place_of(&self, id: &str) -> Option<Point> {
        self.layout.card(id).map(|card| point(card.rect.min))
    }

    /// The lowest edge of any node or note.
    pub fn bottom(&self) -> f64 {
        self.layout.bounds().map_or(0.0, |bounds| f64::from(bounds.bottom().round()))
    }

    /// Zooms out as far as it takes to show the selection too.
    pub fn keep_in_view(&mut self) {
        self.view_goal.get_or_insert(ViewGoal::AlsoSelection);
    }

    /// Selects the nodes, and brings them into view.
    pub fn reveal(&mut self, nodes: Vec<String>) {
        self.selection = Selection::of(nodes);
        self.view_goal = Some(ViewGoal::SelectionIfHidden);
    }

    pub fn is_selected(&self, id: &str) -> bool {
        self.selection.nodes.contains(id)
    }

    /// The definition of a selected node.
    pub fn selected_def(&self) -> Option<Arc<NodeDef>> {
        self.layout.cards_in(&self.selection).find_map(|card| card.def.clone())
    }

    /// `None` until the canvas has been shown.
    pub fn saved_view(&self) -> Option<CanvasView> {
        match self.view_goal {
            Some(ViewGoal::Saved(view)) => Some(view),
            Some(ViewGoal::Everything | ViewGoal::Readable) => None,
            _ => Some(CanvasView { centre: self.surface.visible().center().into(), zoom: self.zoom() }),
        }
    }

    pub fn restore_view(&mut self, view: CanvasView) {
        self.view_goal = Some(ViewGoal::Saved(view));
    }

    /// The edits that move the nodes which `edits` added off the others. The document must already hold them.
    pub fn make_room(&mut self, document: &Document, edits: &[Edit]) -> Vec<Edit> {
        self.update_layout(document);
        let added = Selection::added_by(edits);
        let (new, old): (Vec<_>, Vec<_>) = self.layout.cards.iter().partition(|card| added.nodes.contains(&card.id));
        let mut taken: Vec<Rect> = old.iter().map(|card| card.rect).collect();
        let mut moves = Vec::new();
        for card in new {
            // A new subgraph's ports are unknown until the next check, so room is left for its thumbnail and outputs.
            let growth = if card.def.is_none() { card::THUMBNAIL + card::HEADER } else { 0.0 };
            let rect =
                arrange::first_free_below(card.rect.with_max_y(card.rect.bottom() + growth), taken.iter().copied());
            moves.push(Edit::Place { node: card.id.clone(), at: point(rect.min) });
            taken.push(rect);
        }
        moves
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    pub fn zoom(&self) -> f32 {
        self.surface.zoom()
    }

    pub fn node_on_screen(&self, id: &str) -> Option<Rect> {
        self.layout.card(id).map(|card| self.surface.to_screen() * card.rect)
    }

    pub fn socket_on_screen(&self, id: &str, port: &str, is_output: bool) -> Option<Pos2> {
        let end = Socket { node: id.to_owned(), port: port.to_owned(), is_output };
        self.layout.socket(&end).map(|(at, _)| self.surface.to_screen() * at)
    }
}
