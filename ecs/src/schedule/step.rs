//! A schedule as it was written: a tree of steps.

use super::batches::Split;
use super::plan::{BatchFn, Routine, Runnable};
use crate::util::span::ProfilerSpan;

/// What a step does.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    System(&'static Routine),
    /// Runs the steps inside it if the system returns true.
    Condition(&'static Routine),
    /// Runs the steps inside it if the first of them, which combines conditions, says so.
    When,
    /// Says whether all, any or none of the conditions inside it hold, and stops once that is known.
    Combine(Combination),
    /// Ends a loop's steps: applies the queued commands, and goes back to the condition.
    Again,
    /// Runs the steps inside it.
    Group,
    /// Runs the systems inside it tile by tile.
    Fuse,
    Flush,
}

/// How conditions combine.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Combination {
    All,
    Any,
    None,
}

/// Steps to put after one that lies within another set.
#[derive(Clone, Copy)]
pub(crate) struct Splice {
    pub(crate) after: &'static str,
    pub(crate) steps: &'static [Step],
}

/// One item of a `schedule!` or `systems!`.
#[derive(Clone, Copy)]
pub struct Step {
    pub(crate) name: &'static str,
    pub(crate) action: Action,
    pub(crate) inside: &'static [Step],
    /// The names of earlier steps that must be over first.
    pub(crate) after: &'static [&'static str],
    pub(crate) split: Option<Split>,
    /// Set on each system that runs in batches, and only there, so that no other compiles it.
    pub(crate) batch: Option<BatchFn>,
    pub(crate) splice: Option<Splice>,
    pub(crate) span: ProfilerSpan,
}

impl Step {
    /// Applies the queued commands.
    pub const FLUSH: Self = Self::new("flush", Action::Flush, &[]);

    /// Goes back to the condition that it is inside.
    pub const AGAIN: Self = Self::new("flush", Action::Again, &[]);

    const fn new(name: &'static str, action: Action, inside: &'static [Self]) -> Self {
        let span = ProfilerSpan::NONE;
        Self { name, action, inside, after: &[], split: None, batch: None, splice: None, span }
    }

    /// Runs a system.
    pub const fn system<S: Runnable>(name: &'static str, _system: S) -> Self {
        Self::new(name, Action::System(S::ROUTINE), &[])
    }

    /// Runs a system that is split into batches, alone or as a part of a `fuse`.
    pub const fn batched_system<S: Runnable>(name: &'static str, system: S) -> Self {
        Self { batch: Some(S::batch), ..Self::system(name, system) }
    }

    /// Runs `inside` if the system returns true.
    pub const fn condition<S: Runnable>(
        name: &'static str,
        _system: S,
        inside: &'static [Self],
    ) -> Self {
        Self::new(name, Action::Condition(S::ROUTINE), inside)
    }

    /// Runs the rest of `inside` if the first of them says so.
    pub const fn when(name: &'static str, inside: &'static [Self]) -> Self {
        Self::new(name, Action::When, inside)
    }

    /// Combines the conditions `inside`.
    pub const fn combine(how: Combination, inside: &'static [Self]) -> Self {
        Self::new("", Action::Combine(how), inside)
    }

    /// Runs `inside`, with `steps` put after the first step in it that has the name `after`.
    pub const fn spliced(
        name: &'static str,
        inside: &'static [Self],
        after: &'static str,
        steps: &'static [Self],
    ) -> Self {
        Self { splice: Some(Splice { after, steps }), ..Self::group(name, inside) }
    }

    /// Runs `inside`.
    pub const fn group(name: &'static str, inside: &'static [Self]) -> Self {
        Self::new(name, Action::Group, inside)
    }

    /// Runs the systems `inside` tile by tile.
    pub const fn fuse(name: &'static str, inside: &'static [Self]) -> Self {
        Self::new(name, Action::Fuse, inside)
    }

    /// Waits for the earlier steps with these names.
    pub const fn after(self, after: &'static [&'static str]) -> Self {
        Self { after, ..self }
    }

    /// Spreads the entities over threads.
    pub const fn parallel(self, split: Split) -> Self {
        Self { split: Some(split), ..self }
    }

    /// Runs within this span.
    pub const fn profiled(self, span: ProfilerSpan) -> Self {
        Self { span, ..self }
    }

    pub(crate) const fn routine(&self) -> Option<&'static Routine> {
        match self.action {
            Action::System(routine) | Action::Condition(routine) => Some(routine),
            _ => None,
        }
    }

    /// The step as it was written, without its `run_if`s.
    pub(super) const fn unconditional(&self) -> &Self {
        match (self.action, self.inside) {
            (Action::Condition(_), [step]) | (Action::When, [_, step]) => step.unconditional(),
            _ => self,
        }
    }

    /// Whether it is the condition of a loop.
    pub(crate) const fn repeats(&self) -> bool {
        matches!(self.inside, [.., Self { action: Action::Again, .. }])
    }
}
