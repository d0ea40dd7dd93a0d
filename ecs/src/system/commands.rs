//! Structural changes that wait until no query is live.

use core::fmt;

use super::params::{Ids, Recorder};
use crate::component::Relation;
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::query::{QueryFilter, SystemParamIn};
use crate::schema::{EventIn, In, LinkIn, Schema, check_bundle};
use crate::world::{Bundle, Selection, Store, full};

/// Queues changes to the world `W`, and hands out the ids of entities that it will spawn.
///
/// Commands are applied in recorded order when the schedule ends, at a `flush`, or before an
/// [`Exclusive`](crate::Exclusive) system. One aimed at a dead entity is skipped, and its value
/// dropped: a [`SkippedCommand`](crate::event::SkippedCommand) says so.
///
/// In a fixed-capacity world the `try_` methods refuse to outgrow the command buffer, whereas the
/// others allocate.
///
/// Ids must not depend on timing, so systems that take `Commands` keep their written order in a
/// parallel run. One that needs no ids can take [`ParCommands`] instead.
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
    pub(crate) recorder: Recorder<'w, W>,
    pub(super) ids: Ids<'w>,
}

/// Queues changes to the world `W`, like [`Commands`], but gives no ids. So it puts no order on
/// systems, and works inside parallel loops, where its buffer has no limit.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Fuel(u32);
///
/// world! { struct Game { components: [Fuel] } }
///
/// fn burn_out(entity: Entity, fuel: &Fuel, mut commands: ParCommands<Game>) {
///     if fuel.0 == 0 {
///         commands.despawn(entity);
///     }
/// }
///
/// // `run_parallel` would spread this step over threads, with the same result.
/// schedule! { struct Frame for Game { burn_out.parallel() } }
///
/// let mut game = Game::new();
/// game.spawn_batch((0..1000).map(|n| Fuel(n % 2)));
/// Frame::new().run(&mut game);
/// assert_eq!(game.len(), 500);
/// ```
pub struct ParCommands<'w, W> {
    pub(crate) recorder: Recorder<'w, W>,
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
        let Some(entity) = self.ids.reserve(bundle.kind()) else { full(self.ids.limit()) };
        self.recorder.push_with(bundle, move |store, bundle| store.spawn_reserved(entity, bundle));
        entity
    }

    /// Queues a spawn, as [`spawn`](Self::spawn) does.
    ///
    /// # Errors
    ///
    /// [`Error::EntitiesFull`] or [`Error::CommandsFull`], with the bundle. Children get their ids
    /// only when it is applied, which panics if later spawns have taken their room.
    pub fn try_spawn<B: Bundle<W>>(&mut self, bundle: B) -> Result<Entity, Rejected<B>> {
        const { check_bundle(&B::ACCESS, W::INFO) };
        let room = self
            .room_for::<(Entity, B)>()
            .and_then(|()| self.ids.room_for_family(bundle.__descendant_count()));
        match room.and_then(|()| self.ids.reserve(bundle.kind()).ok_or(Error::EntitiesFull)) {
            Ok(entity) => {
                self.recorder
                    .push_with(bundle, move |store, bundle| store.spawn_reserved(entity, bundle));
                Ok(entity)
            }
            Err(error) => Err(Rejected { error, value: bundle }),
        }
    }
}

impl<W: Schema> ParCommands<'_, W> {
    /// Queues a spawn. Applying it panics if a fixed-capacity world is full by then;
    /// [`Commands::try_spawn`] finds that out at once.
    pub fn spawn<B: Bundle<W>>(&mut self, bundle: B) {
        const { check_bundle(&B::ACCESS, W::INFO) };
        self.recorder.push_with(bundle, |store, bundle| _ = store.spawn(bundle));
    }
}

