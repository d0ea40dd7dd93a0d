//! Who sees an event, and how long it is kept.

use ecs::prelude::*;
use ecs_tests::{Ledger, Token, heap_use};

/// What the reader `ID` has read.
#[derive(Default)]
struct Seen<const ID: u8>(Vec<u32>);

#[derive(Default)]
struct Missed(u64);

/// An event of which few are kept.
struct Brief(Token);

world! {
    struct Game {
        resources: [Seen<0>, Seen<1>, Seen<2>, Missed],
        events: [u32, #[keep(3)] Brief],
    }
}

fn send_two(mut next: Local<u32>, mut events: EventWriter<u32>) {
    events.send(*next);
    events.extend([*next + 1]);
    *next += 2;
}

fn read<const ID: u8>(mut events: EventReader<u32>, mut seen: ResMut<Seen<ID>>) {
    seen.0.extend(events.read());
}

fn seen<const ID: u8>(game: &Game) -> Vec<u32>
where
    Seen<ID>: ecs::ResourceIn<Game>,
{
    game.resource::<Seen<ID>>().0.clone()
}

#[test]
fn each_reader_sees_each_event_once_however_often_it_runs() {
    schedule! { struct Frame for Game { read::<0>, send_two } }
    schedule! { struct Often for Game { read::<1> } }
    schedule! { struct Seldom for Game { read::<2> } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    let (mut often, mut seldom) = (Often::new(), Seldom::new());
    for number in 1..=30 {
        frame.run(&mut game);
        (0..3).for_each(|_| often.run(&mut game));
        if number % 10 == 0 {
            seldom.run(&mut game);
        }
    }
    // The first runs before the writer, so it is a frame behind.
    assert_eq!(seen::<0>(&game), Vec::from_iter(0..58));
    assert_eq!(seen::<1>(&game), Vec::from_iter(0..60));
    assert_eq!(seen::<2>(&game), Vec::from_iter(0..60));
}

#[test]
fn an_event_is_read_only_once_it_is_yielded() {
    fn read_one(mut events: EventReader<u32>, mut seen: ResMut<Seen<0>>) {
        seen.0.extend(events.read().next());
    }
    fn count_and_clear(mut events: EventReader<u32>, mut seen: ResMut<Seen<1>>) {
        seen.0.push(events.len() as u32);
        events.clear();
        assert!(events.is_empty());
    }
    schedule! { struct Frame for Game { send_two, read_one, count_and_clear } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    (0..3).for_each(|_| frame.run(&mut game));
    assert_eq!((seen::<0>(&game), seen::<1>(&game)), (vec![0, 1, 2], vec![2, 2, 2]));
}

/// Sends `values` in a frame of their own, and returns what is kept afterwards.
fn send_frame(game: &mut Game, ledger: &Ledger, values: std::ops::Range<u32>) -> Vec<u32> {
    game.run(|mut events: EventWriter<Brief>| {
        events.extend(values.clone().map(|value| Brief(ledger.token(value))));
    });
    let kept: Vec<_> = game.events::<Brief>().map(|event| event.0.value).collect();
    assert_eq!(ledger.live(), kept.len());
    kept
}

#[test]
fn a_burst_larger_than_keep_lasts_through_the_next_frame_that_sends() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    send_frame(&mut game, &ledger, 0..10);
    // Frames without a writer do not age events.
    (0..5).for_each(|_| game.run(read::<0>));
    assert_eq!(send_frame(&mut game, &ledger, 10..11), Vec::from_iter(0..11));
    assert_eq!(send_frame(&mut game, &ledger, 11..12), [8, 9, 10, 11]);
    drop(game);
    assert_eq!(ledger.live(), 0);
}

#[test]
fn the_newest_events_stay_however_old_they_are() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    send_frame(&mut game, &ledger, 0..2);
    send_frame(&mut game, &ledger, 2..3);
    for _ in 0..10 {
        assert_eq!(send_frame(&mut game, &ledger, 0..0), [0, 1, 2]);
    }
}

#[test]
fn runs_inside_a_frame_do_not_age_events() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    game.run(|mut game: Exclusive<Game>| {
        (0..10).for_each(|n| drop(send_frame(&mut game, &ledger, n..n + 1)));
    });
    assert_eq!(game.events::<Brief>().len(), 10);
}

#[test]
fn a_world_that_a_system_moves_out_has_frames_again() {
    let (mut game, mut other, ledger) = (Game::new(), Game::new(), Ledger::new());
    game.run(|mut game: Exclusive<Game>| std::mem::swap(&mut *game, &mut other));
    for world in [&mut game, &mut other] {
        (0..9).for_each(|n| drop(send_frame(world, &ledger, n..n + 1)));
        assert_eq!(send_frame(world, &ledger, 9..10), [6, 7, 8, 9]);
        *world = Game::new();
    }
}

#[test]
fn a_reader_that_falls_behind_is_told_how_many_it_missed() {
    fn catch_up(
        mut events: EventReader<Brief>,
        mut seen: ResMut<Seen<0>>,
        mut missed: ResMut<Missed>,
    ) {
        missed.0 = events.missed();
        seen.0.extend(events.read().map(|event| event.0.value));
    }
    schedule! { struct Reader for Game { catch_up } }

    let (mut game, ledger, mut reader) = (Game::new(), Ledger::new(), Reader::new());
    (0..10).for_each(|n| drop(send_frame(&mut game, &ledger, n..n + 1)));
    reader.run(&mut game);
    assert_eq!((game.resource::<Missed>().0, seen::<0>(&game)), (6, vec![6, 7, 8, 9]));
    reader.run(&mut game);
    assert_eq!((game.resource::<Missed>().0, seen::<0>(&game).len()), (0, 4));
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn memory_stays_bounded_when_no_reader_runs() {
    schedule! { struct Frame for Game { send_two } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    (0..3000).for_each(|_| frame.run(&mut game));
    assert_eq!(heap_use(|| (0..20_000).for_each(|_| frame.run(&mut game))).allocations, 0);
    assert_eq!(game.events::<u32>().len(), 4096 + 2);
}
