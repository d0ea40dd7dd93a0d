//! Running one node of a schedule.

use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::{self, NonNull};
use core::time::Duration;

use super::batches::{Batches, OneThread, Split, Spread};
use super::error::SystemError;
use super::node::Node;
use super::outcome::Outcome;
use super::plan::{Routine, Runnable};
use super::state::{NodeState, Progress, Stopwatch};
use super::step::{Action, Combination};
use crate::access::{Access, Traits};
use crate::query::{ALL_BLOCKS, Env};
use crate::storage::Batching;
use crate::storage::RawWorld;
use crate::system::Session;

/// The blocks that fused systems finish before going on, in a world of so many.
fn tile_size(blocks: usize) -> usize {
    // 1,024 entities stay in the nearest caches. But a world that has to come from further away
    // needs longer streams, or they are not prefetched.
    if blocks < 512 { 16 } else { 128 }
}

/// A value whose use from several threads is justified where it is wrapped.
pub(crate) struct AssertSync<T>(T);

// SAFETY: `new` has the promise.
unsafe impl<T> Sync for AssertSync<T> {}

impl<T> AssertSync<T> {
    /// # Safety
    ///
    /// What is done with `value` through the wrapper is sound from any thread.
    pub(crate) unsafe fn new(value: T) -> Self {
        Self(value)
    }

    pub(crate) fn get(&self) -> &T {
        &self.0
    }
}

/// A schedule and a world, borrowed for one run.
pub(crate) struct Executor<'r> {
    pub(crate) session: Session<'r>,
    pub(crate) nodes: &'r [Node],
    states: *mut NodeState,
    stopwatch: Option<Stopwatch>,
    borrow: PhantomData<&'r mut Progress>,
}

impl<'r> Executor<'r> {
    /// Starts where `progress` had got to.
    ///
    /// # Safety
    ///
    /// The schedule was checked for this world, and `context` points at a `&mut` of its context.
    #[inline]
    pub(crate) unsafe fn new(
        progress: &'r mut Progress,
        world: RawWorld<'r>,
        context: *mut u8,
    ) -> Self {
        let Progress { ref nodes, queue_count, stopwatch, .. } = *progress;
        let steps = core::mem::take(&mut progress.next)..nodes.len();
        if stopwatch.is_some() && steps.start == 0 {
            progress.states.iter_mut().for_each(|state| state.time = Duration::ZERO);
        }
        let session = Session::new(world, steps, queue_count, context);
        Self {
            session,
            nodes,
            states: progress.states.as_mut_ptr(),
            stopwatch,
            borrow: PhantomData,
        }
    }

    /// What the system at `node` runs with. Only what its `access` needs is looked up.
    ///
    /// # Safety
    ///
    /// `node` exists. Other threads use it only if it has no state, and neither begin nor end it.
    #[inline(always)]
    pub(super) unsafe fn prepare(&self, node: usize, access: &Access) -> (Env, *mut u8) {
        debug_assert!(node < self.nodes.len());
        let queue = if access.has(Traits::QUEUES) { self.nodes[node].queue } else { 0 };
        // SAFETY: the node has a state, which is borrowed exclusively only if it has parameters.
        // Turns are counted only at barriers.
        unsafe {
            let state = self.states.add(node);
            let mut env = self.session.env(node, queue);
            if access.has(Traits::LOOKS_BACK) {
                let lookback = &(*state).lookback;
                (env.since, env.returned) = (lookback.since(env.tick), &lookback.returned);
            }
            if access.has(Traits::COUNTS_TURNS) {
                let mut around =
                    core::iter::successors(Some(node), |&node| self.nodes[node].parent);
                let head = around.find(|&node| self.nodes[node].step.repeats());
                env.turn = head.map_or(0, |head| (*self.states.add(head)).turns);
            }
            match access.has(Traits::STATEFUL).then(|| (*state).params.as_deref_mut()).flatten() {
                Some(params) => (env, ptr::from_mut(params).cast()),
                None => (env, NonNull::dangling().as_ptr()),
            }
        }
    }

