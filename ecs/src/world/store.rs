//! A world's data, and the casts that reach it by type.
//!
//! They trust what `world!` declares: that a world is its store, and where each type lies in it.

use core::fmt;
use core::ptr::{self, NonNull};

use super::bundle::{Alone, EntityBuilder, Part, Sink, Unpack};
use super::requirements::{Requirer, Requires};
use super::writer::Living;
use crate::component::{Form, Indexed, Name};
use crate::entity::{Entity, Slot};
use crate::error::Error;
use crate::schema::{Columns, EventIn, In, Marked, ResourceIn, Schema};
use crate::storage::{Block, Capacity, Channel, Column, ColumnLayout, Core, RawWorld, ValueIndex};
use crate::storage::{Insertion, Requirements, Wiring};

/// All of a world's data. It is `Send` or `Sync` exactly if everything in it is.
#[repr(C)]
pub struct Store<W: Schema> {
    core: ErasedCore<W>,
    shared: W::Shared,
}

/// It names the components in bounds and not in a field, for the reason given at
/// [`column_room`](crate::schema::column_room).
#[repr(transparent)]
struct ErasedCore<W: Schema>(Core<W::Room>);

// SAFETY: beside plain data, a core owns components, and queued closures, which are `Send` or hold
// only components.
unsafe impl<W: Schema<Components: Send>> Send for ErasedCore<W> {}
// SAFETY: as above, and queues are not reached through a shared borrow.
unsafe impl<W: Schema<Components: Sync>> Sync for ErasedCore<W> {}

