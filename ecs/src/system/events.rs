//! Sending and reading events.

use alloc::collections::vec_deque;
use core::fmt;
use core::ops::{Deref, DerefMut};

use crate::error::{Error, Rejected};
use crate::storage::{Channel, Outbox};

/// Sends events of type `E`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// struct Died(Entity);
///
/// world! { struct Game { components: [Health], events: [Died] } }
///
/// fn report(entity: Entity, health: &Health, mut deaths: EventWriter<Died>) {
///     if health.0 == 0 {
///         deaths.send(Died(entity));
///     }
/// }
///
/// let mut game = Game::new();
/// let [rat, _] = [Health(0), Health(9)].map(|health| game.spawn(health));
/// game.run(report);
/// assert!(game.events::<Died>().map(|died| died.0).eq([rat]));
/// ```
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
    pub(super) channel: Option<&'w Channel<E>>,
    pub(super) cursor: &'w mut u64,
}

/// An [`EventReader`] that has one chance at each event. It passes over those that its system left
/// unread, or that came while `run_if` kept that from running. A loop that takes no turn loses none.
///
/// ```
/// use ecs::condition::resource_equals;
/// use ecs::event::RecentEvents;
/// use ecs::prelude::*;
///
/// struct Jump;
/// #[derive(Default, PartialEq)]
/// struct Playing(bool);
///
/// world! { struct Game { resources: [Playing], events: [Jump] } }
///
/// fn jump(jumps: RecentEvents<Jump>) {
///     assert!(jumps.is_empty());
/// }
///
/// schedule! { struct Frame for Game { jump.run_if(resource_equals(Playing(true))) } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// game.send(Jump);
/// frame.run(&mut game);
/// game.resource_mut::<Playing>().0 = true;
/// frame.run(&mut game);
/// ```
#[derive(Debug)]
pub struct RecentEvents<'w, E>(pub(super) EventReader<'w, E>);

impl<'w, E> Deref for RecentEvents<'w, E> {
    type Target = EventReader<'w, E>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<E> DerefMut for RecentEvents<'_, E> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Takes events out of the world, so that each is handled once. No reader sees them afterwards.
///
/// ```
/// use ecs::event::EventDrain;
/// use ecs::prelude::*;
///
/// struct Letter(String);
///
/// world! { struct Game { events: [Letter] } }
///
/// fn collect(mut post: EventDrain<Letter>) -> Vec<Letter> {
///     post.drain().collect()
/// }
///
/// let mut game = Game::new();
/// game.send(Letter("hello".into()));
/// assert_eq!([game.run(collect).len(), game.run(collect).len()], [1, 0]);
/// ```
pub struct EventDrain<'w, E>(pub(super) &'w mut Channel<E>);

impl<E> EventDrain<'_, E> {
    /// The events, oldest first. Those that the iterator does not yield stay.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = E> {
        (0..self.0.unread(0).1.len()).map(|_| self.0.take().expect("it was counted"))
    }

    /// Drops all events.
    pub fn clear(&mut self) {
        self.drain().for_each(drop);
    }
}

impl<E> fmt::Debug for EventDrain<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventDrain").field("len", &self.0.unread(0).1.len()).finish()
    }
}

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
