//! Which steps must wait for which, worked out in const code.
//!
//! Each piece of data remembers its last writer and the readers since, so the work is linear in
//! the number of uses. Edges never cross a barrier: everything before one is over anyway.

use super::node::{Node, is_same};
use crate::access::{Effect, Target, Use};
use crate::storage::WorldInfo;

/// Why one step waits for another.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    /// The later step has this use, and one of the two writes.
    Conflict(Use),
    After,
    /// The later step is inside the earlier.
    Inside,
    /// The later step must not run if the earlier fails.
    MayFail,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: usize,
    pub(crate) reason: Reason,
    /// The next edge from the same vertex.
    sibling: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    first_edge: Option<usize>,
    pub(crate) waits_for: usize,
    /// Whether it must run on the calling thread.
    pub(crate) is_pinned: bool,
    /// Whether it is inside a `fuse`, which stands in for it.
    pub(crate) is_fused: bool,
}

/// A schedule's dependencies, with a vertex for each node.
#[derive(Clone, Copy)]
pub struct Graph<'g> {
    pub(crate) vertices: &'g [Vertex],
    edges: &'g [Edge],
}

impl<'g> Graph<'g> {
    /// The edges to the nodes that wait for `node`, latest first.
    pub(crate) fn edges_from(self, node: usize) -> impl Iterator<Item = &'g Edge> {
        let edge = move |position: Option<usize>| Some(&self.edges[position?]);
        core::iter::successors(edge(self.vertices[node].first_edge), move |last| edge(last.sibling))
    }
}

/// The number of things that steps can contend for: the values and the masks of each component,
/// each resource and event type, the slot allocator, and the context.
pub const fn key_count(world: &WorldInfo) -> usize {
    2 * world.components.len() + world.shared.len() + 2
}

/// At least as many edges, and as many recorded reads, as `nodes` can have.
pub const fn edge_bound(nodes: &[Node]) -> usize {
    let (mut bound, mut node) = (0, 0);
    while node < nodes.len() {
        let step = &nodes[node].step;
        bound += 2 + if step.after.is_empty() { 0 } else { node };
        if let Some(routine) = step.routine() {
            // A read adds an edge now and one when it is overwritten. A write has two keys at most.
            bound += 2 * routine.access.len();
        }
        node += 1;
    }
    bound
}

#[derive(Clone, Copy)]
struct Key {
    writer: Option<usize>,
    /// The newest of the reads since.
    read: Option<usize>,
}

#[derive(Clone, Copy)]
struct Read {
    node: usize,
    earlier: Option<usize>,
}

/// Holds the graph of `N` nodes, with room for `E` edges.
pub struct GraphBuilder<const N: usize, const E: usize> {
    vertices: [Vertex; N],
    edges: [Edge; E],
    edge_count: usize,
    /// The first node after the last barrier.
    segment: usize,
}

/// What the builder remembers of `K` keys while it works.
struct History<const E: usize, const K: usize> {
    keys: [Key; K],
    reads: [Read; E],
    read_count: usize,
}

impl<const N: usize, const E: usize> GraphBuilder<N, E> {
    /// Works out the graph, in a world of `K` keys.
    pub const fn new<const K: usize>(nodes: &[Node], world: &WorldInfo) -> Self {
        let mut graph = Self {
            vertices: [Vertex { first_edge: None, waits_for: 0, is_pinned: false, is_fused: false };
                N],
            edges: [Edge { to: 0, reason: Reason::After, sibling: None }; E],
            edge_count: 0,
            segment: 0,
        };
        let mut history = History::<E, K> {
            keys: [Key { writer: None, read: None }; K],
            reads: [Read { node: 0, earlier: None }; E],
            read_count: 0,
        };
        let commands_are_pinned = world.thread_bound(Use::Queue).is_some();
        let (mut last_fallible, mut position) = (None, 0);
        while position < N {
            let node = &nodes[position];
            let vertex = node.owner;
            graph.vertices[position].is_fused = vertex != position;
            if node.is_barrier() {
                graph.segment = position + 1;
            } else {
                graph.connect(nodes[vertex].parent, vertex, Reason::Inside);
                graph.add_named(nodes, position);
                graph.add_uses(&mut history, node, vertex, world, commands_are_pinned);
                graph.connect(last_fallible, vertex, Reason::MayFail);
                if node.may_fail() {
                    last_fallible = Some(position);
                }
            }
            position += 1;
        }
        graph
    }

