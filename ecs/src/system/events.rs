//! Sending and reading events, and reading removals.

use alloc::collections::vec_deque;
use core::fmt;

use crate::access::{Access, Mode, Use};
use crate::component::{Component, Need};
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::param::{Batching, BlockOf, Constant, Env, State, SystemParam, SystemParamIn};
use crate::rewindable::Contents;
use crate::schema::{EventIn, In};
use crate::storage::{Channel, Outbox};

/// Sends events of type `E`.
pub struct EventWriter<'w, E>(pub(crate) &'w mut Outbox<E>);

/// Reads the events of type `E` that this system has not seen yet, in the order they were sent.
///
/// A reader may run any number of times a frame, or skip frames. So that memory stays bounded
/// when it never runs, old events are dropped. Always kept are:
///
/// - the newest 4,096, or as many as `#[keep(n)]` says in the `events` list;
/// - all from this frame, and from the last earlier frame that sent any, however many.
///
/// A frame is an outermost run of a schedule or of [`World::run`](crate::World::run).
/// [`missed`](Self::missed) tells a reader that it fell too far behind.
///
/// ```
/// use ecs::prelude::*;
///
/// struct Hit(u32);
///
/// #[derive(Default)]
/// struct Damage(u32);
///
/// world! { struct Game { resources: [Damage], events: [Hit] } }
///
/// fn shoot(mut hits: EventWriter<Hit>) {
///     hits.send(Hit(3));
/// }
///
/// fn hurt(mut hits: EventReader<Hit>, mut damage: ResMut<Damage>) {
///     damage.0 += hits.read().map(|hit| hit.0).sum::<u32>();
/// }
///
/// schedule! { struct Frame for Game { shoot, hurt } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// frame.run(&mut game);
/// frame.run(&mut game);
/// assert_eq!(game.resource::<Damage>().0, 6);
/// ```
pub struct EventReader<'w, E> {
    channel: Option<&'w Channel<E>>,
    cursor: &'w mut u64,
}

/// The entities that lost a `T` since the system last read this, by removal or by despawning.
/// `T` needs `#[component(track)]`. Removals are kept as [events](EventReader) are.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Shield;
///
/// world! { struct Game { components: [Shield] } }
///
/// let mut game = Game::new();
/// let knight = game.spawn(Shield);
/// game.remove::<Shield>(knight);
/// game.run(|mut lost: RemovedComponents<Shield>| assert!(lost.read().eq([knight])));
/// ```
pub struct RemovedComponents<'w, T>(EventReader<'w, Entity>, core::marker::PhantomData<fn() -> T>);

impl<E> EventWriter<'_, E> {
    /// Sends an event.
    #[inline]
    pub fn send(&mut self, event: E) {
        self.0.events.push_back(event);
    }

    /// Sends an event, unless that would outgrow the buffer of a fixed-capacity world. Inside a
    /// parallel loop the buffer has no limit.
    ///
    /// # Errors
    ///
    /// [`Error::EventsFull`], with the event.
    pub fn try_send(&mut self, event: E) -> Result<(), Rejected<E>> {
        if self.0.events.len() >= self.0.limit {
            return Err(Rejected { error: Error::EventsFull, value: event });
        }
        self.send(event);
        Ok(())
    }
}

impl<E> Extend<E> for EventWriter<'_, E> {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        self.0.events.extend(events);
    }
}

impl<'w, E> EventReader<'w, E> {
    /// The unread events. Each counts as read once the iterator has yielded it.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &'w E> {
        let (first, events) = self.unread();
        *self.cursor = first;
        events.inspect(|_| *self.cursor += 1)
    }

    /// The number of unread events.
    pub fn len(&self) -> usize {
        self.unread().1.len()
    }

    /// Whether there are no unread events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Counts all events as read.
    pub fn clear(&mut self) {
        let (first, events) = self.unread();
        *self.cursor = first + events.len() as u64;
    }

    /// How many events were dropped unread since the last `read` or `clear`.
    pub fn missed(&self) -> u64 {
        self.unread().0.saturating_sub(*self.cursor)
    }

    fn unread(&self) -> (u64, vec_deque::Iter<'w, E>) {
        self.channel.map(|channel| channel.unread(*self.cursor)).unwrap_or_default()
    }
}

impl<T> RemovedComponents<'_, T> {
    /// The unread removals, in order. An entity may have been despawned, or have a `T` again.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = Entity> {
        self.0.read().copied()
    }

    /// How many removals were dropped unread since the last `read`.
    pub fn missed(&self) -> u64 {
        self.0.missed()
    }
}

impl<E> fmt::Debug for EventWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventWriter").finish_non_exhaustive()
    }
}

impl<E> fmt::Debug for EventReader<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventReader").field("len", &self.len()).finish()
    }
}

impl<T> fmt::Debug for RemovedComponents<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RemovedComponents").field("len", &self.0.len()).finish()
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
    unsafe fn item<'w>(outbox: OutboxOf<E>, _: usize) -> Self::Item<'w> {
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
                Some(batch) => Channel::batch(channel.as_ptr(), batch),
                None => channel.as_mut().outbox(&env.clock()),
            }))
        }
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: a `W` has the channel there, and no item is live.
        let outbox =
            unsafe { env.shared::<Channel<E>>(E::PLACE.offset).as_mut().outbox(&env.clock()) };
        match phase {
            Batching::Fork(count) => _ = outbox.fork(count),
            Batching::Join => outbox.join(),
        }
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
    unsafe fn item<'w>((channel, cursor): BlockOf<Self>, _: usize) -> Self::Item<'w> {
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
    unsafe fn item<'w>(block: BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        // SAFETY: the caller's promise.
        RemovedComponents(
            unsafe { EventReader::<Entity>::item(block, slot) },
            core::marker::PhantomData,
        )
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
