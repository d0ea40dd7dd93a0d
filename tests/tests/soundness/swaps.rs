//! Parameters and items that trade places with those of another world.

use std::mem;

use ecs::prelude::*;
use ecs_tests::{Payload, rig};

use crate::arenas::Arena;
use crate::arenas::small::{Frame, Game, P};
use crate::entries::Cast;
use crate::kinds::{Dense, Kind, Sparse, Split, Tracked};

/// Runs `action` on a small fixed world and a larger growing one, whose handles overlap.
fn with_two_worlds(action: impl FnOnce(&mut Game, &mut Game, Cast, Entity)) {
    let mut near = Game::with_fixed_capacity(ecs::Capacity::new(256));
    let mut far = Game::new();
    let cast = Cast::spawn(&mut near);
    let distant = far.spawn_batch((0..300).map(|_| Game::plain())).last().unwrap();
    action(&mut near, &mut far, cast, distant);
    for mut game in [near, far] {
        game.assert_sound();
        game.spawn(Game::plain());
        game.clear();
    }
    rig::assert_all_dropped();
}

/// Swaps two values whose lifetimes can both be shortened.
fn swapped<T>(mut first: T, mut second: T) -> (T, T) {
    mem::swap(&mut first, &mut second);
    (first, second)
}

fn views_keep_their_worlds<K: Kind + In<Game>>() {
    with_two_worlds(|near, far, cast, distant| {
        near.run(|ours: ViewMut<K>| {
            let mut ours = Some(ours);
            far.run(|theirs: ViewMut<K>| {
                let (mut of_far, mut of_near) = swapped(ours.take().unwrap(), theirs);
                assert!(of_near.insert(distant, K::new(distant)).is_err());
                assert!(of_near.insert(cast.anchor, of_far.remove(distant).unwrap()).is_ok());
            });
        });
        assert!(near.has::<K>(cast.anchor) && !far.has::<K>(distant));
    });
}

#[test]
fn views() {
    views_keep_their_worlds::<Dense<P>>();
    views_keep_their_worlds::<Sparse<P>>();
    views_keep_their_worlds::<Tracked<P>>();
    views_keep_their_worlds::<Split<P>>();
}

#[test]
fn queries_and_tracked_items() {
    with_two_worlds(|near, far, cast, distant| {
        let ticks = [near.checkpoint(), far.checkpoint()];
        let (of_far, of_near) = swapped(near.query::<Mut<Tracked<P>>>(), far.query());
        assert!(!of_near.contains(distant));
        let items = (of_near.into_item(cast.child).unwrap(), of_far.into_item(distant).unwrap());
        let (mut in_far, _) = swapped(items.0, items.1);
        in_far.0 = P::fresh();
        let changed = |game: &Game, tick| {
            game.query_filtered_ref::<(), Changed<Tracked<P>>>().since(tick).count()
        };
        assert_eq!((changed(near, ticks[0]), changed(far, ticks[1])), (0, 1));
    });
}

#[test]
fn commands_and_event_writers() {
    with_two_worlds(|near, far, _, _| {
        let mut spawned = Entity::PLACEHOLDER;
        near.run(|ours: (Commands<Game>, EventWriter<P>)| {
            let mut ours = Some(ours);
            far.run(|theirs: (Commands<Game>, EventWriter<P>)| {
                let ((mut commands, mut events), _) = swapped(ours.take().unwrap(), theirs);
                spawned = commands.spawn(Game::plain());
                events.send(P::fresh());
            });
        });
        assert_eq!((near.len(), far.len(), far.events::<P>().len()), (4, 301, 1));
        assert!(far.contains(spawned));
    });
}

#[test]
fn worlds_under_two_exclusive_systems() {
    with_two_worlds(|near, far, cast, distant| {
        near.run(|mut ours: Exclusive<Game>| {
            far.run(|mut theirs: Exclusive<Game>| mem::swap(&mut *ours, &mut *theirs));
        });
        assert!(near.contains(distant) && far.contains(cast.child));
        Frame::new().run(far);
    });
}

#[test]
fn a_schedule_and_a_tick_that_have_seen_another_world() {
    with_two_worlds(|near, far, _, _| {
        let mut frame = Frame::new();
        (0..3).for_each(|_| frame.run(far));
        frame.step(far).unwrap();
        frame.run(near);
        frame.run(near);
        assert_eq!(near.len(), 4 + 2 * 3);

        (0..100).for_each(|_| _ = far.checkpoint());
        let future = far.checkpoint();
        assert!(near.query_filtered::<(), Changed<Tracked<P>>>().since(future).is_empty());
    });
}

#[test]
fn a_watcher_that_comes_from_an_older_world_has_seen_nothing_of_this_one() {
    fn watch(changed: Query<(), Changed<Tracked<P>>>, mut events: EventWriter<P>) {
        events.extend(changed.iter().map(|()| P::fresh()));
    }
    schedule! { struct Watcher for Game { watch } }

    with_two_worlds(|near, far, _, _| {
        let (mut watcher, before) = (Watcher::new(), near.events::<P>().len());
        (0..100).for_each(|_| watcher.run(far));
        watcher.run(near);
        assert_eq!(near.events::<P>().len() - before, 3);
    });
}