impl<W: Schema> Store<W> {
    /// Whether any component has wiring.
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
        let core = ErasedCore(Core::new(W::INFO, W::Room::new(W::INFO)));
        let mut store = Self { core, shared };
        for (column, copier) in store.core_mut().columns.iter_mut().zip(W::ROLLBACK_COPIERS) {
            column.is_skipped = copier.is_none();
        }
        if let Some(capacity) = capacity {
            store.core_mut().preallocate(capacity);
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

    /// The core comes first, and ends in an array of at least `COMPONENT_COUNT` columns.
    ///
    /// An unoptimised build calls this, so that its callers do not change with that count.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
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
        // SAFETY: the store is live, so its fields have addresses, which are not null.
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

    /// For bookkeeping, which is no change to those who watch it.
    pub(crate) fn resource_unmarked<T: ResourceIn<W>>(&mut self) -> &mut T {
        // SAFETY: the resource is at its place.
        unsafe { &mut *ptr::from_mut(&mut self.shared).byte_add(T::PLACE.offset).cast() }
    }

    #[inline(always)]
    pub(crate) fn resource_mut<T: ResourceIn<W>>(&mut self) -> &mut T {
        let tick = self.core().clock.tick;
        // SAFETY: the resource is at its place, with a mark if that says so.
        unsafe {
            let place = ptr::from_mut(&mut self.shared).byte_add(T::PLACE.offset);
            if const { T::PLACE.is_tracked } {
                (*place.cast::<Marked<T>>()).changed = tick;
            }
            &mut *place.cast()
        }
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

    /// Inserts a value, unless its wiring refuses it.
    #[inline(always)]
    pub(super) fn put<T: In<W>>(&mut self, to: &Living, value: T) {
        let Insertion { at, is_new, .. } = to.0;
        if <T as Unpack<W, Alone>>::UNIFORM || self.raw().prepare_insert(T::INDEX, to.0, &value) {
            let (column, edit) = self.core_mut().edit(T::INDEX);
            // SAFETY: it is `T`'s column, and the entity is alive.
            if unsafe { column.insert(at.slot, value, edit) }.is_none() && !is_new {
                edit.entities.backlog.note_edit(at.slot, column);
            }
        }
    }

    /// Calls the observers of an event. `entity` must be alive.
    #[inline]
    pub(crate) fn trigger<E: EventIn<W>>(&mut self, entity: Option<Entity>, mut event: E) -> E {
        let (observers, route) =
            const { (W::INFO.observers_of(E::PLACE.index), W::INFO.route_of(E::PLACE.index)) };
        // SAFETY: they are this world's observers for `E`.
        unsafe { self.raw().trigger(observers, route, entity, &mut event) };
        event
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn remove<T: In<W>>(&mut self, entity: Entity) -> Option<T> {
        let at = self.core().entities.locate(entity)?;
        if !<T as Unpack<W, Alone>>::UNIFORM {
            self.find::<T>(entity)?;
            self.raw().prepare_remove([T::INDEX].into_iter(), at);
        }
        let (column, edit) = self.core_mut().edit(T::INDEX);
        // SAFETY: it is `T`'s column.
        let value = unsafe { column.remove(at, edit) };
        if !<T as Unpack<W, Alone>>::UNIFORM {
            self.raw().finish_edit();
        }
        value
    }

    /// The block in which the entity has a `T`.
    #[inline(always)]
    pub(crate) fn find<T: In<W>>(&self, entity: Entity) -> Option<(Block, Slot)> {
        let slot = self.core().entities.locate(entity)?.slot;
        // SAFETY: it is `T`'s column.
        Some((unsafe { self.core().columns[T::INDEX].find::<T>(slot) }?, slot))
    }

    /// `T` must be stored in one piece.
    #[inline(always)]
    pub(crate) fn get<T: In<W>>(&self, entity: Entity) -> Option<&T> {
        assert!(const { !matches!(T::FORM, Form::Fields(_)) });
        let (entry, slot) = self.find::<T>(entity)?;
        // SAFETY: the slot is present, and `self` stays borrowed.
        Some(unsafe { &*entry.value(slot.offset()) })
    }

    /// `T` must be stored in one piece.
    #[inline(always)]
    pub(crate) fn get_mut<T: In<W>>(&mut self, entity: Entity) -> Option<&mut T> {
        assert!(const { !matches!(T::FORM, Form::Fields(_)) });
        let (entry, slot) = self.find::<T>(entity)?;
        if const { W::INFO.records_writes } {
            self.core().columns[T::INDEX].touch(slot.block());
        }
        // SAFETY: the slot is present, and `self` stays borrowed exclusively.
        unsafe {
            if let Some(marks) = entry.marks(&const { ColumnLayout::of::<T>() }) {
                (*marks).changed.mark(slot.bit(), self.core().clock.tick);
            }
            Some(&mut *entry.value(slot.offset()))
        }
    }

    /// The index of `T`, unless nothing was ever put in it.
    pub(crate) fn index<T: Indexed + In<W>>(&self) -> Option<&ValueIndex<T>> {
        self.core().columns[T::INDEX].index()
    }

    /// Clones of all the entity's components.
    pub(crate) fn duplicate(&self, entity: Entity) -> Result<EntityBuilder<W>, Error> {
        let core = self.core();
        let slot = core.check_alive(entity)?.slot;
        let mut builder = EntityBuilder::new();
        for component in core.components_of(slot) {
            let column = &core.columns[component];
            // The clone would take such a link from the original.
            if column.info().is_one_to_one() {
                continue;
            }
            let clone = W::ABILITIES[component].clone_value(column, slot);
            let clone = clone.ok_or(Error::NotClone { component: column.info().name })?;
            builder.put_part(Part::new(component, clone));
        }
        Ok(builder)
    }

    /// The entity's [`Name`], if the world has that component and the entity has one.
    pub(crate) fn name(&self, entity: Entity) -> Option<&Name> {
        let component = const {
            let (mut rest, mut found) = (W::INFO.components, None);
            while let [front @ .., last] = rest {
                if last.names_entity {
                    found = Some(front.len());
                }
                rest = front;
            }
            found
        }?;
        let core = self.core();
        core.columns[component].get(core.entities.locate(entity)?.slot)
    }
}

impl<W: Schema> fmt::Debug for Store<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store").field("len", &self.core().entities.len()).finish_non_exhaustive()
    }
}

#[cold]
#[track_caller]
pub(crate) fn full(limit: usize) -> ! {
    panic!("the world is at its capacity of {limit} entities: use `try_spawn` to handle that")
}

/// How full one component's column is.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Mesh([f32; 256]);
/// #[derive(Component)]
/// struct Health(u32);
///
/// world! { struct Game { components: [Health, Mesh] } }
///
/// let mut game = Game::new();
/// game.spawn((Health(5), Mesh([0.0; 256])));
/// let largest = game.column_stats().max_by_key(|column| column.bytes).unwrap();
/// assert_eq!((largest.name, largest.len), ("Mesh", 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnStats {
    /// The component, as it was listed.
    pub name: &'static str,
    /// The number of entities that have it.
    pub len: usize,
    /// The memory that the column holds, without what its values own.
    pub bytes: usize,
}

impl Wiring {
    /// Adds the requirements of `T`.
    pub const fn requirements<W: Schema, T: Requires<W>>(self) -> Self {
        unsafe fn supply<W: Schema, T: Requires<W>>(
            world: RawWorld<'_>,
            to: Insertion,
            position: usize,
        ) {
            // SAFETY: the wiring is in the table of `W`, so the world is one.
            let store = unsafe { world.core.cast::<Store<W>>().as_mut() };
            if let Some(writer) = store.writer(to.at.entity) {
                T::supply(position, &mut Requirer(writer.ranked(to.rank)));
            }
        }
        Self { requirements: Some(Requirements { list: T::LIST, supply: supply::<W, T> }), ..self }
    }
}
