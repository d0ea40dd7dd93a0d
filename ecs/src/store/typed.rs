//! Spawning, inserting, removing and reading, with the types known.

use core::fmt;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ptr::{self, NonNull};

use super::builder::{EntityBuilder, Part};
use super::bundle::{Bundle, Sink};
use crate::access::Use;
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::param::Env;
use crate::schema::{Columns, In, Schema};
use crate::storage::{Capacity, Column, Core, Entry, Placement, RawWorld, Region};

/// All of a world's data. It is `Send` or `Sync` exactly if everything in it is.
#[repr(C)]
pub struct Store<W: Schema> {
    core: ErasedCore<W::Columns>,
    shared: W::Shared,
    /// After the core, whose columns lie in it and are dropped first.
    region: Option<Region>,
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
        let mut store = Self { core, shared, region: None, components: PhantomData };
        if let Some(capacity) = capacity {
            // SAFETY: the core is new, and is dropped before the region.
            store.region = Some(unsafe { store.core_mut().fix(capacity) });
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
    pub(crate) fn env(&self) -> Env {
        let (core, shared) = self.pointers();
        Env::new(core, shared, self.core().clock.tick)
    }

    /// # Safety
    ///
    /// The world's `Shared` has a `T` at `offset`.
    #[inline(always)]
    pub(crate) unsafe fn shared<T>(&self, offset: usize) -> &T {
        // SAFETY: the caller's promise.
        unsafe { &*ptr::from_ref(&self.shared).byte_add(offset).cast() }
    }

    /// # Safety
    ///
    /// As for [`shared`](Self::shared).
    #[inline(always)]
    pub(crate) unsafe fn shared_mut<T>(&mut self, offset: usize) -> &mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *ptr::from_mut(&mut self.shared).byte_add(offset).cast() }
    }

    #[inline]
    pub(crate) fn spawn<B: Bundle<W>>(&mut self, bundle: B) -> Entity {
        let core = self.core_mut();
        let Some(entity) = core.create(bundle.kind()) else { full(core.slots.limit()) };
        // SAFETY: the entity was just created.
        unsafe { self.write(entity, bundle, true) };
        entity
    }

    pub(crate) fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        let core = self.core_mut();
        let created = bundle
            .check(core, None)
            .and_then(|()| core.create(bundle.kind()).ok_or(Error::EntitiesFull));
        match created {
            Ok(entity) => {
                // SAFETY: the entity was just created.
                unsafe { self.write(entity, bundle, true) };
                Ok(entity)
            }
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }

    /// Spawns into a slot that was reserved, unless the reservation was cancelled.
    pub(crate) fn spawn_reserved<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if self.core_mut().redeem(entity) {
            // SAFETY: the entity has just come to life.
            unsafe { self.write(entity, bundle, true) };
        }
    }

    #[inline]
    pub(crate) fn insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), Rejected<B>> {
        let core = self.core();
        if let Err(error) = core.check_alive(entity).and_then(|()| bundle.check(core, Some(entity)))
        {
            return Err(Rejected { error, value: bundle });
        }
        // SAFETY: the entity is alive.
        unsafe { self.write(entity, bundle, false) };
        Ok(())
    }

    /// Inserts what can be inserted, as a command does.
    pub(crate) fn insert_leniently<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
        if self.core().entities.contains(entity) {
            // SAFETY: the entity is alive.
            unsafe { self.write(entity, bundle, false) };
        }
    }

    /// # Safety
    ///
    /// `entity` is alive.
    #[inline(always)]
    unsafe fn write<B: Bundle<W>>(&mut self, entity: Entity, bundle: B, is_new: bool) {
        bundle.unpack(&mut Writer { store: self, entity, is_new });
        if const { Self::WIRED && !B::UNIFORM } {
            self.raw().settle();
        }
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

    /// Drops whichever components of `B` the entity has.
    pub(crate) fn discard<B: Bundle<W>>(&mut self, entity: Entity) {
        let (mut world, access) = (self.raw(), const { &B::ACCESS });
        if !world.entities.contains(entity) {
            return;
        }
        for position in 0..access.len() {
            if let Use::Component(component, _) = access.get(position).what {
                world.discard(component, entity);
            }
        }
        if const { Self::WIRED && !B::UNIFORM } {
            world.settle();
        }
    }

    /// The block in which the entity has a `T`.
    #[inline(always)]
    pub(crate) fn find<T: In<W>>(&self, entity: Entity) -> Option<Entry> {
        let core = self.core();
        // SAFETY: it is `T`'s column.
        unsafe { core.columns[T::INDEX].find::<T>(entity, &core.entities) }
    }

    /// # Safety
    ///
    /// `T` is stored in one piece.
    #[inline(always)]
    pub(crate) unsafe fn get<T: In<W>>(&self, entity: Entity) -> Option<&T> {
        let entry = self.find::<T>(entity)?;
        // SAFETY: the slot is present, and `self` stays borrowed.
        Some(unsafe { &*entry.value(entity.slot()) })
    }

    /// # Safety
    ///
    /// `T` is stored in one piece.
    #[inline(always)]
    pub(crate) unsafe fn get_mut<T: In<W>>(&mut self, entity: Entity) -> Option<&mut T> {
        let entry = self.find::<T>(entity)?;
        if const { W::INFO.rollback } {
            self.core().columns[T::INDEX].touch(entity.block());
        }
        // SAFETY: the slot is present, and `self` stays borrowed exclusively.
        unsafe {
            if let Some(marks) = const { Placement::of::<T>() }.marks(entry.data) {
                (*marks).changed.mark(entity.bit(), self.core().clock.tick);
            }
            Some(&mut *entry.value(entity.slot()))
        }
    }

    /// Clones of all the entity's components.
    pub(crate) fn duplicate(&self, entity: Entity) -> Result<EntityBuilder<W>, Error> {
        let core = self.core();
        core.check_alive(entity)?;
        let mut builder = EntityBuilder::new();
        for component in core.components_of(entity) {
            let column = &core.columns[component];
            let clone = W::ABILITIES[component]
                .clone
                .ok_or(Error::NotClone { component: column.info().name })?;
            // SAFETY: the slot is present, and the function boxes a value of this component.
            builder.put_part(unsafe {
                Part::new(component, clone(column.entry(entity.block()), entity.slot()))
            });
        }
        Ok(builder)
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

/// Moves components into a live entity.
pub(super) struct Writer<'w, W: Schema> {
    pub(super) store: &'w mut Store<W>,
    pub(super) entity: Entity,
    pub(super) is_new: bool,
}

impl<W: Schema> Sink<W> for Writer<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        // SAFETY: it is `T`'s column, and nothing that a write runs can despawn the entity.
        unsafe {
            if T::PLAIN {
                let (column, edit) = self.store.core_mut().edit(T::INDEX);
                column.insert(self.entity, value, edit);
            } else {
                let mut value = ManuallyDrop::new(value);
                self.store.raw().put(T::INDEX, self.entity, (&raw mut value).cast(), self.is_new);
            }
        }
    }

    fn put_part(&mut self, part: Part<W>) {
        // SAFETY: as above.
        unsafe { part.move_into(&mut self.store.raw(), self.entity, self.is_new) };
    }
}
