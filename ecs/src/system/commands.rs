//! Structural changes that wait until no query is live.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use crate::access::{Access, Use};
use crate::diagnose::check_bundle;
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::param::{Batching, Constant, Env, SystemParam, SystemParamIn};
use crate::schema::Schema;
use crate::storage::{Core, Queue};
use crate::store::{Bundle, Store, full};

/// Queues changes to the world `W`, and hands out the ids of entities that it will spawn.
///
/// Commands are applied in recorded order when the schedule ends, at a `flush`, or before an
/// [`Exclusive`](crate::Exclusive) system. One aimed at a dead entity is skipped, and its value
/// dropped. All but spawning is in [`ParCommands`], which this dereferences to.
///
/// Ids must not depend on timing, so systems that take `Commands` keep their written order in a
/// parallel run. One that needs no ids can take `ParCommands` instead.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name, ChildOf] } }
///
/// fn build_tank(mut commands: Commands<Game>) {
///     let tank = commands.spawn(Name::new("tank"));
///     commands.spawn((Name::new("turret"), ChildOf(tank)));
/// }
///
/// let mut game = Game::new();
/// game.run(build_tank);
/// assert_eq!(game.len(), 2);
/// ```
pub struct Commands<'w, W> {
    deferred: ParCommands<'w, W>,
    core: NonNull<Core>,
}

/// Queues changes to the world `W`, like [`Commands`], but gives no ids. So it puts no order on
/// systems, and works inside parallel loops.
///
/// In a fixed-capacity world the `try_` methods refuse to outgrow the command buffer, whereas the
/// others allocate. Inside a parallel loop the buffer has no limit.
pub struct ParCommands<'w, W> {
    /// Shared with the system's other commands, and borrowed only for the length of a push.
    pub(crate) queue: NonNull<Queue>,
    borrow: PhantomData<(&'w (), *mut W)>,
}

impl<W: Schema> Commands<'_, W> {
    /// Queues a spawn. The id can be stored and given to other commands at once, and is alive
    /// from the next flush.
    ///
    /// # Panics
    ///
    /// If a fixed-capacity world is full.
    #[track_caller]
    pub fn spawn<B: Bundle<W>>(&mut self, bundle: B) -> Entity {
        const { check_bundle(&B::ACCESS, W::INFO) };
        let Some(entity) = self.reserve(bundle.kind()) else {
            // SAFETY: access to the allocator is granted.
            full(unsafe { (*self.core.as_ptr()).slots.limit() })
        };
        self.push(move |store| store.spawn_reserved(entity, bundle));
        entity
    }

    /// Queues a spawn, as [`spawn`](Self::spawn) does.
    ///
    /// # Errors
    ///
    /// [`Error::EntitiesFull`] or [`Error::CommandsFull`], with the bundle.
    pub fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        const { check_bundle(&B::ACCESS, W::INFO) };
        let room = self.room_for::<(Entity, B)>();
        match room.and_then(|()| self.reserve(bundle.kind()).ok_or(Error::EntitiesFull)) {
            Ok(entity) => {
                self.push(move |store| store.spawn_reserved(entity, bundle));
                Ok(entity)
            }
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    #[inline]
    fn reserve(&mut self, kind: u64) -> Option<Entity> {
        let core = self.core.as_ptr();
        // SAFETY: access to the allocator is granted, and no system changes the entities.
        unsafe {
            match (*core).slots.take(kind) {
                Some(index) => Some((*core).entities.handle(index as usize)),
                // A spawn that will never be applied needs no room.
                None => (*core).drops_commands.then_some(Entity::PLACEHOLDER),
            }
        }
    }
}

