//! What may be sent to, or shared with, another thread.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::MutexGuard;

use ecs::prelude::*;
use ecs::{ParQuery, QueryIter, Slices};

#[derive(Component)]
#[component(track)]
struct Plain;

#[derive(Component)]
struct NotSend(PhantomData<Rc<()>>);

#[derive(Component)]
struct NotSync(PhantomData<Cell<()>>);

#[derive(Component)]
struct Holds<T>(T);

world! { struct Open { components: [Plain] } }
world! { struct WithRc { components: [NotSend] } }

/// An inherent method wins over a trait's, but only where its bounds hold.
struct Probe<T>(PhantomData<T>);

trait Lacks {
    fn is_send(&self) -> bool {
        false
    }

    fn is_sync(&self) -> bool {
        false
    }
}

impl<T> Lacks for Probe<T> {}

impl<T: Send> Probe<T> {
    fn is_send(&self) -> bool {
        true
    }
}

impl<T: Sync> Probe<T> {
    fn is_sync(&self) -> bool {
        true
    }
}

macro_rules! assert_traits {
    (send: $send:literal, sync: $sync:literal, $($ty:ty),*) => {$(
        let probe = Probe::<$ty>(PhantomData);
        assert_eq!((probe.is_send(), probe.is_sync()), ($send, $sync), stringify!($ty));
    )*};
}

/// Checks that a world is as thread-safe as a type, wherever that is listed.
macro_rules! assert_worlds_follow {
    (send: $send:literal, sync: $sync:literal, $ty:ty) => {{
        #[derive(Component)]
        struct Member(PhantomData<$ty>);
        group! { struct Library { components: [Member] } }
        world! { struct InComponent { components: [Holds<$ty>] } }
        world! { struct InResource { resources: [Option<$ty>] } }
        world! { struct InEvent { events: [$ty] } }
        world! { struct InGroup { groups: [Library] } }

        assert_traits!(send: $send, sync: $sync, InComponent, InResource, InEvent, InGroup);
        assert_traits!(send: $send, sync: $sync, EntityBuilder<InComponent>, Snapshot<InResource>);
    }};
}

#[test]
fn worlds_builders_and_snapshots_follow_their_contents() {
    assert_worlds_follow!(send: true, sync: true, u32);
    assert_worlds_follow!(send: true, sync: false, Cell<u32>);
    assert_worlds_follow!(send: false, sync: true, MutexGuard<'static, u32>);
    assert_worlds_follow!(send: false, sync: false, Rc<u32>);
}

#[test]
fn components_resources_and_events_need_not_be_send() {
    type Counter = Rc<Cell<u32>>;
    world! { struct Game { components: [Holds<Counter>], resources: [Counter], events: [Counter] } }
    fn share(counter: Res<Counter>, mut commands: Commands<Game>, mut out: EventWriter<Counter>) {
        commands.spawn(Holds(Rc::clone(&counter)));
        out.send(Rc::clone(&counter));
    }
    fn count(held: &Holds<Counter>, mut events: EventReader<Counter>) {
        held.0.set(events.read().count() as u32);
    }
    schedule! { struct Frame for Game { share, flush, count } }

    let mut game = Game::new();
    let counter = Rc::clone(game.resource::<Counter>());
    Frame::new().run(&mut game);
    assert_eq!((counter.get(), Rc::strong_count(&counter)), (1, 4));
    drop(game);
    assert_eq!(Rc::strong_count(&counter), 1);
}

#[test]
fn a_query_is_shared_only_if_its_reads_are_safe() {
    assert_traits!(send: false, sync: true, Query<&Plain>, Query<&mut Plain, With<NotSend>>);
    assert_traits!(send: false, sync: false, Query<&NotSync>, Query<Option<&mut NotSync>>);
    assert_traits!(send: false, sync: false, Query<(), Changed<Plain>>);
    assert_traits!(send: false, sync: false, Query<(), Or<(Added<Plain>,)>>);
}

#[test]
fn what_writes_the_marks_of_a_block_stays_on_its_thread() {
    assert_traits!(send: false, sync: false, Mut<Plain>, QueryIter<&mut Plain>, Slices<&mut Plain>);
    assert_traits!(send: false, sync: true, ParQuery<&mut Plain>);
}

#[test]
fn parameters_do_not_carry_what_is_thread_bound() {
    assert_traits!(send: false, sync: false, Commands<Open>, ParCommands<Open>, Exclusive<WithRc>);
    assert_traits!(send: false, sync: false, ViewMut<NotSend>, RunContext<Rc<()>>, Res<Cell<()>>);
    assert_traits!(send: false, sync: false, EventWriter<Rc<()>>, EventReader<Cell<()>>);
}

#[test]
fn what_reads_the_marks_of_the_rest_stays_on_its_thread() {
    fn probe<T>(_: &T) -> Probe<T> {
        Probe(PhantomData)
    }
    let mut world = Open::new();
    let entity = world.spawn(Plain);
    let mut changed = world.query_filtered::<Entity, Changed<Plain>>();
    let (_, rest) = changed.split_mut(entity).unwrap();
    assert!(!probe(&rest.iter()).is_send());
}
