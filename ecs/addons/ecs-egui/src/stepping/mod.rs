//! Running one step of a schedule, and finding out what it changed.
//!
//! Whatever the step can write is recorded before it, and compared after it. In a large world
//! either takes several frames, through which the paused world stands still.

mod difference;
mod report;
mod sample;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use ecs::data::{DataWorld, ResourceData};
use ecs::inspect::{self, AnyComponent, AnyResource};
use ecs::value::Value;

pub(crate) use self::report::Report;
use self::report::{Line, Section};
use self::sample::{Sample, Subject};
use crate::budget::Budget;
use crate::schedules::{ScheduleRef, step_name};
use crate::text;

/// A step that is under way.
pub(crate) struct Stepping<W> {
    /// The position of its schedule.
    schedule: usize,
    subjects: Vec<Subject<W>>,
    resources: Vec<ResourceData<W>>,
    /// For each block that is recorded and not yet compared, a sample of each subject.
    before: VecDeque<Vec<Sample>>,
    has_run: bool,
    next_block: usize,
    block_count: usize,
    /// It has a section for each subject.
    report: Report,
}

impl<W: DataWorld> Stepping<W> {
    pub(crate) fn new(world: &W, position: usize, schedule: &ScheduleRef<'_, W>) -> Self {
        let step = schedule.next_step();
        let reaches_all = step.is_exclusive() || step.may_fail();
        let components = AnyComponent::all().filter(|&c| reaches_all || step.writes(c));
        let existence = reaches_all.then_some(Subject::Existence);
        let subjects = Vec::from_iter(existence.into_iter().chain(components.map(Subject::of)));
        let resources = AnyResource::all().filter(|&any| reaches_all || step.writes_resource(any));
        let resources = Vec::from_iter(resources.filter_map(ResourceData::of));

        let unread_components = subjects.iter().filter_map(|subject| match subject {
            Subject::Printed(component) if step.writes(*component) && !component.is_debug() => {
                (!component.is_tag()).then(|| component.name())
            }
            _ => None,
        });
        let unread_shared = AnyResource::all()
            .filter(|&any| step.writes_resource(any) && ResourceData::of(any).is_none())
            .map(AnyResource::name);
        let report = Report {
            step: step_name(&step),
            error: None,
            sections: subjects.iter().map(|subject| Section::new(subject.name())).collect(),
            resources: Vec::new(),
            unread: unread_components.chain(unread_shared).collect(),
            queues_commands: step.queues_commands(),
        };
        Self {
            schedule: position,
            subjects,
            resources,
            before: VecDeque::new(),
            has_run: false,
            next_block: 0,
            block_count: inspect::block_count(world),
            report,
        }
    }

    /// From 0 to 1.
    pub(crate) fn progress(&self) -> f32 {
        (f32::from(self.has_run) + self.next_block as f32 / self.block_count.max(1) as f32) / 2.0
    }

    /// Does a frame's worth of the work. It ends without a report if the schedule is gone.
    pub(crate) fn advance(
        mut self,
        world: &mut W,
        schedules: &mut [ScheduleRef<'_, W>],
        budget: Budget,
    ) -> ControlFlow<Option<Report>, Self> {
        loop {
            self.block_count = inspect::block_count(world).max(self.next_block + self.before_len());
            match (self.has_run, self.next_block < self.block_count) {
                (false, true) => self.record_block(world),
                (false, false) => match schedules.get_mut(self.schedule) {
                    Some(schedule) => self.run(world, schedule),
                    None => return ControlFlow::Break(None),
                },
                (true, true) => self.compare_block(world),
                (true, false) => return ControlFlow::Break(Some(self.report)),
            }
            if budget.is_spent() {
                return ControlFlow::Continue(self);
            }
        }
    }

    /// The recorded blocks that are still to be compared. A step can leave the world with fewer.
    fn before_len(&self) -> usize {
        if self.has_run { self.before.len() } else { 0 }
    }

    fn record_block(&mut self, world: &W) {
        let samples = self.subjects.iter().map(|subject| subject.sample(world, self.next_block));
        self.before.push_back(samples.collect());
        self.next_block += 1;
    }

    fn run(&mut self, world: &mut W, schedule: &mut ScheduleRef<'_, W>) {
        let read = |world: &W| -> Vec<Option<Value>> {
            self.resources.iter().map(|resource| resource.get(world).ok()).collect()
        };
        let before = read(world);
        self.report.error = schedule.step(world).err().map(|error| error.to_string());
        for (resource, values) in self.resources.iter().zip(before.into_iter().zip(read(world))) {
            match values {
                (Some(old), Some(new)) if old == new => {}
                (Some(old), Some(new)) => {
                    self.report.resources.push((resource.name(), difference::between(&old, &new)));
                }
                _ => self.report.unread.push(resource.name()),
            }
        }
        (self.has_run, self.next_block) = (true, 0);
    }

    fn compare_block(&mut self, world: &W) {
        let mut before = self.before.pop_front().unwrap_or_default().into_iter();
        for (subject, section) in self.subjects.iter().zip(&mut self.report.sections) {
            let (old, new) =
                (before.next().unwrap_or_default(), subject.sample(world, self.next_block));
            if old == new {
                continue;
            }
            for (entity, change) in old.changes(&new) {
                // That an entity is gone says all about its components.
                if matches!(subject, Subject::Existence) || world.contains(entity) {
                    section.note(subject.verb(change), || Line {
                        entity,
                        label: text::entity(world, entity),
                        change: subject.describe(change),
                    });
                }
            }
        }
        self.next_block += 1;
    }
}