impl<W: Schema> ParCommands<'_, W> {
    /// Queues a spawn. Applying it panics if a fixed-capacity world is full by then;
    /// [`Commands::try_spawn`] finds that out at once.
    pub fn spawn<B: Bundle<W>>(&mut self, bundle: B) {
        const { check_bundle(&B::ACCESS, W::INFO) };
        self.push(move |store| _ = store.spawn(bundle));
    }

    /// Queues a despawn.
    pub fn despawn(&mut self, entity: Entity) {
        self.push(move |store| _ = store.raw().despawn(entity, Store::<W>::WIRED));
    }

    /// Queues the insertion of components, which replace any of the same type. A relation that
    /// cannot be made by then is left out.
    pub fn insert<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        const { check_bundle(&B::ACCESS, W::INFO) };
        self.push(move |store| store.insert_leniently(entity, bundle));
    }

    /// Queues the removal of a component, or of those of a bundle that the entity has.
    pub fn remove<B: Bundle<W>>(&mut self, entity: Entity) {
        self.push(move |store| store.discard::<B>(entity));
    }

    /// Queues a [`disable`](crate::World::disable).
    pub fn disable(&mut self, entity: Entity) {
        self.push(move |store| _ = store.core_mut().set_disabled(entity, true));
    }

    /// Queues an [`enable`](crate::World::enable).
    pub fn enable(&mut self, entity: Entity) {
        self.push(move |store| _ = store.core_mut().set_disabled(entity, false));
    }

    /// Queues any other change.
    pub fn queue(&mut self, change: impl FnOnce(&mut W) + Send + 'static) {
        // SAFETY: a queue is applied to its own world, a `W`, which is then borrowed exclusively.
        self.push_raw(move |world| change(unsafe { world.cast().as_mut() }));
    }

    /// Queues a despawn.
    ///
    /// # Errors
    ///
    /// [`Error::CommandsFull`].
    pub fn try_despawn(&mut self, entity: Entity) -> Result<(), Error> {
        self.room_for::<Entity>().map(|()| self.despawn(entity))
    }

    /// Queues the insertion of components.
    ///
    /// # Errors
    ///
    /// [`Error::CommandsFull`], with the bundle.
    pub fn try_insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), Rejected<B>> {
        if let Err(error) = self.room_for::<(Entity, B)>() {
            return Err(Rejected { error, value: bundle });
        }
        self.insert(entity, bundle);
        Ok(())
    }

    /// Queues a removal.
    ///
    /// # Errors
    ///
    /// [`Error::CommandsFull`].
    pub fn try_remove<B: Bundle<W>>(&mut self, entity: Entity) -> Result<(), Error> {
        self.room_for::<Entity>().map(|()| self.remove::<B>(entity))
    }

    fn room_for<T>(&self) -> Result<(), Error> {
        // SAFETY: no push is under way, since pushes run no other code.
        if unsafe { self.queue.as_ref() }.has_room_for::<T>() {
            Ok(())
        } else {
            Err(Error::CommandsFull)
        }
    }

    /// `command` captures only plain data and components of `W`.
    #[inline]
    fn push(&mut self, command: impl FnOnce(&mut Store<W>) + 'static) {
        // SAFETY: a queue is applied to its own world, a `W`, which is then borrowed exclusively.
        self.push_raw(move |world| command(unsafe { world.cast().as_mut() }));
    }

    #[inline]
    fn push_raw(&mut self, command: impl FnOnce(NonNull<u8>) + 'static) {
        // SAFETY: only this thread reaches the queue, and the borrow ends with the push.
        unsafe { self.queue.as_mut() }.push(command);
    }
}

impl<W> ParCommands<'_, W> {
    /// # Safety
    ///
    /// `queue` belongs to a `W`, and only this thread reaches it while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn new(queue: *mut Queue) -> Self {
        // SAFETY: the caller's promise.
        Self { queue: unsafe { NonNull::new_unchecked(queue) }, borrow: PhantomData }
    }
}

impl<'w, W> Deref for Commands<'w, W> {
    type Target = ParCommands<'w, W>;

    fn deref(&self) -> &ParCommands<'w, W> {
        &self.deferred
    }
}

impl<W> DerefMut for Commands<'_, W> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.deferred
    }
}

impl<W> fmt::Debug for Commands<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").finish_non_exhaustive()
    }
}

impl<W> fmt::Debug for ParCommands<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParCommands").finish_non_exhaustive()
    }
}

// SAFETY: the item holds the queue that was fetched.
unsafe impl<W> SystemParam for ParCommands<'_, W> {
    type Item<'w> = ParCommands<'w, W>;
    type State = ();
    type Fetch = Constant<QueueOf>;

    #[inline(always)]
    unsafe fn item<'w>(source: QueueOf, _: usize) -> Self::Item<'w> {
        // SAFETY: the queue is this system's or this batch's, in a `W`.
        unsafe { ParCommands::new(source.queue) }
    }
}

/// A system's queue, and the world that it belongs to.
#[derive(Clone, Copy)]
pub struct QueueOf {
    queue: *mut Queue,
    core: NonNull<Core>,
}

// SAFETY: it touches its own queue alone.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for ParCommands<'_, W> {
    const ACCESS: Access = Access::of(Use::Queue);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: `batch` has forked the queue if the system is split into batches.
        let queue = env.batch.map_or(env.queue, |batch| unsafe { Queue::batch(env.queue, batch) });
        Constant(QueueOf { queue, core: env.core })
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: no item is live.
        let queue = unsafe { &mut *env.queue };
        match phase {
            Batching::Fork(count) => _ = queue.fork(count),
            Batching::Join => queue.join(),
        }
    }
}

// SAFETY: the item holds the queue and the allocator that were fetched.
unsafe impl<W> SystemParam for Commands<'_, W> {
    type Item<'w> = Commands<'w, W>;
    type State = ();
    type Fetch = Constant<QueueOf>;

    #[inline(always)]
    unsafe fn item<'w>(source: QueueOf, _: usize) -> Self::Item<'w> {
        // SAFETY: the queue is this system's, in a `W`.
        Commands { deferred: unsafe { ParCommands::new(source.queue) }, core: source.core }
    }
}

// SAFETY: it touches its own queue and the allocator.
unsafe impl<W: Schema, C: ?Sized> SystemParamIn<W, C> for Commands<'_, W> {
    const ACCESS: Access = Access::of(Use::Ids);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        Constant(QueueOf { queue: env.queue, core: env.core })
    }
}
