//! A world's data, and the casts that reach it by type.
//!
//! They trust what `world!` declares: that a world is its store, and where each type lies in it.

use core::fmt;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

use super::bundle::{Bundle, Part, Sink};
use crate::component::{Form, Indexed};
use crate::entity::Entity;
use crate::schema::{Columns, EventIn, In, ResourceIn, Schema};
use crate::storage::{Capacity, Channel, Column, Core, Entry, Placement, RawWorld, ValueIndex};

/// All of a world's data. It is `Send` or `Sync` exactly if everything in it is.
#[repr(C)]
pub struct Store<W: Schema> {
    core: ErasedCore<W::Columns>,
    shared: W::Shared,
    components: PhantomData<W::Components>,
}

#[repr(transparent)]
struct ErasedCore<Columns>(Core<Columns>);

// SAFETY: beside plain data, a core owns components, for which `Store::components` speaks, and
// queued closures, which are `Send` or hold only components.
unsafe impl<Columns> Send for ErasedCore<Columns> {}
// SAFETY: as above, and queues are not reached through a shared borrow.
unsafe impl<Columns> Sync for ErasedCore<Columns> {}

impl<W: Schema> Store<W> {
    /// Whether any component has hooks, requirements, an index or a relation.
    pub(crate) const WIRED: bool = {
        let mut rest = W::INFO.components;
        while let [first, tail @ ..] = rest
            && first.wiring.is_none()
        {
            rest = tail;
        }
        !rest.is_empty()
    };

    /// An empty world, which grows as needed unless it is given a capacity.
    #[inline(never)]
    pub fn new(shared: W::Shared, capacity: Option<Capacity>) -> Self {
        let core = ErasedCore(Core::new(W::INFO, W::Columns::new(W::INFO)));
        let mut store = Self { core, shared, components: PhantomData };
        if let Some(capacity) = capacity {
            store.core_mut().fix(capacity);
        }
        store
    }

    #[inline(always)]
    pub(crate) fn of(world: &W) -> &Self {
        // SAFETY: a world is a transparent wrapper of its store.
        unsafe { &*ptr::from_ref(world).cast() }
    }

    #[inline(always)]
    pub(crate) fn of_mut(world: &mut W) -> &mut Self {
        // SAFETY: a world is a transparent wrapper of its store.
        unsafe { &mut *ptr::from_mut(world).cast() }
    }

    /// The core comes first, and ends in an array of `COMPONENT_COUNT` columns.
    #[inline(always)]
    fn core_at(store: *mut Self) -> *mut Core {
        ptr::slice_from_raw_parts_mut(store.cast::<Column>(), W::COMPONENT_COUNT) as *mut Core
    }

    #[inline(always)]
    pub(crate) fn core(&self) -> &Core {
        // SAFETY: it is a part of `self`.
        unsafe { &*Self::core_at(ptr::from_ref(self).cast_mut()) }
    }

    #[inline(always)]
    pub(crate) fn core_mut(&mut self) -> &mut Core {
        // SAFETY: it is a part of `self`.
        unsafe { &mut *Self::core_at(self) }
    }

    /// # Safety
    ///
    /// `store` is the address of a live store.
    #[inline(always)]
    unsafe fn parts(store: *mut Self) -> (NonNull<Core>, NonNull<u8>) {
        // SAFETY: the caller's promise.
        unsafe {
            let shared = (&raw mut (*store).shared).cast();
            (NonNull::new_unchecked(Self::core_at(store)), NonNull::new_unchecked(shared))
        }
    }

