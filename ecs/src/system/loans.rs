//! Parts of a world that a parameter holds by pointer, behind safe methods.

use core::marker::PhantomData;
use core::ptr::NonNull;

use crate::entity::Entity;
use crate::schema::Schema;
use crate::storage::{Column, Core, Entities, Queue, RelatedIter};
use crate::store::{Bundle, Store};

/// A command queue of the world `W`.
pub(crate) struct Recorder<'w, W> {
    /// Shared with the system's other commands, and borrowed only for the length of a push.
    queue: NonNull<Queue>,
    borrow: PhantomData<(&'w (), *mut W)>,
}

impl<W> Recorder<'_, W> {
    /// # Safety
    ///
    /// `queue` belongs to a `W`, and only this thread reaches it while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn new(queue: *mut Queue) -> Self {
        // SAFETY: the caller's promise.
        Self { queue: unsafe { NonNull::new_unchecked(queue) }, borrow: PhantomData }
    }

    #[cfg(feature = "parallel")]
    pub(crate) fn queue(&self) -> NonNull<Queue> {
        self.queue
    }

    pub(super) fn has_room_for<T>(&self) -> bool {
        // SAFETY: no push is under way, since pushes run no other code.
        unsafe { self.queue.as_ref() }.has_room_for::<T>()
    }
}

impl<W: Schema> Recorder<'_, W> {
    #[inline]
    pub(super) fn push(&mut self, command: impl FnOnce(&mut W) + Send + 'static) {
        // SAFETY: it is `Send`.
        unsafe { self.push_unchecked(command) };
    }

    #[inline]
    pub(super) fn push_with<B: Bundle<W>>(
        &mut self,
        bundle: B,
        command: impl FnOnce(&mut Store<W>, B) + Send + 'static,
    ) {
        // SAFETY: a bundle holds only components of `W`, which is `Send` only if they all are.
        unsafe { self.push_unchecked(move |world| command(Store::of_mut(world), bundle)) };
    }

    /// # Safety
    ///
    /// `command` may change threads if `W` is `Send`.
    #[inline]
    unsafe fn push_unchecked(&mut self, command: impl FnOnce(&mut W) + 'static) {
        // SAFETY: only this thread reaches the queue, and the borrow ends with the push. A queue is
        // applied to its own world, a `W`, which is then borrowed exclusively.
        unsafe {
            self.queue.as_mut().push(move |world: NonNull<u8>| command(world.cast().as_mut()))
        };
    }
}

/// A world's slot allocator.
pub(super) struct Ids<'w> {
    core: NonNull<Core>,
    borrow: PhantomData<&'w ()>,
}

impl Ids<'_> {
    /// # Safety
    ///
    /// While the result lives, only this thread reaches the allocator, and the entities stay as
    /// they are.
    #[inline(always)]
    pub(super) unsafe fn new(core: NonNull<Core>) -> Self {
        Self { core, borrow: PhantomData }
    }

    /// An id for an entity of this kind, unless the world is full.
    #[inline]
    pub(super) fn reserve(&mut self, kind: u64) -> Option<Entity> {
        let core = self.core.as_ptr();
        // SAFETY: `new` has the promise.
        unsafe {
            match (*core).slots.take(kind) {
                Some(index) => Some((*core).entities.handle(index as usize)),
                // A spawn that will never be applied needs no room.
                None => (*core).drops_commands.then_some(Entity::PLACEHOLDER),
            }
        }
    }

    pub(super) fn limit(&self) -> usize {
        // SAFETY: `new` has the promise.
        unsafe { (*self.core.as_ptr()).slots.limit() }
    }
}

/// The links of a relation's column, without its values.
pub(super) struct Links<'w> {
    column: &'w Column,
    entities: &'w Entities,
}

// SAFETY: it reads only links and generations, never a value.
unsafe impl Send for Links<'_> {}
// SAFETY: as above.
unsafe impl Sync for Links<'_> {}

impl<'w> Links<'w> {
    #[inline(always)]
    pub(super) fn new(column: &'w Column, entities: &'w Entities) -> Self {
        Self { column, entities }
    }

    #[inline]
    pub(super) fn sources(&self, target: Entity) -> RelatedIter<'w> {
        RelatedIter::new(self.column.relations(), self.entities, target)
    }
}

/// A `&'w mut T` that does not ask `T` to outlive every `'w` that a system is generic over.
pub(super) struct Lent<'w, T: ?Sized> {
    value: *mut T,
    borrow: PhantomData<&'w mut ()>,
}

impl<T: ?Sized> Lent<'_, T> {
    /// # Safety
    ///
    /// `value` is valid, and nothing else reaches it while the result lives.
    #[inline(always)]
    pub(super) unsafe fn new(value: *mut T) -> Self {
        Self { value, borrow: PhantomData }
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &*self.value }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self) -> &mut T {
        // SAFETY: the value is lent to `self` alone.
        unsafe { &mut *self.value }
    }
}

impl<'w, T: ?Sized> From<&'w mut T> for Lent<'w, T> {
    fn from(value: &'w mut T) -> Self {
        Self { value, borrow: PhantomData }
    }
}
