//! Notes, and the frames that gather nodes under a title.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Id, Key, PointerButton, Rect, Sense, Stroke, StrokeKind, TextEdit, Ui,
    UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::frame::{CanvasContents, CanvasContext, Interactions};
use super::layout::NoteRect;
use super::node_view::MIN_TEXT_SIZE;
use super::note_color::NoteStyle;
use super::{NoteEdit, point};
use crate::editor::views::theme;
use crate::editor::views::widgets::{TextPainter, focus_and_select};
use crate::graph::{Edit, Graph, Note};

/// The strip along a frame's top that holds its title, and by which it is dragged.
pub const TITLE: f32 = 40.0;
const PADDING: f32 = 12.0;
const TEXT: f32 = 13.0;

pub fn placed(graph: &Graph, id: &str, rect: Rect) -> Option<Edit> {
    let note = Note { at: point(rect.min), size: point(rect.size().to_pos2()), ..graph.notes().get(id)?.clone() };
    Some(Edit::SetNote { id: id.to_owned(), note: Some(note) })
}

impl NoteRect {
    /// The area that responds to the pointer. For a frame, that is only its title.
    pub fn handle(&self) -> Rect {
        if self.is_frame { self.rect.with_max_y(self.rect.top() + TITLE) } else { self.rect }
    }
}

pub(super) fn show(
    ui: &mut Ui,
    painter: &TextPainter,
    contents: CanvasContents<'_>,
    note_edit: &mut Option<NoteEdit>,
    context: &mut CanvasContext<'_>,
    interactions: &mut Interactions,
) {
    let CanvasContents { id, layout, selection } = contents;
    for note_rect in
        layout.note_rects.iter().filter(|note_rect| note_rect.rect.expand(200.0).intersects(painter.clip_rect()))
    {
        let Some(note) = context.graph.notes().get(&note_rect.id) else { continue };
        let id = id.with(("note", &note_rect.id));
        let rect = note_rect.rect;
        let NoteStyle { fill, line, .. } = NoteStyle::of(note);
        let line = if selection.notes.contains(&note_rect.id) { theme::ACCENT } else { line };
        painter.rect(rect, 8.0, fill, Stroke::new(1.2 / painter.zoom.min(1.0), line), StrokeKind::Inside);

        let response = ui.interact(note_rect.handle(), id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &note.text));
        interactions.record(&response, &note_rect.id, true);
        if response.drag_started_by(PointerButton::Primary) {
            // egui reports a drag only after a threshold, so this includes the distance moved until then.
            interactions.shift = ui.input(|input| input.pointer.total_drag_delta()).unwrap_or_default() / painter.zoom;
        } else if response.dragged_by(PointerButton::Primary) {
            interactions.shift = response.drag_delta();
        } else if response.double_clicked() {
            *note_edit = Some(NoteEdit { id: note_rect.id.clone(), text: note.text.clone() });
        }
        resize_grip(ui, id, painter, note_rect, context);

        match note_edit.as_mut().filter(|edit| edit.id == note_rect.id) {
            None => paint_text(painter, note_rect, note),
            Some(NoteEdit { text, .. }) => {
                if !write(ui, id.with("text"), note_rect, text) {
                    context.edits.push(Edit::SetNote {
                        id: note_rect.id.clone(),
                        note: Some(Note { text: text.trim_end().to_owned(), ..note.clone() }),
                    });
                    *note_edit = None;
                }
            }
        }
    }
}

fn paint_text(painter: &TextPainter, note_rect: &NoteRect, note: &Note) {
    let text = note.text.as_str();
    let inner = note_rect.rect.shrink(PADDING);
    if note_rect.is_frame {
        // When zoomed out the title grows upwards, so that it stays readable.
        let start = inner.left_top() + vec2(2.0, TITLE - PADDING - 9.0);
        painter
            .strong()
            .sized(16.0_f32.max((MIN_TEXT_SIZE + 2.0) / painter.zoom))
            .colored(NoteStyle::of(note).title)
            .text(start, Align2::LEFT_BOTTOM, text, inner.width());
    } else {
        let size = TEXT.max((MIN_TEXT_SIZE - 1.0) / painter.zoom);
        let rows = ((inner.height() + PADDING) / (1.22 * size)) as usize;
        if rows > 0 {
            painter.sized(size).lines(inner.min, Align2::LEFT_TOP, text, inner.width(), rows);
        }
    }
}

fn resize_grip(ui: &Ui, id: Id, painter: &TextPainter, note_rect: &NoteRect, context: &mut CanvasContext<'_>) {
    let corner = note_rect.rect.max;
    let grip = Rect::from_two_pos(corner, corner - Vec2::splat(16.0_f32.max(10.0 / painter.zoom)));
    let response = ui.interact(grip, id.with("size"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeNwSe);
    for reach in [9.0, 14.0] {
        let ink = if response.hovered() { theme::TEXT } else { Color32::from_white_alpha(40) };
        painter.line_segment([corner - vec2(reach, 4.0), corner - vec2(4.0, reach)], Stroke::new(1.2, ink));
    }
    if let Some(at) = response
        .interact_pointer_pos()
        .filter(|_| response.dragged_by(PointerButton::Primary) && response.drag_delta() != Vec2::ZERO)
    {
        context.edits.extend(placed(
            context.graph,
            &note_rect.id,
            NoteRect::rect_of(note_rect.rect.min, at - note_rect.rect.min + Vec2::splat(6.0)),
        ));
    }
}

/// Draws the text field. Returns whether the user is still typing.
fn write(ui: &mut Ui, id: Id, note_rect: &NoteRect, text: &mut String) -> bool {
    if !ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default::<bool>(id), true)) {
        focus_and_select(ui.ctx(), id, text);
    }
    let (edit, size) =
        if note_rect.is_frame { (TextEdit::singleline(text), 16.0) } else { (TextEdit::multiline(text), TEXT) };
    let rect = note_rect.handle().shrink(6.0);
    let response = ui
        .new_child(UiBuilder::new().id_salt(id).max_rect(rect))
        .put(rect, edit.id(id).font(FontId::proportional(size)).desired_rows(1).desired_width(f32::INFINITY));
    let goes_on = response.has_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    ui.data_mut(|data| data.insert_temp(id, goes_on));
    goes_on
}

pub fn frame_around(contents: Rect) -> Rect {
    contents.expand(20.0).with_min_y(contents.top() - TITLE)
}
