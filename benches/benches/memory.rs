//! Counts the bytes that worlds ask the allocator for. Nothing here is timed.
#![forbid(unsafe_code)]

#[path = "common/worlds.rs"]
#[expect(dead_code, reason = "components are only stored")]
mod worlds;

use std::alloc::System;

use cap::Cap;
use ecs::prelude::*;
use ecs_bench_harness::{Table, figure};
use fastrand::Rng;
use seq_macro::seq;

use crate::worlds::{Acceleration, Extra, Matrix, Narrow, Position, Velocity, Wide, mover};

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

world! {
    /// [`Narrow`] without the components that movers do not have.
    struct Exact { components: [Matrix, Position, Velocity, Acceleration] }
}

/// The heap bytes held by a world of `$count` movers.
macro_rules! heap_of {
    ($world:ty, $count:expr) => {{
        let before = HEAP.allocated();
        let mut world = <$world>::new();
        for number in 0..$count {
            world.spawn(mover(number));
        }
        (HEAP.allocated() - before) as f64
    }};
}

/// The bytes held after 10,000 frames over the most held in the first 2,000.
///
/// Each frame replaces a random hundredth of the entities with ones of `kind_in(frame)`.
fn growth_under_churn(kind_in: impl Fn(usize) -> usize) -> f64 {
    const ENTITIES: usize = 50_000;

    let mut rng = Rng::with_seed(1);
    let mut entities = Vec::with_capacity(ENTITIES);
    let before = HEAP.allocated();
    let mut world = Wide::new();
    entities.extend((0..ENTITIES).map(|_| spawn_kind(&mut world, kind_in(0))));

    let mut early_peak = 0;
    for frame in 0..10_000 {
        for _ in 0..ENTITIES / 100 {
            let entity = &mut entities[rng.usize(..ENTITIES)];
            world.despawn(*entity).unwrap();
            *entity = spawn_kind(&mut world, kind_in(frame));
        }
        if frame < 2_000 {
            early_peak = early_peak.max(HEAP.allocated() - before);
        }
    }
    (HEAP.allocated() - before) as f64 / early_peak as f64
}

/// The bytes held with 1,000,000 movers, once all have died, and after `shrink_to_fit`.
fn heap_after_deaths() -> [usize; 3] {
    const ENTITIES: u32 = 1_000_000;

    let mut entities = Vec::with_capacity(ENTITIES as usize);
    let before = HEAP.allocated();
    let mut world = Narrow::new();
    entities.extend((0..ENTITIES).map(|number| world.spawn(mover(number))));
    let alive = HEAP.allocated();
    entities.iter().for_each(|&entity| world.despawn(entity).unwrap());
    let dead = HEAP.allocated();
    world.shrink_to_fit();
    [alive, dead, HEAP.allocated()].map(|bytes| bytes - before)
}

/// Spawns one of 250 kinds, all of the same size.
fn spawn_kind(world: &mut Wide, kind: usize) -> Entity {
    seq!(N in 0..250 {
        match kind {
            #(N => world.spawn((Position([0.0; 3]), Extra::<N>([0.0; 3]))),)*
            _ => panic!("there is no kind {kind}"),
        }
    })
}

fn main() {
    let mut table = Table::new(["Measure", "Value"]);
    let mut row = |name: String, value: f64| table.row([name, figure(value)]);

    let payload = size_of_val(&mover(0)) as f64;
    for (label, count) in [("10,000", 10_000), ("100,000", 100_000), ("1,000,000", 1_000_000)] {
        for (components, heap) in [(8, heap_of!(Narrow, count)), (256, heap_of!(Wide, count))] {
            let name =
                format!("Bytes of overhead for each of {label} movers, {components} components");
            row(name, heap / f64::from(count) - payload);
        }
    }

    let unused = heap_of!(Narrow, 100_000) - heap_of!(Exact, 100_000);
    row("Bytes for 4 unused components, beside 100,000 movers".into(), unused);

    let one_kind = growth_under_churn(|_| 0);
    row("Growth from frame 2,000 to 10,000 of churn, one kind".into(), one_kind);
    let changing = growth_under_churn(|frame| frame / 40);
    row("The same, with a new kind every 40 frames".into(), changing);

    let [alive, dead, shrunk] = heap_after_deaths().map(|bytes| bytes as f64 / f64::from(1 << 20));
    row("MiB held by 1,000,000 movers".into(), alive);
    row("MiB kept after all have died".into(), dead);
    row("MiB kept after `shrink_to_fit`".into(), shrunk);

    print!("{table}");
}
