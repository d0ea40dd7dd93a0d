//! The methods that run a schedule on threads.

use super::segment::Segment;
use super::spread::Pool;
use super::tracker::Tracker;
use crate::schedule::{Action, Executor, Graph, RunOutput, Schedule, SystemError, SystemSet};

/// The methods that run a schedule on rayon's current pool.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position(u32);
/// #[derive(Component)]
/// struct Age(u32);
///
/// world! { struct Game { components: [Position, Age] } }
///
/// fn walk(position: &mut Position) {
///     position.0 += 2;
/// }
///
/// fn age(age: &mut Age) {
///     age.0 += 1;
/// }
///
/// // These share no component, so they may run at the same time. `walk` is also split up.
/// schedule! { struct Frame for Game { walk.parallel(), age } }
///
/// let mut game = Game::new();
/// game.spawn_batch((0..1000).map(|_| (Position(0), Age(0))));
/// Frame::new().run_parallel(&mut game);
/// assert!(game.query::<(&Position, &Age)>().iter().all(|(at, age)| (at.0, age.0) == (2, 1)));
/// ```
pub trait ParallelSchedule: Schedule {
    /// Leaves the world bit for bit as [`run`](Schedule::run) would, with systems that do not
    /// conflict running side by side, and `parallel` ones spread over threads.
    ///
    /// A system stays on the calling thread if it takes a context, or can reach a type that is not
    /// `Send` and `Sync`. Commands can reach every component.
    ///
    /// A panic reaches the caller once the systems that had started are over.
    ///
    /// On several threads it makes a few small allocations, in a fixed-capacity world too.
    fn run_parallel(&mut self, world: &mut Self::World) -> Self::Output
    where
        Self: SystemSet<Self::World>,
    {
        self.run_parallel_with(world, &mut ())
    }

    /// Like [`run_parallel`](Self::run_parallel), with a context.
    fn run_parallel_with<C: ?Sized>(
        &mut self,
        world: &mut Self::World,
        mut context: &mut C,
    ) -> Self::Output
    where
        Self: SystemSet<Self::World, C>,
    {
        let mut executor = self.state_mut().executor(world, &mut context);
        let result = run(&mut executor, Self::GRAPH);
        executor.session.finish();
        Self::Failure::output(result)
    }
}

impl<S: Schedule> ParallelSchedule for S {}

/// Runs the barriers alone, and the segments between them by their graph.
fn run(executor: &mut Executor<'_>, graph: Graph<'_>) -> Result<(), SystemError> {
    let (nodes, threads) = (executor.nodes, rayon::current_num_threads());
    let mut next = executor.session.steps.start;
    // The graph knows nothing of a frame that has been half stepped through.
    if next != 0 || threads == 1 {
        while next < nodes.len() {
            let verdict = executor.run_alone::<Pool>(next)?;
            next = executor.advance(next, verdict);
        }
        return Ok(());
    }
    let mut tracker = Tracker::new(graph, threads);
    while next < nodes.len() {
        if nodes[next].is_barrier() {
            let is_skipped = tracker.is_skipped(nodes[next].parent);
            tracker.verdicts[next] = !is_skipped && executor.run_alone::<Pool>(next)?;
            let after = match nodes[next].step.action {
                Action::Again if !is_skipped => executor.advance(next, true),
                _ => next + 1,
            };
            tracker.rewind(graph, after..next);
            next = after;
        } else {
            let end =
                (next..nodes.len()).find(|&node| nodes[node].is_barrier()).unwrap_or(nodes.len());
            tracker = Segment::run(executor, graph, tracker, next..end)?;
            next = end;
        }
    }
    Ok(())
}
