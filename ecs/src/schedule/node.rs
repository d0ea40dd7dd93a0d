//! A schedule's steps in one flat list.

use super::step::{Action, Step};
use crate::access::Traits;
use crate::system::Returns;

/// A step and its place in the list. The steps inside it follow it.
#[derive(Clone, Copy)]
pub struct Node {
    pub(crate) step: &'static Step,
    /// The first node that is not inside this one.
    pub(crate) end: usize,
    /// The node that this one is directly inside.
    pub(crate) parent: Option<usize>,
    /// The number of earlier systems with commands, which is this one's queue if it has any.
    pub(crate) queue: usize,
}

impl Node {
    pub(crate) const fn has(&self, traits: Traits) -> bool {
        matches!(self.step.routine(), Some(routine) if routine.access.has(traits))
    }

    /// Whether it needs the world to itself.
    pub(crate) const fn is_barrier(&self) -> bool {
        matches!(self.step.action, Action::Flush) || self.has(Traits::EXCLUSIVE)
    }

    pub(crate) const fn may_fail(&self) -> bool {
        matches!(self.step.routine(), Some(routine) if matches!(routine.returns, Returns::Result))
    }
}

/// The number of nodes that `steps` come to.
pub const fn node_count(mut steps: &[Step]) -> usize {
    let mut count = 0;
    while let [step, rest @ ..] = steps {
        count += 1 + node_count(step.inside);
        steps = rest;
    }
    count
}

/// Lists the `N` nodes of `steps`, in written order.
pub const fn flatten<const N: usize>(steps: &'static [Step]) -> [Node; N] {
    /// Returns the position after the last node that it wrote.
    const fn write(
        nodes: &mut [Node],
        mut next: usize,
        mut steps: &'static [Step],
        parent: Option<usize>,
    ) -> usize {
        while let [step, rest @ ..] = steps {
            let end = write(nodes, next + 1, step.inside, Some(next));
            nodes[next] = Node { step, end, parent, queue: 0 };
            (next, steps) = (end, rest);
        }
        next
    }
    let mut nodes = [Node { step: &Step::FLUSH, end: 0, parent: None, queue: 0 }; N];
    assert!(write(&mut nodes, 0, steps, None) == N);
    let mut node = 1;
    while node < N {
        nodes[node].queue = nodes[node - 1].queue + nodes[node - 1].has(Traits::QUEUES) as usize;
        node += 1;
    }
    nodes
}

/// Whether any system returns a `Result`.
pub const fn may_fail(mut nodes: &[Node]) -> bool {
    while let [node, rest @ ..] = nodes {
        if node.may_fail() {
            return true;
        }
        nodes = rest;
    }
    false
}
