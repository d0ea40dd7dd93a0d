//! What may be sent to, or shared with, another thread.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use ecs::prelude::*;
use ecs::{ParQuery, QueryIter, Slices};

#[derive(Component)]
#[component(track)]
struct Plain;

#[derive(Component)]
struct NotSend(PhantomData<Rc<()>>);

#[derive(Component)]
struct NotSync(PhantomData<Cell<()>>);

world! { struct Open { components: [Plain] } }
world! { struct WithRc { components: [NotSend] } }
world! { struct WithCell { components: [NotSync] } }
world! { struct WithRcResource { resources: [Rc<()>] } }
world! { struct WithRcEvent { events: [Rc<()>] } }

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

#[test]
fn worlds_and_builders_follow_their_contents() {
    assert_traits!(send: true, sync: true, Open, EntityBuilder<Open>);
    assert_traits!(send: true, sync: false, WithCell, EntityBuilder<WithCell>);
    assert_traits!(send: false, sync: false, WithRc, EntityBuilder<WithRc>);
    assert_traits!(send: false, sync: false, WithRcResource, WithRcEvent);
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
