//! A world's data, and the casts that reach it by type.
//!
//! They trust what `world!` declares: that a world is its store, and where each type lies in it.

use core::fmt;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

use super::bundle::{Bundle, EntityBuilder, Part, Sink};
use super::requirements::{Requirer, Requires};
use crate::component::{Form, Indexed, Name};
use crate::entity::{Entity, Located, Slot};
use crate::error::{Error, Rejected};
use crate::schema::{Columns, EventIn, In, ResourceIn, Schema};
use crate::storage::Wiring;
use crate::storage::{Block, Capacity, Channel, Column, ColumnLayout, Core, RawWorld, ValueIndex};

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
        let at = self.core_mut().create(kind)?;
        Some(Writer { store: self, at, is_new: true })
    }

    /// Brings a reserved entity to life, unless the reservation was cancelled.
    #[inline(always)]
    pub(super) fn create_reserved(&mut self, entity: Entity) -> Option<Writer<'_, W>> {
        let at = self.core_mut().create_reserved(entity)?;
        Some(Writer { store: self, at, is_new: true })
    }

    /// `None` if the entity is not alive.
    #[inline(always)]
    pub(super) fn writer(&mut self, entity: Entity) -> Option<Writer<'_, W>> {
        let at = self.core().entities.find(entity)?;
        Some(Writer { store: self, at, is_new: false })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn remove<T: In<W>>(&mut self, entity: Entity) -> Option<T> {
        let at = self.core().entities.locate(entity)?;
        if !T::PLAIN {
            self.raw().prepare_remove(T::INDEX, at);
        }
        let (column, edit) = self.core_mut().edit(T::INDEX);
        // SAFETY: it is `T`'s column.
        let value = unsafe { column.remove(at, edit) };
        if !T::PLAIN {
            self.raw().run_reactions();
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
        if const { W::INFO.rollback } {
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

    #[inline]
    pub(crate) fn spawn<B: Bundle<W>>(&mut self, bundle: B) -> Entity {
        match self.create(bundle.kind()) {
            Some(writer) => writer.write(bundle),
            None => full(self.core().allocator.limit()),
        }
    }

    pub(crate) fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        let created = bundle
            .check(self.core(), None)
            .and_then(|()| self.create(bundle.kind()).ok_or(Error::EntitiesFull));
        match created {
            Ok(writer) => Ok(writer.write(bundle)),
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    /// Spawns into a slot that was reserved, unless the reservation was cancelled.
    pub(crate) fn spawn_reserved<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if let Some(writer) = self.create_reserved(entity) {
            writer.write(bundle);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), Rejected<B>> {
        let Some(writer) = self.writer(entity) else {
            return Err(Rejected { error: Error::NoSuchEntity(entity), value: bundle });
        };
        if let Err(error) = bundle.check(writer.core(), Some(entity)) {
            return Err(Rejected { error, value: bundle });
        }
        writer.write(bundle);
        Ok(())
    }

    /// Inserts what can be inserted, as a command does.
    pub(crate) fn insert_leniently<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if let Some(writer) = self.writer(entity) {
            writer.write(bundle);
        }
    }

    /// Drops whichever components of `B` the entity has.
    pub(crate) fn discard<B: Bundle<W>>(&mut self, entity: Entity) {
        let (mut world, access) = (self.raw(), const { &B::ACCESS });
        let Some(at) = world.entities.find(entity) else { return };
        access.components().for_each(|component| world.discard(component, at));
        if const { Self::WIRED && !B::UNIFORM } {
            world.run_reactions();
        }
    }

    /// Clones of all the entity's components.
    pub(crate) fn duplicate(&self, entity: Entity) -> Result<EntityBuilder<W>, Error> {
        let core = self.core();
        let slot = core.check_alive(entity)?.slot;
        let mut builder = EntityBuilder::new();
        for component in core.components_of(slot) {
            let column = &core.columns[component];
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

/// Moves components into a live entity. Nothing that a write runs can despawn it.
pub(super) struct Writer<'w, W: Schema> {
    store: &'w mut Store<W>,
    at: Located,
    is_new: bool,
}

impl<W: Schema> Writer<'_, W> {
    #[inline(always)]
    pub(super) fn core(&self) -> &Core {
        self.store.core()
    }

    pub(super) fn has<T: In<W>>(&self) -> bool {
        self.core().columns[T::INDEX].has(self.at.slot)
    }

    /// Inserts the bundle, and does all that follows from it.
    #[inline(always)]
    pub(super) fn write<B: Bundle<W>>(mut self, bundle: B) -> Entity {
        bundle.unpack(&mut self);
        if const { Store::<W>::WIRED && !B::UNIFORM } {
            self.store.raw().run_reactions();
        }
        self.at.entity
    }
}

impl<W: Schema> Sink<W> for Writer<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        if const { T::PLAIN }
            || self.store.raw().prepare_insert(T::INDEX, self.at, &value, self.is_new)
        {
            let (column, edit) = self.store.core_mut().edit(T::INDEX);
            // SAFETY: it is `T`'s column, and the entity is alive.
            if unsafe { column.insert(self.at.slot, value, edit) }.is_none() && !self.is_new {
                edit.entities.backlog.note_edit(self.at.slot, column);
            }
        }
    }

    fn put_part(&mut self, Part { component, value, .. }: Part<W>) {
        if self.store.raw().prepare_insert(component, self.at, &*value, self.is_new) {
            let (column, edit) = self.store.core_mut().edit(component);
            if !column.has(self.at.slot) {
                edit.entities.backlog.note_edit(self.at.slot, column);
            }
            column.insert_boxed(self.at.slot, value, edit);
        }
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
        unsafe fn insert_requirements<W: Schema, T: Requires<W>>(
            world: RawWorld<'_>,
            entity: Entity,
            withheld: &[bool],
        ) {
            // SAFETY: the wiring is in the table of `W`, so the world is one.
            let store = unsafe { world.core.cast::<Store<W>>().as_mut() };
            if let Some(writer) = store.writer(entity) {
                T::insert_requirements(&mut Requirer { writer, withheld });
            }
        }
        Self { requirements: Some(insert_requirements::<W, T>), ..self }
    }
}
