//! Spreading one system's entities over threads.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use ecs::prelude::*;

use crate::threads::{Meeting, THREAD_COUNTS, dawdle, in_pool, with_several_threads};

#[derive(Component)]
#[component(track)]
struct Number(u32);

#[derive(Component)]
struct Echo(u32);

/// Who visited each slot.
#[derive(Default)]
struct Visits(Mutex<Vec<(u32, ThreadId)>>);

struct Seen(u32);

world! {
    struct Game { components: [Number, Echo], resources: [Meeting, Visits], events: [Seen] }
}

impl Visits {
    fn record(&self, entity: Entity) {
        dawdle(50);
        self.0.lock().unwrap().push((entity.index(), thread::current().id()));
    }

    fn threads(&self, slots: std::ops::Range<u32>) -> HashSet<ThreadId> {
        let visits = self.0.lock().unwrap();
        visits.iter().filter(|(slot, _)| slots.contains(slot)).map(|visit| visit.1).collect()
    }
}

fn numbered(count: u32) -> Game {
    let mut game = Game::new();
    game.spawn_batch((0..count).map(Number));
    game
}

/// Has full blocks, blocks with holes, empty blocks and a disabled entity.
fn ragged() -> Game {
    let mut game = numbered(2000);
    for entity in game.query::<Entity>().iter().collect::<Vec<_>>() {
        match entity.index() {
            0..70 | 640..900 => game.despawn(entity).unwrap(),
            1500.. if entity.index() % 3 == 0 => game.despawn(entity).unwrap(),
            1000 => game.disable(entity).unwrap(),
            _ => {}
        }
    }
    game
}

fn numbers(game: &Game) -> Vec<u32> {
    game.query_filtered_ref::<&Number, IncludeDisabled>().iter().map(|number| number.0).collect()
}

/// Runs `test` at every thread count, with every awkward batch size.
fn at_every_split(test: impl Fn(usize) + Sync) {
    for threads in THREAD_COUNTS {
        in_pool(threads, || [0, 1, 64, 65, 1000, usize::MAX].map(&test));
    }
}

#[test]
fn each_match_is_visited_once() {
    let mut expected = ragged();
    expected.query::<&mut Number>().for_each(|number| number.0 += 20_000);
    at_every_split(|slots| {
        let mut game = ragged();
        game.query::<&mut Number>().par_for_each(|number| number.0 += 10_000);
        game.query::<&mut Number>().par().batch_size(slots).for_each(|number| number.0 += 10_000);
        assert_eq!(numbers(&game), numbers(&expected));
    });
}

#[test]
fn only_what_is_written_is_marked() {
    at_every_split(|slots| {
        let mut game = numbered(1500);
        let start = game.checkpoint();
        game.query::<Mut<Number>>().par().batch_size(slots).for_each(|mut number| {
            if number.0 % 7 == 0 {
                number.0 += 1;
            }
        });
        let changed = game.query_filtered::<Entity, Changed<Number>>().since(start);
        assert!(changed.iter().map(Entity::index).eq((0..1500).step_by(7)));
    });
}

#[test]
fn commands_and_events_come_out_in_slot_order() {
    at_every_split(|slots| {
        let mut game = ragged();
        let expected: Vec<u32> = game.query::<&Number>().iter().map(|number| number.0).collect();
        let expected = [&[u32::MAX], &expected[..], &[0]].concat();
        game.run(
            |mut all: Query<&Number>,
             mut commands: ParCommands<Game>,
             mut seen: EventWriter<Seen>| {
                let report =
                    |number, commands: &mut ParCommands<Game>, seen: &mut EventWriter<Seen>| {
                        dawdle(500);
                        commands.queue(move |game| game.send(Seen(number)));
                        seen.send(Seen(number));
                    };
                report(u32::MAX, &mut commands, &mut seen);
                let outputs = (&mut commands, &mut seen);
                all.par().batch_size(slots).for_each_with(outputs, |number, (commands, seen)| {
                    report(number.0, commands, seen);
                });
                report(0, &mut commands, &mut seen);
            },
        );
        assert!(game.events::<Seen>().map(|seen| seen.0).eq(expected.repeat(2)));
    });
}

#[test]
fn spawns_get_the_ids_that_a_plain_loop_gives() {
    let echoes = |game: &Game| -> Vec<_> {
        game.query_ref::<(Entity, &Echo)>().iter().map(|(entity, echo)| (entity, echo.0)).collect()
    };
    let mut expected = ragged();
    expected.run(|number: &Number, mut commands: ParCommands<Game>| commands.spawn(Echo(number.0)));
    at_every_split(|slots| {
        let mut game = ragged();
        game.run(|mut all: Query<&Number>, mut commands: Commands<Game>| {
            all.par().batch_size(slots).for_each_with(&mut commands, |number, commands| {
                commands.spawn(Echo(number.0));
            });
        });
        assert_eq!(echoes(&game), echoes(&expected));
    });
}

