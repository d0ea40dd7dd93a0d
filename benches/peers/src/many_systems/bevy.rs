//! bevy_ecs: a single-threaded schedule, and contiguous iteration with change detection bypassed.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use ecs_bench_harness::many_systems::{Birth, ManySystems, SYSTEMS};
use ecs_bench_harness::{parts, seq, values, with_bundle};

use crate::zip;

parts!(#[derive(Component)]);

seq!(N in 0..300 {
    type Condition~N = Filter~N<With<Filtered~N>, Without<Filtered~N>>;

    fn system~N(mut query: Query<(&mut Written~N, &Read~N), Condition~N>) {
        for (mut written, read) in query.contiguous_iter_mut().unwrap() {
            zip(written.bypass_change_detection(), read, update~N);
        }
    }
});

/// Orders the systems, which are too many for a chained tuple.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn(usize);

pub struct Bevy {
    world: World,
    frame: Schedule,
}

impl ManySystems for Bevy {
    type Id = Entity;

    fn new() -> Self {
        let mut frame = Schedule::default();
        frame.set_executor(SingleThreadedExecutor::new());
        let systems: [Box<dyn System<In = (), Out = ()>>; _] =
            seq!(N in 0..300 { [#(Box::new(IntoSystem::into_system(system~N)),)*] });
        for (turn, system) in systems.into_iter().enumerate() {
            frame.add_systems(system.in_set(Turn(turn)));
        }
        for turn in 1..SYSTEMS.len() {
            frame.configure_sets(Turn(turn).after(Turn(turn - 1)));
        }
        Self { world: World::new(), frame }
    }

    fn spawn(&mut self, birth: Birth) -> Entity {
        with_bundle!(bundle of birth => self.world.spawn(bundle).id())
    }

    fn despawn(&mut self, id: Entity) {
        assert!(self.world.despawn(id));
    }

    fn frame(&mut self) {
        self.frame.run(&mut self.world);
    }

    fn values(&mut self, id: Entity) -> Vec<f32> {
        let entity = self.world.entity(id);
        values!(Wanted => entity.get::<Wanted>())
    }
}
