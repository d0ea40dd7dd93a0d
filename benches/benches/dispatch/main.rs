//! What dispatch costs: one frame of five systems, written in six ways that reach the same state.
#![forbid(unsafe_code)]

mod by_hand;
mod compile_time;
mod component_maps;
mod in_hecs;
mod objects;
mod registry;
mod scene;
mod types;

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};

use crate::by_hand::ByHand;
use crate::scene::{Simulation, State};

/// Runs a few frames of a new simulation, and returns it with the state it reached.
fn started<S: Simulation>(entities: usize) -> (S, Vec<State>) {
    let mut simulation = S::new(scene::spawns(entities));
    (0..3).for_each(|_| simulation.frame());
    let states = simulation.states();
    (simulation, states)
}

fn measure<S: Simulation>(group: &mut BenchmarkGroup<'_, WallTime>, name: &str, entities: usize) {
    // Lazy, so that a version that the command line filters out is not built.
    let mut simulation = LazyCell::new(|| {
        let (simulation, states) = started::<S>(entities);
        assert!(states == started::<ByHand>(entities).1, "`{name}` reaches a different state");
        simulation
    });
    group.bench_function(BenchmarkId::new(name, entities), |bencher| {
        let simulation = &mut *simulation;
        bencher.iter(|| black_box(&mut *simulation).frame());
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();

    let mut group = criterion.benchmark_group("dispatch");
    group.sampling_mode(SamplingMode::Flat);
    for entities in [100, 10_000, 1_000_000] {
        group.throughput(Throughput::Elements(entities as u64));
        measure::<compile_time::CompileTime>(&mut group, "ecs", entities);
        measure::<ByHand>(&mut group, "by_hand", entities);
        measure::<registry::Registry>(&mut group, "registry", entities);
        measure::<in_hecs::InHecs>(&mut group, "hecs", entities);
        measure::<objects::Objects>(&mut group, "objects", entities);
        measure::<component_maps::ComponentMaps>(&mut group, "component_maps", entities);
    }
    group.finish();
    criterion.final_summary();
}
