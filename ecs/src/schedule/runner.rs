//! Running a schedule in written order.

use super::batches::OneThread;
use super::error::SystemError;
use super::executor::Executor;
use super::routine::Runnable;
use super::step::Action;
use crate::access::Traits;
use crate::query::ALL_BLOCKS;

/// What the code that `schedule!` generates calls, once for each of its steps in order.
///
/// Only implementations of the unsafe `SystemSet` are ever handed one, and they promise that
/// their calls match their steps.
pub struct Runner<'r> {
    executor: Executor<'r>,
    next: usize,
}

impl<'r> Runner<'r> {
    #[inline]
    pub(super) fn new(executor: Executor<'r>) -> Self {
        Self { next: executor.session.steps.start, executor }
    }

    /// Calls the next system directly.
    #[inline]
    pub fn system<S: Runnable>(&mut self, _system: S) -> Result<bool, SystemError> {
        let node = self.next;
        self.next += 1;
        if const { S::ROUTINE.access.has(Traits::EXCLUSIVE) } {
            self.executor.session.flush(node);
        }
        // SAFETY: `S` is the checked system of this node, and nothing else is running.
        let outcome = unsafe {
            let (env, state) = self.executor.prepare(node);
            let outcome = S::run(&env, state, ALL_BLOCKS);
            if const { S::ROUTINE.access.has(Traits::READS_MARKS) } {
                self.executor.end(node);
            }
            outcome
        };
        if const { S::ROUTINE.access.has(Traits::EXCLUSIVE) } {
            self.executor.session.resume(node);
        }
        self.executor.blame(node, outcome)
    }

    /// Calls the next system, a condition. If it says no, skips the steps inside it.
    #[inline]
    pub fn condition<S: Runnable>(&mut self, system: S) -> Result<bool, SystemError> {
        let node = self.next;
        let verdict = self.system(system)?;
        self.next = self.executor.successor(node, verdict);
        Ok(verdict)
    }

    /// Enters a group.
    #[inline]
    pub fn enter(&mut self) {
        self.next += 1;
    }

    /// Runs the next node from its description: a flush, a `fuse` or a parallel system.
    pub fn step(&mut self) -> Result<(), SystemError> {
        let verdict = self.executor.run_alone::<OneThread>(self.next)?;
        self.next = self.executor.successor(self.next, verdict);
        Ok(())
    }

    /// Runs all remaining nodes from their descriptions.
    pub(super) fn step_to_end(&mut self) -> Result<(), SystemError> {
        while self.next < self.executor.nodes.len() {
            self.step()?;
        }
        Ok(())
    }

    /// Runs the next node that does something, and returns its name and where to go on.
    pub(super) fn step_and_pause(mut self) -> Result<Option<(&'static str, usize)>, SystemError> {
        let nodes = self.executor.nodes;
        while nodes.get(self.next).is_some_and(|node| matches!(node.step.action, Action::Group)) {
            self.enter();
        }
        let Some(node) = nodes.get(self.next) else {
            self.finish();
            return Ok(None);
        };
        if let Err(error) = self.step() {
            self.finish();
            return Err(error);
        }
        self.executor.session.pause(self.next);
        Ok(Some((node.step.name, self.next)))
    }

    /// Applies the run's commands.
    #[inline]
    pub(super) fn finish(self) {
        self.executor.session.finish();
    }
}
