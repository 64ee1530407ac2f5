//! The fields that edit values. They look the same in a panel and, at any zoom, on a node.

mod code;
mod color;
mod eyedropper;
mod highlighting;
mod number;
mod ramp;
mod text;
mod text_painter;
mod texture;

use std::path::Path;

use eframe::egui::{
    Align2, Context, Id, Popup, PopupCloseBehavior, Rect, RectAlign, Response, Sense, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use super::theme;
use crate::editor::services::Services;
use crate::graph::{ColorSpace, Value};
use crate::library::{InlineCode, title_of};
pub use color::RecentColors;
pub use highlighting::highlighted;
pub use number::format_number;
pub use text::{committed_text, focus_and_select, focused_text};
pub use text_painter::TextPainter;
pub use texture::{image_settings_menu, paint_swatch};

const RADIUS: f32 = 4.0;
const PADDING: f32 = 6.0;
/// The width of a dropdown that its text cannot use.
const DROPDOWN_MARGINS: f32 = 24.0;

/// A rectangle in which a value is edited.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub id: Id,
    pub rect: Rect,
    pub painter: &'a TextPainter,
    /// Drawn in the field. May be empty.
    pub label: &'a str,
    /// The accessible name.
    pub name: &'a dyn Fn() -> String,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Number {
        range: Option<[f64; 2]>,
        integer: bool,
    },
    Vector(usize),
    Color {
        has_alpha: bool,
    },
    Bool,
    /// A gradient or a curve.
    Ramp,
    Matrix(usize),
    Code {
        /// Set if the text is a whole node file, and not one line.
        language: Option<InlineCode>,
        /// The node's problems, which are shown below a node file.
        problems: &'a [String],
    },
    Options(&'a [String]),
    /// An int that picks one of these names.
    Dropdown(&'a [String]),
    /// `read_as` is the colour space that the image ends up with, where that is known.
    Texture {
        folder: &'a Path,
        services: &'a Services,
        read_as: Option<ColorSpace>,
        is_matcap: bool,
    },
}

pub enum Request {
    Set(Value),
    /// The user wants to choose an image, for the field at this place in the window.
    Browse(Rect),
}

impl Field<'_> {
    pub fn edit(self, ui: &mut Ui, kind: Kind<'_>, value: &Value) -> Option<Request> {
        let channels = value.channels().unwrap_or_default().0;
        let new = match kind {
            Kind::Number { range, integer } => self.number(ui, channels[0], range, integer).map(Value::Number),
            Kind::Vector(width) => self.after_label().vector(ui, &channels[..width]),
            Kind::Color { has_alpha } => self.after_label().color(ui, value, has_alpha),
            Kind::Ramp => {
                if let Value::Ramp(ramp) = value {
                    self.after_label().ramp(ui, ramp)
                } else {
                    None
                }
            }
            Kind::Matrix(side) => self.after_label().matrix(ui, value, side),
            Kind::Code { language, problems } => {
                let text = if let Value::Text(text) = value { text.clone() } else { value.to_string() };
                self.code(ui, &text, language, problems)
            }
            Kind::Bool => self.after_label().switch(ui, channels[0] != 0.0),
            Kind::Options(options) => {
                let name = if let Value::Text(text) = value { text.clone() } else { value.to_string() };
                let picked = self.options(ui, options, &name);
                picked.map(|index| Value::Text(options[index].clone()))
            }
            Kind::Dropdown(names) => {
                let name = names.get(channels[0] as usize).cloned().unwrap_or_else(|| value.to_string());
                self.options(ui, names, &name).map(|index| Value::Number(index as f64))
            }
            Kind::Texture { folder, services, read_as, is_matcap } => {
                return self.texture(ui, &value.as_image().unwrap_or_default(), read_as, is_matcap, folder, services);
            }
        };
        new.map(Request::Set)
    }

    /// Draws the label, and returns the field that remains beside it.
    pub fn after_label(self) -> Self {
        self.after_label_within(0.5 * self.rect.width())
    }

    fn after_label_within(self, most: f32) -> Self {
        if self.label.is_empty() {
            return self;
        }
        let drawn = self.painter.text(self.rect.left_center() + vec2(2.0, 0.0), Align2::LEFT_CENTER, self.label, most);
        let left = (drawn.right() + PADDING).max(self.rect.left() + 0.28 * self.rect.width());
        Self { rect: self.rect.with_min_x(left), label: "", ..self }
    }

    fn vector(self, ui: &mut Ui, channels: &[f64]) -> Option<Value> {
        let step = (self.rect.width() + 2.0) / channels.len() as f32;
        let mut changed = None;
        for (position, &channel) in channels.iter().enumerate() {
            let corner = self.rect.min + vec2(step * position as f32, 0.0);
            let rect = Rect::from_min_size(corner, vec2(step - 2.0, self.rect.height()));
            let name = || format!("{} {}", (self.name)(), ["x", "y", "z", "w"][position]);
            let field = Field { id: self.id.with(position), rect, name: &name, ..self };
            if let Some(number) = field.number(ui, channel, None, false) {
                changed.get_or_insert_with(|| channels.to_vec())[position] = number;
            }
        }
        changed.map(Value::Vector)
    }

    fn switch(self, ui: &Ui, is_on: bool) -> Option<Value> {
        let rect = Rect::from_min_size(pos2(self.rect.right() - 30.0, self.rect.center().y - 8.0), vec2(30.0, 16.0));
        let response = ui.interact(rect, self.id, Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, (self.name)()));
        self.painter.rect_filled(rect, 8.0, if is_on { theme::FILL } else { theme::FIELD });
        let knob = rect.center() + vec2(if is_on { 7.0 } else { -7.0 }, 0.0);
        self.painter.circle_filled(knob, 5.5, if is_on { theme::TEXT } else { theme::DIM });
        response.clicked().then_some(Value::Bool(!is_on))
    }

    /// Returns the index of the option that was picked.
    fn options(self, ui: &Ui, options: &[String], chosen: &str) -> Option<usize> {
        let title = title_of(chosen);
        // A short choice leaves more of the row to a long label.
        let needed = self.painter.width_of(&title) + DROPDOWN_MARGINS + 2.0 * PADDING;
        let field = self.after_label_within((self.rect.width() - needed).max(0.5 * self.rect.width()));
        let response = field.button(ui, WidgetType::ComboBox);
        let start = field.rect.left_center() + vec2(PADDING, 0.0);
        field.painter.text(start, Align2::LEFT_CENTER, &title, field.rect.width() - DROPDOWN_MARGINS);
        field.painter.chevron(field.rect.right_center() - vec2(10.0, 0.0), true, theme::DIM);
        let menu = Popup::menu(&response).show(|ui| {
            let mut picked = None;
            for (index, option) in options.iter().enumerate() {
                if ui.selectable_label(*option == chosen, title_of(option)).clicked() {
                    picked = Some(index);
                }
            }
            picked
        });
        menu?.inner
    }

    /// Draws the field's background as a button.
    pub fn button(self, ui: &Ui, kind: WidgetType) -> Response {
        let response = ui.interact(self.rect, self.id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(kind, true, (self.name)()));
        self.background(&response);
        response
    }

    fn background(self, response: &Response) {
        let stroke =
            if response.hovered() || response.has_focus() { Stroke::new(1.0, theme::HOVER) } else { Stroke::NONE };
        self.painter.rect(self.rect, RADIUS, theme::FIELD, stroke, eframe::egui::StrokeKind::Inside);
    }
}

/// For a popup that may hold a colour picker. The eyedropper's click lands outside, and must not close it.
pub fn close_behavior(ctx: &Context) -> PopupCloseBehavior {
    if eyedropper::is_active(ctx) { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside }
}

/// Opens below its button, or else beside it. Above a parameter it would hide the preview.
fn popup(button: &Response) -> Popup<'_> {
    Popup::from_toggle_button_response(button).close_behavior(close_behavior(&button.ctx)).align_alternatives(&[
        RectAlign::BOTTOM_END,
        RectAlign::LEFT_START,
        RectAlign::LEFT_END,
        RectAlign::LEFT,
        RectAlign::TOP_START,
    ])
}
