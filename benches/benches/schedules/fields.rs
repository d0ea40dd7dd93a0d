//! Updating 2 fields of 16 on 1,000,000 entities, with and without `#[component(soa)]`.

use criterion::{Criterion, SamplingMode};
use ecs::prelude::*;
use seq_macro::seq;

seq!(N in 0..16 {
    #[derive(Component, Default)]
    #[allow(dead_code, reason = "the other fields only take up room")]
    struct Plain { #(f~N: f32,)* }

    #[derive(Component, Default)]
    #[component(soa)]
    struct Split { #(f~N: f32,)* }
});

world! {
    struct Game { components: [Plain, Split] }
}

fn update_plain(plain: &mut Plain) {
    plain.f1 += 0.5;
    plain.f0 += plain.f1;
}

fn update_split(split: SplitMut) {
    *split.f1 += 0.5;
    *split.f0 += *split.f1;
}

pub fn measure(criterion: &mut Criterion) {
    let mut game = Game::new();
    game.spawn_batch((0..1_000_000).map(|number| {
        let f1 = number as f32;
        (Plain { f1, ..Plain::default() }, Split { f1, ..Split::default() })
    }));
    game.run(update_plain);
    game.run(update_split);
    for (plain, split) in &game.query::<(&Plain, SplitRef)>() {
        assert_eq!((plain.f0, plain.f1), (*split.f0, *split.f1));
    }

    let mut group = criterion.benchmark_group("fields");
    group.sampling_mode(SamplingMode::Flat);
    group.bench_function("soa", |bencher| bencher.iter(|| game.run(update_split)));
    group.bench_function("plain", |bencher| bencher.iter(|| game.run(update_plain)));
}