    /// Tells the system at `node` that it is about to run, and says whether to [`end`](Self::end) it.
    ///
    /// # Safety
    ///
    /// `node` has this routine, whose access is granted, and no other thread is using it.
    #[inline(always)]
    unsafe fn begin(&self, node: usize, routine: &Routine) -> bool {
        // SAFETY: the node has a state, which no other thread uses, and only exclusive access
        // changes the entities.
        routine.access.has(Traits::LOOKS_BACK)
            && unsafe {
                let entities = &(*self.session.core().as_ptr()).entities;
                (*self.states.add(node)).lookback.begin(entities, self.session.tick(node));
                // One that is not called has seen nothing.
                routine.is_ready.is_none_or(|is_ready| {
                    let (env, state) = self.prepare(node, routine.access);
                    is_ready(&env, state)
                })
            }
    }

    /// Records that the system at `node` has run.
    ///
    /// # Safety
    ///
    /// `node` exists, and no other thread is using it.
    #[inline(always)]
    unsafe fn end(&self, node: usize) {
        // SAFETY: the node has a state, which no other thread uses.
        unsafe { (*self.states.add(node)).lookback.end(self.session.tick(node)) };
    }

    /// Tells the systems among `nodes` that they are skipped.
    ///
    /// # Safety
    ///
    /// Nothing that conflicts with them runs meanwhile.
    pub(crate) unsafe fn skip(&self, nodes: Range<usize>) {
        for node in nodes.filter(|&node| self.nodes[node].has(Traits::HEEDS_SKIPS)) {
            if let Some(routine) = self.nodes[node].step.routine() {
                // SAFETY: the system's access is granted, and was checked not to be `Exclusive`.
                unsafe {
                    let is_noted =
                        routine.access.has(Traits::ALWAYS_CALLED) && self.begin(node, routine);
                    let (env, state) = self.prepare(node, routine.access);
                    _ = (routine.run)(&Env { is_skipped: true, ..env }, state, ALL_BLOCKS);
                    if is_noted {
                        self.end(node);
                    }
                }
            }
        }
    }

    /// Lets a system that has run pass over the recent events which it has not read.
    ///
    /// # Safety
    ///
    /// As for [`skip`](Self::skip).
    #[inline(always)]
    unsafe fn catch_up(&self, node: usize, access: &Access) {
        if access.has(Traits::HEEDS_SKIPS) && !access.has(Traits::ALWAYS_CALLED) {
            // SAFETY: the caller promises it.
            unsafe { self.skip(node..node + 1) };
        }
    }

    /// Asks the conditions that a node combines, until the answer is known.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run), for all that is inside the node.
    unsafe fn combine<S: Spread>(&self, node: usize, how: Combination) -> Outcome {
        let (mut part, end, decisive) =
            (node + 1, self.nodes[node].end, !matches!(how, Combination::All));
        let mut is_decided = false;
        while part < end && !is_decided {
            // SAFETY: the part's access is granted.
            is_decided = unsafe { self.run::<S>(part) }.map_err(|error| error.error)? == decisive;
            part = self.nodes[part].end;
        }
        // SAFETY: so is that of the rest.
        unsafe { self.skip(part..end) };
        Ok(is_decided == matches!(how, Combination::Any))
    }

