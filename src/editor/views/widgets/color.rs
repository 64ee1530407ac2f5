//! A swatch that opens a colour picker. An intensity above 1 makes the colour brighter than white.

use crate::color::{linear_to_srgb, srgb_to_linear};
use eframe::egui::color_picker::{Alpha, color_picker_hsva_2d};
use eframe::egui::ecolor::{Hsva, hsv_from_rgb, rgb_from_hsv};
use eframe::egui::{Align2, Button, Color32, Context, Id, Rect, Rgba, Ui, WidgetInfo, WidgetType, vec2};

use super::{Field, RADIUS, TextPainter, committed_text, eyedropper};
use crate::editor::services::preferences::make_recent;
use crate::graph::Value;

const WIDTH: f32 = 286.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct PickerColor {
    hsva: Hsva,
    intensity: f64,
}

impl PickerColor {
    pub fn of(value: &Value) -> Self {
        let ([r, g, b, a], width) = value.channels().unwrap_or_default();
        let intensity = r.max(g).max(b).max(1.0);
        let [r, g, b] = [r, g, b].map(|channel| (channel / intensity).max(0.0) as f32);
        let alpha = if width == 4 { a.clamp(0.0, 1.0) as f32 } else { 1.0 };
        Self { hsva: Hsva::from_rgba_unmultiplied(r, g, b, alpha), intensity }
    }

    fn bytes(self) -> Value {
        let [r, g, b, a] = self.hsva.to_srgba_unmultiplied();
        Value::Color { rgb: [r, g, b], alpha: (a < 255).then_some(a) }
    }

    pub fn opaque(self) -> Rgba {
        self.hsva.to_opaque().into()
    }

    pub fn value(self) -> Value {
        if self.intensity == 1.0 {
            return self.bytes();
        }
        let bright = self.hsva.to_rgb().map(|channel| f64::from(channel) * self.intensity);
        let channels = bright.into_iter().chain((self.hsva.a < 1.0).then_some(f64::from(self.hsva.a)));
        Value::Vector(channels.map(|channel| (channel * 1e4).round() / 1e4).collect())
    }
}

/// The colours that were last chosen in any picker, as graph files write them.
#[derive(Clone, Default)]
pub struct RecentColors {
    pub colors: Vec<String>,
    /// The latest colour of the picker that is open, and egui's pass in which that was last shown.
    pending: Option<(String, u64)>,
}

impl RecentColors {
    pub fn restore(ctx: &Context, colors: Vec<String>) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Self { colors, pending: None }));
    }

    /// Adds the colour of a picker that has closed.
    pub fn of(ctx: &Context) -> Self {
        let pass = ctx.cumulative_pass_nr();
        ctx.data_mut(|data| {
            let recent = data.get_temp_mut_or_default::<Self>(Id::NULL);
            if let Some((color, _)) = recent.pending.take_if(|(_, shown)| *shown + 1 < pass) {
                make_recent(&mut recent.colors, color);
            }
            recent.clone()
        })
    }

    fn note_open(ctx: &Context, chosen: Option<&Value>) {
        let pass = ctx.cumulative_pass_nr();
        ctx.data_mut(|data| {
            let pending = &mut data.get_temp_mut_or_default::<Self>(Id::NULL).pending;
            *pending =
                chosen.map(Value::to_string).or(pending.take().map(|(color, _)| color)).map(|color| (color, pass));
        });
    }
}

