//! Which nodes of a parallel run are ready, running or over.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use crate::schedule::{Graph, Node, SystemError};

/// How far a run has got.
pub(super) struct Tracker {
    /// For each node, how many others it still waits for.
    pub(super) waits_for: Vec<usize>,
    /// For each node that is over, whether the nodes inside it run.
    pub(super) verdicts: Vec<bool>,
    /// Earliest first, for any thread and for the caller alone.
    pub(super) ready: BinaryHeap<Reverse<usize>>,
    ready_pinned: BinaryHeap<Reverse<usize>>,
    pub(super) pinned_left: usize,
    pub(super) running: usize,
    /// How many more threads may join in.
    pub(super) idle_threads: usize,
    pub(super) caller_waits: bool,
    pub(super) has_panicked: bool,
    pub(super) error: Option<SystemError>,
}

impl Tracker {
    pub(super) fn new(graph: Graph<'_>, threads: usize) -> Self {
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

    pub(super) fn is_skipped(&self, parent: Option<usize>) -> bool {
        parent.is_some_and(|parent| !self.verdicts[parent])
    }

    /// Whether a node that is skipped is so for a `run_if`, and not because a loop is over.
    pub(super) fn is_kept_out(&self, nodes: &[Node], node: usize) -> bool {
        let ancestors = core::iter::successors(nodes[node].parent, |&node| nodes[node].parent);
        ancestors
            .take_while(|&node| !self.verdicts[node])
            .last()
            .is_some_and(|cause| !nodes[cause].step.repeats())
    }

    /// Makes the nodes of a loop wait again.
    pub(super) fn rewind(&mut self, graph: Graph<'_>, nodes: Range<usize>) {
        nodes.for_each(|node| self.waits_for[node] = graph.vertices[node].waits_for);
    }

    pub(super) fn make_ready(&mut self, graph: Graph<'_>, node: usize) {
        let queue =
            if graph.vertices[node].is_pinned { &mut self.ready_pinned } else { &mut self.ready };
        queue.push(Reverse(node));
    }

    pub(super) fn take_ready(&mut self, is_caller: bool) -> Option<usize> {
        if self.has_panicked {
            return None;
        }
        let pinned = if is_caller { self.ready_pinned.pop() } else { None };
        self.pinned_left -= usize::from(pinned.is_some());
        pinned.or_else(|| self.ready.pop()).map(|Reverse(node)| node)
    }

    /// A failed node releases nothing, and every later one waits for it.
    pub(super) fn complete(
        &mut self,
        graph: Graph<'_>,
        node: usize,
        verdict: Result<bool, SystemError>,
    ) {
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
