//! The ways to run a schedule, which must all give the same world.

use ecs::SystemSet;
use ecs::prelude::*;

/// One way to run a frame.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Run {
    Plain,
    Timed,
    Stepped,
    Parallel,
}

impl Run {
    /// Every way.
    pub const ALL: [Self; 4] = [Self::Plain, Self::Timed, Self::Stepped, Self::Parallel];

    /// Runs one frame.
    pub fn frame<S: ParallelSchedule<Output = ()> + SystemSet<S::World>>(
        self,
        schedule: &mut S,
        world: &mut S::World,
    ) {
        schedule.set_timed(matches!(self, Self::Timed));
        match self {
            Self::Plain | Self::Timed => schedule.run(world),
            Self::Stepped => while schedule.step(world).unwrap().is_some() {},
            Self::Parallel => schedule.run_parallel(world),
        }
    }
}
