//! Looking ahead in a schedule that is being stepped through.

use core::fmt;
use core::marker::PhantomData;

use super::{AnyComponent, AnyResource};
use crate::access::{Access, Target, Use};
use crate::schedule::{Action, Node, Schedule};
use crate::world::World;

/// What the next call of [`Schedule::step`] will run, and what that can change.
///
/// ```
/// use ecs::inspect::{AnyComponent, NextStep};
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Age(u32);
///
/// world! { struct Game { components: [Name, Age] } }
///
/// fn grow(age: &mut Age, _: &Name, _: Commands<Game>) {
///     age.0 += 1;
/// }
///
/// schedule! { struct Frame for Game { grow } }
///
/// let next = NextStep::of(&Frame::new());
/// assert_eq!(next.name(), Some("grow"));
/// assert!(next.queues_commands());
/// assert!(AnyComponent::all().filter(|&c| next.writes(c)).map(|c| c.name()).eq(["Age"]));
/// ```
pub struct NextStep<W> {
    /// The step and those fused into it. Empty at the end of the frame.
    nodes: &'static [Node],
    begins_frame: bool,
    world: PhantomData<fn() -> W>,
}

impl<W: World> NextStep<W> {
    /// The next step of `schedule`.
    pub fn of<S: Schedule<World = W>>(schedule: &S) -> Self {
        let (nodes, next) = (S::NODES, schedule.state().0.next);
        let first = (next..nodes.len()).find(|&n| !matches!(nodes[n].step.action, Action::Group));
        let nodes = first.map_or(&[][..], |first| match nodes[first].step.action {
            Action::Fuse => &nodes[first..nodes[first].end],
            Action::When => &nodes[first..nodes[first + 1].end],
            _ => &nodes[first..=first],
        });
        Self { nodes, begins_frame: next == 0, world: PhantomData }
    }

    /// The name that `step` will return: `None` if it only ends the frame.
    pub fn name(&self) -> Option<&'static str> {
        self.nodes.first().map(|node| node.step.name)
    }

    /// Whether no frame is under way.
    pub fn begins_frame(&self) -> bool {
        self.begins_frame
    }

    /// Whether it applies commands or has the whole world, and so can change anything.
    pub fn is_exclusive(&self) -> bool {
        self.nodes.first().is_none_or(Node::is_barrier)
    }

    /// Whether it returns a `Result`. An error ends the frame, and so applies the commands.
    pub fn may_fail(&self) -> bool {
        self.nodes.iter().any(Node::may_fail)
    }

    /// Whether its parameters can change, insert or remove this component at once.
    pub fn writes(&self, component: AnyComponent<W>) -> bool {
        let is_it = |target| matches!(target, Target::Values(index) if index == component.index());
        self.uses().filter_map(Use::written).any(is_it)
    }

    /// Whether its parameters can change this resource, or send events of this type.
    pub fn writes_resource(&self, resource: AnyResource<W>) -> bool {
        let is_it = |target| matches!(target, Target::Shared(index) if index == resource.index());
        self.uses().filter_map(Use::written).any(is_it)
    }

    /// Whether it can queue commands, which a later step applies.
    pub fn queues_commands(&self) -> bool {
        self.uses().any(|what| matches!(what, Use::Queue | Use::Ids))
    }

    fn uses(&self) -> impl Iterator<Item = Use> {
        let accesses = self.nodes.iter().filter_map(|node| Some(node.step.routine()?.access));
        accesses.flat_map(Access::uses)
    }
}

impl<W: World> fmt::Debug for NextStep<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NextStep").field(&self.name()).finish()
    }
}
