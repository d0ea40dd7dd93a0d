//! What a step changed, ready to be shown.

use std::collections::BTreeMap;

use ecs::Entity;
use egui::{CollapsingHeader, Ui};

use crate::outcome::Outcome;
use crate::text;

/// Changes beyond these in one section are only counted.
const ENTITIES_SHOWN: usize = 25;

pub(crate) struct Report {
    pub(super) step: &'static str,
    pub(super) error: Option<String>,
    pub(super) sections: Vec<Section>,
    /// Each resource that changed, and how.
    pub(super) resources: Vec<(&'static str, String)>,
    /// What the step could write or send, but cannot be compared.
    pub(super) unread: Vec<&'static str>,
    pub(super) queues_commands: bool,
}

/// The changes to one component, or to the set of entities.
pub(super) struct Section {
    name: &'static str,
    /// By verb.
    counts: BTreeMap<&'static str, usize>,
    lines: Vec<Line>,
}

pub(super) struct Line {
    pub(super) entity: Entity,
    pub(super) label: String,
    pub(super) change: String,
}

impl Section {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, counts: BTreeMap::new(), lines: Vec::new() }
    }

    pub(super) fn note(&mut self, verb: &'static str, line: impl FnOnce() -> Line) {
        *self.counts.entry(verb).or_default() += 1;
        if self.lines.len() < ENTITIES_SHOWN {
            self.lines.push(line());
        }
    }

    fn show(&self, ui: &mut Ui, outcome: &mut Outcome) {
        let counts = self.counts.iter().map(|(verb, &n)| format!("{} {verb}", text::count(n)));
        let title = format!("{}: {}", self.name, Vec::from_iter(counts).join(", "));
        CollapsingHeader::new(title).id_salt(self.name).default_open(true).show(ui, |ui| {
            for line in &self.lines {
                ui.horizontal_wrapped(|ui| {
                    if ui.link(&line.label).clicked() {
                        outcome.visit = Some(line.entity);
                    }
                    ui.label(&line.change);
                });
            }
            let hidden = self.counts.values().sum::<usize>() - self.lines.len();
            if hidden > 0 {
                ui.weak(format!("and {} more", text::count(hidden)));
            }
        });
    }
}

impl Report {
    pub(crate) fn show(&self, ui: &mut Ui, outcome: &mut Outcome) {
        ui.strong(format!("Ran {}", self.step));
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        let mut sections = self.sections.iter().filter(|s| !s.lines.is_empty()).peekable();
        if sections.peek().is_none() && self.resources.is_empty() {
            ui.label("No change was found.");
        }
        sections.for_each(|section| section.show(ui, outcome));
        for (name, change) in &self.resources {
            ui.label(format!("{name}: {change}"));
        }
        if !self.unread.is_empty() {
            ui.weak(format!("It may also have written or sent: {}", self.unread.join(", ")));
        }
        if self.queues_commands {
            ui.weak("Any commands that it queued show at the next flush, or the end of the frame.");
        }
    }
}