    /// The graph, without its sizes.
    pub const fn finish(&self) -> Graph<'_> {
        Graph { vertices: &self.vertices, edges: self.edges.split_at(self.edge_count).0 }
    }

    /// Adds the edges that `after` asks for: from each step of that name, and all inside it.
    const fn add_named(&mut self, nodes: &[Node], position: usize) {
        let mut names = nodes[position].step.after;
        while let [name, rest @ ..] = names {
            let (mut earlier, mut named_until) = (0, 0);
            while earlier < position {
                let node = &nodes[earlier];
                if node.end > named_until && is_same(node.step.name, name) {
                    named_until = node.end;
                }
                if earlier < named_until {
                    self.connect(Some(node.owner), position, Reason::After);
                }
                earlier += 1;
            }
            names = rest;
        }
    }

    const fn add_uses<const K: usize>(
        &mut self,
        history: &mut History<E, K>,
        node: &Node,
        vertex: usize,
        world: &WorldInfo,
        commands_are_pinned: bool,
    ) {
        let Some(routine) = node.step.routine() else { return };
        let (masks, shared) = (world.components.len(), 2 * world.components.len());
        let mut position = 0;
        while position < routine.access.len() {
            let what = routine.access.get(position).what;
            self.vertices[vertex].is_pinned |= match what {
                Use::Queue | Use::Ids => commands_are_pinned,
                Use::Context => true,
                _ => world.thread_bound(what).is_some(),
            };
            let mut effects = what.effects();
            while let [Some(Effect { target, writes }), next] = effects {
                let key = match target {
                    Target::Values(index) => index,
                    Target::Masks(index) => masks + index,
                    Target::Shared(index) => shared + index,
                    Target::Ids => K - 2,
                    Target::Context => K - 1,
                };
                if writes {
                    self.write(history, key, vertex, what);
                } else {
                    self.read(history, key, vertex, what);
                }
                effects = [next, None];
            }
            position += 1;
        }
    }

    const fn read<const K: usize>(
        &mut self,
        history: &mut History<E, K>,
        key: usize,
        node: usize,
        what: Use,
    ) {
        self.connect(history.keys[key].writer, node, Reason::Conflict(what));
        history.reads[history.read_count] = Read { node, earlier: history.keys[key].read };
        history.keys[key].read = Some(history.read_count);
        history.read_count += 1;
    }

    const fn write<const K: usize>(
        &mut self,
        history: &mut History<E, K>,
        key: usize,
        node: usize,
        what: Use,
    ) {
        let Key { writer, mut read } = history.keys[key];
        // Readers wait for the last writer themselves, so waiting for them is enough.
        if read.is_none() {
            self.connect(writer, node, Reason::Conflict(what));
        }
        while let Some(position) = read {
            self.connect(Some(history.reads[position].node), node, Reason::Conflict(what));
            read = history.reads[position].earlier;
        }
        history.keys[key] = Key { writer: Some(node), read: None };
    }

    const fn connect(&mut self, from: Option<usize>, to: usize, reason: Reason) {
        let Some(from) = from else { return };
        let sibling = self.vertices[from].first_edge;
        // The edges into one vertex are added together, so a repeat can only be the newest.
        if from == to
            || from < self.segment
            || matches!(sibling, Some(edge) if self.edges[edge].to == to)
        {
            return;
        }
        self.edges[self.edge_count] = Edge { to, reason, sibling };
        self.vertices[from].first_edge = Some(self.edge_count);
        self.vertices[to].waits_for += 1;
        self.edge_count += 1;
    }
}
