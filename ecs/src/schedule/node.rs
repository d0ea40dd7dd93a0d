//! A schedule's steps in one flat list.

use super::step::{Action, Splice, Step};
use crate::access::Traits;
use crate::schema::refuse;
use crate::system::Returns;

/// A step and its place in the list. The steps inside it follow it.
#[derive(Clone, Copy)]
pub struct Node {
    /// A copy. The compiler hashes the whole array behind each reference in a constant, so a
    /// reference in each node would make build time quadratic.
    pub(crate) step: Step,
    /// The first node that is not inside this one.
    pub(crate) end: usize,
    /// The node that this one is directly inside.
    pub(crate) parent: Option<usize>,
    /// The node that runs this one as a part of itself: a `fuse` or a `When`, or else this one.
    pub(crate) owner: usize,
    /// Whether it, or a node inside it, wants to be told when it is skipped.
    pub(crate) heeds_skips: bool,
    /// The number of earlier systems with commands, which is this one's queue if it has any.
    pub(crate) queue: usize,
    /// While the list is made: the steps that have yet to find their place inside it.
    pending: Option<Splice>,
}

impl Node {
    pub(super) const BLANK: Self = Self {
        step: Step::FLUSH,
        end: 0,
        parent: None,
        owner: 0,
        heeds_skips: false,
        queue: 0,
        pending: None,
    };

    /// Whether this node, at `position`, runs its `child` as a part of itself.
    const fn owns(&self, position: usize, child: usize) -> bool {
        match self.step.action {
            Action::Fuse | Action::Combine(_) => true,
            Action::When => child == position + 1,
            _ => false,
        }
    }

    /// Whether its parent is a `run_if` of its own.
    const fn is_wrapped(&self, nodes: &[Self]) -> bool {
        matches!(self.parent, Some(parent) if !nodes[parent].step.repeats()
            && matches!(nodes[parent].step.action, Action::Condition(_) | Action::When))
    }

    pub(crate) const fn has(&self, traits: Traits) -> bool {
        matches!(self.step.routine(), Some(routine) if routine.access.has(traits))
    }

    /// Whether it needs the world to itself.
    pub(crate) const fn is_barrier(&self) -> bool {
        matches!(self.step.action, Action::Flush | Action::Again) || self.has(Traits::EXCLUSIVE)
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
        if let Some(splice) = step.splice {
            count += node_count(splice.steps);
        }
        steps = rest;
    }
    count
}

/// Lists the `N` nodes of `steps`, in written order.
pub const fn flatten<const N: usize>(steps: &'static [Step]) -> [Node; N] {
    let mut nodes = [Node::BLANK; N];
    flatten_into(&mut nodes, steps);
    nodes
}

/// The same into a list of the right length.
pub(super) const fn flatten_into(nodes: &mut [Node], steps: &'static [Step]) {
    let end = write(nodes, 0, steps, None);
    assert!(end == nodes.len());
    let mut node = 1;
    while node < end {
        nodes[node].queue = nodes[node - 1].queue + nodes[node - 1].has(Traits::QUEUES) as usize;
        node += 1;
    }
}

/// Returns the position after the last node that it wrote.
const fn write(
    nodes: &mut [Node],
    mut next: usize,
    mut steps: &'static [Step],
    parent: Option<usize>,
) -> usize {
    while let [step, rest @ ..] = steps {
        let owner = match parent {
            Some(parent) if nodes[parent].owns(parent, next) => nodes[parent].owner,
            _ => next,
        };
        let (node, pending) = (next, step.splice);
        nodes[node] = Node { step: *step, parent, owner, pending, ..Node::BLANK };
        next = write(nodes, node + 1, step.inside, Some(node));
        nodes[node].end = next;
        nodes[node].heeds_skips |= nodes[node].has(Traits::HEEDS_SKIPS);
        if let Some(parent) = parent {
            nodes[parent].heeds_skips |= nodes[node].heeds_skips;
        }
        // Nobody wrote a loop's own flushes, and the first must stay next to its condition.
        let is_implied =
            matches!(step.action, Action::Again) || matches!(rest, [head] if head.repeats());
        // The outermost set that waits for this step comes last, as it was written last.
        let mut around = if owner == node && !is_implied { parent } else { None };
        while let Some(outer) = around {
            if let Some(splice) = nodes[outer].pending
                && outer + 1 != node
                && is_same(step.unconditional().name, splice.after)
                && !nodes[node].is_wrapped(nodes)
            {
                nodes[outer].pending = None;
                next = write(nodes, next, splice.steps, parent);
            }
            around = nodes[outer].parent;
        }
        if let Some(splice) = nodes[node].pending {
            let advice = "` to insert after: spell it as the set does";
            refuse(&[&["`", step.name, "` has no step `", splice.after, advice]]);
        }
        steps = rest;
    }
    next
}

pub(super) const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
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
