//! Compute-bound work on one thread and on two.

use criterion::{Criterion, SamplingMode};
use ecs::prelude::*;
use rayon::ThreadPoolBuilder;

const ENTITIES: u32 = 100_000;

/// `ID` only makes the types differ, so that systems over them do not conflict.
#[derive(Component, Clone, Copy, PartialEq)]
struct Orbit<const ID: usize>(f32);

world! {
    struct Game { components: [Orbit<0>, Orbit<1>] }
}

/// Iterates the logistic map, which stays between 0 and 1.
fn iterate<const ID: usize>(orbit: &mut Orbit<ID>) {
    for _ in 0..200 {
        orbit.0 = 3.9 * orbit.0 * (1.0 - orbit.0);
    }
}

schedule! {
    struct Within for Game { iterate::<0>.parallel() }
}

schedule! {
    struct Across for Game { iterate::<0>, iterate::<1> }
}

fn game() -> Game {
    let mut game = Game::new();
    let starts = (0..ENTITIES).map(|number| 0.1 + 0.8 * number as f32 / ENTITIES as f32);
    game.spawn_batch(starts.map(|start| (Orbit::<0>(start), Orbit::<1>(start))));
    game
}

fn state(game: &Game) -> Vec<(Orbit<0>, Orbit<1>)> {
    game.query_ref::<(&Orbit<0>, &Orbit<1>)>().iter().map(|(a, b)| (*a, *b)).collect()
}

fn measure(criterion: &mut Criterion, name: &str, mut frame: impl FnMut(&mut Game) + Send) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    let [one, two] = [("1_thread", 1), ("2_threads", 2)].map(|(name, threads)| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut game = game();
        pool.install(|| frame(&mut game));
        let after_one_frame = state(&game);
        group.bench_function(name, |bencher| bencher.iter(|| pool.install(|| frame(&mut game))));
        after_one_frame
    });
    assert!(one == two && one != state(&game()), "the thread count changes the result");
}

pub fn within_a_system(criterion: &mut Criterion) {
    let mut frame = Within::new();
    measure(criterion, "within", |game| frame.run_parallel(game));
}

pub fn across_systems(criterion: &mut Criterion) {
    let mut frame = Across::new();
    measure(criterion, "across", |game| frame.run_parallel(game));
}