    #[inline(always)]
    pub(crate) fn raw(&mut self) -> RawWorld<'_> {
        // SAFETY: both pointers derive from `self`, which stays borrowed.
        unsafe {
            let (core, shared) = Self::parts(self);
            RawWorld::new(core, shared)
        }
    }

    /// The addresses of the core and of the world's `Shared`, to be read. Only the columns' values
    /// may be written through them, given exclusive access.
    #[inline(always)]
    pub(crate) fn pointers(&self) -> (NonNull<Core>, NonNull<u8>) {
        // SAFETY: `self` is live.
        unsafe { Self::parts(ptr::from_ref(self).cast_mut()) }
    }

    #[inline(always)]
    pub(crate) fn resource<T: ResourceIn<W>>(&self) -> &T {
        // SAFETY: the resource is at its place.
        unsafe { &*ptr::from_ref(&self.shared).byte_add(T::PLACE.offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn resource_mut<T: ResourceIn<W>>(&mut self) -> &mut T {
        // SAFETY: the resource is at its place.
        unsafe { &mut *ptr::from_mut(&mut self.shared).byte_add(T::PLACE.offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn channel<E: EventIn<W>>(&self) -> &Channel<E> {
        // SAFETY: the event's channel is at its place.
        unsafe { &*ptr::from_ref(&self.shared).byte_add(E::PLACE.offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn channel_mut<E: EventIn<W>>(&mut self) -> &mut Channel<E> {
        // SAFETY: the event's channel is at its place.
        unsafe { &mut *ptr::from_mut(&mut self.shared).byte_add(E::PLACE.offset).cast() }
    }

    /// Makes an entity of this kind, unless the world is full.
    #[inline(always)]
    pub(super) fn create(&mut self, kind: u64) -> Option<Writer<'_, W>> {
        let entity = self.core_mut().create(kind)?;
        Some(Writer { store: self, entity, is_new: true })
    }

    /// Brings a reserved entity to life, unless the reservation was cancelled.
    #[inline(always)]
    pub(super) fn redeem(&mut self, entity: Entity) -> Option<Writer<'_, W>> {
        self.core_mut().redeem(entity).then_some(Writer { store: self, entity, is_new: true })
    }

    /// `None` if the entity is not alive.
    #[inline(always)]
    pub(super) fn writer(&mut self, entity: Entity) -> Option<Writer<'_, W>> {
        let is_alive = self.core().entities.contains(entity);
        is_alive.then_some(Writer { store: self, entity, is_new: false })
    }

    #[inline]
    pub(crate) fn remove<T: In<W>>(&mut self, entity: Entity) -> Option<T> {
        if !self.core().entities.is_current(entity) {
            return None;
        }
        if !T::PLAIN {
            self.raw().prepare_remove(T::INDEX, entity);
        }
        let (column, edit) = self.core_mut().edit(T::INDEX);
        // SAFETY: it is `T`'s column.
        let value = unsafe { column.remove(entity, edit.clock) };
        if !T::PLAIN {
            self.raw().settle();
        }
        value
    }

    /// The block in which the entity has a `T`.
    #[inline(always)]
    pub(crate) fn find<T: In<W>>(&self, entity: Entity) -> Option<Entry> {
        let core = self.core();
        // SAFETY: it is `T`'s column.
        unsafe { core.columns[T::INDEX].find::<T>(entity, &core.entities) }
    }

    /// `T` must be stored in one piece.
    #[inline(always)]
    pub(crate) fn get<T: In<W>>(&self, entity: Entity) -> Option<&T> {
        assert!(const { !matches!(T::FORM, Form::Fields(_)) });
        let entry = self.find::<T>(entity)?;
        // SAFETY: the slot is present, and `self` stays borrowed.
        Some(unsafe { &*entry.value(entity.slot()) })
    }

    /// `T` must be stored in one piece.
    #[inline(always)]
    pub(crate) fn get_mut<T: In<W>>(&mut self, entity: Entity) -> Option<&mut T> {
        assert!(const { !matches!(T::FORM, Form::Fields(_)) });
        let entry = self.find::<T>(entity)?;
        if const { W::INFO.rollback } {
            self.core().columns[T::INDEX].touch(entity.block());
        }
        // SAFETY: the slot is present, and `self` stays borrowed exclusively.
        unsafe {
            if let Some(marks) = entry.marks(&const { Placement::of::<T>() }) {
                (*marks).changed.mark(entity.bit(), self.core().clock.tick);
            }
            Some(&mut *entry.value(entity.slot()))
        }
    }

    /// The index of `T`, unless nothing was ever put in it.
    pub(crate) fn index<T: Indexed + In<W>>(&self) -> Option<&ValueIndex<T>> {
        // SAFETY: it is `T`'s column.
        unsafe { self.core().columns[T::INDEX].index() }
    }
}

impl<W: Schema> fmt::Debug for Store<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("len", &self.core().entities.len()).finish_non_exhaustive()
    }
}

/// Moves components into a live entity. Nothing that a write runs can despawn it.
pub(super) struct Writer<'w, W: Schema> {
    store: &'w mut Store<W>,
    entity: Entity,
    is_new: bool,
}

impl<W: Schema> Writer<'_, W> {
    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        self.store.core()
    }

    pub(super) fn has<T: In<W>>(&self) -> bool {
        self.store.find::<T>(self.entity).is_some()
    }

    /// Inserts the bundle, and does all that follows from it.
    #[inline(always)]
    pub(super) fn write<B: Bundle<W>>(mut self, bundle: B) -> Entity {
        bundle.unpack(&mut self);
        if const { Store::<W>::WIRED && !B::UNIFORM } {
            self.store.raw().settle();
        }
        self.entity
    }
}

impl<W: Schema> Sink<W> for Writer<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        if const { T::PLAIN }
            || self.store.raw().prepare_insert(T::INDEX, self.entity, &value, self.is_new)
        {
            let (column, edit) = self.store.core_mut().edit(T::INDEX);
            // SAFETY: it is `T`'s column, and the entity is alive.
            unsafe { column.insert(self.entity, value, edit) };
        }
    }

    fn put_part(&mut self, Part { component, value, .. }: Part<W>) {
        if self.store.raw().prepare_insert(component, self.entity, &*value, self.is_new) {
            let (column, edit) = self.store.core_mut().edit(component);
            column.insert_boxed(self.entity, value, edit);
        }
    }
}