    /// Runs a node, but not those inside it unless they are fused. Says whether they should run.
    ///
    /// # Safety
    ///
    /// Nothing that conflicts with the node runs meanwhile, and it is not a barrier unless called
    /// by [`run_alone`](Self::run_alone).
    pub(crate) unsafe fn run<S: Spread>(&self, node: usize) -> Result<bool, SystemError> {
        let step = &self.nodes[node].step;
        let mut outcome = Ok(true);
        let mut work = || match step.action {
            // SAFETY: the schedule was checked, and nothing that conflicts with the node runs.
            Action::Fuse => unsafe {
                self.run_tiled::<S>(node + 1..self.nodes[node].end, step.split)
            },
            // SAFETY: as above.
            Action::System(_) if step.split.is_some() => unsafe {
                self.run_tiled::<S>(node..node + 1, step.split)
            },
            // SAFETY: as above.
            Action::System(routine) | Action::Condition(routine) => unsafe {
                let is_noted = self.begin(node, routine);
                let (env, state) = self.prepare(node, routine.access);
                outcome = (routine.run)(&env, state, ALL_BLOCKS);
                self.catch_up(node, routine.access);
                if is_noted {
                    self.end(node);
                }
            },
            Action::When => {
                // SAFETY: as above.
                outcome = unsafe { self.run::<S>(node + 1) }.map_err(|error| error.error)
            }
            // SAFETY: as above.
            Action::Combine(how) => outcome = unsafe { self.combine::<S>(node, how) },
            Action::Group | Action::Flush | Action::Again => {}
        };
        let mut work = || step.span.around(&mut work);
        match self.stopwatch {
            // SAFETY: the node is this thread's.
            Some(stopwatch) => unsafe { (*self.states.add(node)).time += stopwatch(&mut work) },
            None => work(),
        }
        self.blame(node, outcome)
    }

    /// Runs any node, as [`run`](Self::run) does, while nothing else runs.
    pub(crate) fn run_alone<S: Spread>(&mut self, node: usize) -> Result<bool, SystemError> {
        let is_barrier = self.nodes[node].is_barrier();
        // A loop begins with a flush.
        if is_barrier && self.nodes.get(node + 1).is_some_and(|next| next.step.repeats()) {
            // SAFETY: that node has a state, and nothing else runs.
            unsafe { (*self.states.add(node + 1)).turns = 0 };
        }
        // SAFETY: `self` is exclusive, so nothing else runs.
        Session::run_step(self, node, is_barrier, |executor| unsafe { executor.run::<S>(node) })
    }

    /// Moves on from `node`, given its verdict, and returns the node to run next.
    #[inline]
    pub(crate) fn advance(&mut self, node: usize, verdict: bool) -> usize {
        let Node { ref step, end, parent, heeds_skips, .. } = self.nodes[node];
        let inside = match (step.action, parent) {
            (Action::Again, Some(condition)) => {
                // SAFETY: that node has a state, and nothing else runs.
                let turns = unsafe { &mut (*self.states.add(condition)).turns };
                *turns = turns.saturating_add(1);
                self.session.go_back(end - condition);
                return condition;
            }
            (Action::Fuse, _) => end,
            (Action::When, _) => self.nodes[node + 1].end,
            _ => node + 1,
        };
        if !verdict && heeds_skips && !step.repeats() {
            // SAFETY: `self` is exclusive, so nothing else runs.
            unsafe { self.skip(inside..end) };
        }
        if verdict { inside } else { end }
    }

    #[inline(always)]
    pub(super) fn blame(&self, node: usize, outcome: Outcome) -> Result<bool, SystemError> {
        outcome.map_err(|error| SystemError { system: self.nodes[node].step.name, error })
    }

