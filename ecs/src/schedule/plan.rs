//! What `schedule!` and `systems!` implement, and promise.

use core::fmt;
use core::marker::PhantomData;

use super::error::SystemError;
use super::executor::Executor;
use super::graph::Graph;
use super::node::Node;
use super::outcome::RunOutput;
use super::runner::Runner;
use super::state::Progress;
use super::step::Step;
use crate::store::Store;
use crate::world::World;

/// Systems that can run on the world `W` with a context `C`: a schedule, or a set from
/// [`systems!`](crate::systems!).
///
/// # Safety
///
/// Only those macros may implement this trait: `run_steps` makes exactly the calls that `STEPS`
/// describes, and for every `C` the steps have the same access and state.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of systems for the world `{W}` and this context",
    label = "cannot run here",
    note = "in a schedule, a name with a capital stands for a `schedule!` of the same world, or a `systems!`",
    note = "one that is declared `with` a context is run by `run_with`, or by a schedule with the same context"
)]
pub unsafe trait SystemSet<W, C: ?Sized = ()> {
    #[doc(hidden)]
    const STEPS: &'static [Step];

    #[doc(hidden)]
    fn run_steps(runner: &mut Runner<'_>) -> Result<(), SystemError>;
}

/// The constants of a schedule, implemented by [`schedule!`](crate::schedule!). Its methods are in
/// [`Schedule`](crate::Schedule), which is the bound to write in generic code.
///
/// # Safety
///
/// Only `schedule!` may implement this trait: the nodes are its steps, which have been checked.
pub unsafe trait Planned: Sized + 'static {
    /// The world that it runs on.
    type World: World;

    /// What a run returns: `Result<(), SystemError>` if any system returns a `Result`, else `()`.
    type Output;

    #[doc(hidden)]
    type Failure: RunOutput<Output = Self::Output>;

    #[doc(hidden)]
    const NODES: &'static [Node];

    #[doc(hidden)]
    const GRAPH: Graph<'static>;

    /// `NODES`, with the functions that a system which is generic over its context has for `C`.
    #[doc(hidden)]
    fn nodes_for<C: ?Sized>() -> &'static [Node]
    where
        Self: SystemSet<Self::World, C>;

    #[doc(hidden)]
    fn state(&self) -> &ScheduleState<Self>;

    #[doc(hidden)]
    fn state_mut(&mut self) -> &mut ScheduleState<Self>;
}

/// The state of the schedule `S`. It is typed so that two schedules cannot trade theirs.
pub struct ScheduleState<S>(pub(crate) Progress, PhantomData<fn(S) -> S>);

impl<S: Planned> Default for ScheduleState<S> {
    fn default() -> Self {
        Self(Progress::new(S::NODES), PhantomData)
    }
}

impl<S> fmt::Debug for ScheduleState<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.nodes.iter().map(|node| node.step.name)).finish()
    }
}

impl<S: Planned> ScheduleState<S> {
    /// Begins a run, or takes up one that was being stepped through.
    #[inline]
    pub(crate) fn executor<'r, C: ?Sized>(
        &'r mut self,
        world: &'r mut S::World,
        context: &'r mut &mut C,
    ) -> Executor<'r>
    where
        S: SystemSet<S::World, C>,
    {
        self.0.nodes = S::nodes_for::<C>();
        // SAFETY: the schedule was checked for this world, and the nodes are this context's.
        unsafe {
            Executor::new(
                &mut self.0,
                Store::of_mut(world).raw(),
                core::ptr::from_mut(context).cast(),
            )
        }
    }
}
