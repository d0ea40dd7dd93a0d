//! Running independent systems side by side.

use core::ops::Range;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::Scope;

use super::busy::{is_busy, while_busy};
use super::spread::Pool;
use super::tracker::Tracker;
use crate::schedule::{AssertSync, Executor, Graph, SystemError};
use crate::util::guard::Guard;
use crate::util::instant::Instant;

/// The nodes between two barriers, and the threads that work through them.
pub(super) struct Segment<'a, 'r> {
    executor: AssertSync<&'a Executor<'r>>,
    graph: Graph<'a>,
    tracker: Mutex<Tracker>,
    progress: Condvar,
    /// How many nodes have been started, to be watched without the lock.
    started: AtomicUsize,
}

impl<'a, 'r> Segment<'a, 'r> {
    pub(super) fn run(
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
        let executor = unsafe { AssertSync::new(executor) };
        let (tracker, started) = (Mutex::new(tracker), AtomicUsize::new(0));
        let segment = Self { executor, graph, tracker, progress: Condvar::new(), started };
        rayon::in_place_scope(|scope| {
            segment.work(scope, true);
            segment.linger(threads);
        });
        let mut tracker = segment.tracker.into_inner().unwrap_or_else(PoisonError::into_inner);
        tracker.error.take().map_or(Ok(tracker), Err)
    }

    fn lock(&self) -> MutexGuard<'_, Tracker> {
        self.tracker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins in once some node takes about a microsecond. Shorter ones are over sooner on one
    /// thread than two can share the tracker.
    fn help<'s>(&'s self, scope: &Scope<'s>) {
        if is_busy() {
            self.lock().idle_threads += 1;
            return;
        }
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
            let nodes = self.executor.get().nodes;
            let is_skipped = tracker.is_skipped(nodes[node].parent);
            let is_kept_out = nodes[node].heeds_skips && tracker.is_kept_out(nodes, node);
            drop(tracker);

            for _ in 0..helpers {
                scope.spawn(|scope| self.help(scope));
            }
            if is_kept_out {
                let owned = nodes[node..].iter().take_while(|other| other.owner == node).count();
                // SAFETY: every node that conflicts with these is over or waits for them.
                self.guarded(|| unsafe { self.executor.get().skip(node..node + owned) });
            }
            let verdict = if is_skipped {
                Ok(false)
            } else {
                // SAFETY: every node that conflicts with this one is over or waits for it, and a
                // segment has no barriers.
                self.guarded(|| unsafe { self.executor.get().run::<Pool>(node) })
            };

            tracker = self.lock();
            tracker.running -= 1;
            tracker.complete(self.graph, node, verdict);
            if tracker.caller_waits {
                self.progress.notify_one();
            }
        }
    }

    /// Runs the user code of a node. If it panics, the other threads stop waiting for that node.
    fn guarded<R>(&self, work: impl FnOnce() -> R) -> R {
        let on_panic = Guard::new((), |()| {
            let mut tracker = self.lock();
            tracker.running -= 1;
            tracker.has_panicked = true;
            self.progress.notify_one();
        });
        let result = while_busy(work);
        on_panic.dismiss();
        result
    }
}

fn spin_a_microsecond() {
    let start = Instant::now();
    while start.elapsed() < Duration::from_micros(1) {
        core::hint::spin_loop();
    }
}
