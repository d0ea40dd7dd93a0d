//! Running independent systems side by side.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::Scope;

use super::spread::{Pool, Shared};
use crate::guard::Guard;
use crate::schedule::{Executor, Graph, RunOutput, Schedule, SystemError, SystemSet};

/// The methods that run a schedule on rayon's current pool.
pub trait ParallelSchedule: Schedule {
    /// Leaves the world bit for bit as [`run`](Schedule::run) would, with systems that do not
    /// conflict running side by side, and `parallel` ones spread over threads.
    ///
    /// A system stays on the calling thread if it takes a context, or can reach a type that is not
    /// `Send` and `Sync`. Commands can reach every component.
    ///
    /// A panic reaches the caller once the systems that had started are over.
    ///
    /// On several threads it makes a few small allocations, in a fixed-capacity world too.
    fn run_parallel(&mut self, world: &mut Self::World) -> Self::Output
    where
        Self: SystemSet<Self::World>,
    {
        self.run_parallel_with(world, &mut ())
    }

    /// Like [`run_parallel`](Self::run_parallel), with a context.
    fn run_parallel_with<C: ?Sized>(
        &mut self,
        world: &mut Self::World,
        mut context: &mut C,
    ) -> Self::Output
    where
        Self: SystemSet<Self::World, C>,
    {
        let mut executor = self.state_mut().executor(world, &mut context);
        let result = run(&mut executor, Self::GRAPH);
        executor.session.finish();
        Self::Failure::output(result)
    }
}

impl<S: Schedule> ParallelSchedule for S {}

/// Runs the barriers alone, and the stretches between them by their graph.
fn run(executor: &mut Executor<'_>, graph: Graph<'_>) -> Result<(), SystemError> {
    let (nodes, threads) = (executor.nodes, rayon::current_num_threads());
    let mut next = executor.session.steps.start;
    // The graph knows nothing of a frame that has been half stepped through.
    if next != 0 || threads == 1 {
        while next < nodes.len() {
            let verdict = executor.run_alone::<Pool>(next)?;
            next = executor.successor(next, verdict);
        }
        return Ok(());
    }
    let mut tracker = Tracker::new(graph, threads);
    while next < nodes.len() {
        if nodes[next].is_barrier() {
            let is_skipped = tracker.is_skipped(nodes[next].parent);
            tracker.verdicts[next] = !is_skipped && executor.run_alone::<Pool>(next)?;
            next += 1;
        } else {
            let end =
                (next..nodes.len()).find(|&node| nodes[node].is_barrier()).unwrap_or(nodes.len());
            tracker = Stretch::run(executor, graph, tracker, next..end)?;
            next = end;
        }
    }
    Ok(())
}

/// How far a run has got.
struct Tracker {
    /// For each node, how many others it still waits for.
    waits_for: Vec<usize>,
    /// For each node that is over, whether the nodes inside it run.
    verdicts: Vec<bool>,
    /// Earliest first, for any thread and for the caller alone.
    ready: BinaryHeap<Reverse<usize>>,
    ready_pinned: BinaryHeap<Reverse<usize>>,
    pinned_left: usize,
    running: usize,
    /// How many more threads may join in.
    idle_threads: usize,
    caller_waits: bool,
    has_panicked: bool,
    error: Option<SystemError>,
}

impl Tracker {
    fn new(graph: Graph<'_>, threads: usize) -> Self {
        Self {
            waits_for: graph.vertices.iter().map(|vertex| vertex.waits_for).collect(),
            verdicts: alloc::vec![false; graph.vertices.len()],
            ready: BinaryHeap::with_capacity(graph.vertices.len()),
            ready_pinned: BinaryHeap::new(),
            pinned_left: 0,
            running: 0,
            idle_threads: threads,
            caller_waits: false,
            has_panicked: false,
            error: None,
        }
    }

    fn is_skipped(&self, parent: Option<usize>) -> bool {
        parent.is_some_and(|parent| !self.verdicts[parent])
    }

    fn make_ready(&mut self, graph: Graph<'_>, node: usize) {
        let queue =
            if graph.vertices[node].is_pinned { &mut self.ready_pinned } else { &mut self.ready };
        queue.push(Reverse(node));
    }

    fn take_ready(&mut self, is_caller: bool) -> Option<usize> {
        if self.has_panicked {
            return None;
        }
        let pinned = if is_caller { self.ready_pinned.pop() } else { None };
        self.pinned_left -= usize::from(pinned.is_some());
        pinned.or_else(|| self.ready.pop()).map(|Reverse(node)| node)
    }

