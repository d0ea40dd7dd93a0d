//! The methods that every schedule has.

use alloc::string::String;
use core::time::Duration;

use super::error::SystemError;
use super::mermaid;
use super::node::Node;
use super::outcome::RunOutput;
use super::plan::{Planned, SystemSet};
use super::run::Runner;
use super::step::Action;
use crate::schema::Schema;

/// The methods of every struct that [`schedule!`](crate::schedule!) declares.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Size(u32);
///
/// world! { struct Game { components: [Size] } }
///
/// fn grow(size: &mut Size) {
///     size.0 += 1;
/// }
///
/// fn double(size: &mut Size) {
///     size.0 *= 2;
/// }
///
/// schedule! { struct Frame for Game { grow, double } }
///
/// // Keep the schedule between frames: it holds its systems' state.
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// let slime = game.spawn(Size(1));
/// frame.run(&mut game);
/// assert_eq!(game.get::<Size>(slime).unwrap().0, 4);
///
/// // A debugger can take the next frame one system at a time.
/// assert_eq!(frame.step(&mut game).unwrap(), Some("grow"));
/// assert_eq!(game.get::<Size>(slime).unwrap().0, 5);
/// ```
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
    ///
    /// On `wasm32-unknown-unknown`, a timed run panics without the feature `web`.
    #[cfg(feature = "std")]
    fn set_timed(&mut self, timed: bool) {
        fn stopwatch(work: &mut dyn FnMut()) -> Duration {
            let start = crate::util::instant::Instant::now();
            work();
            start.elapsed()
        }
        self.state_mut().0.stopwatch = if timed { Some(stopwatch) } else { None };
    }

    /// Each system, condition and `fuse` in written order, with its time in the last timed run.
    fn timings(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let progress = &self.state().0;
        let is_timed = |position, node: &Node| {
            node.owner == position
                && (node.step.routine().is_some()
                    || matches!(node.step.action, Action::Fuse | Action::When))
        };
        let all = progress.nodes.iter().zip(&progress.states).enumerate();
        all.filter(move |&(position, (node, _))| is_timed(position, node))
            .map(|(_, (node, state))| (node.step.name, state.time))
    }

    /// What must wait for what in a parallel run, and why, as a Mermaid flowchart.
    fn mermaid(&self) -> String {
        mermaid::draw(Self::NODES, Self::GRAPH, Self::World::INFO)
    }
}
