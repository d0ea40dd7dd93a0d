//! The comparison's five passes over 1,000,000 movers, with and without `fuse`.

use criterion::{Criterion, SamplingMode};
use ecs::prelude::*;
use ecs_bench_harness::{Mover, components};

components!(#[derive(Component)]);

world! {
    struct Game { components: [Matrix, Position, Velocity, Acceleration] }
}

schedule! {
    struct Fused for Game { fuse { accelerate, advance, attract, drag, place } }
}

schedule! {
    struct Unfused for Game { accelerate, advance, attract, drag, place }
}

fn game() -> Game {
    let mut game = Game::new();
    game.spawn_batch((0..1_000_000).map(bundle));
    game
}

fn movers(game: &Game) -> Vec<Mover> {
    let movers = game.query_ref::<(&Matrix, &Position, &Velocity, &Acceleration)>();
    movers.iter().map(unbundle).collect()
}

pub fn measure(criterion: &mut Criterion) {
    let (mut fused, mut unfused) = (Fused::new(), Unfused::new());
    let (mut game, mut twin) = (game(), game());
    fused.run(&mut game);
    unfused.run(&mut twin);
    assert!(movers(&game) == movers(&twin), "fusion changes the result");

    let mut group = criterion.benchmark_group("fusion");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("fused", |bencher| bencher.iter(|| fused.run(&mut game)));
    group.bench_function("unfused", |bencher| bencher.iter(|| unfused.run(&mut twin)));
}
