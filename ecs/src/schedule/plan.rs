//! What `schedule!` and `systems!` implement, and promise.

use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::NonNull;

use super::error::SystemError;
use super::graph::Graph;
use super::node::Node;
use super::outcome::{IntoOutcome, Outcome, RunOutput};
use super::run::{Executor, Runner};
use super::state::Progress;
use super::step::Step;
use crate::access::{Access, Traits};
use crate::query::{Env, State, SystemParamIn};
use crate::rollback::value::Contents;
use crate::storage::Batching;
use crate::system::{Call, Function, Returns, SystemOutput, call};
use crate::world::{Store, World};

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

/// [`Runnable::batch`] of some system.
pub(super) type BatchFn = unsafe fn(&Env, Batching);

/// Describes a system.
#[derive(Clone, Copy)]
pub struct Routine {
    pub(crate) access: &'static Access,
    pub(crate) returns: Returns,
    pub(crate) new_state: Option<fn() -> Box<dyn Send>>,
    /// What of that state is rolled back.
    pub(crate) contents: Contents,
    /// For runs whose order is not the written one, or that stop between systems.
    pub(crate) run: unsafe fn(&Env, *mut u8, Range<usize>) -> Outcome,
}

/// A function that has been found to be a system of some world.
pub trait Runnable: Copy {
    /// Its description.
    const ROUTINE: &'static Routine;

    /// Calls the function: once, or for each match in `blocks`.
    ///
    /// # Safety
    ///
    /// `env` is of the world and context that it was found for, and its access is checked and
    /// granted. `state` is what `new_state` made, if there is such a function.
    unsafe fn run(env: &Env, state: *mut u8, blocks: Range<usize>) -> Outcome;

    /// Splits or merges its buffers.
    ///
    /// # Safety
    ///
    /// As for `run`, which is not under way.
    unsafe fn batch(env: &Env, phase: Batching);
}

/// Finds `function` to be a system of `W`, run with a context `C`.
///
/// `schedule!` names each system twice, to describe it and to call it. Both go through here, so a
/// mistake gives one message.
pub const fn system<W, C: ?Sized, F, P>(_function: F) -> impl Runnable
where
    F: Copy + Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    Found::<W, C, F, P>(PhantomData)
}

struct Found<W, C: ?Sized, F, P>(PhantomData<(*const W, *const C, F, P)>);

impl<W, C: ?Sized, F, P> Clone for Found<W, C, F, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, C: ?Sized, F, P> Copy for Found<W, C, F, P> {}

fn new_state<S: State>() -> Box<dyn Send> {
    Box::new(S::new())
}

impl<W, C: ?Sized, F, P> Runnable for Found<W, C, F, P>
where
    F: Copy + Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    const ROUTINE: &'static Routine = {
        assert!(size_of::<F>() == 0, "a system must be a function, not a pointer to one");
        &Routine {
            access: &P::ACCESS,
            returns: F::Output::RETURNS,
            new_state: if P::ACCESS.has(Traits::STATEFUL) {
                Some(new_state::<P::State>)
            } else {
                None
            },
            contents: P::State::CONTENTS,
            run: Self::run,
        }
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run(env: &Env, state: *mut u8, blocks: Range<usize>) -> Outcome {
        // SAFETY: `F` is zero-sized, as `ROUTINE` asserts, and is `Copy`, and `system` was given
        // one. Its access is granted in `env`, and `state` is its own.
        unsafe {
            let function = NonNull::<F>::dangling().read();
            call::<W, C, P, F, F::Output>(function, env, state.cast(), blocks).into_outcome()
        }
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: its access is granted in `env`, and it is not running.
        unsafe { P::batch(env, phase) }
    }
}
