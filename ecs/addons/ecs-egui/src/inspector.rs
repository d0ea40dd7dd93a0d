//! The widget: a bar of tabs, and the state that they share.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use ecs::Entity;
use ecs::data::DataWorld;
use egui::{ScrollArea, Ui};

use crate::budget::Budget;
use crate::entities::Entities;
use crate::outcome::Outcome;
use crate::schedules::{self, ScheduleRef};
use crate::stepping::{Report, Stepping};
use crate::{memory, resources};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Entities,
    Resources,
    Memory,
    Schedule,
}

/// The state of an inspector for the world `W`. Keep it between frames.
pub struct Inspector<W> {
    tab: Tab,
    entities: Entities<W>,
    is_paused: bool,
    stepping: Option<Stepping<W>>,
    last_step: Option<Report>,
    /// Why the last edit was refused.
    refusal: Option<String>,
    budget: Duration,
}

impl<W: DataWorld> Default for Inspector<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: DataWorld> Inspector<W> {
    /// An inspector that lists the entities, and has not paused.
    pub fn new() -> Self {
        Self {
            tab: Tab::Entities,
            entities: Entities::new(),
            is_paused: false,
            stepping: None,
            last_step: None,
            refusal: None,
            budget: Duration::from_millis(4),
        }
    }

    /// Sets how long a frame may search names or compare values, which is 4 ms at first. What is
    /// left is done in the following frames.
    #[must_use]
    pub fn with_budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Whether the user has paused. The program should then leave the world alone.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Pauses or resumes. A schedule's next run finishes a frame that was partly stepped through.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
        if !paused {
            (self.stepping, self.last_step) = (None, None);
        }
    }

    /// Whether a search or a step is waiting for more frames.
    pub fn is_busy(&self) -> bool {
        self.stepping.is_some() || (self.tab == Tab::Entities && self.entities.is_searching())
    }

    /// The entity whose components are shown. It may have been despawned since.
    pub fn selected(&self) -> Option<Entity> {
        self.entities.selected
    }

    /// Shows the components of `entity`.
    pub fn select(&mut self, entity: Entity) {
        (self.tab, self.entities.selected) = (Tab::Entities, Some(entity));
    }

    /// Fills `ui` with the inspector, and makes the user's edits and steps.
    ///
    /// Pass the same schedules in the same order each time, or none. Their timing is turned on.
    pub fn show(&mut self, ui: &mut Ui, world: &mut W, schedules: &mut [ScheduleRef<'_, W>]) {
        let budget = Budget::start(self.budget);
        schedules.iter_mut().for_each(|schedule| schedule.start_timing());
        if let Some(stepping) = self.stepping.take() {
            match stepping.advance(world, schedules, budget) {
                ControlFlow::Continue(stepping) => self.stepping = Some(stepping),
                ControlFlow::Break(report) => self.last_step = report,
            }
        }

        let mut outcome = Outcome::default();
        self.show_bar(ui);
        ui.separator();
        // An edit in the middle of a step would be put down to the system.
        ui.add_enabled_ui(self.stepping.is_none(), |ui| match self.tab {
            Tab::Entities => self.entities.show(ui, world, budget, &mut outcome),
            Tab::Resources => {
                scroll(ui, "resources", |ui| resources::show(ui, world, &mut outcome))
            }
            Tab::Memory => scroll(ui, "memory", |ui| memory::show(ui, world)),
            Tab::Schedule => self.show_schedules(ui, world, schedules, &mut outcome),
        });

        if let Some(entity) = outcome.visit {
            self.select(entity);
        }
        if let Some(edit) = &outcome.edit {
            self.refusal = edit.clone().err();
        }
        if self.is_busy() || outcome.visit.is_some() || outcome.edit.is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn show_bar(&mut self, ui: &mut Ui) {
        // One scope, so that a notice that comes and goes does not change later widgets' ids.
        ui.vertical(|ui| {
            ui.horizontal_wrapped(|ui| {
                ui.selectable_value(&mut self.tab, Tab::Entities, "Entities");
                ui.selectable_value(&mut self.tab, Tab::Resources, "Resources");
                ui.selectable_value(&mut self.tab, Tab::Memory, "Memory");
                ui.selectable_value(&mut self.tab, Tab::Schedule, "Schedule");
                ui.separator();
                if ui.button(if self.is_paused { "Resume" } else { "Pause" }).clicked() {
                    self.set_paused(!self.is_paused);
                }
                if let Some(stepping) = &self.stepping {
                    ui.weak(format!("Stepping: {:.0}%", stepping.progress() * 100.0));
                }
            });
            if let Some(refusal) = self.refusal.clone() {
                ui.horizontal_wrapped(|ui| {
                    if ui.small_button("Dismiss").clicked() {
                        self.refusal = None;
                    }
                    ui.colored_label(ui.visuals().error_fg_color, refusal);
                });
            }
        });
    }

    fn show_schedules(
        &mut self,
        ui: &mut Ui,
        world: &W,
        schedules: &[ScheduleRef<'_, W>],
        outcome: &mut Outcome,
    ) {
        ui.columns_const(|[left, right]| {
            scroll(left, "schedules", |ui| {
                if let Some(chosen) = schedules::show(ui, schedules, self.is_paused) {
                    self.is_paused = true;
                    self.stepping = Some(Stepping::new(world, chosen, &schedules[chosen]));
                }
            });
            scroll(right, "report", |ui| match &self.last_step {
                Some(report) => report.show(ui, outcome),
                None => drop(ui.weak("Step to see what a system changes.")),
            });
        });
    }
}

impl<W> fmt::Debug for Inspector<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("is_paused", &self.is_paused)
            .field("selected", &self.entities.selected)
            .finish_non_exhaustive()
    }
}

pub(crate) fn scroll(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::both().id_salt(id).auto_shrink(false).show(ui, |ui| ui.vertical(contents));
}
