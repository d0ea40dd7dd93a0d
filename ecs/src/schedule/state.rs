//! What a schedule keeps between runs.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use core::time::Duration;

use super::node::Node;
use crate::access::Traits;
use crate::storage::Lookback;

/// Measures a call.
pub(crate) type Stopwatch = fn(&mut dyn FnMut()) -> Duration;

/// What one node keeps.
pub(crate) struct NodeState {
    pub(crate) lookback: Lookback,
    /// Whether the run in tiles that is under way is to be recorded there.
    pub(crate) is_noted: bool,
    /// If it is the condition of a loop: the turns that this has finished.
    pub(crate) turns: u32,
    pub(crate) params: Option<Box<dyn Send>>,
    pub(crate) time: Duration,
}

/// The state of any schedule.
pub(crate) struct Progress {
    pub(crate) nodes: Cow<'static, [Node]>,
    pub(crate) states: Box<[NodeState]>,
    pub(crate) queue_count: usize,
    /// Where a run that is being stepped through has got to.
    pub(crate) next: usize,
    /// Set if times are wanted.
    pub(crate) stopwatch: Option<Stopwatch>,
}

impl Progress {
    pub(super) fn new(nodes: Cow<'static, [Node]>) -> Self {
        let states = nodes.iter().map(|node| {
            let new_state = node.step.routine().and_then(|routine| routine.new_state);
            NodeState {
                lookback: Lookback::default(),
                is_noted: false,
                turns: 0,
                params: new_state.map(|new| new()),
                time: Duration::ZERO,
            }
        });
        let queue_count = nodes.iter().filter(|node| node.has(Traits::QUEUES)).count();
        Self { states: states.collect(), nodes, queue_count, next: 0, stopwatch: None }
    }
}
