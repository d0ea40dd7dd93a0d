//! The cost of the schedule itself: 100 independent systems that each add one to a resource.

use std::hint::black_box;

use criterion::Criterion;
use ecs::prelude::*;
use seq_macro::seq;

#[derive(Default)]
struct Counter<const N: usize>(u64);

fn count<const N: usize>(mut counter: ResMut<Counter<N>>) {
    counter.0 += 1;
}

seq!(N in 0..100 {
    world! {
        struct Game { components: [], resources: [#(Counter<N>,)*] }
    }

    schedule! {
        struct Frame for Game { #(count::<N>,)* }
    }

    fn counts(game: &Game) -> [u64; 100] {
        [#(game.resource::<Counter<N>>().0,)*]
    }
});

pub fn measure(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("overhead");
    let (mut game, mut frame) = (Game::new(), Frame::new());
    frame.run(&mut game);
    frame.run_parallel(&mut game);
    assert_eq!(counts(&game), [2; 100]);

    group.bench_function("run", |bencher| bencher.iter(|| frame.run(black_box(&mut game))));
    group.bench_function("run_parallel", |bencher| {
        bencher.iter(|| frame.run_parallel(black_box(&mut game)));
    });
    #[cfg(feature = "peers")]
    crate::overhead_in_bevy::measure(&mut group);
}
