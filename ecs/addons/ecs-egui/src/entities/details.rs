//! The components of the selected entity.

use ecs::Entity;
use ecs::data::{ComponentData, DataWorld};
use ecs::inspect::{self, AnyComponent};
use ecs::value::Value;
use egui::{Button, Id, ScrollArea, Ui, UiBuilder};

use crate::json::Draft;
use crate::outcome::Outcome;
use crate::{editor, text};

/// Laying out more of a value's `Debug` text than this would hold up the frame.
const LONGEST_PRINTED: usize = 2000;

pub(super) fn show<W: DataWorld>(
    ui: &mut Ui,
    world: &mut W,
    entity: Entity,
    outcome: &mut Outcome,
) {
    if !world.contains(entity) {
        ui.weak(format!("{entity} is not alive."));
        return;
    }
    let drafts = ui.make_persistent_id("drafts");
    ui.strong(format!("Entity {}", text::entity(world, entity)));
    ui.horizontal_wrapped(|ui| {
        ui.menu_button("Add…", |ui| {
            let area = ScrollArea::vertical().max_height(320.0);
            area.show(ui, |ui| show_additions(ui, world, entity, drafts, outcome));
        });
        let mut is_enabled = !world.is_disabled(entity);
        if ui.checkbox(&mut is_enabled, "Enabled").changed() {
            outcome.edited(if is_enabled { world.enable(entity) } else { world.disable(entity) });
        }
        if ui.button("Despawn").clicked() {
            outcome.edited(world.despawn(entity));
        }
    });
    for component in AnyComponent::<W>::all() {
        let draft = draft(drafts, component);
        if component.is_on(world, entity) || draft.is_open(ui) {
            // An id of its own keeps the focus in a field while other components come and go.
            let scope = UiBuilder::new().scope_id(drafts.with(("fields", component.index())));
            ui.scope_builder(scope, |ui| {
                ui.separator();
                show_component(ui, world, entity, component, draft, outcome);
            });
        }
    }
}

fn draft<W: DataWorld>(drafts: Id, component: AnyComponent<W>) -> Draft {
    Draft::at(drafts.with(component.index()))
}

fn show_component<W: DataWorld>(
    ui: &mut Ui,
    world: &mut W,
    entity: Entity,
    component: AnyComponent<W>,
    draft: Draft,
    outcome: &mut Outcome,
) {
    let name = component.name();
    let data = ComponentData::<W>::of(component);
    let value = data.and_then(|data| data.get(world, entity).transpose());
    let heading = ui.horizontal(|ui| {
        ui.strong(name);
        if let Some(Ok(value)) = &value
            && !component.is_tag()
        {
            draft.button(ui, name, value);
        }
        component.is_on(world, entity)
            && ui.small_button("Remove").accessible_name(format!("Remove {name}")).clicked()
    });
    match (data, value) {
        (Some(data), _) if draft.show(ui, outcome, |value| data.set(world, entity, value)) => {}
        _ if component.is_tag() => {}
        (Some(data), Some(Ok(mut value))) => {
            if editor::edit(ui, name, &mut value, outcome) {
                outcome.edited(data.set(world, entity, &value));
            }
        }
        (_, Some(Err(error))) => {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }
        _ => {
            match component.debug(world, entity) {
                Some(value) => ui.monospace(text::shorten(&format!("{value:#?}"), LONGEST_PRINTED)),
                None => ui.weak("Neither Data nor Debug"),
            };
        }
    }
    if heading.inner && component.remove(world, entity) {
        outcome.edit = Some(Ok(()));
    }
}

fn show_additions<W: DataWorld>(
    ui: &mut Ui,
    world: &mut W,
    entity: Entity,
    drafts: Id,
    outcome: &mut Outcome,
) {
    for component in AnyComponent::<W>::all() {
        if component.is_on(world, entity) {
            continue;
        }
        let data = ComponentData::<W>::of(component);
        let button = ui
            .add_enabled(data.is_some(), Button::new(component.name()))
            .accessible_name(format!("Add {}", component.name()))
            .on_disabled_hover_text("Only a component that derives Data can be made here.");
        let Some(data) = data.filter(|_| button.clicked()) else { continue };
        match data.default_value() {
            Ok(Some(value)) => drop(outcome.edited(data.set(world, entity, &value))),
            Ok(None)
                if component.is_tag() && data.set(world, entity, &Value::default()).is_ok() =>
            {
                outcome.edit = Some(Ok(()));
            }
            Ok(None) => draft(drafts, component).open(ui, &example(world, component, data)),
            Err(error) => drop(outcome.edited(Err(error))),
        }
    }
}

/// Something to start from for a component without a default: another entity's, if any has one.
fn example<W: DataWorld>(world: &W, component: AnyComponent<W>, data: ComponentData<W>) -> Value {
    let holder = (0..inspect::block_count(world))
        .find_map(|block| inspect::entities_in(world, block, component.slots(world, block)).next());
    holder.and_then(|holder| data.get(world, holder).ok()?).unwrap_or_default()
}
