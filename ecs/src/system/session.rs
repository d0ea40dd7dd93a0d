//! The bookkeeping of one run: ticks, command queues, and tidying up after a panic.

use core::ops::Range;
use core::ptr::NonNull;

use crate::query::Env;
use crate::storage::{Core, Queue, RawWorld};

/// A run of numbered steps on a world.
///
/// A step's tick follows from its number, so marks are the same in whatever order independent
/// steps are run.
pub(crate) struct Session<'w> {
    world: RawWorld<'w>,
    /// The tick of step 0.
    base: u64,
    /// The first step to run, and the one after the last.
    pub(crate) steps: Range<usize>,
    queue_count: usize,
    queues: *mut Queue,
    context: *mut u8,
    was_running: bool,
    is_finished: bool,
}

impl<'w> Session<'w> {
    /// Starts at the step `steps.start`, which begins a frame if it is the first.
    #[inline]
    pub(crate) fn new(
        mut world: RawWorld<'w>,
        steps: Range<usize>,
        queue_count: usize,
        context: *mut u8,
    ) -> Self {
        let here = Some(world.core.addr());
        let was_running = core::mem::replace(&mut world.clock.running_at, here) == here;
        if !was_running && steps.start == 0 {
            world.clock.frame += 1;
        }
        let base = world.clock.tick.wrapping_sub(steps.start as u64);
        let queues = world.queues(queue_count);
        Self { world, base, steps, queue_count, queues, context, was_running, is_finished: false }
    }

    #[inline(always)]
    pub(crate) fn tick(&self, step: usize) -> u64 {
        self.base.wrapping_add(step as u64)
    }

    /// Lets time go on, although the run goes back by so many steps.
    pub(crate) fn go_back(&mut self, steps: usize) {
        self.base = self.base.wrapping_add(steps as u64);
    }

    /// What a system finds at `step`, if it has never run. `queue` matters only if it has commands.
    #[inline(always)]
    pub(crate) fn env(&self, step: usize, queue: usize) -> Env {
        Env {
            queue: self.queues.wrapping_add(queue),
            context: self.context,
            ..Env::new(self.world.core, self.world.shared, self.tick(step))
        }
    }

    /// Other systems may be using the core, so only single fields may be borrowed through this.
    pub(crate) fn core(&self) -> NonNull<Core> {
        self.world.core
    }

    /// Runs `work` as `step` of the owner's session. For a barrier the queued commands are applied
    /// first, and `work` may run schedules on the world, or replace it.
    #[inline(always)]
    pub(crate) fn run_step<T: AsMut<Self>, R>(
        owner: &mut T,
        step: usize,
        is_barrier: bool,
        work: impl FnOnce(&T) -> R,
    ) -> R {
        if is_barrier {
            owner.as_mut().flush(step);
        }
        let output = work(owner);
        if is_barrier {
            owner.as_mut().resume(step);
        }
        output
    }

    fn flush(&mut self, step: usize) {
        self.world.clock.tick = self.tick(step);
        self.world.flush();
        self.resume(step);
    }

    fn resume(&mut self, step: usize) {
        self.base = self.world.clock.tick.wrapping_sub(step as u64);
        self.world.clock.running_at = Some(self.world.core.addr());
        self.queues = self.world.queues(self.queue_count);
    }

    /// Ends the run, and applies its commands.
    #[inline]
    pub(crate) fn finish(mut self) {
        self.world.clock.tick = self.tick(self.steps.end);
        self.world.flush();
        self.is_finished = true;
    }

    /// Stops before the step `next`, and leaves the commands queued.
    pub(crate) fn pause(mut self, next: usize) {
        self.world.clock.tick = self.tick(next);
        self.is_finished = true;
    }
}

impl AsMut<Self> for Session<'_> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Drop for Session<'_> {
    #[inline]
    fn drop(&mut self) {
        self.world.clock.running_at = self.was_running.then_some(self.world.core.addr());
        if !self.is_finished {
            self.world.clock.tick = self.world.clock.tick.max(self.tick(self.steps.end));
            self.world.discard_commands();
        }
    }
}
