//! The methods that every world has.

use super::bulk::{Selection, spawn_batch};
use super::bundle::Bundle;
use super::debug::DebugEntity;
use super::spawned::Spawned;
use super::store::{ColumnStats, Store};
use super::take::Take;
use crate::component::{Indexed, Name, Need, Relation};
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::query::{
    Fetch, IncludeDisabled, Query, QueryData, QueryFilter, ReadOnlyQueryData, SystemParamIn,
};
use crate::schema::{EventIn, In, ResourceIn, Schema, Signature, check_bundle, require};
use crate::storage::{self, LookupIter, RelatedIter, Tick, ValueIndex};
use crate::system::{Call, Checked, Function, OutputOf};

/// The methods of every struct that [`world!`](crate::world!) declares.
///
/// A world owns entities, their components, and its resources and events. The macro lists the types
/// that it can hold, so using any other is a compile error. Systems run on it through a
/// [`Schedule`](crate::Schedule), and the methods here are for the code around them: setting up a
/// level, handling input, and tests.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Poisoned;
/// #[derive(Default)]
/// struct Kills(u32);
///
/// world! { struct Game { components: [Health, Poisoned], resources: [Kills] } }
///
/// // An entity is born with any mix of components, and can gain or lose them later.
/// let mut game = Game::new();
/// let knight = game.spawn(Health(10));
/// let rat = game.spawn((Health(1), Poisoned));
/// game.insert(knight, Poisoned)?;
///
/// // A query visits the entities that match.
/// game.query_filtered::<&mut Health, With<Poisoned>>().for_each(|health| health.0 -= 1);
/// assert_eq!(game.get::<Health>(knight).unwrap().0, 9);
///
/// // A system asks for what it needs through its parameters.
/// fn reap(id: Entity, health: &Health, mut kills: ResMut<Kills>, mut commands: Commands<Game>) {
///     if health.0 == 0 {
///         commands.despawn(id);
///         kills.0 += 1;
///     }
/// }
///
/// game.run(reap);
/// assert!(!game.contains(rat));
/// assert_eq!(game.resource::<Kills>().0, 1);
/// # Ok::<(), ecs::Error>(())
/// ```
///
/// # Methods by topic
///
/// - **Spawning and despawning:** [`spawn`](Self::spawn), [`try_spawn`](Self::try_spawn),
///   [`spawn_batch`](Self::spawn_batch), [`clone_entity`](Self::clone_entity),
///   [`despawn`](Self::despawn), [`clear`](Self::clear).
/// - **One entity's components:** [`insert`](Self::insert),
///   [`insert_if_new`](Self::insert_if_new), [`remove`](Self::remove), [`take`](Self::take),
///   [`get`](Self::get), [`get_mut`](Self::get_mut), [`has`](Self::has),
///   [`query_one`](Self::query_one), [`signature`](Self::signature).
/// - **All matches at once:** [`insert_where`](Self::insert_where),
///   [`remove_where`](Self::remove_where), [`despawn_where`](Self::despawn_where).
/// - **Which entities exist:** [`contains`](Self::contains), [`len`](Self::len),
///   [`is_empty`](Self::is_empty).
/// - **Hiding entities from queries:** [`disable`](Self::disable), [`enable`](Self::enable),
///   [`is_disabled`](Self::is_disabled).
/// - **Queries:** [`query`](Self::query), [`query_filtered`](Self::query_filtered),
///   [`query_ref`](Self::query_ref), [`query_filtered_ref`](Self::query_filtered_ref).
/// - **Indexes and relations:** [`lookup`](Self::lookup), [`related`](Self::related).
/// - **Resources and events:** [`resource`](Self::resource), [`resource_mut`](Self::resource_mut),
///   [`send`](Self::send), [`events`](Self::events).
/// - **Systems and changes:** [`run`](Self::run), [`run_with`](Self::run_with),
///   [`checkpoint`](Self::checkpoint).
/// - **Layout and memory:** [`pack`](Self::pack), [`pack_step`](Self::pack_step),
///   [`shrink_to_fit`](Self::shrink_to_fit).
/// - **Debugging and tuning:** [`name`](Self::name), [`debug`](Self::debug),
///   [`column_stats`](Self::column_stats), [`set_simd`](Self::set_simd).
///
/// The macro's page has the constructors. A `#[rollback]` world also has the methods of
/// [`Rewind`](crate::Rewind).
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
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # #[derive(Component)]
    /// # struct Poisoned;
    /// # world! { struct Game { components: [Health, Poisoned] } }
    /// # let mut game = Game::new();
    /// let knight = game.spawn(Health(10));
    /// let rat = game.spawn((Health(2), Poisoned));
    /// assert!(game.has::<Poisoned>(rat) && !game.has::<Poisoned>(knight));
    /// ```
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
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// let swarm: Vec<Entity> = game.spawn_batch((1..=100).map(Health)).collect();
    /// assert_eq!(game.get(swarm[99]), Some(&Health(100)));
    /// ```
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
        spawn_batch(Store::of_mut(self), bundles.into_iter())
    }

    /// Spawns an enabled entity with clones of all the components of `entity`. Its children are
    /// not cloned, and neither is a one-to-one link.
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
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game { components: [Name, ChildOf] } }
    /// # let mut game = Game::new();
    /// let tank = game.spawn(Name::new("tank"));
    /// let turret = game.spawn(ChildOf(tank));
    /// game.despawn(tank)?;
    /// assert!(!game.contains(turret));
    /// assert_eq!(game.despawn(tank), Err(ecs::Error::NoSuchEntity(tank)));
    /// # Ok::<(), ecs::Error>(())
    /// ```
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
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # #[derive(Component)]
    /// # struct Poisoned;
    /// # world! { struct Game { components: [Health, Poisoned] } }
    /// # let mut game = Game::new();
    /// let rat = game.spawn(Health(5));
    /// game.insert(rat, (Health(4), Poisoned))?;
    /// assert_eq!(game.get(rat), Some(&Health(4)));
    /// assert!(game.has::<Poisoned>(rat));
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`] if it or the target of a relation is dead, or [`Error::Cycle`].
    /// Nothing is inserted, and the bundle comes back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn insert<B: Bundle<Self>>(&mut self, entity: Entity, bundle: B) -> Result<(), Rejected<B>> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).insert(entity, bundle, false)
    }

    /// Like [`insert`](Self::insert), but leaves the components that the entity has as they are.
    ///
    /// # Errors
    ///
    /// As for `insert`.
    fn insert_if_new<B: Bundle<Self>>(
        &mut self,
        entity: Entity,
        bundle: B,
    ) -> Result<(), Rejected<B>> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).insert(entity, bundle, true)
    }

    /// Takes an entity's `T` away.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// let rat = game.spawn(Health(5));
    /// assert_eq!(game.remove::<Health>(rat), Some(Health(5)));
    /// assert_eq!(game.remove::<Health>(rat), None);
    /// assert!(game.contains(rat));
    /// ```
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remove<T: In<Self>>(&mut self, entity: Entity) -> Option<T> {
        Store::of_mut(self).remove(entity)
    }

    /// Takes a whole bundle away, or nothing if the entity lacks a part that is no `Option`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health, Name] } }
    /// # let mut game = Game::new();
    /// let rat = game.spawn(Health(5));
    /// assert_eq!(game.take::<(Health, Name)>(rat), None);
    /// assert_eq!(game.take::<(Health, Option<Name>)>(rat), Some((Health(5), None)));
    /// ```
    fn take<B: Take<Self>>(&mut self, entity: Entity) -> Option<B> {
        const { check_bundle(&B::ACCESS, Self::INFO) };
        Store::of_mut(self).take(entity)
    }

    /// Gives a clone of `bundle` to every entity that passes the filter `F`, and returns how many
    /// did. It does what a loop over the matches would, only faster. A relation that cannot be
    /// made is left out.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)]
    /// # struct Monster;
    /// # #[derive(Component, Clone)]
    /// # struct Stunned;
    /// # world! { struct Game { components: [Monster, Stunned] } }
    /// let mut game = Game::new();
    /// game.spawn_batch([Some(Monster), Some(Monster), None]);
    /// assert_eq!(game.insert_where::<With<Monster>>(Stunned), 2);
    /// assert_eq!(game.remove_where::<Stunned, ()>(), 3);
    /// assert_eq!(game.despawn_where::<Without<Monster>>(), 1);
    /// assert_eq!((game.len(), game.query::<&Stunned>().count()), (2, 0));
    /// ```
    fn insert_where<F>(&mut self, bundle: impl Bundle<Self> + Clone) -> usize
    where
        F: QueryFilter + SystemParamIn<Self>,
    {
        const { Selection::<Self, F, _>::new() }.insert(Store::of_mut(self), bundle)
    }

    /// Drops the components of `B` from every entity that passes the filter `F`. Returns how many
    /// did, whether or not they had any.
    fn remove_where<B: Bundle<Self>, F: QueryFilter + SystemParamIn<Self>>(&mut self) -> usize {
        const { Selection::<Self, F, B>::new() }.remove(Store::of_mut(self))
    }

    /// Despawns every entity that passes the filter `F`, and returns how many did.
    fn despawn_where<F: QueryFilter + SystemParamIn<Self>>(&mut self) -> usize {
        const { Selection::<Self, F>::new() }.despawn(Store::of_mut(self))
    }

    /// An entity's `T`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// let (rat, rock) = (game.spawn(Health(5)), game.spawn(()));
    /// assert_eq!(game.get::<Health>(rat), Some(&Health(5)));
    /// assert_eq!(game.get::<Health>(rock), None);
    /// ```
    #[inline(always)]
    fn get<T: In<Self>>(&self, entity: Entity) -> Option<&T> {
        const { require::<T>(Need::Reference) };
        Store::of(self).get(entity)
    }

    /// An entity's `T`, to be changed. If `T` is tracked, that counts as a change.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// let rat = game.spawn(Health(5));
    /// if let Some(health) = game.get_mut::<Health>(rat) {
    ///     health.0 -= 2;
    /// }
    /// assert_eq!(game.get(rat), Some(&Health(3)));
    /// ```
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
        let core = Store::of(self).core();
        let components = core.components_of(core.entities.find(entity)?.slot);
        Some(components.fold(Signature::EMPTY, Signature::with_index))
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
        let entities = &Store::of(self).core().entities;
        entities.locate(entity).is_some_and(|at| entities.is_disabled(at.slot))
    }

    /// The entities that have the data `D`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)]
    /// # struct Position(f32);
    /// # #[derive(Component)]
    /// # struct Velocity(f32);
    /// # world! { struct Game { components: [Position, Velocity] } }
    /// # let mut game = Game::new();
    /// let ball = game.spawn((Position(0.0), Velocity(2.0)));
    /// let wall = game.spawn(Position(9.0));
    /// for (position, velocity) in game.query::<(&mut Position, &Velocity)>() {
    ///     position.0 += velocity.0;
    /// }
    /// assert_eq!([ball, wall].map(|it| game.get::<Position>(it).unwrap().0), [2.0, 9.0]);
    /// ```
    #[inline]
    fn query<D: QueryData + SystemParamIn<Self>>(&mut self) -> Query<'_, D> {
        const { Checked::query() }.of_exclusive(Store::of_mut(self))
    }

    /// The entities that have the data `D` and pass the filter `F`.
    #[inline]
    fn query_filtered<D, F>(&mut self) -> Query<'_, D, F>
    where
        D: QueryData + SystemParamIn<Self>,
        F: QueryFilter + SystemParamIn<Self>,
    {
        const { Checked::query() }.of_exclusive(Store::of_mut(self))
    }

    /// Like [`query`](Self::query), for reading a shared world.
    #[inline]
    fn query_ref<D: ReadOnlyQueryData + SystemParamIn<Self>>(&self) -> Query<'_, D> {
        const { Checked::query() }.of_shared(Store::of(self))
    }

    /// Like [`query_filtered`](Self::query_filtered), for reading a shared world.
    #[inline]
    fn query_filtered_ref<D, F>(&self) -> Query<'_, D, F>
    where
        D: ReadOnlyQueryData + SystemParamIn<Self>,
        F: QueryFilter + SystemParamIn<Self>,
    {
        const { Checked::query() }.of_shared(Store::of(self))
    }

    /// The data `D` of one entity, disabled or not: several components at once, or the fields of
    /// an `soa` component.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)]
    /// # struct Position(f32);
    /// # #[derive(Component)]
    /// # struct Velocity(f32);
    /// # world! { struct Game { components: [Position, Velocity] } }
    /// # let mut game = Game::new();
    /// let ball = game.spawn((Position(0.0), Velocity(2.0)));
    /// let (position, velocity) = game.query_one::<(&mut Position, &mut Velocity)>(ball).unwrap();
    /// position.0 += std::mem::take(&mut velocity.0);
    /// assert_eq!(game.get::<Position>(ball).unwrap().0, 2.0);
    /// ```
    #[inline]
    fn query_one<D: QueryData + SystemParamIn<Self>>(
        &mut self,
        entity: Entity,
    ) -> Option<D::Item<'_>> {
        const { Checked::<_, (D, IncludeDisabled)>::query() }
            .of_exclusive(Store::of_mut(self))
            .into_item(entity)
    }

    /// The entities whose indexed `T` equals `value`. Systems use [`Lookup`](crate::Lookup).
    fn lookup<T: Indexed + In<Self>>(&self, value: &T) -> LookupIter<'_> {
        ValueIndex::get(Store::of(self).index(), value)
    }

    /// The entities whose relation `R` points at `target`. Systems use [`Related`](crate::Related).
    fn related<R: Relation + In<Self>>(&self, target: Entity) -> RelatedIter<'_> {
        Store::of(self).core().forest(R::INDEX).sources(target)
    }

    /// A resource.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Default)]
    /// struct Score(u32);
    /// struct Lives(u32);
    ///
    /// world! { struct Game { resources: [Score, Lives = Lives(3)] } }
    ///
    /// let game = Game::new();
    /// assert_eq!((game.resource::<Score>().0, game.resource::<Lives>().0), (0, 3));
    /// ```
    #[inline]
    fn resource<T: ResourceIn<Self>>(&self) -> &T {
        Store::of(self).resource()
    }

    /// A resource, to be changed.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)]
    /// # struct Score(u32);
    /// # world! { struct Game { resources: [Score] } }
    /// # let mut game = Game::new();
    /// game.resource_mut::<Score>().0 += 10;
    /// assert_eq!(game.resource::<Score>().0, 10);
    /// ```
    #[inline]
    fn resource_mut<T: ResourceIn<Self>>(&mut self) -> &mut T {
        Store::of_mut(self).resource_mut()
    }

    /// Sends an event from outside a system.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// struct Key(char);
    ///
    /// world! { struct Game { events: [Key] } }
    ///
    /// fn wants_to_quit(mut keys: EventReader<Key>) -> bool {
    ///     keys.read().any(|key| key.0 == 'q')
    /// }
    ///
    /// let mut game = Game::new();
    /// game.send(Key('q'));
    /// assert!(game.run(wants_to_quit));
    /// ```
    fn send<E: EventIn<Self>>(&mut self, event: E) {
        let store = Store::of_mut(self);
        let clock = store.core().clock;
        store.channel_mut::<E>().outbox(&clock).events.push_back(event);
    }

    /// The events that are still [kept](crate::EventReader), oldest first, whether read or not.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Sound(&'static str);
    /// # world! { struct Game { events: [Sound] } }
    /// # let mut game = Game::new();
    /// game.run(|mut sounds: EventWriter<Sound>| sounds.extend([Sound("creak"), Sound("slam")]));
    /// assert!(game.events::<Sound>().map(|sound| sound.0).eq(["creak", "slam"]));
    /// ```
    fn events<E: EventIn<Self>>(&self) -> impl DoubleEndedIterator<Item = &E> + ExactSizeIterator {
        Store::of(self).channel::<E>().unread(0).1
    }

    /// Runs one system, applies its commands, and returns what it returned. That can be any value,
    /// unless the system is called for each entity or takes a `Single`.
    ///
    /// The system runs as if for the first time: its [`Local`](crate::Local)s are new, every kept
    /// event is unread, and every tracked component counts as added.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Debug, PartialEq)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// fn heal(health: &mut Health) {
    ///     health.0 += 1;
    /// }
    ///
    /// game.spawn_batch([Health(1), Health(5)]);
    /// game.run(heal);
    /// assert!(game.run(|all: Query<&Health>| all.iter().all(|health| health.0 > 1)));
    /// ```
    #[inline]
    fn run<F, P, R>(&mut self, system: F) -> R
    where
        F: Function<P, Output = R> + Call<P, R>,
        P: SystemParamIn<Self>,
        R: OutputOf<<P::Fetch as Fetch>::Calls>,
    {
        const { Checked::<_, P, _>::system(R::RETURNS) }.run(self, system, &mut ())
    }

    /// Like [`run`](Self::run), for a system that takes a [`RunContext`](crate::RunContext).
    #[inline]
    fn run_with<C: ?Sized, F, P, R>(&mut self, system: F, context: &mut C) -> R
    where
        F: Function<P, Output = R> + Call<P, R>,
        P: SystemParamIn<Self, C>,
        R: OutputOf<<P::Fetch as Fetch>::Calls>,
    {
        const { Checked::<_, P, _>::system(R::RETURNS) }.run(self, system, context)
    }

    /// The present moment, for [`Query::since`] to find what changes afterwards.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)]
    /// #[component(track)]
    /// struct Health(u32);
    ///
    /// # world! { struct Game { components: [Health] } }
    /// # let mut game = Game::new();
    /// let [rat, _] = [Health(5), Health(9)].map(|health| game.spawn(health));
    /// let before = game.checkpoint();
    /// game.get_mut::<Health>(rat).unwrap().0 -= 1;
    /// assert!(game.query_filtered::<Entity, Changed<Health>>().since(before).iter().eq([rat]));
    /// ```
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

    /// Closes all holes, and brings together the entities that now have the same components, so
    /// that loops run at full speed. Call it after loading a level, say: it takes time in
    /// proportion to the world.
    ///
    /// Handles stay valid, and no hook, change filter or removal notices. Only the order of
    /// iteration changes, and in the same way in every run.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)]
    /// # struct Health(u32);
    /// # world! { struct Game { components: [Health] } }
    /// let mut game = Game::new();
    /// let rats: Vec<Entity> = game.spawn_batch((0..128).map(Health)).collect();
    /// rats.iter().step_by(2).try_for_each(|&rat| game.despawn(rat))?;
    /// assert_eq!(game.query::<&Health>().slices().count(), 64);
    ///
    /// game.pack();
    /// assert_eq!(game.query::<&Health>().slices().count(), 1);
    /// assert_eq!(game.get::<Health>(rats[127]).unwrap().0, 127);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    fn pack(&mut self) {
        storage::pack(Store::of_mut(self).core_mut());
    }

    /// Does a share of what [`pack`](Self::pack) does, and is meant for every frame. A schedule
    /// can list [`ecs::pack_step`](crate::pack_step) instead.
    ///
    /// It moves at most 1,024 entities, and looks at no more than 1,024 blocks of 64 in which
    /// something was edited. An entity that has gained or lost a component stays where it is for
    /// the next three calls at least, so that what comes and goes costs no moves.
    fn pack_step(&mut self) {
        storage::pack_step(Store::of_mut(self).core_mut());
    }

    /// Gives back the memory that is kept for entities which have died, apart from a few bytes for
    /// each that keep its handles stale. No entity changes its place, so [`pack`](Self::pack)
    /// first if the survivors are scattered. A fixed-capacity world keeps all of its memory.
    fn shrink_to_fit(&mut self) {
        Store::of_mut(self).core_mut().shrink_to_fit();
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
