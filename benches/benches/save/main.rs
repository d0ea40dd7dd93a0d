//! Times saving and loading beside hecs, and shows how loading grows with the world.
#![forbid(unsafe_code)]

mod hecs_columns;

use std::alloc::System;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cap::Cap;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs_bench_harness::{Mover, Table, Vec3, figure, interleaved_medians};
use serde::{Deserialize, Serialize};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, PartialEq)]
struct Matrix([f32; 16]);
#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, PartialEq)]
struct Position(Vec3);
#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, PartialEq)]
struct Velocity(Vec3);
#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, PartialEq)]
struct Acceleration(Vec3);

world! { struct Game { components: [Matrix, Position, Velocity, Acceleration, ChildOf] } }

fn mover(number: u32) -> (Matrix, Position, Velocity, Acceleration) {
    let Mover { matrix, position, velocity, acceleration } = Mover::numbered(number);
    (Matrix(matrix), Position(position), Velocity(velocity), Acceleration(acceleration))
}

fn point(number: u32) -> (Position, Velocity) {
    let (_, position, velocity, _) = mover(number);
    (position, velocity)
}

/// Times `work`, but not the drop of its result.
fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

fn save(game: &Game, format: Format) -> Vec<u8> {
    Save::of(game).to_vec(format).unwrap()
}

fn load(bytes: &[u8]) -> Game {
    let mut game = Game::new();
    Load::bytes(bytes).replace(&mut game).unwrap();
    game
}

/// The same 100,000 entities in both libraries.
fn worlds<B: ecs::Bundle<Game> + hecs::Bundle>(bundle: fn(u32) -> B) -> (Game, hecs::World) {
    let (mut ours, mut theirs) = (Game::new(), hecs::World::new());
    for number in 0..100_000 {
        ours.spawn(bundle(number));
        theirs.spawn(bundle(number));
    }
    (ours, theirs)
}

fn beside_hecs() -> Table {
    let mut table = Table::new(["100,000 entities, postcard", "ecs, ms", "hecs, ms", "ecs / hecs"]);
    let workloads = [("movers", worlds(mover)), ("points", worlds(point))];
    for (name, (ours, theirs)) in workloads {
        let our_bytes = save(&ours, Format::Postcard);
        let their_bytes = postcard::to_allocvec(&hecs_columns::Saved(&theirs)).unwrap();
        let our_copy = load(&our_bytes);
        let their_copy = hecs_columns::load(&their_bytes);
        assert!(our_copy.query_ref::<&Position>().iter().eq(ours.query_ref::<&Position>().iter()));
        assert!(their_copy.query::<&Position>().iter().eq(theirs.query::<&Position>().iter()));

        let (saved, room) = (hecs_columns::Saved(&theirs), their_bytes.len());
        let mut subjects: [&dyn Fn() -> Duration; 5] = [
            &|| time(|| save(&ours, Format::Postcard)),
            &|| time(|| postcard::to_allocvec(&saved).unwrap()),
            &|| time(|| postcard::to_extend(&saved, Vec::with_capacity(room)).unwrap()),
            &|| time(|| load(&our_bytes)),
            &|| time(|| hecs_columns::load(&their_bytes)),
        ];
        let times = interleaved_medians(25, &mut subjects, |subject| subject());
        // hecs is given the better of a growing buffer and one of exactly the right size.
        for (verb, ours, theirs) in
            [("Save", times[0], times[1].min(times[2])), ("Load", times[3], times[4])]
        {
            let [ours_ms, theirs_ms, ratio] = [ours / 1e6, theirs / 1e6, ours / theirs].map(figure);
            table.row([format!("{verb} {name}"), ours_ms, theirs_ms, ratio]);
        }
    }
    table
}

/// The most heap that `work` holds at once.
fn peak_bytes<T>(work: impl FnOnce() -> T) -> usize {
    // The allocator's record cannot be reset, so the heap is first filled up to it.
    let _ballast = black_box(Vec::<u8>::with_capacity(HEAP.max_allocated() - HEAP.allocated()));
    let before = HEAP.allocated();
    black_box(work());
    HEAP.max_allocated() - before
}

/// Points, of which each tenth is the child of the tenth before: one very long chain.
fn family(count: u32) -> Game {
    let mut game = Game::new();
    let points: Vec<Entity> = game.spawn_batch((0..count).map(point)).collect();
    for (&parent, &child) in points.iter().step_by(10).zip(points[10..].iter().step_by(10)) {
        game.insert(child, ChildOf(parent)).unwrap();
    }
    game
}

fn growth() -> Table {
    let mut table =
        Table::new(["Load", "Entities", "File, bytes each", "Peak heap, bytes each", "ns each"]);
    let families = [100_000, 300_000, 1_000_000].map(family);
    let merge = |bytes: &[u8]| {
        let mut game = Game::new();
        Load::bytes(bytes).merge(&mut game).unwrap();
        game
    };
    type Loader = fn(&[u8]) -> Game;
    let ways: [(_, _, Loader, _); 4] = [
        ("Binary", Format::Postcard, load, 9),
        ("Binary, merged", Format::Postcard, merge, 5),
        ("JSON", Format::Json, load, 3),
        ("RON", Format::Ron, load, 1),
    ];
    for (name, format, load, rounds) in ways {
        let mut files = families.each_ref().map(|game| (save(game, format), game.len()));
        let times = interleaved_medians(rounds, &mut files, |(bytes, _)| time(|| load(bytes)));
        for ((bytes, count), nanoseconds) in files.iter().zip(times) {
            let peak = peak_bytes(|| assert_eq!(load(bytes).len(), *count));
            let each = [bytes.len() as f64, peak as f64, nanoseconds]
                .map(|all| figure(all / *count as f64));
            table.row([name.into(), count.to_string()].into_iter().chain(each));
        }
    }
    table
}

/// Runs both parts, or the one that is named: `hecs` or `growth`.
fn main() {
    let is_named = |part| std::env::args().any(|argument| argument == part);
    if !is_named("growth") {
        println!("{}", beside_hecs());
    }
    if !is_named("hecs") {
        println!("{}", growth());
    }
}