impl Field<'_> {
    pub(super) fn color(self, ui: &Ui, value: &Value, has_alpha: bool) -> Option<Value> {
        let response = self.button(ui, WidgetType::ColorButton);
        let before = PickerColor::of(value);
        let opaque = before.opaque();
        self.painter.rect_filled(self.rect.shrink(1.0), RADIUS, opaque);
        if before.intensity > 1.0 {
            let ink = if opaque.intensity() > 0.25 { Color32::BLACK } else { Color32::WHITE };
            let times = format!("× {:.2}", before.intensity);
            self.painter.colored(ink).sized(11.0).text(
                self.rect.center(),
                Align2::CENTER_CENTER,
                &times,
                self.rect.width(),
            );
        }
        let popup = super::popup(&response);
        popup.show(|ui| self.picker(ui, value, has_alpha))?.inner
    }

    pub(super) fn picker(self, ui: &mut Ui, value: &Value, has_alpha: bool) -> Option<Value> {
        self.pick(ui, value, |ui, pick| {
            self.controls(ui, pick, has_alpha);
            self.intensity(ui, pick);
        })
    }

    /// A picker with no alpha and no intensity.
    pub fn srgb_picker(self, ui: &mut Ui, rgb: [u8; 3]) -> Option<[u8; 3]> {
        let chosen = self.pick(ui, &Value::Color { rgb, alpha: None }, |ui, pick| self.controls(ui, pick, false))?;
        Some(PickerColor::of(&chosen).hsva.to_srgb())
    }

    fn pick(self, ui: &mut Ui, value: &Value, controls: impl FnOnce(&mut Ui, &mut PickerColor)) -> Option<Value> {
        // Grey has no hue, so the picker keeps its own HSV state for as long as that matches the value.
        let kept = ui.data(|data| data.get_temp::<PickerColor>(self.id)).filter(|pick| pick.value() == *value);
        let before = kept.unwrap_or_else(|| PickerColor::of(value));
        let mut pick = before;
        controls(ui, &mut pick);
        recent_swatches(ui, &mut pick);
        let chosen = (pick != before).then(|| pick.value());
        RecentColors::note_open(ui.ctx(), chosen.as_ref());
        if chosen.is_some() {
            ui.data_mut(|data| data.insert_temp(self.id, pick));
        }
        chosen
    }

    fn controls(self, ui: &mut Ui, pick: &mut PickerColor, has_alpha: bool) {
        ui.spacing_mut().slider_width = WIDTH;
        let mut hsva = pick.hsva;
        if color_picker_hsva_2d(ui, &mut hsva, if has_alpha { Alpha::OnlyBlend } else { Alpha::Opaque })
            && ui.input(|input| !input.events.is_empty())
        {
            pick.hsva = hsva;
        }
        ui.horizontal(|ui| {
            let label = ui.label("Hex");
            let id = self.id.with("hex");
            let typed = committed_text(ui, id, pick.bytes().to_string().trim_matches('"'), "#rrggbb");
            if let Some(field) = ui.ctx().read_response(id) {
                field.labelled_by(label.id);
            }
            let typed = typed.map(|hex| Value::from(format!("#{}", hex.trim_start_matches('#')).as_str()));
            if let Some(color @ Value::Color { .. }) = typed {
                pick.hsva = PickerColor::of(&color).hsva;
            }
            if ui
                .add(Button::selectable(eyedropper::is_active(ui.ctx()), "Eyedropper").frame_when_inactive(true))
                .clicked()
            {
                eyedropper::start(ui.ctx());
            } else if let Some(picked) = eyedropper::update(ui.ctx()) {
                *pick = PickerColor { hsva: Hsva { a: pick.hsva.a, ..Hsva::from(picked) }, intensity: 1.0 };
            }
        });
        self.numbers(ui, pick);
    }

    /// Hue, saturation and value are those of the sRGB colour, as in Blender and Photoshop.
    fn numbers(self, ui: &mut Ui, pick: &mut PickerColor) {
        let (_, row) = ui.allocate_space(vec2(WIDTH, 20.0));
        let (h, s, v) = hsv_from_rgb(pick.hsva.to_rgb().map(linear_to_srgb));
        let mut hsv = [if s > 0.0 { h } else { pick.hsva.h }, s, v];
        for (position, label) in ["Hue", "Sat", "Value"].into_iter().enumerate() {
            let rect = Rect::from_min_size(
                row.min + vec2(position as f32 * (WIDTH + 3.0) / 3.0, 0.0),
                vec2((WIDTH - 6.0) / 3.0, row.height()),
            );
            let shown = (f64::from(hsv[position]) * 1e3).round() / 1e3;
            if let Some(new) = self.slider(ui, rect, label, shown, [0.0, 1.0]) {
                hsv[position] = (new as f32).clamp(0.0, 1.0);
                let edited = Hsva::from_rgb(rgb_from_hsv(hsv.into()).map(srgb_to_linear));
                pick.hsva = Hsva { a: pick.hsva.a, h: if edited.s > 0.0 { edited.h } else { hsv[0] }, ..edited };
            }
        }
    }

    fn intensity(self, ui: &mut Ui, pick: &mut PickerColor) {
        let (_, rect) = ui.allocate_space(vec2(WIDTH, 20.0));
        let changed = self.slider(ui, rect, "Intensity", pick.intensity, [1.0, 8.0]);
        pick.intensity = changed.unwrap_or(pick.intensity).max(0.0);
    }

    fn slider(self, ui: &mut Ui, rect: Rect, label: &str, value: f64, range: [f64; 2]) -> Option<f64> {
        let painter = TextPainter::new(ui.painter(), 1.0);
        let field = Field { id: self.id.with(label), rect, painter: &painter, label, name: &|| label.to_owned() };
        field.number(ui, value, Some(range), false)
    }
}

fn recent_swatches(ui: &mut Ui, pick: &mut PickerColor) {
    let colors = RecentColors::of(ui.ctx()).colors;
    if colors.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for written in colors {
            let color = PickerColor::of(&Value::parse(&written));
            let name = written.trim_matches('"');
            let swatch = ui.add(Button::new("").fill(color.opaque()).min_size(vec2(25.0, 20.0))).on_hover_text(name);
            swatch.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Recent {name}")));
            if swatch.clicked() {
                *pick = color;
            }
        }
    });
}
