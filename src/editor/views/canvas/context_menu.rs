//! The context menu. On empty canvas, a right click opens the node search instead.

use eframe::egui::containers::menu::menu_style;
use eframe::egui::{Align, Button, Layout, Popup, PopupKind, Pos2, Ui};

use super::commands::{CanvasCommand, Side};
use super::layout::CanvasLayout;
use super::search::Search;
use super::{Canvas, inputs, note_color, promotion, wiring};
use crate::editor::model::selection::{Selection, Socket};
use crate::editor::views::actions::Action;
use crate::editor::views::command::Command;
use crate::editor::views::prompts::Prompt;
use crate::editor::views::{ViewContext, menus};
use crate::graph::{Edit, OUTPUT, SCREEN, SPRITE, SUBGRAPH, Value};
use crate::library::{PortType, Type};

pub struct Menu {
    pub at: Pos2,
    target: MenuTarget,
}

enum MenuTarget {
    Input(Socket),
    /// A note or a frame, by its id.
    Note(String),
    Commands(&'static [&'static [CanvasCommand]]),
}

const FOR_NODES: &[&[CanvasCommand]] = &[
    &[CanvasCommand::Preview, CanvasCommand::Rename, CanvasCommand::FoldThumbnail, CanvasCommand::SwapThumbnail],
    &[CanvasCommand::Cut, CanvasCommand::Copy, CanvasCommand::Duplicate],
    &[CanvasCommand::Mute, CanvasCommand::SwapInputs, CanvasCommand::ChangeType],
    &[CanvasCommand::Collapse, CanvasCommand::Ungroup, CanvasCommand::Enter],
    &[
        CanvasCommand::AddFrame,
        CanvasCommand::Align(Side::Left),
        CanvasCommand::Align(Side::Top),
        CanvasCommand::Arrange,
    ],
    &[CanvasCommand::Delete, CanvasCommand::Dissolve],
];
const FOR_OUTPUT: &[&[CanvasCommand]] = &[
    &[
        CanvasCommand::Output("unlit"),
        CanvasCommand::Output("lit"),
        CanvasCommand::Output("custom_lit"),
        CanvasCommand::Output(SPRITE),
        CanvasCommand::Output(SCREEN),
        CanvasCommand::Output(SUBGRAPH),
    ],
    &[CanvasCommand::FoldThumbnail, CanvasCommand::SwapThumbnail],
];
const FOR_NOTES: &[&[CanvasCommand]] = &[
    &[CanvasCommand::Rename],
    &[CanvasCommand::Cut, CanvasCommand::Copy, CanvasCommand::Duplicate],
    &[CanvasCommand::Delete],
];
const FOR_WIRES: &[&[CanvasCommand]] =
    &[&[CanvasCommand::AddReroute, CanvasCommand::MakePortal], &[CanvasCommand::Delete]];

impl Canvas {
    pub(super) fn right_click(&mut self, at: Pos2) {
        let note_rect = self.layout.note_rects.iter().rev().find(|note_rect| note_rect.handle().contains(at));
        let target = if let Some(input) = self.input_at(at).filter(|input| input.port != super::card::NEW_OUTPUT_PORT) {
            MenuTarget::Input(input)
        } else if let Some(card) = self.layout.card_at(at, 0.0) {
            if !self.is_selected(&card.id) {
                self.selection = Selection::of([card.id.clone()]);
            }
            MenuTarget::Commands(if card.id == OUTPUT { FOR_OUTPUT } else { FOR_NODES })
        } else if let Some(link) = self.hovered_link() {
            self.selection = Selection { wire: Some(self.layout.target_of(link)), ..Selection::default() };
            MenuTarget::Commands(FOR_WIRES)
        } else if let Some(note_rect) = note_rect {
            self.selection = Selection { notes: [note_rect.id.clone()].into(), ..Selection::default() };
            MenuTarget::Note(note_rect.id.clone())
        } else {
            self.search = Some(Search::to_add(at, None));
            self.menu = None;
            return;
        };
        self.menu = Some(Menu { at, target });
    }

