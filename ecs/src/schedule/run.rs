//! Running one node of a schedule.

use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::{self, NonNull};
use core::time::Duration;

use super::batches::{Batches, OneThread, Split, Spread};
use super::error::SystemError;
use super::node::Node;
use super::outcome::Outcome;
use super::plan::Runnable;
use super::state::{NodeState, Progress, Stopwatch};
use super::step::Action;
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
    pub(crate) nodes: &'static [Node],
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
        let Progress { nodes, queue_count, stopwatch, .. } = *progress;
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
    /// `node` exists. Other threads use it only if it has no state, and note no run of it.
    #[inline(always)]
    pub(super) unsafe fn prepare(&self, node: usize, access: &Access) -> (Env, *mut u8) {
        debug_assert!(node < self.nodes.len());
        let queue = if access.has(Traits::QUEUES) { self.nodes[node].queue } else { 0 };
        // SAFETY: the node has a state, which is borrowed exclusively only if it has parameters.
        unsafe {
            let state = self.states.add(node);
            let mut env = self.session.env(node, queue);
            if access.has(Traits::LOOKS_BACK) {
                let lookback = &(*state).lookback;
                (env.since, env.returned) = (lookback.since(env.tick), &lookback.returned);
            }
            match access.has(Traits::STATEFUL).then(|| (*state).params.as_deref_mut()).flatten() {
                Some(params) => (env, ptr::from_mut(params).cast()),
                None => (env, NonNull::dangling().as_ptr()),
            }
        }
    }

    /// Tells the system at `node` that it is about to run, or else that it has.
    ///
    /// # Safety
    ///
    /// `node` exists, and no other thread is using it.
    #[inline(always)]
    unsafe fn note_run(&self, node: usize, access: &Access, is_over: bool) {
        if access.has(Traits::LOOKS_BACK) {
            // SAFETY: the node has a state, which no other thread uses, and only exclusive access
            // changes the entities.
            let (lookback, entities) = unsafe {
                (&mut (*self.states.add(node)).lookback, &(*self.session.core().as_ptr()).entities)
            };
            if is_over {
                lookback.end(self.session.tick(node))
            } else {
                lookback.begin(entities, self.session.tick(node))
            }
        }
    }

    /// Runs a node, but not those inside it unless they are fused. Says whether they should run.
    ///
    /// # Safety
    ///
    /// Nothing that conflicts with the node runs meanwhile, and it is not a barrier unless called
    /// by [`run_alone`](Self::run_alone).
    pub(crate) unsafe fn run<S: Spread>(&self, node: usize) -> Result<bool, SystemError> {
        let step = self.nodes[node].step;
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
                self.note_run(node, routine.access, false);
                let (env, state) = self.prepare(node, routine.access);
                outcome = (routine.run)(&env, state, ALL_BLOCKS);
                self.note_run(node, routine.access, true);
            },
            Action::Group | Action::Flush => {}
        };
        match self.stopwatch {
            // SAFETY: the node is this thread's.
            Some(stopwatch) => unsafe { (*self.states.add(node)).time = stopwatch(&mut work) },
            None => work(),
        }
        self.blame(node, outcome)
    }

    /// Runs any node, as [`run`](Self::run) does, while nothing else runs.
    pub(crate) fn run_alone<S: Spread>(&mut self, node: usize) -> Result<bool, SystemError> {
        let is_barrier = self.nodes[node].is_barrier();
        // SAFETY: `self` is exclusive, so nothing else runs.
        Session::run_step(self, node, is_barrier, |executor| unsafe { executor.run::<S>(node) })
    }

    /// The node to run after `node`, given its verdict.
    #[inline]
    pub(crate) fn successor(&self, node: usize, verdict: bool) -> usize {
        let Node { step, end, .. } = self.nodes[node];
        if verdict && !matches!(step.action, Action::Fuse) { node + 1 } else { end }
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
                    if let Some(routine) = self.nodes[node].step.routine() {
                        // SAFETY: nothing that conflicts runs, and no other batch has these blocks.
                        let outcome = unsafe {
                            let (env, state) = self.prepare(node, routine.access);
                            (routine.run)(&Env { batch, ..env }, state, tiles.get(tile))
                        };
                        debug_assert!(outcome.is_ok());
                    }
                }
            }
        };
        let batch_phase = |phase| {
            for node in members.clone() {
                let step = self.nodes[node].step;
                if let (Some(batch), Some(routine)) = (step.batch, step.routine()) {
                    // SAFETY: the system's access is granted, and no batch is running.
                    unsafe { batch(&self.prepare(node, routine.access).0, phase) };
                }
            }
        };
        let note_runs = |is_over| {
            for node in members.clone() {
                if let Some(routine) = self.nodes[node].step.routine() {
                    // SAFETY: no batch is running.
                    unsafe { self.note_run(node, routine.access, is_over) };
                }
            }
        };
        note_runs(false);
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
        note_runs(true);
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
                if const { S::ROUTINE.access.has(Traits::LOOKS_BACK) } {
                    executor.note_run(node, S::ROUTINE.access, false);
                }
                let (env, state) = executor.prepare(node, S::ROUTINE.access);
                let outcome = S::run(&env, state, ALL_BLOCKS);
                if const { S::ROUTINE.access.has(Traits::LOOKS_BACK) } {
                    executor.note_run(node, S::ROUTINE.access, true);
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
