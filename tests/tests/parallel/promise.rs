//! `run_parallel` leaves the world as `run` does, on the random schedules from the build script.

use std::env;
use std::process::Command;

use ecs::prelude::*;
use ecs::{SystemError, SystemSet};

use crate::simulation::*;
use crate::threads::{THREAD_COUNTS, in_pool};

include!(concat!(env!("OUT_DIR"), "/schedules.rs"));

const FRAMES: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Mode {
    InOrder,
    Parallel,
    /// Steps into each frame, and leaves the rest to `run_parallel`.
    Resumed,
}

fn history<S>(mode: Mode) -> Vec<Observation>
where
    S: Schedule<World = Game, Output = Result<(), SystemError>> + SystemSet<Game> + Default,
{
    let (mut game, mut schedule) = (populated(), S::default());
    let frame = |_| {
        let start = game.checkpoint();
        let result = match mode {
            Mode::InOrder => schedule.run(&mut game),
            Mode::Parallel => schedule.run_parallel(&mut game),
            Mode::Resumed => (0..3)
                .try_for_each(|_| schedule.step(&mut game).map(drop))
                .and_then(|()| schedule.run_parallel(&mut game)),
        };
        Observation::of(&game, start, result.err().map(|error| error.to_string()))
    };
    (0..FRAMES).map(frame).collect()
}

fn histories(mode: Mode) -> Vec<Vec<Observation>> {
    GENERATED.iter().map(|history| history(mode)).collect()
}

fn expected() -> &'static [Vec<Observation>] {
    static EXPECTED: std::sync::OnceLock<Vec<Vec<Observation>>> = std::sync::OnceLock::new();
    EXPECTED.get_or_init(|| in_pool(1, || histories(Mode::InOrder)))
}

fn assert_keeps_promise(mode: Mode) {
    let threads = rayon::current_num_threads();
    for (number, (expected, found)) in expected().iter().zip(histories(mode)).enumerate() {
        for (frame, (expected, found)) in expected.iter().zip(&found).enumerate() {
            let case = format!("`Frame{number}`, frame {frame}, {threads} threads, {mode:?}");
            expected.assert_same(found, &case);
        }
    }
}

#[test]
fn the_schedules_do_what_the_promise_is_about() {
    for history in expected() {
        let (first, last) = (&history[0], &history[FRAMES - 1]);
        assert!(history.iter().any(|frame| frame.error.is_none()));
        assert!(last.entities.iter().any(|(entity, ..)| entity.generation() > 1));
        assert!(last.events.iter().any(|events| !events.is_empty()));
        assert!(last.marks.iter().any(|[changed, added]| changed.len() > added.len()));
        assert_ne!(first.digests, last.digests);
    }
    let fails = |history: &&Vec<Observation>| history.iter().any(|frame| frame.error.is_some());
    assert!(expected().iter().filter(fails).count() >= GENERATED.len() / 2);
}

#[test]
fn it_holds_from_inside_a_pool() {
    expected();
    for threads in THREAD_COUNTS {
        in_pool(threads, || assert_keeps_promise(Mode::Parallel));
    }
}

/// A process has one global pool, so this test starts itself again for each size.
#[test]
fn it_holds_from_outside_a_pool() {
    const THREADS: &str = "ECS_TEST_GLOBAL_THREADS";
    if let Ok(threads) = env::var(THREADS) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.parse().unwrap());
        pool.build_global().unwrap();
        return assert_keeps_promise(Mode::Parallel);
    }
    for threads in THREAD_COUNTS {
        let output = Command::new(env::current_exe().unwrap())
            .args(["--exact", "promise::it_holds_from_outside_a_pool"])
            .env(THREADS, threads.to_string())
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains("1 passed"), "{report}");
    }
}

#[test]
fn it_holds_for_a_frame_that_was_stepped_into() {
    expected();
    in_pool(3, || assert_keeps_promise(Mode::Resumed));
}
