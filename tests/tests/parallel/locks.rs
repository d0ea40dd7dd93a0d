//! A thread that waits inside a system starts no other work, which could need a lock that it holds.

use std::cell::Cell;
use std::thread::sleep;
use std::time::Duration;

use ecs::prelude::*;

use crate::threads::in_pool;

#[derive(Component)]
struct Slow(u64);
#[derive(Component)]
struct Other;

world! { struct Game { components: [Slow, Other] } }

thread_local! {
    /// Stands for a lock, so that a fault is a panic and not a hang.
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

fn holding(work: impl FnOnce()) {
    assert!(!IS_HELD.replace(true), "this thread is inside another system");
    work();
    IS_HELD.set(false);
}

fn nap(milliseconds: u64) {
    sleep(Duration::from_millis(milliseconds));
}

/// Its own thread is done first, and waits for the one that took the slow batch.
fn waits_for_a_loop(mut all: Query<&Slow>) {
    holding(|| all.par().threshold(0).batch_size(64).for_each(|slow| nap(slow.0)));
}

fn waits_for_a_join() {
    holding(|| _ = rayon::join(|| nap(20), || nap(160)));
}

fn first() {
    nap(60);
}

fn second() {
    nap(60);
}

fn takes_the_lock() {
    holding(|| {});
}

fn takes_the_lock_in_batches(mut all: Query<&Other>) {
    all.par()
        .threshold(0)
        .batch_size(64)
        .for_each(|_| holding(|| sleep(Duration::from_micros(50))));
}

fn play<S: Schedule<World = Game, Output = ()> + ecs::SystemSet<Game> + Default>() {
    in_pool(3, || {
        let (mut game, mut frame) = (Game::new(), S::default());
        game.spawn_batch((0..128).map(|i| Slow([20, 160][i / 64] * u64::from(i % 64 == 0))));
        game.spawn_batch((0..640).map(|_| Other));
        (0..3).for_each(|_| frame.run_parallel(&mut game));
    });
}

#[test]
fn a_system_does_not_start_inside_one_that_waits_for_its_loop() {
    schedule! {
        struct Frame for Game {
            waits_for_a_loop, first, second.after(first), takes_the_lock.after(first),
        }
    }
    play::<Frame>();
}

#[test]
fn a_system_does_not_start_inside_one_that_uses_rayon_itself() {
    schedule! {
        struct Frame for Game {
            waits_for_a_join, first, second.after(first), takes_the_lock.after(first),
        }
    }
    play::<Frame>();
}

#[test]
fn a_batch_does_not_start_inside_another_system() {
    schedule! {
        struct Frame for Game { waits_for_a_loop, first, takes_the_lock_in_batches.after(first) }
    }
    play::<Frame>();
}
