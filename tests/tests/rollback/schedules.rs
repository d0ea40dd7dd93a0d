//! What schedules keep between runs is rolled back with the world.

use ecs::prelude::*;
use ecs::rollback::{Part, Restored, Skipped};

#[derive(Component, Rollback)]
#[component(track)]
struct Level(u32);

#[derive(Rollback)]
struct Bell(u32);

#[derive(Default)]
struct Seen(Vec<u32>);

world! {
    #[rollback]
    struct Game { components: [Level], resources: [#[rollback(skip)] Seen], events: [Bell] }
}

#[derive(SystemParam)]
struct Counters<'w> {
    scratch: Local<'w, u8, Skipped>,
    runs: Local<'w, u32, Restored>,
}

fn count(mut counters: Counters, mut seen: ResMut<Seen>) {
    *counters.scratch += 1;
    *counters.runs += 10;
    seen.0.extend([*counters.runs, (*counters.scratch).into()]);
}

fn listen(mut bells: EventReader<Bell>, mut seen: ResMut<Seen>) {
    seen.0.extend(bells.read().map(|bell| bell.0));
}

fn watch(level: &Level, _: Changed<Level>, mut seen: ResMut<Seen>) {
    seen.0.push(level.0);
}

fn nest(mut game: Exclusive<Game>, mut inner: Local<Senses, Restored>) {
    inner.run(&mut game);
}

schedule! { #[rollback] struct Count for Game { count } }
schedule! { #[rollback] struct Senses for Game { listen, watch } }
schedule! { #[rollback] struct Outer for Game { nest } }

fn seen(game: &mut Game) -> Vec<u32> {
    std::mem::take(&mut game.resource_mut::<Seen>().0)
}

#[test]
fn a_local_is_restored_only_if_it_says_so() {
    let (mut game, mut count, mut snapshot) = (Game::new(), Count::new(), Snapshot::new());
    count.run(&mut game);
    game.snapshot(&count, &mut snapshot).unwrap();
    let checksum = game.checksum(&count);
    count.run(&mut game);
    assert_ne!(game.checksum(&count), checksum);
    game.restore(&mut count, &snapshot).unwrap();
    assert_eq!(game.checksum(&count), checksum);
    count.run(&mut game);
    assert_eq!(seen(&mut game), [10, 1, 20, 2, 20, 3]);
}

#[test]
fn news_is_news_again_to_each_schedule_and_to_one_in_a_local() {
    let (mut game, mut snapshot) = (Game::new(), Snapshot::new());
    let mut schedules = (Senses::new(), Outer::new());
    let run = |game: &mut Game, (senses, outer): &mut (Senses, Outer)| {
        senses.run(game);
        outer.run(game);
        seen(game)
    };
    game.spawn(Level(1));
    game.send(Bell(2));
    assert_eq!(run(&mut game, &mut schedules), [2, 1, 2, 1]);
    game.spawn(Level(3));
    game.send(Bell(4));
    game.snapshot(&schedules, &mut snapshot).unwrap();
    for _ in 0..2 {
        assert_eq!(run(&mut game, &mut schedules), [4, 3, 4, 3]);
        assert!(run(&mut game, &mut schedules).is_empty());
        game.restore(&mut schedules, &snapshot).unwrap();
    }
}

#[test]
fn a_checksum_covers_unseen_changes_but_not_the_runs_of_other_schedules() {
    let mut peers = [0, 5].map(|drawn_frames| {
        let (mut game, mut outer) = (Game::new(), Outer::new());
        (0..drawn_frames).for_each(|_| game.run(|_: &Level| {}));
        let entity = game.spawn(Level(1));
        outer.run(&mut game);
        (game, outer, entity)
    });
    let [(ours, our_outer, entity), (theirs, their_outer, _)] = &mut peers;
    assert_eq!(ours.checksum(our_outer), theirs.checksum(their_outer));

    ours.get_mut::<Level>(*entity).unwrap().0 = 1;
    let parts = ours.checksums(our_outer).zip(theirs.checksums(their_outer));
    assert!(parts.filter(|(a, b)| a != b).map(|(a, _)| a.0).eq([Part::Schedules]));
}
