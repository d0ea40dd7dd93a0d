//! The same 100 systems under bevy_ecs's two executors.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor, SystemExecutor};
use criterion::BenchmarkGroup;
use criterion::measurement::WallTime;
use seq_macro::seq;

#[derive(Resource, Default)]
struct Counter<const N: usize>(u64);

fn count<const N: usize>(mut counter: ResMut<Counter<N>>) {
    counter.bypass_change_detection().0 += 1;
}

fn set_up(executor: impl SystemExecutor + 'static) -> (World, Schedule) {
    let (mut world, mut frame) = (World::new(), Schedule::default());
    frame.set_executor(executor);
    seq!(N in 0..100 {
        world.init_resource::<Counter<N>>();
        frame.add_systems(count::<N>);
    });

    frame.run(&mut world);
    let counts = seq!(N in 0..100 { [#(world.resource::<Counter<N>>().0,)*] });
    assert_eq!(counts, [1; 100]);
    (world, frame)
}

pub fn measure(group: &mut BenchmarkGroup<'_, WallTime>) {
    for (name, (mut world, mut frame)) in [
        ("bevy_single", set_up(SingleThreadedExecutor::new())),
        ("bevy_multi", set_up(MultiThreadedExecutor::new())),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| frame.run(&mut world)));
    }
}