    /// A failed node releases nothing, and every later one waits for it.
    fn complete(&mut self, graph: Graph<'_>, node: usize, verdict: Result<bool, SystemError>) {
        match verdict {
            Ok(verdict) => self.verdicts[node] = verdict,
            Err(error) => return self.error = Some(error),
        }
        for edge in graph.edges_from(node) {
            self.waits_for[edge.to] -= 1;
            if self.waits_for[edge.to] == 0 {
                self.make_ready(graph, edge.to);
            }
        }
    }
}

/// The nodes between two barriers, and the threads that work through them.
struct Stretch<'a, 'r> {
    executor: Shared<&'a Executor<'r>>,
    graph: Graph<'a>,
    tracker: Mutex<Tracker>,
    progress: Condvar,
    /// How many nodes have been started, to be watched without the lock.
    started: AtomicUsize,
}

impl<'a, 'r> Stretch<'a, 'r> {
    fn run(
        executor: &'a Executor<'r>,
        graph: Graph<'a>,
        mut tracker: Tracker,
        nodes: Range<usize>,
    ) -> Result<Tracker, SystemError> {
        for node in nodes.filter(|&node| !graph.vertices[node].is_fused) {
            tracker.pinned_left += usize::from(graph.vertices[node].is_pinned);
            if tracker.waits_for[node] == 0 {
                tracker.make_ready(graph, node);
            }
        }
        let threads = tracker.idle_threads;
        tracker.idle_threads -= 1;
        // SAFETY: the graph keeps conflicting nodes apart, and thread-bound ones on this thread.
        let executor = unsafe { Shared::new(executor) };
        let (tracker, started) = (Mutex::new(tracker), AtomicUsize::new(0));
        let stretch = Self { executor, graph, tracker, progress: Condvar::new(), started };
        rayon::in_place_scope(|scope| {
            stretch.work(scope, true);
            stretch.linger(threads);
        });
        let mut tracker = stretch.tracker.into_inner().unwrap_or_else(PoisonError::into_inner);
        tracker.error.take().map_or(Ok(tracker), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Tracker> {
        self.tracker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins in once some node takes about a microsecond. Shorter ones are over sooner on one
    /// thread than two can share the tracker.
    fn help<'s>(&'s self, scope: &Scope<'s>) {
        let mut seen = None;
        while seen.replace(self.started.load(Relaxed)) != seen {
            spin_a_microsecond();
        }
        self.work(scope, false);
    }

    /// Gives helpers that are about to finish a moment to do so. A thread outside the pool would
    /// otherwise sleep, and waking it takes longer than many frames do.
    fn linger(&self, threads: usize) {
        const MOST_MICROSECONDS: usize = 30;
        if rayon::current_thread_index().is_some() {
            return;
        }
        for _ in 0..MOST_MICROSECONDS {
            if self.lock().idle_threads == threads {
                return;
            }
            spin_a_microsecond();
        }
    }

    /// Runs ready nodes until there are none. A pool thread never blocks here, so that it can help
    /// with parallel loops. The caller blocks only while a node may yet need it.
    fn work<'s>(&'s self, scope: &Scope<'s>, is_caller: bool) {
        let mut tracker = self.lock();
        loop {
            let Some(node) = tracker.take_ready(is_caller) else {
                if !is_caller || tracker.pinned_left == 0 || tracker.running == 0 {
                    tracker.idle_threads += 1;
                    return;
                }
                tracker.caller_waits = true;
                tracker = self.progress.wait(tracker).unwrap_or_else(PoisonError::into_inner);
                tracker.caller_waits = false;
                continue;
            };
            let helpers = tracker.ready.len().min(tracker.idle_threads);
            tracker.idle_threads -= helpers;
            tracker.running += 1;
            self.started.store(self.started.load(Relaxed) + 1, Relaxed);
            let is_skipped = tracker.is_skipped(self.executor.get().nodes[node].parent);
            drop(tracker);

            for _ in 0..helpers {
                scope.spawn(|scope| self.help(scope));
            }
            let verdict = if is_skipped { Ok(false) } else { self.run_node(node) };

            tracker = self.lock();
            tracker.running -= 1;
            tracker.complete(self.graph, node, verdict);
            if tracker.caller_waits {
                self.progress.notify_one();
            }
        }
    }

    fn run_node(&self, node: usize) -> Result<bool, SystemError> {
        let on_panic = Guard::new((), |()| {
            let mut tracker = self.lock();
            tracker.running -= 1;
            tracker.has_panicked = true;
            self.progress.notify_one();
        });
        // SAFETY: every node that conflicts with this one is over or waits for it, and a stretch
        // has no barriers.
        let verdict = unsafe { self.executor.get().run::<Pool>(node) };
        on_panic.dismiss();
        verdict
    }
}

fn spin_a_microsecond() {
    let start = Instant::now();
    while start.elapsed() < Duration::from_micros(1) {
        core::hint::spin_loop();
    }
}
