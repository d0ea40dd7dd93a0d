//! Values of the library that are never dropped. No invariant may wait for a destructor.

use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;

use ecs::prelude::*;
use ecs_tests::{Payload, rig};

use crate::arenas::Arena;
use crate::arenas::aligned::{Frame, Game, P};
use crate::entries::Cast;
use crate::kinds::{Dense, Key, Kind, Link, Sparse, SplitMut, Tracked};

/// Like `mem::forget`, but what the value owns stays reachable, so leak detection can stay on.
fn forget<T>(value: T) {
    static KEPT: Mutex<Vec<AtomicPtr<()>>> = Mutex::new(Vec::new());
    KEPT.lock().unwrap().push(AtomicPtr::new(Box::into_raw(Box::new(value)).cast()));
}

/// Forgets an iterator that has been started.
fn abandon(mut iterator: impl Iterator) {
    forget(iterator.next().unwrap());
    forget(iterator);
}

/// Runs `action`, which forgets so many values, and then puts the world to work.
#[track_caller]
fn survives(forgotten: usize, action: impl FnOnce(&mut Game, Cast)) {
    let (before, mut game) = (rig::live(), Game::new());
    let cast = Cast::spawn(&mut game);
    action(&mut game, cast);
    game.assert_sound();
    game.assert_index();
    Frame::new().run(&mut game);
    game.despawn(cast.anchor).unwrap();
    game.assert_sound();
    drop(game);
    assert_eq!(rig::live() - before, forgotten);
}

#[test]
fn queries_and_their_iterators() {
    survives(0, |game, cast| {
        forget(game.query::<&mut Dense<P>>());
        abandon(game.query::<(Mut<Tracked<P>>, &mut Sparse<P>, SplitMut<P>)>().into_iter());
        abandon(game.query::<(&mut Tracked<P>, SplitMut<P>)>().slices_mut());
        forget(game.query::<&mut Dense<P>>().par());
        let mut query = game.query::<&mut Dense<P>>();
        let (item, rest) = query.split_mut(cast.child).unwrap();
        abandon(rest.iter());
        forget((item, rest));
        abandon(game.related::<Link<P>>(cast.anchor));
        abandon(game.lookup(game.get::<Key<P>>(cast.child).unwrap()));
        abandon(game.events::<P>());
    });
}

#[test]
fn a_batch_is_spawned_all_the_same() {
    survives(0, |game, cast| {
        let before = game.len();
        abandon(game.spawn_batch((0..70).map(|_| Game::plain())));
        abandon(game.spawn_batch([cast.child; 2].map(Game::everything)));
        assert_eq!(game.len(), before + 72);
    });
}

#[test]
fn parameters_do_their_work_all_the_same() {
    survives(0, |game, cast| {
        let (mut spawned, events) = (Entity::PLACEHOLDER, game.events::<P>().len());
        game.run(
            |mut view: ViewMut<Tracked<P>>,
             mut commands: Commands<Game>,
             mut writer: EventWriter<P>,
             local: Local<P>| {
                view.remove(cast.child).unwrap();
                abandon(view.iter_mut());
                spawned = commands.spawn(Game::plain());
                writer.send(P::fresh());
                forget((view, commands, writer, local));
            },
        );
        assert!(game.contains(spawned) && !game.has::<Tracked<P>>(cast.child));
        assert_eq!(game.events::<P>().len(), events + 1);

        game.run(|mut reader: EventReader<P>, mut removed: RemovedComponents<Tracked<P>>| {
            abandon(reader.read());
            abandon(removed.read());
            assert_eq!(reader.len(), events);
        });
        game.run(|game: Exclusive<Game>| forget(game));
    });
}

#[test]
fn owners_take_only_their_own_values_with_them() {
    survives(4, |_, _| forget(EntityBuilder::new().with(Game::plain())));
    survives(4, |game, _| forget(game.insert(Entity::PLACEHOLDER, Game::plain())));
    survives(1, |game, cast| forget(game.remove::<Sparse<P>>(cast.child)));
    survives(2, |game, _| {
        let mut frame = Frame::new();
        frame.step(game).unwrap();
        forget(frame);
    });
}

#[test]
fn a_snapshot_and_its_world_outlast_each_other() {
    let (mut game, mut snapshot) = (Game::new(), Snapshot::new());
    let entity = game.spawn(Dense::<P>::new(Entity::PLACEHOLDER));
    game.snapshot(&(), &mut snapshot).unwrap();
    forget(game);

    let mut heir = Game::new();
    heir.restore(&mut (), &snapshot).unwrap();
    forget(snapshot);
    assert!(heir.remove::<Dense<P>>(entity).is_some());
    drop(heir);
    assert_eq!(rig::live(), 4, "a component and a resource, in each of the two");
}
