//! What menus and keys do to the canvas and its selection.

use eframe::egui::{self, Pos2, Rect, Vec2, vec2};

use super::card::{Card, PORTAL};
use super::layout::Link;
use super::search::Search;
use super::{Canvas, NoteEdit, ViewGoal, arrange, notes, point, position, replacing, wiring};
use crate::compile::ungroup::CallSite;
use crate::editor::model::checked::Checked;
use crate::editor::model::output::output_change;
use crate::editor::model::selection::Selection;
use crate::editor::services::jobs::Job;
use crate::editor::services::reply::{DocumentReply, Reply};
use crate::editor::views::ViewContext;
use crate::editor::views::command::{Command, DocumentCommand};
use crate::editor::views::prompts::Prompt;
use crate::graph::{Edit, Graph, Note, OUTPUT, Wire};
use crate::library::Body;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CanvasCommand {
    Cut,
    Copy,
    Duplicate,
    Delete,
    /// Deletes, and reconnects the wires on either side.
    Dissolve,
    SelectAll,
    Find,
    AddNode,
    AddFrame,
    AddNote,
    AddReroute,
    MakePortal,
    Mute,
    SwapInputs,
    ChangeType,
    Collapse,
    Ungroup,
    /// Opens the selected subgraph.
    Enter,
    /// Gives the output this type.
    Output(&'static str),
    Rename,
    Preview,
    FoldThumbnail,
    SwapThumbnail,
    Align(Side),
    Arrange,
    FrameAll,
    FrameSelected,
    ActualSize,
    Minimap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Canvas {
    pub fn can(&self, command: CanvasCommand) -> bool {
        let Selection { nodes, notes, wire } = &self.selection;
        let things = nodes.len() + notes.len() - usize::from(nodes.contains(OUTPUT));
        match command {
            CanvasCommand::Cut | CanvasCommand::Copy | CanvasCommand::Duplicate => things > 0,
            CanvasCommand::Delete | CanvasCommand::Dissolve => things > 0 || wire.is_some(),
            CanvasCommand::Rename => things == 1 && !nodes.contains(OUTPUT),
            CanvasCommand::FoldThumbnail | CanvasCommand::SwapThumbnail => !nodes.is_empty(),
            CanvasCommand::Collapse => nodes.len() > usize::from(nodes.contains(OUTPUT)),
            CanvasCommand::Enter | CanvasCommand::Ungroup => self.subgraph().is_some(),
            CanvasCommand::Mute => nodes.len() > usize::from(nodes.contains(OUTPUT)),
            CanvasCommand::SwapInputs => self.selected_cards().any(|card| replacing::swappable(card).is_some()),
            CanvasCommand::ChangeType => nodes.len() == 1 && !nodes.contains(OUTPUT),
            CanvasCommand::Align(_) => nodes.len() > 1,
            CanvasCommand::MakePortal => self.target_link().is_some(),
            _ => true,
        }
    }

    /// Where a new item goes: at the context menu, or the pointer, or the middle of the view.
    pub(super) fn insertion_point(&self) -> Pos2 {
        self.menu.as_ref().map(|menu| menu.at).or(self.pointer).unwrap_or(self.surface.visible().center())
    }

    fn target_link(&self) -> Option<&Link> {
        self.hovered_link().or_else(|| self.layout.link_into(self.selection.wire.as_ref()?))
    }

    fn selected_cards(&self) -> impl Iterator<Item = &Card> {
        self.layout.cards_in(&self.selection)
    }

    /// The one selected node, if that is a subgraph.
    fn subgraph(&self) -> Option<&Card> {
        let card = self.selected_cards().next().filter(|_| self.selection.nodes.len() == 1)?;
        matches!(card.def.as_ref()?.body, Body::Subgraph(_)).then_some(card)
    }

    /// The command that opens the selected subgraph.
    pub(super) fn step_into(&self) -> Option<Command> {
        let card = self.subgraph()?;
        Some(Command::StepInto { file: card.def.as_ref()?.file.clone()?, node: Some(card.id.clone()) })
    }

    /// The subgraph's nodes go where its node was, or below that if other nodes are in the way.
    fn ungroup(&self, view: ViewContext<'_>) {
        let Some((card, checked)) = self.subgraph().zip(view.document.checked.as_ref()) else { return };
        let is_current = checked.graph.node(&card.id).map(|node| &node.inputs)
            == view.document.graph().node(&card.id).map(|node| &node.inputs);
        let Some(mut call_site) = CallSite::new(&checked.graph, &checked.analysis, &card.id).filter(|_| is_current)
        else {
            return view.refuse(format!("`{}` has a problem; fix that first", card.id));
        };
        call_site.caller = view.document.graph().clone();
        let places =
            call_site.subgraph.nodes().filter(|(_, node)| node.id != OUTPUT).filter_map(|(_, node)| node.place);
        let bounds = places
            .map(|at| Rect::from_min_size(position(at), card.rect.size().max(vec2(0.0, 220.0))))
            .reduce(Rect::union);
        let shift = bounds.map_or(Vec2::ZERO, |bounds| {
            let others = self.layout.cards.iter().filter(|other| other.id != card.id).map(|other| other.rect);
            arrange::first_free_below(Rect::from_min_size(card.rect.min, bounds.size()), others).min - bounds.min
        });
        view.send_to_document(DocumentCommand::Insert(call_site.ungrouped(point(shift.to_pos2()))));
    }

    fn add_note(&mut self, graph: &Graph, frame: bool) -> Edit {
        let around_selection = self.layout.bounds_of(&self.selection).filter(|_| frame).map(notes::frame_around);
        let rect = around_selection.unwrap_or(Rect::from_min_size(
            self.insertion_point(),
            if frame { vec2(460.0, 300.0) } else { vec2(200.0, 96.0) },
        ));
        let (id, text) = if frame { ("frame", "Frame") } else { ("note", "Note") };
        let id = graph.namer().name(id, |id| graph.notes().contains_key(id));
        self.selection = Selection { notes: [id.clone()].into(), ..Selection::default() };
        self.note_edit = Some(NoteEdit { id: id.clone(), text: text.to_owned() });
        Edit::SetNote {
            id,
            note: Some(Note {
                text: text.to_owned(),
                frame,
                color: None,
                at: point(rect.min),
                size: point(rect.size().to_pos2()),
            }),
        }
    }

    /// Nodes that would overlap are spaced out along the alignment edge.
    fn alignment(&self, side: Side) -> Vec<Edit> {
        let Some(bounds) = self.selected_cards().map(|card| card.rect).reduce(Rect::union) else { return Vec::new() };
        let mut cards: Vec<&Card> = self.selected_cards().collect();
        let (across, along) = if matches!(side, Side::Left | Side::Right) { (0, 1) } else { (1, 0) };
        cards.sort_by(|a, b| a.rect.min[along].total_cmp(&b.rect.min[along]));
        let mut free = f32::NEG_INFINITY;
        let place = |card: &Card| {
            let mut at = card.rect.min;
            let size = card.rect.size();
            at[across] = if matches!(side, Side::Left | Side::Top) {
                bounds.min[across]
            } else {
                bounds.max[across] - size[across]
            };
            at[along] = if at[along] < free { free + arrange::GAP.y } else { at[along] };
            free = at[along] + size[along];
            Edit::Place { node: card.id.clone(), at: point(at) }
        };
        cards.into_iter().map(place).collect()
    }

    /// The output to preview next: the one under the pointer, or else the selected node's next. `None` after its last.
    fn next_probe(&self, current: Option<&Wire>) -> Option<Wire> {
        let wire = |card: &Card, output: usize| {
            Some(Wire {
                node: card.id.clone(),
                port: Some(card.outputs.get(output)?.name.clone()).filter(|_| card.outputs.len() > 1),
            })
        };
        let hovered =
            self.pointer.filter(|_| self.menu.is_none()).and_then(|at| Some((self.layout.card_at(at, 12.0)?, at)));
        let aimed = hovered.and_then(|(card, at)| {
            wire(card, card.outputs.iter().position(|port| (card.rect.min + port.socket - at).abs().max_elem() < 9.0)?)
        });
        if let Some(aimed) = aimed
            .or_else(|| self.target_link().and_then(|link| wire(&self.layout.cards[link.from.card], link.from.port)))
        {
            return Some(aimed).filter(|aimed| Some(aimed) != current);
        }
        let card = hovered.map(|(card, _)| card).or_else(|| self.selected_cards().next())?;
        let shown = (0..card.outputs.len()).find(|&output| current.is_some() && wire(card, output).as_ref() == current);
        wire(card, shown.map_or(0, |output| output + 1))
    }

    pub fn run(&mut self, command: CanvasCommand, ctx: &egui::Context, view: ViewContext<'_>) {
        self.update_layout(view.document);
        ctx.request_repaint();
        let graph = view.document.graph();
        let mut edits = Vec::new();
        match command {
            CanvasCommand::Copy => ctx.copy_text(self.copy(graph).to_text()),
            CanvasCommand::Cut => {
                ctx.copy_text(self.copy(graph).to_text());
                edits.extend(self.layout.with_contents(&self.selection).removal());
            }
            CanvasCommand::Duplicate => {
                let copy = self.copy(graph);
                Self::add_fragment(view, &copy, Vec2::splat(32.0));
            }
            CanvasCommand::Delete => edits.extend(self.selection.removal()),
            CanvasCommand::Dissolve => edits.extend(
                wiring::bypass(graph, &self.layout, &self.selection.nodes).into_iter().chain(self.selection.removal()),
            ),
            CanvasCommand::SelectAll => {
                self.selection = Selection {
                    notes: graph.notes().keys().cloned().collect(),
                    ..Selection::of(graph.nodes().map(|(_, node)| node.id.clone()))
                }
            }
            CanvasCommand::Find => self.search = Some(Search::to_find()),
            CanvasCommand::AddNode => self.search = Some(Search::to_add(self.insertion_point(), None)),
            CanvasCommand::AddFrame | CanvasCommand::AddNote => {
                edits.push(self.add_note(graph, command == CanvasCommand::AddFrame))
            }
            CanvasCommand::AddReroute => {
                let link = self.target_link();
                let at = link
                    .filter(|_| self.menu.is_none() && self.hovered_link().is_none())
                    .map_or(self.insertion_point(), |link| self.layout.curve(link).at(0.5));
                let (id, added) = wiring::reroute(graph, &self.layout, link, at);
                edits = added;
                self.selection = Selection::of([id]);
            }
            CanvasCommand::MakePortal => {
                if let Some((id, made)) = self.target_link().map(|link| wiring::portal(graph, &self.layout, link)) {
                    self.selection = Selection::of([id]);
                    edits = made;
                }
            }
            CanvasCommand::Collapse => {
                let cards = self.selected_cards().filter(|card| card.id != OUTPUT);
                let chosen = cards.map(|card| (card.id.clone(), point(card.rect.min))).collect();
                view.send(Command::ShowPrompt(Prompt::Collapse {
                    document: view.document.id,
                    chosen,
                    text: "my_node".to_owned(),
                }));
            }
            CanvasCommand::Enter => {
                if let Some(command) = self.step_into() {
                    view.send(command);
                }
            }
            CanvasCommand::Ungroup => self.ungroup(view),
            CanvasCommand::Mute => {
                let cards = || self.selected_cards().filter(|card| card.id != OUTPUT);
                let is_muted = cards().any(|card| !card.is_muted);
                edits.extend(cards().map(|card| Edit::SetMuted { node: card.id.clone(), is_muted }));
            }
            CanvasCommand::SwapInputs => {
                edits.extend(self.selected_cards().flat_map(|card| replacing::swap_inputs(graph, card)))
            }
            CanvasCommand::ChangeType => {
                let card = self.selected_cards().next();
                self.search = card.map(|card| Search::to_replace(card.id.clone(), card.rect.center_top()));
            }
            CanvasCommand::Output(kind) => edits = output_change(graph, &view.services.library, kind),
            CanvasCommand::Rename => self.rename(view),
            CanvasCommand::Preview => {
                view.send_to_document(DocumentCommand::SetProbe(self.next_probe(view.document.probe.as_ref())))
            }
            CanvasCommand::FoldThumbnail => edits.extend(self.selected_cards().map(Card::toggle_thumbnail)),
            CanvasCommand::SwapThumbnail => edits.extend(self.selected_cards().map(Card::swap_thumbnail_shape)),
            CanvasCommand::Align(side) => edits = self.alignment(side),
            CanvasCommand::Arrange => self.arrange(view),
            CanvasCommand::FrameAll => self.view_goal = Some(ViewGoal::Everything),
            CanvasCommand::FrameSelected => self.view_goal = Some(ViewGoal::Selection),
            CanvasCommand::ActualSize => {
                self.surface.look_at(self.pointer.unwrap_or(self.surface.visible().center()), 1.0)
            }
            CanvasCommand::Minimap => self.shows_minimap ^= true,
        }
        view.edit(edits);
    }

    /// Renaming a portal's exit renames the portal, whose name it shows.
    fn rename(&mut self, view: ViewContext<'_>) {
        let graph = view.document.graph();
        let selection = &self.selection;
        if let Some(node) = selection.nodes.iter().next().and_then(|id| graph.node(id)) {
            let is_exit = node.kind == super::card::PORTAL_EXIT;
            let portal = node
                .wires()
                .filter(|_| is_exit)
                .find_map(|(_, wire)| graph.node(&wire.node).filter(|source| source.kind == PORTAL));
            let node = portal.unwrap_or(node).id.clone();
            view.send(Command::ShowPrompt(Prompt::Rename { document: view.document.id, text: node.clone(), node }));
        }
        self.note_edit = selection
            .notes
            .iter()
            .find_map(|id| Some(NoteEdit { id: id.clone(), text: graph.notes().get(id)?.text.clone() }));
    }

    /// Lays out the selected nodes, or all of them. Frames are resized around the nodes that they contained.
    fn arrange(&self, view: ViewContext<'_>) {
        let Canvas { layout, selection, .. } = self;
        let is_all = selection.nodes.len() < 2;
        let chosen = if is_all {
            Selection::of(layout.cards.iter().map(|card| card.id.clone()))
        } else {
            Selection::of(selection.nodes.clone())
        };
        let Some(corner) = layout.bounds_of(&chosen).map(|bounds| bounds.min) else { return };
        let frames = layout.note_rects.iter().filter(|note_rect| is_all && note_rect.is_frame);
        let held =
            |id: &String| layout.with_contents(&Selection { notes: [id.clone()].into(), ..Selection::default() }).nodes;
        let frames: Vec<_> = frames
            .map(|note_rect| arrange::Block { frame: Some(note_rect.id.clone()), nodes: held(&note_rect.id) })
            .collect();
        let id = view.document.id;
        let graph = view.document.graph().clone();
        let library = view.services.library.clone();
        view.services.jobs.run(Job::Arrange(id), move || {
            let edits = arrange::with_frames(&Checked::of(graph, &library), chosen.nodes, frames, corner);
            Reply::Document(id, DocumentReply::Arranged { edits, is_whole_graph: is_all })
        });
    }
}
