//! What `schedule!` and `systems!` implement, and the methods that every schedule has.

use alloc::string::String;
use core::time::Duration;

use super::executor::Executor;
use super::graph::Graph;
use super::mermaid;
use super::node::Node;
use super::routine::SystemError;
use super::runner::Runner;
use super::state::ScheduleState;
use super::step::{Action, Step};
use crate::schema::Schema;
use crate::store::Store;

/// Systems that can run on the world `W` with a context `C`: a schedule, or a set from
/// [`systems!`](crate::systems!).
///
/// # Safety
///
/// Only those macros may implement this trait: `run_steps` makes exactly the calls that `STEPS`
/// describes, and the steps are the same for every `C`.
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
/// [`Schedule`], which is the bound to write in generic code.
///
/// # Safety
///
/// Only `schedule!` may implement this trait: the nodes are its steps, which have been checked.
pub unsafe trait Planned: Sized + 'static {
    /// The world that it runs on.
    type World: Schema;

    /// What a run returns: `Result<(), SystemError>` if any system returns a `Result`, else `()`.
    type Output;

    #[doc(hidden)]
    type Failure: RunOutput<Output = Self::Output>;

    #[doc(hidden)]
    const NODES: &'static [Node];

    #[doc(hidden)]
    const GRAPH: Graph<'static>;

    #[doc(hidden)]
    fn state(&self) -> &ScheduleState<Self>;

    #[doc(hidden)]
    fn state_mut(&mut self) -> &mut ScheduleState<Self>;
}

/// Whether a schedule has a system that may fail.
pub struct Failure<const POSSIBLE: bool>;

/// Maps a [`Failure`] to what a run returns.
pub trait RunOutput {
    /// What a run returns.
    type Output;

    /// Converts a run's result.
    fn output(result: Result<(), SystemError>) -> Self::Output;
}

impl RunOutput for Failure<false> {
    type Output = ();

    #[inline(always)]
    fn output(result: Result<(), SystemError>) {
        debug_assert!(result.is_ok());
    }
}

impl RunOutput for Failure<true> {
    type Output = Result<(), SystemError>;

    #[inline(always)]
    fn output(result: Self::Output) -> Self::Output {
        result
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
        // SAFETY: the schedule was checked for this world and this context.
        unsafe {
            Executor::new(
                &mut self.0,
                Store::of_mut(world).raw(),
                core::ptr::from_mut(context).cast(),
            )
        }
    }
}

/// The methods of every struct that [`schedule!`](crate::schedule!) declares.
pub trait Schedule: Planned {
    /// Runs the systems in written order on this thread, then applies their commands.
    ///
    /// If a system returns an error, the later ones do not run, and the commands so far are
    /// applied. If one panics, the commands that are still queued are dropped, and the world and
    /// the schedule stay usable.
    #[inline]
    fn run(&mut self, world: &mut Self::World) -> Self::Output
    where
        Self: SystemSet<Self::World>,
    {
        self.run_with(world, &mut ())
    }

    /// Like [`run`](Self::run), and lends `context` to the systems that take a
    /// [`RunContext`](crate::RunContext).
    fn run_with<C: ?Sized>(&mut self, world: &mut Self::World, mut context: &mut C) -> Self::Output
    where
        Self: SystemSet<Self::World, C>,
    {
        let state = self.state_mut();
        let is_plain = state.0.next == 0 && state.0.stopwatch.is_none();
        let mut runner = Runner::new(state.executor(world, &mut context));
        let result = if is_plain { Self::run_steps(&mut runner) } else { runner.step_to_end() };
        runner.finish();
        Self::Failure::output(result)
    }

    /// Runs only the next system, condition, `fuse` or `flush`, and returns its name. After the
    /// last, one more call applies the commands and returns `None`. A [`run`](Self::run) in
    /// between finishes the frame. Running anything else on the world in between applies the
    /// commands that are queued so far.
    ///
    /// # Errors
    ///
    /// The system's error, which ends the frame as it does in `run`.
    fn step(&mut self, world: &mut Self::World) -> Result<Option<&'static str>, SystemError>
    where
        Self: SystemSet<Self::World>,
    {
        self.step_with(world, &mut ())
    }

    /// Like [`step`](Self::step), with a context.
    ///
    /// # Errors
    ///
    /// As for `step`.
    fn step_with<C: ?Sized>(
        &mut self,
        world: &mut Self::World,
        mut context: &mut C,
    ) -> Result<Option<&'static str>, SystemError>
    where
        Self: SystemSet<Self::World, C>,
    {
        let state = self.state_mut();
        let paused = Runner::new(state.executor(world, &mut context)).step_and_pause()?;
        Ok(paused.map(|(name, next)| {
            state.0.next = next;
            name
        }))
    }

    /// Whether runs measure each system, for [`timings`](Self::timings). They do not at first.
    #[cfg(feature = "std")]
    fn set_timed(&mut self, timed: bool) {
        fn stopwatch(work: &mut dyn FnMut()) -> Duration {
            let start = std::time::Instant::now();
            work();
            start.elapsed()
        }
        self.state_mut().0.stopwatch = if timed { Some(stopwatch) } else { None };
    }

    /// Each system, condition and `fuse` in written order, with its time in the last timed run.
    fn timings(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let progress = &self.state().0;
        let is_fuse = |node: &Node| matches!(node.step.action, Action::Fuse);
        let is_fused =
            move |node: &Node| node.parent.is_some_and(|parent| is_fuse(&progress.nodes[parent]));
        let timed = progress.nodes.iter().zip(&progress.states);
        timed
            .filter(move |(node, _)| {
                (node.step.routine().is_some() || is_fuse(node)) && !is_fused(node)
            })
            .map(|(node, state)| (node.step.name, state.time))
    }

    /// What must wait for what in a parallel run, and why, as a Mermaid flowchart.
    fn mermaid(&self) -> String {
        mermaid::draw(Self::NODES, Self::GRAPH, Self::World::INFO)
    }
}

impl<S: Planned> Schedule for S {}
