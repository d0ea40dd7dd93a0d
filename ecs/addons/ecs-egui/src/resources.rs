//! The tab that edits resources.

use ecs::data::{DataWorld, ResourceData};
use ecs::inspect::AnyResource;
use egui::Ui;

use crate::outcome::Outcome;
use crate::{editor, json};

pub(crate) fn show<W: DataWorld>(ui: &mut Ui, world: &mut W, outcome: &mut Outcome) {
    for resource in ResourceData::<W>::all() {
        // A resource can be large, so it is read only while it is open.
        ui.collapsing(resource.name(), |ui| match resource.get(world) {
            Ok(mut value) => {
                let draft = json::Draft::at(ui.make_persistent_id("draft"));
                if draft.show(ui, outcome, |value| resource.set(world, value)) {
                    return;
                }
                if editor::edit(ui, resource.name(), &mut value, outcome) {
                    outcome.edited(resource.set(world, &value));
                }
                draft.button(ui, resource.name(), &value);
            }
            Err(error) => drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string())),
        });
    }
    let mut others =
        AnyResource::<W>::all().filter(|&any| ResourceData::of(any).is_none()).peekable();
    if others.peek().is_some() {
        ui.separator();
        ui.weak("Events, and resources that are not listed as #[data]");
        for other in others {
            ui.label(other.name());
        }
    }
}
