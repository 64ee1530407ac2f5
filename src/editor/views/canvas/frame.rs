//! Draws one frame of the canvas.

use std::collections::HashMap;
use std::path::PathBuf;

use eframe::egui::{self, Mesh, Pos2, Rect, Response, Ui, UiBuilder, Vec2, vec2};

use super::layout::CanvasLayout;
use super::nodes::{paint_cards, show_cards};
use super::wire_drag::WireDrag;
use super::{Canvas, DETAIL_ZOOM, Gesture, ViewGoal, notes, wires};
use crate::editor::model::checked::Checked;
use crate::editor::model::document::Document;
use crate::editor::model::selection::{Selection, Socket};
use crate::editor::services::RenderCache;
use crate::editor::services::thumbnails::Thumbnails;
use crate::editor::views::widgets::TextPainter;
use crate::editor::views::{ViewContext, theme};
use crate::graph::{Edit, Graph, Wire};

/// The distance within which the pointer hits a wire, in screen points.
pub const WIRE_REACH: f32 = 7.0;

/// The inputs of one frame of the canvas, and the edits that it collects.
pub struct CanvasContext<'a> {
    pub view: ViewContext<'a>,
    pub graph: &'a Graph,
    pub folder: PathBuf,
    pub checked: &'a Checked,
    /// The check that the thumbnails show.
    pub rendered: &'a Checked,
    /// Each node's value at the pinned pixel.
    pub pinned: &'a HashMap<String, [f32; 4]>,
    pub thumbnails: &'a mut Thumbnails,
    pub probe: Option<&'a Wire>,
    pub pointer: Option<Pos2>,
    pub edits: Vec<Edit>,
}

/// The pointer interactions that nodes and notes reported while they were drawn.
#[derive(Default)]
pub struct Interactions {
    pub pressed: Option<CanvasItem>,
    pub clicked: Option<CanvasItem>,
    /// Whether a node was double-clicked.
    pub is_double: bool,
    pub dragged_socket: Option<Socket>,
    pub shift: Vec2,
}

/// A node or a note.
pub struct CanvasItem {
    pub id: String,
    pub is_note: bool,
}

impl Interactions {
    pub fn record(&mut self, response: &Response, id: &str, is_note: bool) {
        let was_pressed = response.ctx.input(|input| input.pointer.primary_pressed());
        let is_click = response.clicked();
        if was_pressed && (response.is_pointer_button_down_on() || is_click) {
            self.pressed = Some(CanvasItem { id: id.to_owned(), is_note });
        }
        if is_click {
            self.clicked = Some(CanvasItem { id: id.to_owned(), is_note });
        }
    }
}

/// The canvas's read-only data, borrowed separately so that drawing can change the rest.
#[derive(Clone, Copy)]
pub struct CanvasContents<'a> {
    pub id: egui::Id,
    pub layout: &'a CanvasLayout,
    pub selection: &'a Selection,
}

/// A zoom at which nodes show their ports and values.
const READABLE_ZOOM: f32 = DETAIL_ZOOM + 0.05;

impl Canvas {
    /// Rebuilds the layout if the document has changed.
    pub(super) fn update_layout(&mut self, document: &Document) {
        let Some(checked) = document.checked.as_ref().filter(|_| self.is_stale(document)) else { return };
        let graph = document.graph();
        let mut layout = CanvasLayout::new(graph, checked, |node| document.place_of(node));
        layout.mark(graph, document.problems());
        if let Some(engine) = document.target_engine() {
            layout.mark_refusals(graph, engine, document.target_refusals());
        }
        self.selection.nodes.retain(|id| graph.node(id).is_some());
        self.selection.notes.retain(|id| graph.notes().contains_key(id));
        self.selection.wire.take_if(|input| layout.link_into(input).is_none());
        self.surface.set_places(&layout.cards);
        self.layout = layout;
        self.layout_revision = Some(document.revisions.layout);
    }

    pub fn show(&mut self, ui: &mut Ui, view: ViewContext<'_>, cache: &mut RenderCache) {
        let document = view.document;
        let rect = ui.available_rect_before_wrap();
        ui.painter().rect_filled(rect, 0.0, theme::CANVAS);
        self.update_layout(document);
        let Some(checked) = document.checked.as_ref().filter(|_| rect.size().min_elem() >= 8.0) else { return };
        let graph = document.graph();
        let mut context = CanvasContext {
            view,
            graph,
            folder: graph.folder(),
            checked,
            rendered: checked.staged.as_ref().unwrap_or(checked),
            pinned: &cache.pinned.by_node,
            thumbnails: &mut cache.thumbnails,
            probe: document.probe.as_ref(),
            pointer: None,
            edits: Vec::new(),
        };
        self.draw(&mut ui.new_child(UiBuilder::new().id(self.surface.id.with("ui")).max_rect(rect)), &mut context);
        view.edit(context.edits);
        self.context_menu(ui, view);
    }

