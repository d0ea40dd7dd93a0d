//! hecs: a prepared query for each system, called directly.

use ecs_bench_harness::many_systems::{Birth, ManySystems};
use ecs_bench_harness::{parts, seq, values, with_bundle};
use hecs::{Entity, PreparedQuery, With, Without, World};

parts!();

seq!(N in 0..300 {
    #(
        type Terms~N = (&'static mut Written~N, &'static Read~N);
        type Query~N = Filter~N<
            With<Terms~N, &'static Filtered~N>,
            Without<Terms~N, &'static Filtered~N>,
        >;

        fn system~N(query: &mut PreparedQuery<Query~N>, world: &mut World) {
            query.query_mut(world).for_each(|(written, read)| update~N(written, read));
        }
    )*

    #[derive(Default)]
    pub struct Hecs {
        world: World,
        #(query~N: PreparedQuery<Query~N>,)*
    }
});

impl ManySystems for Hecs {
    type Id = Entity;

    fn new() -> Self {
        Self::default()
    }

    fn spawn(&mut self, birth: Birth) -> Entity {
        with_bundle!(bundle of birth => self.world.spawn(bundle))
    }

    fn despawn(&mut self, id: Entity) {
        self.world.despawn(id).unwrap();
    }

    fn frame(&mut self) {
        seq!(N in 0..300 {
            system~N(&mut self.query~N, &mut self.world);
        });
    }

    fn values(&mut self, id: Entity) -> Vec<f32> {
        let entity = self.world.entity(id).unwrap();
        values!(Wanted => entity.get::<&Wanted>())
    }
}
