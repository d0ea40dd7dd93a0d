//! The access and the fetches of the parameters for resources, events and removals.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::events::{EventDrain, EventReader, EventWriter, RecentEvents};
use super::removals::RemovedComponents;
use super::resource::{Res, ResMut, ResRef, Ticks};
use crate::access::{Access, Mode, Traits, Use};
use crate::component::{Component, Need};
use crate::entity::Entity;
use crate::query::{BlockOf, Constant, Env, State, SystemParam, SystemParamIn};
use crate::rollback::value::Contents;
use crate::schema::{EventIn, In, Marked, ResourceIn};
use crate::storage::{Batching, Buffer, Channel, Outbox};

// SAFETY: the item is the resource that was fetched.
unsafe impl<T: 'static> SystemParam for Res<'_, T> {
    type Item<'w> = Res<'w, T>;
    type State = ();
    type Fetch = Constant<NonNull<T>>;

    #[inline(always)]
    unsafe fn item<'w>(&resource: &NonNull<T>, _: usize) -> Res<'w, T> {
        // SAFETY: read access is granted.
        Res::from(unsafe { resource.as_ref() })
    }
}

// SAFETY: it reads this resource alone.
unsafe impl<W, C: ?Sized, T: ResourceIn<W>> SystemParamIn<W, C> for Res<'_, T> {
    const ACCESS: Access = Access::of(Use::ReadShared(T::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a `W`, which has the resource there.
        Constant(unsafe { env.shared(T::PLACE.offset) })
    }
}

// SAFETY: the item is the resource that was fetched, and its mark if there is a tick for that.
unsafe impl<T: 'static> SystemParam for ResMut<'_, T> {
    type Item<'w> = ResMut<'w, T>;
    type State = ();
    type Fetch = Constant<(NonNull<T>, Option<u64>)>;

    #[inline(always)]
    unsafe fn item<'w>(&(mut resource, tick): &BlockOf<Self>, _: usize) -> ResMut<'w, T> {
        let marked = resource.cast::<Marked<T>>().as_ptr();
        // SAFETY: write access is granted, and the mark lies apart from the value.
        unsafe { ResMut(resource.as_mut(), tick.map(|tick| (&mut (*marked).changed, tick))) }
    }
}

// SAFETY: it writes this resource alone.
unsafe impl<W, C: ?Sized, T: ResourceIn<W>> SystemParamIn<W, C> for ResMut<'_, T> {
    const ACCESS: Access = Access::of(Use::WriteResource(T::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a `W`, which has the resource there.
        Constant((
            unsafe { env.shared(T::PLACE.offset) },
            const { T::PLACE.is_tracked }.then_some(env.tick),
        ))
    }
}

// SAFETY: the item is the resource that was fetched.
unsafe impl<T: 'static> SystemParam for ResRef<'_, T> {
    type Item<'w> = ResRef<'w, T>;
    type State = ();
    type Fetch = Constant<(NonNull<Marked<T>>, u64)>;

    #[inline(always)]
    unsafe fn item<'w>(&(marked, since): &BlockOf<Self>, _: usize) -> ResRef<'w, T> {
        // SAFETY: read access is granted, which was checked to be to a resource with a mark.
        let Marked { value, changed } = unsafe { marked.as_ref() };
        ResRef(value, Ticks { changed: *changed, since })
    }
}

// SAFETY: it reads this resource alone.
unsafe impl<W, C: ?Sized, T: ResourceIn<W>> SystemParamIn<W, C> for ResRef<'_, T> {
    const ACCESS: Access = Access::of(Use::SharedMarks(T::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a `W`, which has the resource there.
        Constant((unsafe { env.shared(T::PLACE.offset) }, env.since))
    }
}

/// The outbox behind an [`EventWriter`].
pub struct OutboxOf<E>(*mut Outbox<E>);

impl<E> Clone for OutboxOf<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for OutboxOf<E> {}

// SAFETY: the item is the outbox that was fetched.
unsafe impl<E: 'static> SystemParam for EventWriter<'_, E> {
    type Item<'w> = EventWriter<'w, E>;
    type State = ();
    type Fetch = Constant<OutboxOf<E>>;

    #[inline(always)]
    unsafe fn item<'w>(&outbox: &OutboxOf<E>, _: usize) -> Self::Item<'w> {
        // SAFETY: the outbox is this system's or this batch's alone.
        EventWriter(unsafe { &mut *outbox.0 })
    }
}

// SAFETY: it writes this channel alone.
unsafe impl<W, C: ?Sized, E: EventIn<W>> SystemParamIn<W, C> for EventWriter<'_, E> {
    const ACCESS: Access = Access::of(Use::Send(E::PLACE.index));

    #[inline]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: a `W` has the channel there. `batch` has forked it if the system is split.
        unsafe {
            let mut channel = env.shared::<Channel<E>>(E::PLACE.offset);
            Constant(OutboxOf(match env.batch {
                Some(batch) => channel.as_ref().batch(batch),
                None => channel.as_mut().outbox(&env.clock()),
            }))
        }
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: a `W` has the channel there, and no item is live.
        let outbox =
            unsafe { env.shared::<Channel<E>>(E::PLACE.offset).as_mut().outbox(&env.clock()) };
        outbox.enter(phase);
    }
}

