//! The colour of a note or a frame: how it is drawn, and the menu that sets it.

use eframe::egui::containers::menu::{MenuConfig, SubMenuButton};
use eframe::egui::{Button, Color32, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use crate::editor::views::theme;
use crate::editor::views::widgets::{Field, TextPainter, close_behavior};
use crate::graph::{Edit, Graph, Note, NoteColor};

const PRESETS: [(&str, NoteColor); 8] = [
    ("Red", NoteColor([0xd9, 0x53, 0x4f])),
    ("Orange", NoteColor([0xe0, 0x8a, 0x3c])),
    ("Yellow", NoteColor([0xd6, 0xc2, 0x4a])),
    ("Green", NoteColor([0x5c, 0xb8, 0x5c])),
    ("Teal", NoteColor([0x3f, 0xb8, 0xaf])),
    ("Blue", NoteColor([0x4f, 0x8f, 0xe0])),
    ("Purple", NoteColor([0x9b, 0x6b, 0xd9])),
    ("Pink", NoteColor([0xdb, 0x6b, 0xa8])),
];

pub struct NoteStyle {
    pub fill: Color32,
    pub line: Color32,
    /// Of a frame.
    pub title: Color32,
}

impl NoteStyle {
    /// A colour only tints the canvas, so that text and wires stay readable on any.
    pub fn of(note: &Note) -> Self {
        let plain = |fill, line| Self { fill, line, title: theme::DIM };
        match (note.color.map(color32), note.frame) {
            (None, true) => plain(Color32::from_white_alpha(6), theme::LINE),
            (None, false) => plain(theme::NOTE, Color32::TRANSPARENT),
            (Some(color), true) => Self {
                fill: color.gamma_multiply(0.2),
                line: theme::LINE.lerp_to_gamma(color, 0.7),
                title: theme::TEXT.lerp_to_gamma(color, 0.35),
            },
            (Some(color), false) => plain(theme::CARD.lerp_to_gamma(color, 0.3), Color32::TRANSPARENT),
        }
    }
}

fn color32(NoteColor([red, green, blue]): NoteColor) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Shows a row of swatches, a picker and a reset, and returns the edit that the user chose.
pub fn menu(ui: &mut Ui, graph: &Graph, id: &str) -> Option<Edit> {
    let note = graph.notes().get(id)?;
    let mut color = note.color;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (name, preset) in PRESETS {
            let outline = if color == Some(preset) { Stroke::new(2.0, theme::TEXT) } else { Stroke::NONE };
            let swatch = ui.add(Button::new("").fill(color32(preset)).stroke(outline).min_size(vec2(24.0, 20.0)));
            swatch.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
            if swatch.on_hover_text(name).clicked() {
                color = Some(preset);
            }
        }
    });
    let stays_open = MenuConfig::new().close_behavior(close_behavior(ui.ctx()));
    SubMenuButton::new("Other Colour").config(stays_open).ui(ui, |ui| {
        let painter = TextPainter::new(ui.painter(), 1.0);
        let field =
            Field { id: ui.id().with(id), rect: ui.min_rect(), painter: &painter, label: "", name: &String::new };
        if let Some(rgb) = field.srgb_picker(ui, color.map_or([128; 3], |color| color.0)) {
            color = Some(NoteColor(rgb));
        }
    });
    if ui.add_enabled(color.is_some(), Button::new("Remove Colour")).clicked() {
        color = None;
    }
    (color != note.color).then(|| Edit::SetNote { id: id.to_owned(), note: Some(Note { color, ..note.clone() }) })
}
