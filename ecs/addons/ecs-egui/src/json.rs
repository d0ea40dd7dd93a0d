//! Editing a whole value as JSON, for changes of shape: another variant, `None` to `Some`, a
//! longer list, or a component that has no default.

use ecs::value::{Kind, Value, ValueError};
use egui::{Id, TextEdit, Ui};

use crate::outcome::Outcome;

/// Text that is being typed. It lives in egui's memory until it is applied or cancelled.
#[derive(Clone, Copy)]
pub(crate) struct Draft(Id);

impl Draft {
    pub(crate) fn at(id: Id) -> Self {
        Self(id)
    }

    pub(crate) fn is_open(self, ui: &Ui) -> bool {
        self.text(ui).is_some()
    }

    pub(crate) fn open(self, ui: &Ui, value: &Value) {
        let mut value = value.clone();
        spell_out(&mut value);
        let text = serde_json::to_string_pretty(&value).expect("a value's keys are strings");
        ui.data_mut(|data| data.insert_temp(self.0, text));
    }

    /// A button that opens the draft with `value`.
    pub(crate) fn button(self, ui: &mut Ui, name: &str, value: &Value) {
        if ui.small_button("JSON").accessible_name(format!("Edit {name} as JSON")).clicked() {
            self.open(ui, value);
        }
    }

    /// Shows the draft if it is open, and says whether it was. A refused draft stays open.
    pub(crate) fn show(
        self,
        ui: &mut Ui,
        outcome: &mut Outcome,
        apply: impl FnOnce(&Value) -> Result<(), ValueError>,
    ) -> bool {
        let Some(mut text) = self.text(ui) else { return false };
        // Above the text, which can be very long.
        let buttons = ui.horizontal(|ui| (ui.button("Apply"), ui.button("Cancel"))).inner;
        ui.add(TextEdit::multiline(&mut text).code_editor()).accessible_name("JSON");
        let is_done = match buttons {
            (confirm, _) if confirm.clicked() => match serde_json::from_str(&text) {
                Ok(value) => outcome.edited(apply(&value)),
                Err(error) => outcome.edited(Err(format!("not JSON: {error}"))),
            },
            (_, cancel) => cancel.clicked(),
        };
        ui.data_mut(|data| match is_done {
            true => data.remove::<String>(self.0),
            false => drop(data.insert_temp(self.0, text)),
        });
        true
    }

    fn text(self, ui: &Ui) -> Option<String> {
        ui.data(|data| data.get_temp(self.0))
    }
}

/// Turns what JSON would obscure or lose into text, which is read back as the same thing.
fn spell_out(value: &mut Value) {
    match &mut value.kind {
        Kind::Entity(entity) => *value = entity.to_string().into(),
        Kind::Float(number) if !number.is_finite() => *value = number.to_string().into(),
        Kind::Int(number) if !(i64::MIN.into()..=u64::MAX.into()).contains(number) => {
            *value = number.to_string().into();
        }
        Kind::List(items) => items.iter_mut().for_each(spell_out),
        Kind::Map(entries) => entries.iter_mut().for_each(|(_, value)| spell_out(value)),
        Kind::Variant(_, contents) => spell_out(contents),
        _ => {}
    }
}