/// The number of the next event that a reader has not seen.
#[repr(transparent)]
pub struct Cursor(u64);

// SAFETY: it is a `u64`.
unsafe impl State for Cursor {
    const CONTENTS: Contents = Contents::value::<u64>();

    fn new() -> Self {
        Self(0)
    }
}

// SAFETY: the item is the channel that was fetched, and the system's own cursor.
unsafe impl<E: 'static> SystemParam for EventReader<'_, E> {
    type Item<'w> = EventReader<'w, E>;
    type State = Cursor;
    type Fetch = Constant<(*const Channel<E>, *mut Cursor)>;

    #[inline(always)]
    unsafe fn item<'w>(&(channel, cursor): &BlockOf<Self>, _: usize) -> Self::Item<'w> {
        // SAFETY: read access is granted, and the cursor belongs to this parameter alone.
        unsafe { EventReader { channel: channel.as_ref(), cursor: &mut (*cursor).0 } }
    }
}

// SAFETY: it reads this channel alone.
unsafe impl<W, C: ?Sized, E: EventIn<W>> SystemParamIn<W, C> for EventReader<'_, E> {
    const ACCESS: Access =
        Access::all(&[Access::of(Use::ReadShared(E::PLACE.index)), Access::of(Use::Local)]);

    #[inline(always)]
    unsafe fn fetch(env: &Env, cursor: *mut Cursor) -> Self::Fetch {
        // SAFETY: a `W` has the channel there.
        Constant((unsafe { env.shared(E::PLACE.offset) }.as_ptr(), cursor))
    }
}

// SAFETY: the item is a reader of the column's removals.
unsafe impl<T: Component> SystemParam for RemovedComponents<'_, T> {
    type Item<'w> = RemovedComponents<'w, T>;
    type State = Cursor;
    type Fetch = Constant<(*const Channel<Entity>, *mut Cursor)>;

    #[inline(always)]
    unsafe fn item<'w>(block: &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        // SAFETY: the removals may be read for `'w`, and only this item has the cursor.
        let reader = unsafe { EventReader::<Entity>::item(block, slot) };
        RemovedComponents { reader, component: PhantomData }
    }
}

// SAFETY: it reads only what a removal from this column changes.
unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for RemovedComponents<'_, T> {
    const ACCESS: Access = Access::all(&[
        Access::component(T::INDEX, Mode::Structure).needing::<T>(Need::Marks),
        Access::of(Use::Local),
    ]);

    #[inline(always)]
    unsafe fn fetch(env: &Env, cursor: *mut Cursor) -> Self::Fetch {
        // SAFETY: nothing restructures the column meanwhile.
        let removals = unsafe { (*env.column(T::INDEX)).removals() };
        Constant((removals.map_or(core::ptr::null(), core::ptr::from_ref), cursor))
    }
}

// SAFETY: the item is a reader.
unsafe impl<E: 'static> SystemParam for RecentEvents<'_, E> {
    type Item<'w> = RecentEvents<'w, E>;
    type State = Cursor;
    type Fetch = Constant<(*const Channel<E>, *mut Cursor)>;

    #[inline(always)]
    unsafe fn item<'w>(block: &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        // SAFETY: it was fetched as one.
        RecentEvents(unsafe { EventReader::<E>::item(block, slot) })
    }
}

// SAFETY: the access is a reader's.
unsafe impl<W, C: ?Sized, E: EventIn<W>> SystemParamIn<W, C> for RecentEvents<'_, E> {
    const ACCESS: Access =
        <EventReader<'_, E> as SystemParamIn<W, C>>::ACCESS.with(Traits::HEEDS_SKIPS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, cursor: *mut Cursor) -> Self::Fetch {
        // SAFETY: a reader's access is granted, and no item is live.
        unsafe {
            let fetch = <EventReader<'_, E> as SystemParamIn<W, C>>::fetch(env, cursor);
            if env.is_skipped {
                EventReader::<E>::item(&fetch.0, 0).clear();
            }
            fetch
        }
    }
}

// SAFETY: the item is the channel that was fetched.
unsafe impl<E: 'static> SystemParam for EventDrain<'_, E> {
    type Item<'w> = EventDrain<'w, E>;
    type State = ();
    type Fetch = Constant<NonNull<Channel<E>>>;

    #[inline(always)]
    unsafe fn item<'w>(&(mut channel): &BlockOf<Self>, _: usize) -> Self::Item<'w> {
        // SAFETY: write access is granted.
        EventDrain(unsafe { channel.as_mut() })
    }
}

// SAFETY: it writes this channel alone.
unsafe impl<W, C: ?Sized, E: EventIn<W>> SystemParamIn<W, C> for EventDrain<'_, E> {
    const ACCESS: Access = Access::of(Use::Take(E::PLACE.index));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: a `W` has the channel there.
        Constant(unsafe { env.shared(E::PLACE.offset) })
    }
}
