//! Each system, condition and observer shows in a profiler under its own name.
#![forbid(unsafe_code)]

#[cfg(any(feature = "puffin", feature = "tracing"))]
mod recorder;

use ecs::observer::{Add, On};
use ecs::prelude::*;

#[derive(Component)]
struct Heat(u32);
struct Spark;

fn warm(heat: &mut Heat) {
    heat.0 += 1;
}
fn boil(heat: &mut Heat) {
    heat.0 *= 2;
}
fn simmer(heat: &mut Heat) {
    heat.0 += 10;
}
fn stir(heat: &mut Heat) {
    heat.0 += 100;
}
fn freeze(heat: &mut Heat) {
    heat.0 = 0;
}
fn is_lit() -> bool {
    true
}
fn is_winter() -> bool {
    false
}
fn ignite<W: World>(mut world: Exclusive<W>)
where
    Spark: ecs::EventIn<W>,
{
    world.trigger(Spark);
}
fn crackle(_: On<Spark>) {}
fn greet(_: On<Add, Heat>) {}

world! { struct Game { components: [Heat], events: [Spark], observers: [crackle, greet] } }

systems! { struct Stove for W where Spark: ecs::EventIn<W> { ignite::<W> } }

schedule! {
    struct Frame for Game {
        warm.run_if(is_lit),
        freeze.run_if(is_lit && is_winter),
        fuse { boil, simmer },
        stir.parallel(),
        Stove,
    }
}

/// Spawns one entity, and runs one frame.
fn play(run: impl FnOnce(&mut Frame, &mut Game)) {
    let mut game = Game::new();
    let pot = game.spawn(Heat(0));
    run(&mut Frame::new(), &mut game);
    assert_eq!(game.get::<Heat>(pot).unwrap().0, 112);
}

/// One test, since a process has one profiler.
#[test]
fn each_kind_of_run_has_the_same_spans() {
    #[cfg(any(feature = "puffin", feature = "tracing"))]
    let recorder = recorder::Recorder::start();

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for kind in ["plain", "timed", "stepped", "parallel"] {
        play(|frame, game| match kind {
            "stepped" => while frame.step(game).unwrap().is_some() {},
            "parallel" => pool.install(|| frame.run_parallel(game)),
            _ => {
                frame.set_timed(kind == "timed");
                frame.run(game);
            }
        });

        #[cfg(any(feature = "puffin", feature = "tracing"))]
        {
            let mut names = recorder.take();
            names.sort();
            let expected = [
                "boil",
                "crackle",
                "fuse { boil, simmer }",
                "greet",
                "ignite::<W>",
                "is_lit",
                "is_lit",
                "is_winter",
                "simmer",
                "stir",
                "stir",
                "warm",
            ];
            assert_eq!(names, expected, "{kind}");
        }
    }
}
