//! The methods that every world has.

use super::bundle::Bundle;
use super::debug::DebugEntity;
use super::spawned::Spawned;
use super::store::{ColumnStats, Store};
use crate::component::{Indexed, Name, Need, Relation};
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::query::{
    IncludeDisabled, Query, QueryData, QueryFilter, ReadOnlyQueryData, SystemParamIn,
};
use crate::schema::{EventIn, In, ResourceIn, Schema, Signature, check_bundle, require};
use crate::storage::{LookupIter, RelatedIter, Tick, ValueIndex};
use crate::system::{Call, Checked, Function, SystemOutput};

/// The methods of every struct that [`world!`](crate::world!) declares.
// Each method holds its own `const` checks: an error there shows only the direct caller.
// The macro implements this. With a blanket `impl`, any missing `len` would be "not a world".
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "declare worlds with `world! {{ .. }}`"
)]
pub trait World: Schema {
    /// Makes an entity with these components. `spawn(())` makes one without any.
    ///
    /// A relation to a dead entity is treated as if that had died right afterwards: the link is
    /// dropped, and if it cascades the new entity is despawned.
    ///
    /// # Panics
    ///
    /// If a fixed-capacity world is full.
    #[inline]
    fn spawn<B: Bundle<Self>>(&mut self, bundle: B) -> Entity {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).spawn(bundle)
    }

    /// Makes an entity with these components.
    ///
    /// # Errors
    ///
    /// [`Error::EntitiesFull`], or [`Error::NoSuchEntity`] for a relation to a dead entity. The
    /// bundle comes back with it.
    fn try_spawn<B: Bundle<Self>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).try_spawn(bundle)
    }

    /// Spawns an entity for each bundle at once, whether or not the result is used. The ids are
    /// those that [`spawn`](Self::spawn) would give.
    ///
    /// # Panics
    ///
    /// If a fixed-capacity world becomes full. The entities so far stay.
    #[inline]
    fn spawn_batch<B: Bundle<Self>>(
        &mut self,
        bundles: impl IntoIterator<Item = B>,
    ) -> Spawned<'_> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).spawn_batch(bundles.into_iter())
    }

    /// Spawns an enabled entity with clones of all the components of `entity`. Its children are
    /// not cloned.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game { components: [Name] } }
    ///
    /// let mut game = Game::new();
    /// let sheep = game.spawn(Name::new("Dolly"));
    /// let twin = game.clone_entity(sheep)?;
    /// assert_eq!(game.get::<Name>(twin), game.get::<Name>(sheep));
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`], [`Error::EntitiesFull`], or [`Error::NotClone`] if a component is
    /// not `Clone`, or is stored field by field and is not `Copy`.
    fn clone_entity(&mut self, entity: Entity) -> Result<Entity, Error> {
        let store = Store::of_mut(self);
        Ok(store.try_spawn(store.duplicate(entity)?)?)
    }

    /// Ends an entity and drops its components. Links to it are removed, and where they cascade
    /// their entities are despawned too.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    #[inline]
    fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        Store::of_mut(self).raw().despawn(entity, Store::<Self>::WIRED)
    }

    /// Despawns every entity. Resources and events stay, and memory is kept for reuse.
    fn clear(&mut self) {
        Store::of_mut(self).raw().clear(Store::<Self>::WIRED);
    }

    /// Gives an entity components, which replace any of the same type.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`] if it or the target of a relation is dead, or [`Error::Cycle`].
    /// Nothing is inserted, and the bundle comes back.
    #[inline]
    fn insert<B: Bundle<Self>>(&mut self, entity: Entity, bundle: B) -> Result<(), Rejected<B>> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).insert(entity, bundle)
    }

    /// Takes an entity's `T` away.
    #[inline]
    fn remove<T: In<Self>>(&mut self, entity: Entity) -> Option<T> {
        Store::of_mut(self).remove(entity)
    }

    /// An entity's `T`.
    #[inline(always)]
    fn get<T: In<Self>>(&self, entity: Entity) -> Option<&T> {
        const { require::<T>(Need::Reference) };
        Store::of(self).get(entity)
    }

    /// An entity's `T`, to be changed. If `T` is tracked, that counts as a change.
    #[inline(always)]
    fn get_mut<T: In<Self>>(&mut self, entity: Entity) -> Option<&mut T> {
        const { require::<T>(Need::MutableReference) };
        Store::of_mut(self).get_mut(entity)
    }

    /// Whether an entity is alive and has a `T`.
    #[inline]
    fn has<T: In<Self>>(&self, entity: Entity) -> bool {
        Store::of(self).find::<T>(entity).is_some()
    }

    /// Whether an entity is alive.
    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        Store::of(self).core().entities.contains(entity)
    }

    /// The components that an entity has, if it is alive.
    fn signature(&self, entity: Entity) -> Option<Signature<Self>> {
        let components = || Store::of(self).core().components_of(entity);
        self.contains(entity).then(|| components().fold(Signature::EMPTY, Signature::with_index))
    }

    /// The number of live entities, disabled ones included.
    #[inline]
    fn len(&self) -> usize {
        Store::of(self).core().entities.len()
    }

    /// Whether no entity is alive.
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Hides an entity from every query that lacks the filter [`IncludeDisabled`]. It stays alive,
    /// and keeps its components.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game {} }
    ///
    /// let mut game = Game::new();
    /// let ghost = game.spawn(());
    /// game.disable(ghost)?;
    /// assert_eq!(game.query::<Entity>().count(), 0);
    /// assert_eq!(game.query_filtered::<Entity, IncludeDisabled>().count(), 1);
    /// game.enable(ghost)?;
    /// assert_eq!(game.query::<Entity>().count(), 1);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    fn disable(&mut self, entity: Entity) -> Result<(), Error> {
        Store::of_mut(self).core_mut().set_disabled(entity, true)
    }

    /// Undoes [`disable`](Self::disable).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    fn enable(&mut self, entity: Entity) -> Result<(), Error> {
        Store::of_mut(self).core_mut().set_disabled(entity, false)
    }

    /// Whether an entity is alive and disabled.
    fn is_disabled(&self, entity: Entity) -> bool {
        self.contains(entity) && Store::of(self).core().entities.is_disabled(entity)
    }

    /// The entities that have the data `D`.
    #[inline]
    fn query<D: QueryData + SystemParamIn<Self>>(&mut self) -> Query<'_, D> {
        const { Checked::query() }.of_exclusive(self)
    }

    /// The entities that have the data `D` and pass the filter `F`.
    #[inline]
    fn query_filtered<D, F>(&mut self) -> Query<'_, D, F>
    where
        D: QueryData + SystemParamIn<Self>,
        F: QueryFilter + SystemParamIn<Self>,
    {
        const { Checked::query() }.of_exclusive(self)
    }

    /// Like [`query`](Self::query), for reading a shared world.
    #[inline]
    fn query_ref<D: ReadOnlyQueryData + SystemParamIn<Self>>(&self) -> Query<'_, D> {
        const { Checked::query() }.of_shared(self)
    }

    /// Like [`query_filtered`](Self::query_filtered), for reading a shared world.
    #[inline]
    fn query_filtered_ref<D, F>(&self) -> Query<'_, D, F>
    where
        D: ReadOnlyQueryData + SystemParamIn<Self>,
        F: QueryFilter + SystemParamIn<Self>,
    {
        const { Checked::query() }.of_shared(self)
    }

    /// The data `D` of one entity, disabled or not: several components at once, or the fields of
    /// an `soa` component.
    #[inline]
    fn query_one<D: QueryData + SystemParamIn<Self>>(
        &mut self,
        entity: Entity,
    ) -> Option<D::Item<'_>> {
        const { Checked::<_, (D, IncludeDisabled)>::query() }.of_exclusive(self).into_item(entity)
    }

    /// The entities whose indexed `T` equals `value`. Systems use [`Lookup`](crate::Lookup).
    fn lookup<T: Indexed + In<Self>>(&self, value: &T) -> LookupIter<'_> {
        ValueIndex::get(Store::of(self).index(), value)
    }

    /// The entities whose relation `R` points at `target`. Systems use [`Related`](crate::Related).
    fn related<R: Relation + In<Self>>(&self, target: Entity) -> RelatedIter<'_> {
        let core = Store::of(self).core();
        RelatedIter::new(core.columns[R::INDEX].relations(), &core.entities, target)
    }

    /// A resource.
    #[inline]
    fn resource<T: ResourceIn<Self>>(&self) -> &T {
        Store::of(self).resource()
    }

    /// A resource, to be changed.
    #[inline]
    fn resource_mut<T: ResourceIn<Self>>(&mut self) -> &mut T {
        Store::of_mut(self).resource_mut()
    }

    /// Sends an event from outside a system.
    fn send<E: EventIn<Self>>(&mut self, event: E) {
        let store = Store::of_mut(self);
        let clock = store.core().clock;
        store.channel_mut::<E>().outbox(&clock).events.push_back(event);
    }

    /// The events that are still [kept](crate::EventReader), oldest first, whether read or not.
    fn events<E: EventIn<Self>>(&self) -> impl DoubleEndedIterator<Item = &E> + ExactSizeIterator {
        Store::of(self).channel::<E>().unread(0).1
    }

    /// Runs one system, applies its commands, and returns what it returned.
    ///
    /// The system runs as if for the first time: its [`Local`](crate::Local)s are new, every kept
    /// event is unread, and every tracked component counts as added.
    #[inline]
    fn run<F, P, R>(&mut self, system: F) -> R
    where
        F: Function<P, Output = R> + Call<P, R>,
        P: SystemParamIn<Self>,
        R: SystemOutput,
    {
        const { Checked::<_, P, _>::system(R::RETURNS) }.run(self, system, &mut ())
    }

    /// Like [`run`](Self::run), for a system that takes a [`RunContext`](crate::RunContext).
    #[inline]
    fn run_with<C: ?Sized, F, P, R>(&mut self, system: F, context: &mut C) -> R
    where
        F: Function<P, Output = R> + Call<P, R>,
        P: SystemParamIn<Self, C>,
        R: SystemOutput,
    {
        const { Checked::<_, P, _>::system(R::RETURNS) }.run(self, system, context)
    }

    /// The present moment, for [`Query::since`] to find what changes afterwards.
    fn checkpoint(&mut self) -> Tick {
        let clock = &mut Store::of_mut(self).core_mut().clock;
        clock.tick += 1;
        Tick(clock.tick - 1)
    }

    /// An entity's [`Name`]. Unlike `get`, this works in a world without that component.
    fn name(&self, entity: Entity) -> Option<&Name> {
        Store::of(self).name(entity)
    }

    /// An entity with its name and components, for printing with `{:?}`.
    fn debug(&self, entity: Entity) -> impl core::fmt::Debug {
        DebugEntity { store: Store::of(self), entity }
    }

    /// The size of each component's column, by index.
    fn column_stats(&self) -> impl ExactSizeIterator<Item = ColumnStats> {
        let columns = Store::of(self).core().columns.iter();
        columns.map(|column| ColumnStats {
            name: column.info().name,
            len: column.len(),
            bytes: column.bytes(),
        })
    }

    /// Whether loops may use instructions that are chosen at run time: AVX2 on x86-64. They do
    /// unless told otherwise. Results are the same either way, apart from the bits of a NaN.
    fn set_simd(&mut self, allowed: bool) {
        Store::of_mut(self).core_mut().entities.set_simd(allowed);
    }
}
