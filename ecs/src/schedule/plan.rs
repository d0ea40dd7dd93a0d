//! What `schedule!` and `systems!` implement, and promise.

use alloc::boxed::Box;
use alloc::vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::NonNull;

use super::check::check_steps;
use super::error::SystemError;
use super::graph::Graph;
use super::node::{Node, flatten_into, node_count};
use super::outcome::{IntoOutcome, Outcome, RunOutput};
use super::run::{Executor, Runner};
use super::state::Progress;
use super::step::Step;
use crate::access::{Access, Traits};
use crate::query::{Env, State, SystemParamIn, Varying};
use crate::rollback::value::Contents;
use crate::storage::Batching;
use crate::system::{Call, Function, Repeatable, Returns, SystemOutput, call, is_ready};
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
    const __STEPS: &'static [Step];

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
        Self(Progress::new(S::NODES.into()), PhantomData)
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
        self.0.nodes = S::nodes_for::<C>().into();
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

/// A set from [`systems!`](crate::systems!) that is kept and run as a value, as a schedule is. A
/// library can hold one in a [`Local`](crate::Local).
///
/// ```
/// use ecs::library::Standalone;
/// use ecs::prelude::*;
///
/// fn sprout<W: World>(mut commands: Commands<W>) {
///     commands.spawn(());
/// }
///
/// systems! { struct Season for W { sprout::<W> } }
///
/// fn year<W: World>(mut world: Exclusive<W>, mut season: Local<Standalone<Season, W>>) {
///     (0..4).for_each(|_| season.run(&mut world).unwrap());
/// }
///
/// world! { struct Game {} }
///
/// let mut game = Game::new();
/// game.run(year);
/// assert_eq!(game.len(), 4);
/// ```
pub struct Standalone<S, W, C: ?Sized = ()> {
    pub(crate) progress: Progress,
    set: PhantomData<fn(S) -> S>,
    world: PhantomData<fn(*mut W, *mut C)>,
}

impl<S: SystemSet<W, C>, W: World, C: ?Sized> Standalone<S, W, C> {
    /// A set whose systems have not run yet.
    #[must_use]
    pub fn new() -> Self {
        const { check_steps(S::STEPS, W::INFO) };
        let mut nodes = vec![Node::BLANK; node_count(S::STEPS)];
        flatten_into(&mut nodes, S::STEPS);
        Self { progress: Progress::new(nodes.into()), set: PhantomData, world: PhantomData }
    }

    /// Like [`Schedule::run_with`](crate::Schedule::run_with).
    ///
    /// # Errors
    ///
    /// That of a system, after which the later ones do not run.
    pub fn run_with(&mut self, world: &mut W, mut context: &mut C) -> Result<(), SystemError> {
        let (world, context) = (Store::of_mut(world).raw(), (&raw mut context).cast());
        // SAFETY: the steps were checked for this world, and are this context's.
        let mut runner = Runner::new(unsafe { Executor::new(&mut self.progress, world, context) });
        let result = S::run_steps(&mut runner);
        runner.finish();
        result
    }
}

impl<S: SystemSet<W>, W: World> Standalone<S, W> {
    /// Like [`Schedule::run`](crate::Schedule::run).
    ///
    /// # Errors
    ///
    /// That of a system, after which the later ones do not run.
    pub fn run(&mut self, world: &mut W) -> Result<(), SystemError> {
        self.run_with(world, &mut ())
    }
}

impl<S: SystemSet<W, C>, W: World, C: ?Sized> Default for Standalone<S, W, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, W, C: ?Sized> fmt::Debug for Standalone<S, W, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.progress.nodes.iter().map(|node| node.step.name)).finish()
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
    /// Whether it would be called, if it takes a `Single`.
    pub(crate) is_ready: Option<unsafe fn(&Env, *mut u8) -> bool>,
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
    Found::<W, C, Itself<F>, P>(PhantomData)
}

/// The same for a condition that an expression makes, anew for each run.
pub const fn made<W, C: ?Sized, M, F, P>(_make: M) -> impl Runnable
where
    M: Copy + Fn() -> F,
    F: Repeatable<P> + Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    Found::<W, C, Made<M>, P>(PhantomData)
}

/// A value without bytes that gives a system.
trait Source: Copy {
    type System;

    fn system(self) -> Self::System;
}

#[derive(Clone, Copy)]
struct Itself<F>(F);

#[derive(Clone, Copy)]
struct Made<M>(M);

impl<F: Copy> Source for Itself<F> {
    type System = F;

    #[inline(always)]
    fn system(self) -> F {
        self.0
    }
}

impl<M: Copy + Fn() -> F, F> Source for Made<M> {
    type System = F;

    fn system(self) -> F {
        self.0()
    }
}

struct Found<W, C: ?Sized, S, P>(PhantomData<(*const W, *const C, S, P)>);

impl<W, C: ?Sized, S, P> Clone for Found<W, C, S, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, C: ?Sized, S, P> Copy for Found<W, C, S, P> {}

fn new_state<S: State>() -> Box<dyn Send> {
    Box::new(S::new())
}

impl<W, C: ?Sized, S, F, P> Runnable for Found<W, C, S, P>
where
    S: Source<System = F>,
    F: Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    const ROUTINE: &'static Routine = {
        assert!(size_of::<S>() == 0, "a system must be a function, not a pointer to one");
        &Routine {
            access: &P::ACCESS,
            returns: <F::Output as SystemOutput>::RETURNS,
            new_state: if P::ACCESS.has(Traits::STATEFUL) {
                Some(new_state::<P::State>)
            } else {
                None
            },
            contents: P::State::CONTENTS,
            run: Self::run,
            is_ready: match P::ACCESS.has(Traits::SINGLE) {
                // SAFETY: the caller promises as for `run`.
                true => Some(|env, state| unsafe { is_ready::<W, C, P>(env, state.cast()) }),
                false => None,
            },
        }
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run(env: &Env, state: *mut u8, blocks: Range<usize>) -> Outcome {
        // SAFETY: `S` is zero-sized, as `ROUTINE` asserts, and is `Copy`, and its value was
        // given. Its access is granted in `env`, and `state` is its own.
        unsafe {
            let function = NonNull::<S>::dangling().read().system();
            call::<W, C, P, F, F::Output, Varying>(function, env, state.cast(), blocks)
                .into_outcome()
        }
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: its access is granted in `env`, and it is not running.
        unsafe { P::batch(env, phase) }
    }
}