#[test]
fn two_handles_to_one_queue_keep_the_order_of_their_commands() {
    at_every_split(|slots| {
        let mut game = numbered(1100);
        game.run(
            |mut all: Query<&Number>, mut even: ParCommands<Game>, mut odd: ParCommands<Game>| {
                all.par().batch_size(slots).for_each_with(
                    (&mut even, &mut odd),
                    |number, (even, odd)| {
                        if number.0 % 2 == 0 { even } else { odd }.spawn(Echo(number.0));
                    },
                );
            },
        );
        assert!(game.query::<&Echo>().iter().map(|echo| echo.0).eq(0..1100));
    });
}

#[test]
fn a_float_fold_adds_up_block_by_block() {
    let term = |number: &Number| 1.0 / (number.0 % 97 + 1) as f32;
    let game = ragged();
    let terms: Vec<_> = game
        .query_ref::<(Entity, &Number)>()
        .iter()
        .map(|(e, n)| (e.index() / 64, term(n)))
        .collect();
    let sum = |terms: &[(u32, f32)]| terms.iter().map(|term| term.1).sum::<f32>();
    let expected: f32 = terms.chunk_by(|a, b| a.0 == b.0).map(sum).sum();
    assert_ne!(expected, sum(&terms), "the grouping must matter");

    at_every_split(|slots| {
        for threshold in [0, usize::MAX] {
            let mut all = game.query_ref::<&Number>();
            let split = all.par().batch_size(slots).threshold(threshold);
            let found = split.fold(|| 0.0, |sum, number| sum + term(number), |a, b| a + b);
            assert_eq!(found.to_bits(), expected.to_bits());
        }
    });
}

#[test]
fn a_fold_combines_in_slot_order() {
    let game = numbered(1500);
    at_every_split(|slots| {
        let push = |mut list: Vec<u32>, number: &Number| {
            dawdle(500);
            list.push(number.0);
            list
        };
        let mut all = game.query_ref::<&Number>();
        let found = all.par().batch_size(slots).fold(Vec::new, push, |a, b| [a, b].concat());
        assert_eq!(found, numbers(&game));
    });
}

#[test]
fn a_loop_without_matches_calls_nothing() {
    at_every_split(|slots| {
        let mut game = numbered(100);
        let mut none = game.query::<&Echo>();
        none.par().batch_size(slots).threshold(0).for_each(|_| unreachable!());
        assert_eq!(none.par().threshold(0).fold(|| 7, |_, _| unreachable!(), |a, b| a + b), 7);
    });
}

/// The first and the third block meet, so they must be in different batches.
fn visit(entity: Entity, visits: Res<Visits>, meeting: Res<Meeting>) {
    if [0, 128].contains(&entity.index()) {
        meeting.attend();
    }
    visits.record(entity);
}

fn assert_two_batches(run: impl Fn(&mut Game) + Sync) {
    with_several_threads(|| {
        let mut game = numbered(256);
        run(&mut game);
        let threads =
            [0..128, 128..256, 0..256].map(|slots| game.resource::<Visits>().threads(slots));
        assert_eq!(threads.map(|threads| threads.len()), [1, 1, 2]);
    });
}

#[test]
fn a_loop_is_split_into_whole_blocks_that_overlap() {
    assert_two_batches(|game| {
        game.run(|mut all: Query<Entity>, visits: Res<Visits>, meeting: Res<Meeting>| {
            let split = all.par().batch_size(65).threshold(256);
            split.for_each(|entity| visit(entity, Res::from(&*visits), Res::from(&*meeting)));
        });
    });
}

#[test]
fn a_parallel_system_is_split_into_whole_blocks_that_overlap() {
    schedule! { struct Frame for Game { visit.parallel(batch_size = 65, threshold = 256) } }
    assert_two_batches(|game| Frame::new().run_parallel(game));
}

#[test]
fn a_parallel_fuse_is_split_into_whole_blocks_that_overlap() {
    fn count(number: &mut Number) {
        number.0 += 1;
    }
    schedule! {
        struct Frame for Game { fuse { count, visit }.parallel(batch_size = 65, threshold = 256) }
    }
    assert_two_batches(|game| Frame::new().run_parallel(game));
}

fn record(entity: Entity, visits: Res<Visits>) {
    visits.record(entity);
}

fn assert_stays_on_this_thread(run: impl Fn(&mut Game) + Sync) {
    with_several_threads(|| {
        let mut game = numbered(500);
        run(&mut game);
        assert_eq!(game.resource::<Visits>().threads(0..500), [thread::current().id()].into());
    });
}

#[test]
fn work_below_the_threshold_stays_on_one_thread() {
    schedule! { struct Frame for Game { record.parallel(batch_size = 1, threshold = 501) } }
    assert_stays_on_this_thread(|game| Frame::new().run_parallel(game));
    assert_stays_on_this_thread(|game| {
        game.run(|mut all: Query<Entity>, visits: Res<Visits>| {
            all.par().batch_size(1).threshold(501).for_each(|entity| visits.record(entity));
            all.par_for_each(|entity| visits.record(entity));
        });
    });
}

#[test]
fn a_plain_run_does_not_spread_a_parallel_system() {
    schedule! { struct Frame for Game { record.parallel(batch_size = 1, threshold = 0) } }
    assert_stays_on_this_thread(|game| Frame::new().run(game));
}