    pub(super) fn context_menu(&mut self, ui: &Ui, view: ViewContext<'_>) {
        let graph = view.document.graph();
        let Some(Menu { at, target }) = &self.menu else { return };
        let mut is_open = true;
        let mut chosen = None;
        let mut edits = Vec::new();
        // The id depends on the position, or the click that opens a second menu would close it.
        let id = self.surface.id.with(("menu", at.x.to_bits(), at.y.to_bits()));
        let popup = Popup::new(id, ui.ctx().clone(), self.surface.to_screen() * *at, ui.layer_id());
        popup
            .kind(PopupKind::Menu)
            .layout(Layout::top_down_justified(Align::Min))
            .style(menu_style)
            .open_bool(&mut is_open)
            .show(|ui| match target {
                MenuTarget::Input(input) => {
                    if input.node == OUTPUT && graph.is_subgraph() && ui.button("Rename Output…").clicked() {
                        let prompt = Prompt::RenameOutput {
                            document: view.document.id,
                            port: input.port.clone(),
                            text: input.port.clone(),
                        };
                        view.send(Command::ShowPrompt(prompt));
                    }
                    edits = input_menu(ui, view, &self.layout, input).unwrap_or_default();
                }
                MenuTarget::Note(id) => {
                    edits.extend(note_color::menu(ui, graph, id));
                    ui.separator();
                    chosen = self.command_menu(ui, FOR_NOTES);
                }
                MenuTarget::Commands(groups) => chosen = self.command_menu(ui, groups),
            });
        view.edit(edits);
        if let Some(command) = chosen {
            self.run(command, ui.ctx(), view);
        }
        if !is_open {
            self.menu = None;
        }
    }

    fn command_menu(&self, ui: &mut Ui, groups: &[&[CanvasCommand]]) -> Option<CanvasCommand> {
        ui.set_min_width(220.0);
        let mut chosen = None;
        for (position, group) in groups.iter().enumerate() {
            if position > 0 {
                ui.separator();
            }
            for &command in *group {
                if menus::entry(ui, Action::Canvas(command), self.can(command)) {
                    chosen = Some(command);
                }
            }
        }
        chosen
    }
}

fn input_menu(ui: &mut Ui, view: ViewContext<'_>, layout: &CanvasLayout, end: &Socket) -> Option<Vec<Edit>> {
    let graph = view.document.graph();
    let card = layout.card(&end.node)?;
    let (_, port) = layout.socket(end)?;
    let set = |value: Value| Some(vec![Edit::set(&end.node, &end.port, value)]);
    let mut edits = None;
    let promotion = promotion::propose(graph, card, port);
    let button = ui.add_enabled(promotion.is_some(), Button::new("Promote to Parameter…"));
    if let Some(promotion) = promotion.filter(|_| button.clicked()) {
        view.send(Command::ShowPrompt(Prompt::Promote(view.document.id, promotion.into())));
    }
    let is_option = matches!(wiring::port_type(layout, end), PortType::Options(_));
    let fits =
        |ty: Type| if is_option { ty == Type::Int } else { wiring::type_mismatch(graph, layout, ty, end).is_none() };
    let params: Vec<&String> = graph
        .params()
        .iter()
        .filter(|(_, param)| param.kind.is_some_and(|kind| fits(kind.into())))
        .map(|(name, _)| name)
        .collect();
    ui.add_enabled_ui(!params.is_empty(), |ui| {
        ui.menu_button("Use Parameter", |ui| {
            for name in params {
                if ui.button(name).clicked() {
                    edits = set(Value::Param(name.clone()));
                }
            }
        })
    });
    let ty = wiring::port_type(layout, end);
    if ty.accepts(Type::Float) {
        let channels = inputs::value_of(graph, card, &end.port).and_then(Value::channels).unwrap_or_default().0;
        let rgb =
            [0, 1, 2].map(|channel| (255.0 * crate::color::linear_to_srgb(channels[channel] as f32)).round() as u8);
        let vector = |width: usize| Value::Vector(channels[..width].to_vec());
        let forms = [
            ("Number", 1, Value::Number(channels[0])),
            ("Vector 2", 2, vector(2)),
            ("Vector 3", 3, vector(3)),
            ("Vector 4", 4, vector(4)),
            ("Colour", 3, Value::Color { rgb, alpha: None }),
        ];
        let suits = |width: usize, name: &str| match ty {
            PortType::Fixed(ty) => ty.width() == Some(width) || (name == "Colour" && *ty == Type::Vec4),
            _ => true,
        };
        ui.menu_button("Edit As", |ui| {
            for (name, width, value) in forms {
                if suits(width, name) && ui.button(name).clicked() {
                    edits = set(value);
                }
            }
        });
    }
    ui.separator();
    let is_set = graph.input(&end.node, &end.port).is_some();
    if ui.add_enabled(is_set, Button::new(if port.is_wired { "Disconnect" } else { "Reset to Default" })).clicked() {
        edits = Some(vec![Edit::unset(&end.node, &end.port)]);
    }
    edits
}
