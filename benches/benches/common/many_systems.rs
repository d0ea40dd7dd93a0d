//! The frame of many systems on `ecs`: per-entity systems in a `schedule!`, not fused.
//!
//! It is not in the package's library, which every benchmark would then have to wait for.

use ecs::prelude::*;
use ecs_bench_harness::many_systems::{Birth, ManySystems, width};
use ecs_bench_harness::{Contender, Role, parts, seq, values, with_bundle};

parts!(#[derive(Component)]);

seq!(ID in 0..128 {
    world! {
        pub struct Game { components: [#(Part<ID, { width(ID) }>,)*] }
    }
});

seq!(N in 0..300 {
    #(
        pub type Condition~N = Filter~N<With<Filtered~N>, Without<Filtered~N>>;

        fn system~N(written: &mut Written~N, read: &Read~N, _: Condition~N) {
            update~N(written, read);
        }
    )*

    schedule! {
        struct Frame for Game { #(system~N,)* }
    }
});

impl Game {
    pub fn add(&mut self, birth: Birth) -> Entity {
        with_bundle!(bundle of birth => self.spawn(bundle))
    }

    pub fn values(&self, id: Entity) -> Vec<f32> {
        values!(Wanted => self.get::<Wanted>(id))
    }
}

pub fn contender() -> Contender {
    Contender::many_systems::<Scheduled>("ecs", Role::Subject)
}

struct Scheduled {
    game: Game,
    frame: Frame,
}

impl ManySystems for Scheduled {
    type Id = Entity;

    fn new() -> Self {
        Self { game: Game::new(), frame: Frame::new() }
    }

    fn spawn(&mut self, birth: Birth) -> Entity {
        self.game.add(birth)
    }

    fn despawn(&mut self, id: Entity) {
        self.game.despawn(id).unwrap();
    }

    fn pack(&mut self) {
        self.game.pack();
    }

    fn pack_step(&mut self) {
        self.game.pack_step();
    }

    fn frame(&mut self) {
        self.frame.run(&mut self.game);
    }

    fn values(&mut self, id: Entity) -> Vec<f32> {
        self.game.values(id)
    }
}
