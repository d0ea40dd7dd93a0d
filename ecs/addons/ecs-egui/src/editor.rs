//! Widgets for the fields of a value.
//!
//! They know nothing of the value's type. The world checks an edit when it is written back.

use std::ops::Range;

use ecs::value::{Kind, Value};
use egui::{CollapsingHeader, DragValue, Key, TextEdit, Ui};

use crate::outcome::Outcome;
use crate::text;

/// A `DragValue` works in `f64`, which would round a larger integer.
const LARGEST_DRAGGED: u128 = 1 << f64::MANTISSA_DIGITS;

/// The entries of a list or map that are shown at a time.
const PAGE: usize = 50;

/// Lists and maps with more entries than this start out closed.
const SHORT: usize = 4;

/// Shows `value`, and says whether the user changed it. Each widget's accessible name is its
/// dotted path, which starts with `path`.
pub(crate) fn edit(ui: &mut Ui, path: &str, value: &mut Value, outcome: &mut Outcome) -> bool {
    let mut changed = false;
    match &mut value.kind {
        Kind::List(items) => {
            for position in page(ui, path, items.len()) {
                changed |= field(ui, path, &position.to_string(), &mut items[position], outcome);
            }
        }
        Kind::Map(entries) => {
            for position in page(ui, path, entries.len()) {
                let (key, value) = &mut entries[position];
                changed |= field(ui, path, key, value, outcome);
            }
        }
        Kind::Variant(name, contents) => changed = field(ui, path, name, contents, outcome),
        _ => changed = ui.horizontal(|ui| scalar(ui, path, value, outcome)).inner,
    }
    changed
}

fn field(ui: &mut Ui, parent: &str, key: &str, value: &mut Value, outcome: &mut Outcome) -> bool {
    let path = format!("{parent}.{key}");
    let (title, len) = match &value.kind {
        Kind::List(items) => (format!("{key} [{}]", text::count(items.len())), items.len()),
        Kind::Map(entries) => (key.to_owned(), entries.len()),
        Kind::Variant(..) => (key.to_owned(), 1),
        _ => {
            let row = ui.horizontal(|ui| {
                ui.label(key);
                scalar(ui, &path, value, outcome)
            });
            return row.inner;
        }
    };
    let header = CollapsingHeader::new(title).id_salt(&path).default_open(len <= SHORT);
    header.show(ui, |ui| edit(ui, &path, value, outcome)).body_returned == Some(true)
}

/// The entries to show of `len`, with a way to choose others if they do not all fit.
fn page(ui: &mut Ui, path: &str, len: usize) -> Range<usize> {
    if len <= PAGE {
        return 0..len;
    }
    let id = ui.make_persistent_id((path, "page"));
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    let chooser = DragValue::new(&mut first).range(0..=len - PAGE).prefix("from entry ");
    ui.add(chooser).accessible_name(format!("First entry of {path}"));
    ui.data_mut(|data| data.insert_temp(id, first));
    first..first + PAGE
}

fn scalar(ui: &mut Ui, path: &str, value: &mut Value, outcome: &mut Outcome) -> bool {
    let edited = match value.kind {
        Kind::Bool(mut flag) => {
            ui.checkbox(&mut flag, "").accessible_name(path);
            Some(flag.into())
        }
        Kind::Int(number) if number.unsigned_abs() < LARGEST_DRAGGED => {
            let mut number = number as i64;
            drag(ui, path, DragValue::new(&mut number).speed(0.2));
            Some(number.into())
        }
        Kind::Float(mut number) if number.is_finite() => {
            // With fewer digits, clicking into the field and out again would round it.
            let exact = |number: f64, _| format!("{number:?}");
            drag(ui, path, DragValue::new(&mut number).speed(0.05).custom_formatter(exact));
            Some(number.into())
        }
        Kind::Int(number) => typed(ui, path, &number.to_string(), 160.0),
        Kind::Float(number) => typed(ui, path, &number.to_string(), 60.0),
        Kind::Text(ref text) => typed(ui, path, text, 160.0),
        Kind::Entity(entity) => {
            let edited = typed(ui, path, &entity.to_string(), 60.0);
            if ui.link("show").accessible_name(format!("Show {path}")).clicked() {
                outcome.visit = Some(entity);
            }
            edited
        }
        _ => {
            ui.weak(text::value(value));
            None
        }
    };
    edited.filter(|edited| edited != value).map(|edited| *value = edited).is_some()
}

fn drag(ui: &mut Ui, path: &str, widget: DragValue<'_>) {
    ui.add(widget.update_while_editing(false).clamp_existing_to_range(false)).accessible_name(path);
}

/// A text field that gives its text once the user leaves it, since half of a variant's name or
/// of a handle would be refused.
fn typed(ui: &mut Ui, path: &str, current: &str, width: f32) -> Option<Value> {
    let id = ui.make_persistent_id(path);
    let pending: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let mut text = pending.clone().unwrap_or_else(|| current.to_owned());
    let field = match current.contains('\n') {
        true => TextEdit::multiline(&mut text),
        false => TextEdit::singleline(&mut text),
    };
    let response = ui.add(field.id(id).desired_width(width)).accessible_name(path);
    if pending.is_none() && !response.changed() {
        return None;
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (response.lost_focus() && !is_cancelled).then(|| text.into())
}