macro_rules! all_but_spawning {
    ($($commands:ident),*) => {$(
        impl<W: Schema> $commands<'_, W> {
            /// Queues a despawn.
            pub fn despawn(&mut self, entity: Entity) {
                self.attempt(entity, |store, entity| ("despawn", store.raw().despawn(entity, Store::<W>::WIRED)));
            }

            /// Queues a [`despawn_children`](crate::relation::Trees::despawn_children).
            pub fn despawn_children(&mut self, entity: Entity) {
                self.attempt(entity, |store, entity| ("despawn_children", store.raw().despawn_children(entity)));
            }

            /// Queues the insertion of components, which replace any of the same type. A relation
            /// that cannot be made by then is left out.
            pub fn insert<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
                const { check_bundle(&B::ACCESS, W::INFO) };
                self.recorder.push_attachment(bundle, move |store, bundle| {
                    store.insert_leniently(entity, bundle, false);
                });
            }

            /// Queues an [`insert_if_new`](crate::World::insert_if_new).
            pub fn insert_if_new<B: Bundle<W>>(&mut self, entity: Entity, bundle: B) {
                const { check_bundle(&B::ACCESS, W::INFO) };
                self.recorder.push_attachment(bundle, move |store, bundle| {
                    store.insert_leniently(entity, bundle, true);
                });
            }

            /// Queues an [`insert_at`](crate::relation::Trees::insert_at).
            pub fn insert_at<R: Relation + In<W> + Send>(&mut self, entity: Entity, relation: R, position: usize) {
                self.attempt(entity, move |store, entity| {
                    ("insert_at", store.insert_at(entity, relation, position).map_err(Error::from))
                });
            }

            /// Queues a [`link`](crate::relation::Linking::link).
            pub fn link<T: LinkIn<W> + Send>(&mut self, source: Entity, target: Entity, data: T) {
                self.recorder.push_attachment((), move |store, ()| {
                    if store.may_link::<T>("link", source) && let Err(rejected) = store.link(source, target, data) {
                        store.raw().report("link", source, rejected.error);
                    }
                });
            }

            /// Queues an [`unlink`](crate::relation::Linking::unlink).
            pub fn unlink<T: LinkIn<W>>(&mut self, source: Entity, target: Entity) {
                self.recorder.push_attachment((), move |store, ()| {
                    if store.may_link::<T>("unlink", source) {
                        store.unlink::<T>(source, target);
                    }
                });
            }

            /// Queues a [`trigger`](crate::observer::Triggers::trigger).
            pub fn trigger<E: EventIn<W> + Send>(&mut self, event: E) {
                self.recorder.push(|world| drop(Store::of_mut(world).trigger(None, event)));
            }

            /// Queues a [`trigger_at`](crate::observer::Triggers::trigger_at).
            pub fn trigger_at<E: EventIn<W> + Send>(&mut self, entity: Entity, event: E) {
                self.attempt(entity, |store, entity| {
                    ("trigger_at", store.trigger_at(entity, event).map(drop).map_err(Error::from))
                });
            }

            /// Queues the removal of a component, or of those of a bundle that the entity has.
            pub fn remove<B: Bundle<W>>(&mut self, entity: Entity) {
                self.recorder.push_attachment((), move |store, ()| store.discard::<B>(entity));
            }

            /// Queues an [`insert_where`](crate::World::insert_where), for the entities that pass
            /// the filter by then.
            pub fn insert_where<F>(&mut self, bundle: impl Bundle<W> + Clone)
            where
                F: QueryFilter + SystemParamIn<W> + 'static,
            {
                let selection = const { Selection::<W, F, _>::new() };
                self.recorder.push_with(bundle, |store, bundle| _ = selection.insert(store, bundle));
            }

            /// Queues a [`remove_where`](crate::World::remove_where).
            pub fn remove_where<B: Bundle<W>, F: QueryFilter + SystemParamIn<W> + 'static>(&mut self) {
                let selection = const { Selection::<W, F, B>::new() };
                self.recorder.push(|world| _ = selection.remove(Store::of_mut(world)));
            }

            /// Queues a [`despawn_where`](crate::World::despawn_where).
            pub fn despawn_where<F: QueryFilter + SystemParamIn<W> + 'static>(&mut self) {
                let selection = const { Selection::<W, F>::new() };
                self.recorder.push(|world| _ = selection.despawn(Store::of_mut(world)));
            }

            /// Queues a [`disable`](crate::World::disable).
            pub fn disable(&mut self, entity: Entity) {
                self.attempt(entity, |store, entity| ("disable", store.core_mut().set_disabled(entity, true)));
            }

            /// Queues an [`enable`](crate::World::enable).
            pub fn enable(&mut self, entity: Entity) {
                self.attempt(entity, |store, entity| ("enable", store.core_mut().set_disabled(entity, false)));
            }

            /// Queues a [`disable_tree`](crate::relation::Trees::disable_tree).
            pub fn disable_tree(&mut self, root: Entity) {
                self.attempt(root, |store, root| ("disable_tree", store.core_mut().set_tree_disabled(root, true)));
            }

            /// Queues an [`enable_tree`](crate::relation::Trees::enable_tree).
            pub fn enable_tree(&mut self, root: Entity) {
                self.attempt(root, |store, root| ("enable_tree", store.core_mut().set_tree_disabled(root, false)));
            }

            /// Queues any other change.
            pub fn queue(&mut self, change: impl FnOnce(&mut W) + Send + 'static) {
                self.recorder.push(change);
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

            /// Queues a change that gives its own name, to be reported if it fails.
            #[inline]
            fn attempt(
                &mut self,
                entity: Entity,
                change: impl FnOnce(&mut Store<W>, Entity) -> (&'static str, Result<(), Error>) + Send + 'static,
            ) {
                self.recorder.push(move |world| {
                    if let (name, Err(error)) = change(Store::of_mut(world), entity) {
                        Store::of_mut(world).raw().report(name, entity, error);
                    }
                });
            }

            fn room_for<T>(&self) -> Result<(), Error> {
                if self.recorder.has_room_for::<T>() { Ok(()) } else { Err(Error::CommandsFull) }
            }
        }

        impl<W> fmt::Debug for $commands<'_, W> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($commands)).finish_non_exhaustive()
            }
        }
    )*};
}

all_but_spawning!(Commands, ParCommands);
