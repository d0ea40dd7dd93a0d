//! Threads that meet in one block. These say most under ThreadSanitizer.

use std::cell::{Cell, RefCell};
use std::thread;

use ecs::prelude::*;
use rayon::ThreadPoolBuilder;
use send_wrapper::SendWrapper;

#[derive(Component, Rollback)]
#[component(track)]
struct Count(u32);

#[derive(Component, Rollback)]
struct Odd;

#[derive(Component, Rollback)]
#[component(sparse, track)]
struct Flag<const N: usize>(u32);

world! { #[rollback] struct Game { components: [Count, Odd, Flag<0>, Flag<1>] } }

const ENTITIES: usize = if cfg!(miri) { 128 } else { 1024 };
const FRAMES: u32 = if cfg!(miri) { 2 } else { 50 };

/// A world in which every block has entities with and without `Odd`.
fn interleaved() -> Game {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..ENTITIES).map(|_| Count(0))).collect();
    all.iter().skip(1).step_by(2).for_each(|&entity| game.insert(entity, Odd).unwrap());
    game
}

fn in_pool(work: impl FnOnce() + Send) {
    ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(work);
}

#[test]
fn disjoint_systems_do_not_race_on_the_marks_of_a_block() {
    fn count_odd(mut count: Mut<Count>, _: With<Odd>) {
        count.0 += 1;
    }
    fn count_even(mut even: Query<&mut Count, Without<Odd>>) {
        even.par().threshold(0).batch_size(64).for_each(|count| count.0 += 1);
    }
    fn watch_odd(changed: Query<(), (Changed<Count>, With<Odd>)>) {
        assert_eq!(changed.count(), ENTITIES / 2);
    }
    fn watch_even(mut changed: Query<(), (Changed<Count>, Without<Odd>)>) {
        let count = changed.par().threshold(0).fold(|| 0, |count, ()| count + 1, |a, b| a + b);
        assert_eq!(count, ENTITIES / 2);
    }
    schedule! {
        struct Frame for Game {
            count_odd.parallel(threshold = 0, batch_size = 64), watch_even, count_even, watch_odd,
        }
    }

    let (mut game, mut frame) = (interleaved(), Frame::new());
    // Marks are atomic, so a race would show as a lost mark. The graph must rule it out.
    assert_eq!(frame.mermaid().matches("-->").count(), 3, "{}", frame.mermaid());
    in_pool(|| (0..FRAMES).for_each(|_| frame.run_parallel(&mut game)));
    assert!(game.query::<&Count>().iter().all(|count| count.0 == FRAMES));
}

/// A wrapper that checks the thread at run time gets a query into a `Sync` closure.
#[test]
fn a_disjoint_query_that_is_smuggled_into_a_parallel_loop_races_on_no_plain_memory() {
    fn system(
        mut odd: Query<&mut Count, With<Odd>>,
        even: Query<Mut<Count>, (Without<Odd>, Changed<Count>)>,
    ) {
        let smuggled = SendWrapper::new(RefCell::new(even));
        odd.par().threshold(0).batch_size(64).for_each(|count| {
            count.0 += 1;
            if smuggled.valid() && count.0 % 8 == 0 {
                smuggled.borrow_mut().iter_mut().step_by(16).for_each(|mut even| even.0 = 7);
            }
        });
    }
    let mut game = interleaved();
    in_pool(|| (0..FRAMES).for_each(|_| game.run(system)));
    assert!(game.query_filtered::<&Count, With<Odd>>().iter().all(|count| count.0 == FRAMES));
}

/// All three write to the blocks' signatures or the allocator, beside a reader of the entities.
#[test]
fn views_and_reservations_run_side_by_side() {
    fn toggle<const N: usize>(all: Query<Entity, With<Odd>>, mut flags: ViewMut<Flag<N>>) {
        flags.clear();
        all.iter().for_each(|entity| _ = flags.insert(entity, Flag(entity.index())));
    }
    fn spawn(mut commands: Commands<Game>) {
        (0..70).for_each(|_| _ = commands.spawn(Odd));
    }
    schedule! { struct Frame for Game { toggle::<0>, spawn, toggle::<1> } }

    let (mut game, mut frame) = (interleaved(), Frame::new());
    in_pool(|| (0..FRAMES / 2).for_each(|_| frame.run_parallel(&mut game)));
    let flagged = game.query_ref::<(Entity, &Flag<0>, &Flag<1>)>();
    assert_eq!(flagged.count(), ENTITIES / 2 + 70 * (FRAMES as usize / 2 - 1));
    for (entity, first, second) in &flagged {
        assert_eq!([first.0, second.0], [entity.index(); 2]);
        assert!(
            game.signature(entity).unwrap().contains(Game::signature_of::<(Flag<0>, Flag<1>)>())
        );
    }
}

#[test]
fn a_shared_world_and_a_shared_snapshot_are_only_read() {
    let (mut game, mut snapshot) = (interleaved(), Snapshot::new());
    game.snapshot(&(), &mut snapshot).unwrap();
    let fork = || {
        let (mut own, mut later) = (Game::new(), Snapshot::new());
        own.restore(&mut (), &snapshot).unwrap();
        own.run(|count: &mut Count| count.0 += 1);
        own.snapshot(&(), &mut later).unwrap();
        own.restore(&mut (), &snapshot).unwrap();
        assert_eq!(own.checksum(&()), game.checksum(&()));
        assert_eq!(game.query_filtered_ref::<&Count, Changed<Count>>().count(), ENTITIES);
    };
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(fork)));
}

#[test]
fn a_world_and_its_schedule_move_to_another_thread() {
    fn add(count: &mut Count, runs: Local<Cell<u32>>) {
        runs.set(runs.get() + 1);
        count.0 += runs.get();
    }
    schedule! { struct Frame for Game { add } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    let entity = game.spawn(Count(0));
    frame.run(&mut game);
    thread::scope(|scope| _ = scope.spawn(|| frame.run(&mut game)));
    assert_eq!(game.get::<Count>(entity).unwrap().0, 3);
}