    /// Runs per-entity systems that cannot fail, over one range of blocks at a time.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run). The systems were checked to be fit for fusing, and if there is a
    /// `split`, for running in parallel.
    unsafe fn run_tiled<S: Spread>(&self, members: Range<usize>, split: Option<Split>) {
        // SAFETY: only exclusive access changes the entities.
        let entities = unsafe { &(*self.session.core().as_ptr()).entities };
        let (entities, blocks) = (entities.len(), entities.block_count());
        let tile_size = tile_size(blocks);
        let run_blocks = |blocks: Range<usize>, batch| {
            let size = if members.len() == 1 { blocks.len().max(1) } else { tile_size };
            let tiles = Batches { blocks, size };
            for tile in 0..tiles.count() {
                for node in members.clone() {
                    let step = &self.nodes[node].step;
                    let Some(routine) = step.routine() else { continue };
                    step.span.around(|| {
                        // SAFETY: nothing that conflicts runs, and no other batch has these blocks.
                        let outcome = unsafe {
                            let (env, state) = self.prepare(node, routine.access);
                            (routine.run)(&Env { batch, ..env }, state, tiles.get(tile))
                        };
                        debug_assert!(outcome.is_ok());
                    });
                }
            }
        };
        let batch_phase = |phase| {
            for node in members.clone() {
                let step = &self.nodes[node].step;
                if let (Some(batch), Some(routine)) = (step.batch, step.routine()) {
                    // SAFETY: the system's access is granted, and no batch is running.
                    unsafe { batch(&self.prepare(node, routine.access).0, phase) };
                }
            }
        };
        for node in members.clone() {
            if let Some(routine) = self.nodes[node].step.routine() {
                // SAFETY: the system's access is granted, and no batch is running.
                unsafe { (*self.states.add(node)).is_noted = self.begin(node, routine) };
            }
        }
        match split {
            Some(split) => {
                let batches = S::plan(split, entities, 0..blocks);
                batch_phase(Batching::Fork(batches.count()));
                // SAFETY: the systems were checked, and each batch has its own blocks and buffers.
                let run_batch =
                    unsafe { AssertSync::new(|batch| run_blocks(batches.get(batch), Some(batch))) };
                S::run(batches.count(), &|batch| run_batch.get()(batch));
                batch_phase(Batching::Join);
            }
            None => run_blocks(0..blocks, None),
        }
        for node in members {
            // SAFETY: the batches are over.
            unsafe {
                self.skip(node..node + 1);
                if (*self.states.add(node)).is_noted {
                    self.end(node);
                }
            }
        }
    }
}

impl<'r> AsMut<Session<'r>> for Executor<'r> {
    fn as_mut(&mut self) -> &mut Session<'r> {
        &mut self.session
    }
}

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

    /// Calls the next system directly. What is inlined is small: its loops are functions of their own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn system<S: Runnable>(&mut self, _system: S) -> Result<bool, SystemError> {
        // Only its description has the span.
        if cfg!(feature = "profiling") {
            return self.step();
        }
        let node = self.next;
        self.next += 1;
        let is_barrier = const { S::ROUTINE.access.has(Traits::EXCLUSIVE) };
        // SAFETY: `S` is the checked system of this node, and nothing else is running.
        let outcome = Session::run_step(
            &mut self.executor,
            node,
            is_barrier,
            #[inline(always)]
            |executor| unsafe {
                let is_noted = const { S::ROUTINE.access.has(Traits::LOOKS_BACK) }
                    && executor.begin(node, S::ROUTINE);
                let (env, state) = executor.prepare(node, S::ROUTINE.access);
                let outcome = S::run(&env, state, ALL_BLOCKS);
                if const { S::ROUTINE.access.has(Traits::HEEDS_SKIPS) } {
                    executor.catch_up(node, S::ROUTINE.access);
                }
                if is_noted {
                    executor.end(node);
                }
                outcome
            },
        );
        self.executor.blame(node, outcome)
    }

    /// Calls the next system, a condition. If it says no, skips the steps inside it.
    #[inline]
    pub fn condition<S: Runnable>(&mut self, system: S) -> Result<bool, SystemError> {
        let node = self.next;
        let verdict = self.system(system)?;
        self.next = self.executor.advance(node, verdict);
        Ok(verdict)
    }

    /// Enters a group.
    #[inline]
    pub fn enter(&mut self) {
        self.next += 1;
    }

    /// Runs the next node from its description, such as a flush, a `fuse` or a parallel system. Says
    /// whether the steps inside it are to run.
    pub fn step(&mut self) -> Result<bool, SystemError> {
        let verdict = self.executor.run_alone::<OneThread>(self.next)?;
        self.next = self.executor.advance(self.next, verdict);
        Ok(verdict)
    }

    /// Runs the next node and all that is inside it, from their descriptions.
    pub fn step_over(&mut self) -> Result<(), SystemError> {
        let end = self.executor.nodes[self.next].end;
        while self.next < end {
            self.step()?;
        }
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