    fn draw(&mut self, ui: &mut Ui, context: &mut CanvasContext<'_>) {
        self.surface.resize(ui.max_rect());
        self.apply_view_goal();
        let is_hovered = ui.rect_contains_pointer(ui.max_rect());
        self.surface.navigate(ui, is_hovered);
        let to_canvas = self.surface.to_screen().inverse();
        self.pointer = ui.ctx().pointer_latest_pos().filter(|_| is_hovered).map(|at| to_canvas * at);
        context.pointer = self.pointer;
        self.paint_grid(ui);

        let mut interactions = Interactions::default();
        let zoom = self.zoom();
        let insertion = self.insertion(context.graph);
        let highlighted = insertion
            .as_ref()
            .map(|(link, _)| link.to)
            .or_else(|| Some(self.hovered_link().filter(|_| self.gesture.is_none())?.to));
        let Self { surface, layout, selection, gesture, note_edit, .. } = self;
        let (moving, grabbed) = match &*gesture {
            Some(Gesture::Move { with, grabbed, .. }) => (Some(with), grabbed.as_deref()),
            _ => (None, None),
        };
        let keys: Vec<u64> =
            moving.into_iter().flat_map(|moving| layout.cards_in(moving)).map(|card| card.key).collect();
        let id = surface.id;
        let background = surface.show(&mut ui.new_child(UiBuilder::new()), keys.into_iter(), |ui, nodes| {
            let painter = TextPainter::new(ui.painter(), zoom);
            let contents = CanvasContents { id, layout, selection };
            notes::show(ui, &painter, contents, note_edit, context, &mut interactions);
            // Nodes that are widgets have their own layers, above everything that is painted here later.
            let plain = show_cards(ui, nodes, contents, grabbed, &painter, context, &mut interactions);
            if let Some(moving) = moving {
                layout.shift(moving, interactions.shift);
            }
            let lifted = match &*gesture {
                Some(Gesture::WireDrag(WireDrag { lifted: Some(input), .. })) => {
                    layout.link_into(input).map(|link| link.to)
                }
                _ => None,
            };
            let chosen = selection.wire.as_ref().and_then(|input| layout.link_into(input)).map(|link| link.to);
            wires::paint(&painter, layout, |link| match link.is_hidden {
                true => [link.from.card, link.to.card]
                    .iter()
                    .any(|&card| selection.nodes.contains(&layout.cards[card].id))
                    .then_some(false),
                false => (Some(link.to) != lifted).then(|| [chosen, highlighted].contains(&Some(link.to))),
            });
            paint_cards(plain.into_iter().map(|card| &layout.cards[card]), selection, &painter, context);
        });
        self.handle_pointer(ui, &background, interactions, insertion.map(|(_, edits)| edits), context);
        self.cut_wires(ui, context);
        self.drop_parameter(ui, context);
        self.offer_drop_target(ui, context);
        self.minimap(ui);
        self.search(ui, context);
    }

    fn apply_view_goal(&mut self) {
        let Some(view_goal) = self.view_goal.take_if(|_| !self.layout.cards.is_empty()) else { return };
        let all = self.layout.bounds();
        let selected = self.layout.bounds_of(&self.selection);
        let visible = self.surface.visible();
        match (view_goal, selected, all) {
            (ViewGoal::AlsoSelection, Some(rect), Some(all))
                if let rect = self.layout.card(crate::graph::OUTPUT).map_or(rect, |output| rect.union(output.rect))
                    && !visible.contains_rect(rect) =>
            {
                self.surface.frame(rect.union(visible.intersect(all)))
            }
            (ViewGoal::Saved(view), _, Some(rect)) => self.surface.look_at(rect.clamp(view.centre.into()), view.zoom),
            (ViewGoal::SelectionIfHidden, Some(rect), _)
                if visible.contains_rect(rect) && self.zoom() >= DETAIL_ZOOM => {}
            (ViewGoal::Selection | ViewGoal::SelectionIfHidden, Some(rect), _) => self.surface.frame(rect.expand(60.0)),
            (ViewGoal::Readable, _, Some(all)) => {
                self.surface.frame(all);
                if let Some(output) = self.layout.card(crate::graph::OUTPUT).filter(|_| self.zoom() < DETAIL_ZOOM) {
                    let width = self.surface.viewport.width() / READABLE_ZOOM;
                    let centre = output.rect.right_center() - vec2(0.45 * width, 0.0);
                    self.surface.look_at(centre, READABLE_ZOOM);
                }
            }
            // A lone output node is placed right of centre, to leave room for its inputs.
            (ViewGoal::Everything, _, Some(rect)) if self.layout.cards.len() == 1 => {
                self.surface.frame(rect);
                let zoom = self.zoom();
                self.surface.look_at(rect.center() - vec2(0.3 * self.surface.viewport.width() / zoom, 0.0), zoom)
            }
            (ViewGoal::Everything | ViewGoal::Selection, _, Some(rect)) => self.surface.frame(rect),
            _ => {}
        }
    }

    fn paint_grid(&self, ui: &Ui) {
        let to_screen = self.surface.to_screen();
        let viewport = self.surface.viewport;
        let step = 32.0 * to_screen.scaling * (-to_screen.scaling.log2()).round().exp2();
        let first = viewport.min
            + vec2(
                (to_screen.translation.x - viewport.left()).rem_euclid(step),
                (to_screen.translation.y - viewport.top()).rem_euclid(step),
            );
        let mut dots = Mesh::default();
        let count = (viewport.max - first) / step;
        for (column, row) in (0..=count.x as u32).flat_map(|column| (0..=count.y as u32).map(move |row| (column, row)))
        {
            dots.add_colored_rect(
                Rect::from_min_size((first + vec2(column as f32, row as f32) * step).round(), Vec2::splat(1.0)),
                theme::RAISED,
            );
        }
        ui.painter().add(dots);
    }
}
