//! Very large worlds: a pass beside plain `Vec`s, and a search for a few tagged entities.
#![forbid(unsafe_code)]

use std::hint::black_box;
use std::time::Duration;

use ecs::prelude::*;
use ecs_bench_harness::{Table, Vec3, figure, interleaved_medians, time_warm};
use fastrand::Rng;

const ROUNDS: usize = 15;

#[derive(Component, PartialEq)]
struct Position(Vec3);

#[derive(Component)]
struct Velocity(Vec3);

#[derive(Component)]
struct Tagged;

world! {
    struct Game { components: [Position, Velocity, Tagged] }
}

fn bundles(count: u32) -> impl ExactSizeIterator<Item = (Position, Velocity)> {
    (0..count).map(|number| (Position([number as f32, 0.0, 0.0]), Velocity([1.0, 0.5, -0.25])))
}

#[inline]
fn advance((position, velocity): (&mut Position, &Velocity)) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis];
    }
}

fn advance_all(game: &mut Game) {
    game.query::<(&mut Position, &Velocity)>().for_each(advance);
}

fn advance_tagged(game: &mut Game) {
    game.query_filtered::<(&mut Position, &Velocity), With<Tagged>>().for_each(advance);
}

fn advance_slices(positions: &mut [Position], velocities: &[Velocity]) {
    positions.iter_mut().zip(velocities).for_each(advance);
}

/// Returns the nanoseconds of a pass in `ecs`, and of one over `Vec`s.
fn beside_vecs() -> Vec<f64> {
    const ENTITIES: u32 = 10_000_000;
    let mut game = Game::new();
    let entities: Vec<Entity> = game.spawn_batch(bundles(ENTITIES)).collect();
    let (mut positions, velocities): (Vec<_>, Vec<_>) = bundles(ENTITIES).unzip();

    let mut passes: [&mut dyn FnMut(); 2] =
        [&mut || advance_all(black_box(&mut game)), &mut || {
            advance_slices(black_box(&mut positions), &velocities)
        }];
    let times = interleaved_medians(ROUNDS, &mut passes, |pass| time_warm(3, pass));

    let ours = entities.iter().map(|&entity| game.get::<Position>(entity).unwrap());
    assert!(ours.eq(&positions), "the world and the `Vec`s disagree");
    times
}

/// Returns the nanoseconds of a pass over all entities, and of one over the tagged.
fn tagged_search() -> Vec<f64> {
    const TAGGED: usize = 40;
    let mut game = Game::new();
    let mut entities: Vec<Entity> = game.spawn_batch(bundles(1_000_000)).collect();
    Rng::with_seed(1).shuffle(&mut entities);
    for &entity in &entities[..TAGGED] {
        game.insert(entity, Tagged).unwrap();
    }

    advance_tagged(&mut game);
    let moved = game.query::<&Position>().iter().filter(|position| position.0[1] != 0.0).count();
    assert_eq!(moved, TAGGED);

    let mut passes: [fn(&mut Game) -> Duration; 2] = [
        |game| time_warm(5, || advance_all(black_box(game))),
        |game| time_warm(1_000, || advance_tagged(black_box(game))),
    ];
    interleaved_medians(ROUNDS, &mut passes, |pass| pass(&mut game))
}

fn main() {
    let cases = [
        ("10,000,000 entities: ecs (A), plain `Vec`s (B)", beside_vecs()),
        ("1,000,000 entities: all (A), 40 tagged (B)", tagged_search()),
    ];
    let mut table = Table::new(["One pass", "A, µs", "B, µs", "A / B"]);
    for (name, times) in cases {
        let ratio = times[0] / times[1];
        let [a, b] = [times[0], times[1]].map(|nanoseconds| figure(nanoseconds / 1e3));
        table.row([name.into(), a, b, figure(ratio)]);
    }
    print!("{table}");
}
