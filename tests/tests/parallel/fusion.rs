//! `fuse` changes the order of calls, and not the result.

use std::sync::Mutex;

use ecs::SystemSet;
use ecs::prelude::*;

use crate::simulation::*;
use crate::threads::{THREAD_COUNTS, in_pool};

/// The same steps three times: apart, fused, and fused on several threads.
macro_rules! variants {
    ($($member:expr),*; then $($later:expr),*) => {
        schedule! { struct Apart for Game { $($member,)* $($later),* } }
        schedule! { struct Fused for Game { fuse { $($member),* }, $($later),* } }
        schedule! {
            struct Spread for Game {
                fuse { $($member),* }.parallel(threshold = 0, batch_size = 200),
                $($later),*
            }
        }
    };
}

variants! {
    react::<3, 1>, nudge::<1, 0>, react::<2, 1>, blend::<0, 2>, cull::<0>, drift::<2>,
    shout::<3, 0>, cull::<2>;
    then watch::<1, 0>, listen::<0, 1>, weigh::<2>
}

fn history<S>(run: fn(&mut S, &mut Game)) -> Vec<Observation>
where
    S: Schedule<World = Game> + SystemSet<Game> + Default,
{
    let (mut game, mut schedule) = (populated(), S::default());
    let frame = |_| {
        let start = game.checkpoint();
        run(&mut schedule, &mut game);
        Observation::of(&game, start, None)
    };
    (0..3).map(frame).collect()
}

#[test]
fn fused_systems_give_the_result_of_unfused_ones() {
    let expected = in_pool(1, || history(Apart::run));
    let assert_same = |found: Vec<Observation>, case: &str| {
        expected.iter().zip(&found).for_each(|(expected, found)| expected.assert_same(found, case));
    };
    for threads in THREAD_COUNTS {
        in_pool(threads, || {
            assert_same(history(Fused::run), "fused");
            assert_same(history(Fused::run_parallel), "fused, in a parallel run");
            assert_same(history(Spread::run), "spread, in a plain run");
            assert_same(history(Spread::run_parallel), "spread");
        });
    }
}

#[derive(Default)]
struct Calls(Mutex<Vec<(char, u32)>>);

world! { struct Tiles { resources: [Calls] } }

fn note<const SYSTEM: char>(entity: Entity, calls: Res<Calls>) {
    calls.0.lock().unwrap().push((SYSTEM, entity.index()));
}

schedule! { struct Noted for Tiles { fuse { note::<'a'>, note::<'b'> } } }

#[test]
fn every_system_finishes_a_tile_before_the_next_is_begun() {
    let mut world = Tiles::new();
    world.spawn_batch([(); 5000]);
    Noted::new().run(&mut world);

    let calls = world.resource::<Calls>().0.lock().unwrap();
    let tile = calls.iter().take_while(|(system, _)| *system == 'a').count();
    assert!((64..5000).contains(&tile), "a tile of {tile}");
    let slots: Vec<u32> = (0..5000).collect();
    let expected = slots.chunks(tile).flat_map(|slots| {
        ['a', 'b'].into_iter().flat_map(move |system| slots.iter().map(move |&slot| (system, slot)))
    });
    assert!(calls.iter().copied().eq(expected));
}

#[test]
fn an_empty_world_has_no_tiles() {
    let mut world = Tiles::new();
    in_pool(2, || Noted::new().run_parallel(&mut world));
    assert_eq!(*world.resource::<Calls>().0.lock().unwrap(), []);
}
