//! The graph's parameters: their values, their order and their settings.

use eframe::egui::{
    self, Align2, CursorIcon, Id, Popup, PopupCloseBehavior, Pos2, Rect, Response, ScrollArea, Sense, Stroke, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};

use super::parameter_settings;
use crate::diagnostic::Subject;
use crate::editor::views::command::Command;
use crate::editor::views::drop_target::DropTarget;
use crate::editor::views::widgets::{Field, Kind, Request, TextPainter};
use crate::editor::views::{ViewContext, theme};
use crate::graph::{Edit, Graph, Param, ParamType, Value, free_name};
use crate::library::{Type, title_of};

/// A parameter, by name, while it is dragged.
pub struct DraggedParam(pub String);

pub fn show(ui: &mut Ui, view: ViewContext<'_>) {
    let graph = view.document.graph();
    let mut list = List { graph, view, edits: Vec::new() };
    super::padded(ui, |ui| {
        ui.horizontal(|ui| {
            if graph.base().is_some() {
                ui.add(
                    egui::Label::new(theme::dim("An arrow marks what this material sets. Click it to reset.").small())
                        .truncate(),
                );
                return;
            }
            ui.menu_button("Add Parameter", |ui| list.add_menu(ui));
            let hint =
                if graph.params().is_empty() { "or right-click any input" } else { "Drag one to the canvas to use it" };
            ui.add(egui::Label::new(theme::dim(hint).small()).truncate());
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| list.rows(ui));
    });
    view.edit(list.edits);
}

struct List<'a> {
    graph: &'a Graph,
    view: ViewContext<'a>,
    edits: Vec<Edit>,
}

