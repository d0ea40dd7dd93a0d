//! The tab that finds entities and edits their components.

mod details;
mod filter;
mod search;
mod slots;
mod tree;

use ecs::Entity;
use ecs::data::{ComponentData, DataWorld};
use ecs::inspect::AnyComponent;
use egui::{Button, ScrollArea, Sense, TextEdit, Ui, collapsing_header, vec2};

use self::filter::Filter;
use self::search::Search;
use self::tree::{Branching, Expanded, Row, Tree};
use crate::budget::Budget;
use crate::inspector::scroll;
use crate::outcome::Outcome;
use crate::text;

pub(crate) struct Entities<W> {
    pub(crate) selected: Option<Entity>,
    query: String,
    search: Search,
    /// The relation that arranges the list as a tree.
    hierarchy: Option<AnyComponent<W>>,
    expanded: Expanded,
}

impl<W: DataWorld> Entities<W> {
    pub(crate) fn new() -> Self {
        let child_of = ComponentData::<W>::named("ChildOf").ok().map(ComponentData::index);
        Self {
            selected: None,
            query: String::new(),
            search: Search::default(),
            hierarchy: relations().find(|relation| Some(relation.index()) == child_of),
            expanded: Expanded::default(),
        }
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.search.is_incomplete()
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        world: &mut W,
        budget: Budget,
        outcome: &mut Outcome,
    ) {
        ui.columns_const(|[left, right]| {
            left.vertical(|ui| {
                self.show_controls(ui);
                self.show_list(ui, world, budget, outcome);
            });
            scroll(right, "details", |ui| match self.selected {
                // The id keeps half-typed text from passing to the next entity.
                Some(entity) => drop(ui.push_id(entity, |ui| {
                    details::show(ui, world, entity, outcome);
                })),
                None => drop(ui.weak("Select an entity.")),
            });
        });
    }

    fn show_controls(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.query).hint_text("name +With -Without");
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search");
        ui.horizontal_wrapped(|ui| {
            ui.menu_button("With…", |ui| {
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    for component in AnyComponent::<W>::all() {
                        if ui.button(component.name()).clicked() {
                            filter::require(&mut self.query, component);
                        }
                    }
                });
            });
            for relation in relations() {
                let is_chosen = self.hierarchy == Some(relation);
                if ui.selectable_label(is_chosen, format!("Tree of {}", relation.name())).clicked()
                {
                    self.hierarchy = (!is_chosen).then_some(relation);
                    self.expanded = Expanded::default();
                }
            }
        });
    }

    fn show_list(&mut self, ui: &mut Ui, world: &W, budget: Budget, outcome: &mut Outcome) {
        let filter = match Filter::parse(&self.query) {
            Ok(filter) => filter,
            Err(error) => {
                self.search = Search::default();
                ui.colored_label(ui.visuals().error_fg_color, error);
                return;
            }
        };
        let matches = self.search.run(world, &filter, budget);
        let progress = if self.is_searching() { ", searching…" } else { "" };
        let (found, all) = (text::count(matches.len()), text::count(world.len()));
        ui.weak(format!("{found} of {all} entities{progress}"));

        // A match may lie under a parent that does not match, so results are listed flat.
        let hierarchy = self.hierarchy.filter(|_| filter.is_empty());
        let tree = Tree::new(world, matches, hierarchy, &self.expanded);
        let height = ui.spacing().interact_size.y;
        let area = ScrollArea::vertical().id_salt("list").auto_shrink(false);
        area.show_rows(ui, height, tree.len(), |ui, visible| {
            for row in tree.rows(visible) {
                ui.horizontal(|ui| self.show_row(ui, world, row, outcome));
            }
        });
    }

    fn show_row(&mut self, ui: &mut Ui, world: &W, row: Row, outcome: &mut Outcome) {
        let Row { entity, depth, branching } = row;
        ui.spacing_mut().item_spacing.x = 2.0;
        let icon = vec2(ui.spacing().icon_width, ui.spacing().icon_width);
        ui.add_space(depth as f32 * icon.x);
        let mut label = text::entity(world, entity);
        match branching {
            Branching::Leaf => ui.add_space(icon.x + 2.0),
            Branching::Closed | Branching::Open => {
                let is_open = branching == Branching::Open;
                let action = format!("{} {label}", if is_open { "Collapse" } else { "Expand" });
                let toggle = ui.allocate_response(icon, Sense::click()).accessible_name(action);
                collapsing_header::paint_default_icon(ui, is_open.into(), &toggle);
                if toggle.clicked() {
                    self.expanded.toggle(entity);
                }
            }
            Branching::More => {
                if ui.link("more…").accessible_name(format!("More under {label}")).clicked() {
                    self.expanded.show_more(entity);
                }
                return;
            }
        }
        if world.is_disabled(entity) {
            label.push_str(" (disabled)");
        }
        if ui.add(Button::selectable(self.selected == Some(entity), label).truncate()).clicked() {
            outcome.visit = Some(entity);
        }
    }
}

fn relations<W: DataWorld>() -> impl Iterator<Item = AnyComponent<W>> {
    AnyComponent::all().filter(|component| component.is_relation())
}
