//! The popup with a parameter's name, group and range.

use eframe::egui::{self, Id, Ui, vec2};

use crate::editor::model::document::Document;
use crate::editor::views::theme;
use crate::editor::views::widgets::{Field, TextPainter, committed_text};
use crate::graph::{Edit, Param, ParamType};
use crate::library::title_of;

/// Returns the edits that the user has made.
pub fn show(ui: &mut Ui, id: Id, document: &Document, name: &str, param: &Param) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut edited = param.clone();
    let mut renamed = None;
    let line = |ui: &mut Ui, title: &str, text: &str, hint: &str| {
        let label = ui.label(theme::dim(title));
        let typed = committed_text(ui, id.with(title), text, hint);
        if let Some(field) = ui.ctx().read_response(id.with(title)) {
            field.labelled_by(label.id);
        }
        ui.end_row();
        typed
    };
    egui::Grid::new(id).num_columns(2).show(ui, |ui| {
        renamed = line(ui, "Name", name, "");
        let texts = [
            ("Label", &mut edited.label, name),
            ("Group", &mut edited.group, ""),
            ("Description", &mut edited.description, ""),
        ];
        for (title, text, hint) in texts {
            if let Some(typed) = line(ui, title, text.as_deref().unwrap_or_default(), hint) {
                *text = Some(typed).filter(|typed| !typed.is_empty());
            }
        }
        if param.kind == Some(ParamType::Int)
            && let Some(typed) = line(ui, "Dropdown", &param.options.join(", "), "first, second, third")
        {
            edited.options = split_names(&typed);
        }
        if !param.former_names.is_empty()
            && let Some(typed) = line(ui, "Former Names", &param.former_names.join(", "), "")
        {
            edited.former_names = split_names(&typed);
        }
        if matches!(param.kind, Some(ParamType::Float | ParamType::Int)) && param.options.is_empty() {
            range_row(ui, id, &mut edited.range);
        }
    });
    // Materials and other graphs may refer to it by its saved name.
    if let Some(to) = renamed.as_ref().filter(|to| *to != name) {
        edited.label.take_if(|label| label.eq_ignore_ascii_case(&title_of(name)));
        edited.former_names.retain(|former| former != to);
        if document.is_saved_param(name) {
            edited.former_names.push(name.to_owned());
        }
    }
    if edited != *param {
        edits.push(Edit::SetParam { name: name.to_owned(), param: edited });
    }
    ui.separator();
    if ui.button("Remove").on_hover_text("Inputs that use it keep its value").clicked() {
        edits.push(Edit::RemoveParam(name.to_owned()));
        ui.close();
    } else {
        edits.extend(renamed.map(|to| Edit::RenameParam { from: name.to_owned(), to }));
    }
    edits
}

fn split_names(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// A grid row that turns a range on and edits its ends.
pub fn range_row(ui: &mut Ui, id: Id, range: &mut Option<[f64; 2]>) {
    let mut has_range = range.is_some();
    if ui.checkbox(&mut has_range, theme::dim("Range")).changed() {
        *range = has_range.then_some([0.0, 1.0]);
    }
    let (_, rect) = ui.allocate_space(vec2(168.0, 22.0));
    let painter = TextPainter::new(ui.painter(), 1.0);
    let (low, high) = rect.split_left_right_at_fraction(0.5);
    for (end, (label, rect)) in range.iter_mut().flatten().zip([("Min", low), ("Max", high)]) {
        let field =
            Field { id: id.with(label), rect: rect.shrink(1.0), painter: &painter, label, name: &|| label.to_owned() };
        *end = field.number(ui, *end, None, false).unwrap_or(*end);
    }
    ui.end_row();
}