impl List<'_> {
    fn add_menu(&mut self, ui: &mut Ui) {
        for kind in ParamType::ALL.into_iter().filter(|&kind| kind != ParamType::Any || self.graph.is_subgraph()) {
            if ui.button(title_of(kind.name())).clicked() {
                let name = free_name(kind.name(), |name| self.graph.is_param_name_taken(name));
                self.edits.push(Edit::SetParam { name, param: Param::new(kind, kind.fallback()) });
            }
        }
        if ui.button("Dropdown").clicked() {
            let mut param = Param::new(ParamType::Int, 0.0);
            param.options = vec!["first".to_owned(), "second".to_owned()];
            self.edits
                .push(Edit::SetParam { name: free_name("choice", |name| self.graph.is_param_name_taken(name)), param });
        }
    }

    /// Ungrouped parameters come first, and then each group in the order of its first member.
    fn rows(&mut self, ui: &mut Ui) {
        let params = self.graph.params();
        let mut order: Vec<usize> = (0..params.len()).collect();
        order.sort_by_cached_key(|&at| {
            params[at].group.as_ref().map(|_| params.values().position(|other| other.group == params[at].group))
        });
        ui.spacing_mut().item_spacing.y = 3.0;
        let mut group = &None;
        for position in order {
            if std::mem::replace(&mut group, &params[position].group) != group {
                ui.add_space(6.0);
                ui.label(theme::heading(group.clone().unwrap_or_default()).size(11.5).color(theme::DIM));
            }
            self.row(ui, position);
        }
    }

    fn row(&mut self, ui: &mut Ui, position: usize) {
        let Some((name, param)) = self.graph.params().get_index(position) else { return };
        let height = if param.kind == Some(ParamType::Texture) { 36.0 } else { 22.0 };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        // The id is by index, so that the settings popup stays open through a rename.
        let id = Id::new((self.view.document.id, "parameter", position));
        let painter = TextPainter::new(ui.painter(), 1.0);
        let (handle, rest) = rect.split_left_right_at_fraction(0.4);
        let (value, more) = rest.split_left_right_at_x(rect.right() - 28.0);

        self.handle(ui, id, handle, name, param);
        self.value(
            ui,
            Field { id: id.with("value"), rect: value, painter: &painter, label: "", name: &|| format!("${name}") },
            name,
            param,
        );
        let more = ui.interact(more, id.with("more"), Sense::click());
        if self.graph.base().is_some() {
            more.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Reset {name}")));
            if self.graph.is_overridden(name) {
                paint_reset_arrow(&painter, more.rect.center() - vec2(2.0, 0.0));
            }
            if more.on_hover_text("Reset to the graph's value").clicked() {
                self.edits.push(Edit::RemoveParam(name.clone()));
            }
            return;
        }
        more.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Settings of {name}")));
        for dot in [-4.0, 0.0, 4.0] {
            painter.circle_filled(
                more.rect.center() + vec2(dot - 2.0, 0.0),
                1.3,
                if more.hovered() { theme::TEXT } else { theme::DIM },
            );
        }
        let settings =
            Popup::from_toggle_button_response(&more).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = settings.show(|ui| parameter_settings::show(ui, id, self.view.document, name, param));
        self.edits.extend(shown.into_iter().flat_map(|shown| shown.inner));
        self.take_drop(&ui.interact(rect.expand2(vec2(0.0, 1.5)), id.with("drop"), Sense::hover()), &painter, position);
    }

    fn handle(&self, ui: &Ui, id: Id, rect: Rect, name: &str, param: &Param) {
        let mut response = ui.interact(rect, id.with("handle"), Sense::drag()).on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Drag {name}")));
        response.dnd_set_drag_payload(DraggedParam(name.to_owned()));
        let problem = self
            .view
            .document
            .problems()
            .find(|problem| matches!(&problem.subject, Subject::Param { name: own, .. } if own == name));
        if let Some(hint) = problem.map(|problem| &problem.message).or(param.description.as_ref()) {
            response = response.on_hover_text(hint);
        }
        let painter =
            TextPainter::new(ui.painter(), 1.0).colored(if problem.is_some() { theme::ERROR } else { theme::TEXT });
        painter.circle_filled(rect.left_center() + vec2(6.0, 0.0), 4.0, theme::type_color(param.kind.map(Into::into)));
        painter.text(
            rect.left_center() + vec2(16.0, 0.0),
            Align2::LEFT_CENTER,
            param.label.as_deref().unwrap_or(name),
            rect.width() - 20.0,
        );
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, id));
            TextPainter::new(&painter, 1.0).tag(pointer + vec2(18.0, 10.0), Align2::LEFT_TOP, name, theme::PARAM);
        }
    }

    fn value(&mut self, ui: &mut Ui, field: Field<'_>, name: &str, param: &Param) {
        let folder = self.graph.folder();
        let subject = Subject::param(name, Some("default"));
        let kind = match param.kind {
            None => return,
            Some(ParamType::Int) if !param.options.is_empty() => Kind::Dropdown(&param.options),
            Some(kind @ (ParamType::Float | ParamType::Int)) => {
                Kind::Number { range: param.range, integer: kind == ParamType::Int }
            }
            Some(ParamType::Bool) => Kind::Bool,
            Some(ParamType::Gradient | ParamType::Curve) => Kind::Ramp,
            Some(ParamType::Any) => match Type::of_param(param).and_then(Type::width) {
                Some(width @ 2..) => Kind::Vector(width),
                _ => Kind::Number { range: param.range, integer: false },
            },
            Some(ParamType::Vec2) => Kind::Vector(2),
            Some(ParamType::Vec3) => Kind::Vector(3),
            Some(ParamType::Vec4) => Kind::Vector(4),
            Some(ParamType::Color) => Kind::Color { has_alpha: true },
            Some(ParamType::Texture) => {
                let checked = self.view.document.checked.as_ref();
                let read_as = checked.and_then(|checked| checked.param_spaces.get(name).copied());
                let is_matcap = checked.is_some_and(|checked| checked.is_matcap(&subject));
                if ui.rect_contains_pointer(field.rect.with_min_x(ui.max_rect().left())) {
                    DropTarget::Image(self.view.document.id, subject.clone()).offer(ui.ctx());
                }
                Kind::Texture { folder: &folder, services: self.view.services, read_as, is_matcap }
            }
        };
        let value = param.image().map(Value::Image).or_else(|| param.value()).unwrap_or(Value::Number(0.0));
        match field.edit(ui, kind, &value) {
            None => {}
            Some(Request::Browse(rect)) => self.view.send(Command::BrowseImages(self.view.document.id, subject, rect)),
            Some(Request::Set(value)) => {
                self.edits.push(Edit::SetParam { name: name.to_owned(), param: param.clone().with_default(value) });
            }
        }
    }

    /// A parameter dropped on a row goes above or below it, and joins its group.
    fn take_drop(&mut self, row: &Response, painter: &TextPainter, position: usize) {
        let Some((dragged, pointer)) = row.dnd_hover_payload::<DraggedParam>().zip(row.ctx.pointer_latest_pos()) else {
            return;
        };
        let Some((from, name, param)) = self.graph.params().get_full(&dragged.0).filter(|(from, ..)| *from != position)
        else {
            return;
        };
        let is_below = pointer.y > row.rect.center().y;
        let y = if is_below { row.rect.bottom() } else { row.rect.top() };
        painter.line_segment([pos2(row.rect.left(), y), pos2(row.rect.right(), y)], Stroke::new(2.0, theme::ACCENT));
        if row.dnd_release_payload::<DraggedParam>().is_some() {
            let mut param = param.clone();
            param.group.clone_from(&self.graph.params()[position].group);
            let index = position + usize::from(is_below) - usize::from(from < position);
            self.edits
                .extend([Edit::SetParam { name: name.clone(), param }, Edit::MoveParam { name: name.clone(), index }]);
        }
    }
}

/// An anticlockwise arrow, as Unity and Godot mark a value that can be reverted.
fn paint_reset_arrow(painter: &TextPainter, centre: Pos2) {
    let stroke = Stroke::new(1.5, theme::ACCENT);
    let arc: Vec<Pos2> = (0..=12).map(|step| centre + 5.0 * Vec2::angled(-2.6 + 0.42 * step as f32)).collect();
    painter.line(vec![arc[0] + vec2(-0.5, -4.0), arc[0], arc[0] + vec2(4.0, 0.0)], stroke);
    painter.line(arc, stroke);
}
