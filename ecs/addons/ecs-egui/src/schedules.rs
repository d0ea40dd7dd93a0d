//! Schedules without their types, and the list of their systems.

use std::any::type_name;
use std::fmt;
use std::time::Duration;

use ecs::inspect::NextStep;
use ecs::{Schedule, SystemError, SystemSet, World};
use egui::{Button, Grid, ProgressBar, RichText, Ui};

use crate::text;

/// A schedule of the world `W`, lent to the inspector for one frame.
pub struct ScheduleRef<'a, W> {
    name: &'static str,
    schedule: Box<dyn Steppable<W> + 'a>,
}

impl<W> fmt::Debug for ScheduleRef<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScheduleRef").field(&self.name).finish()
    }
}

impl<'a, W: World> ScheduleRef<'a, W> {
    /// A schedule that needs no context.
    pub fn new<S: Schedule<World = W> + SystemSet<W>>(schedule: &'a mut S) -> Self {
        Self::lend(schedule, S::step)
    }

    /// A schedule, and the context that its systems get when they are stepped through.
    pub fn with_context<S, C: ?Sized>(schedule: &'a mut S, context: &'a mut C) -> Self
    where
        S: Schedule<World = W> + SystemSet<W, C>,
    {
        Self::lend(schedule, |schedule, world| schedule.step_with(world, context))
    }

    fn lend<S: Schedule<World = W>>(
        schedule: &'a mut S,
        step: impl FnMut(&mut S, &mut W) -> StepResult + 'a,
    ) -> Self {
        let name = text::unqualified(type_name::<S>());
        Self { name, schedule: Box::new(Lent { schedule, step }) }
    }

    pub(crate) fn start_timing(&mut self) {
        self.schedule.start_timing();
    }

    pub(crate) fn next_step(&self) -> NextStep<W> {
        self.schedule.next_step()
    }

    pub(crate) fn step(&mut self, world: &mut W) -> StepResult {
        self.schedule.step(world)
    }
}

type StepResult = Result<Option<&'static str>, SystemError>;

trait Steppable<W> {
    fn start_timing(&mut self);
    fn timings(&self) -> Vec<(&'static str, Duration)>;
    fn next_step(&self) -> NextStep<W>;
    fn step(&mut self, world: &mut W) -> StepResult;
}

struct Lent<'a, S, F> {
    schedule: &'a mut S,
    step: F,
}

impl<S: Schedule, F: FnMut(&mut S, &mut S::World) -> StepResult> Steppable<S::World>
    for Lent<'_, S, F>
{
    fn start_timing(&mut self) {
        self.schedule.set_timed(true);
    }

    fn timings(&self) -> Vec<(&'static str, Duration)> {
        self.schedule.timings().collect()
    }

    fn next_step(&self) -> NextStep<S::World> {
        NextStep::of(self.schedule)
    }

    fn step(&mut self, world: &mut S::World) -> StepResult {
        (self.step)(self.schedule, world)
    }
}

pub(crate) fn step_name<W: World>(step: &NextStep<W>) -> &'static str {
    step.name().unwrap_or("end of frame")
}

/// Shows the schedules, and returns the position of the one that the user wants to step.
pub(crate) fn show<W: World>(
    ui: &mut Ui,
    schedules: &[ScheduleRef<'_, W>],
    is_paused: bool,
) -> Option<usize> {
    if schedules.is_empty() {
        ui.weak("No schedule was passed to the inspector.");
    }
    let is_any_under_way = schedules.iter().any(|schedule| !schedule.next_step().begins_frame());
    let mut chosen = None;
    for (position, ScheduleRef { name, schedule }) in schedules.iter().enumerate() {
        let (next, timings) = (schedule.next_step(), schedule.timings());
        let total = timings.iter().map(|(_, time)| *time).sum();
        ui.horizontal(|ui| {
            // Schedules share the world's command queues, so their frames must not interleave.
            let may_step = !is_any_under_way || !next.begins_frame();
            let button = ui
                .add_enabled(may_step, Button::new("Step"))
                .accessible_name(format!("Step {name}"))
                .on_disabled_hover_text("Another schedule is in the middle of a frame.");
            if button.clicked() {
                chosen = Some(position);
            }
            ui.strong(*name);
            ui.monospace(format!("{total:.1?}"));
        });
        if is_paused {
            ui.label(format!("Next: {}", step_name(&next)));
        }
        let marked = next.name().filter(|_| is_paused);
        Grid::new(("timings", position)).striped(true).show(ui, |ui| {
            show_timings(ui, &timings, total, marked);
        });
        ui.separator();
    }
    chosen
}

fn show_timings(ui: &mut Ui, timings: &[(&str, Duration)], total: Duration, marked: Option<&str>) {
    for &(system, time) in timings {
        let color = match marked == Some(system) {
            true => ui.visuals().warn_fg_color,
            false => ui.visuals().text_color(),
        };
        ui.label(RichText::new(system).color(color));
        if time.is_zero() {
            ui.weak("not run");
        } else {
            ui.monospace(format!("{time:>7.1?}"));
        }
        let share = if total.is_zero() { 0.0 } else { time.div_duration_f32(total) };
        ui.add(ProgressBar::new(share).desired_width(40.0).desired_height(6.0).corner_radius(0));
        ui.end_row();
    }
}
