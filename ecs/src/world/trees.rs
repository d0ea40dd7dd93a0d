//! The methods that work on an entity together with those below it.

use alloc::collections::BTreeMap;

use super::store::Store;
use super::transfer::Transfer;
use super::world::World;
use crate::component::Relation;
use crate::entity::Entity;
use crate::error::{Error, Rejected};
use crate::schema::In;

/// The methods of every world for trees. The prelude has them.
///
/// The *tree* of an entity is all that would be despawned with it: its descendants by
/// [`ChildOf`](crate::ChildOf), and by any other relation that cascades.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::relation::Child;
///
/// world! { struct Game { components: [Name, ChildOf] } }
///
/// let mut level = Game::new();
/// let house = level.spawn((Name::new("house"), Child(Name::new("door"))));
///
/// let mut game = Game::new();
/// let house = game.move_from(&mut level, [house])?[&house];
/// let neighbour = game.clone_tree(house)?;
/// game.despawn_children(house)?;
/// assert_eq!((level.len(), game.len(), game.related::<ChildOf>(neighbour).count()), (0, 3, 1));
/// # Ok::<(), ecs::Error>(())
/// ```
pub trait Trees: World {
    /// All that point at `root` through any number of links, depth first.
    fn descendants<R: Relation + In<Self>>(
        &self,
        root: Entity,
    ) -> impl Iterator<Item = Entity> + Clone {
        Store::of(self).core().forest(R::INDEX).descendants(root)
    }

    /// What `entity` points at, what that points at, and so on. In a cycle, each comes once.
    fn ancestors<R: Relation + In<Self>>(
        &self,
        entity: Entity,
    ) -> impl Iterator<Item = Entity> + Clone {
        Store::of(self).core().forest(R::INDEX).ancestors(entity)
    }

    /// Inserts a relation, and puts the entity at `position` among those that point at its target,
    /// or last if there are fewer.
    ///
    /// # Errors
    ///
    /// As for [`insert`](World::insert).
    fn insert_at<R: Relation + In<Self>>(
        &mut self,
        entity: Entity,
        relation: R,
        position: usize,
    ) -> Result<(), Rejected<R>> {
        Store::of_mut(self).insert_at(entity, relation, position)
    }

    /// Despawns the tree of `parent`, but not `parent`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    fn despawn_children(&mut self, parent: Entity) -> Result<(), Error> {
        Store::of_mut(self).raw().despawn_children(parent)
    }

    /// [Disables](World::disable) a tree.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    fn disable_tree(&mut self, root: Entity) -> Result<(), Error> {
        Store::of_mut(self).core_mut().set_tree_disabled(root, true)
    }

    /// Enables a tree.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`].
    fn enable_tree(&mut self, root: Entity) -> Result<(), Error> {
        Store::of_mut(self).core_mut().set_tree_disabled(root, false)
    }

    /// Clones a tree, and returns the clone of `root`. Handles and links within the tree lead to the
    /// clones, and others stay as they are. Disabled entities give disabled clones.
    ///
    /// # Errors
    ///
    /// As for [`copy_from`](Self::copy_from).
    fn clone_tree(&mut self, root: Entity) -> Result<Entity, Error> {
        let store = Store::of_mut(self);
        let transfer = Transfer::plan(store, store, &mut [root].into_iter())?.copy(store)?;
        Ok(transfer.deliver(store, true)[&root])
    }

    /// Clones the trees of `roots` from another world, and returns each entity's new handle.
    ///
    /// Handles and links among them lead to the clones. Any other handle becomes
    /// [`Entity::PLACEHOLDER`], and any other link is left out. Hooks run
    /// [as after a load](crate::relation#handles-and-hooks).
    ///
    /// # Errors
    ///
    /// [`Error::NotClone`], or as for [`move_from`](Self::move_from).
    fn copy_from(
        &mut self,
        source: &Self,
        roots: impl IntoIterator<Item = Entity>,
    ) -> Result<BTreeMap<Entity, Entity>, Error> {
        let (store, source) = (Store::of_mut(self), Store::of(source));
        Ok(Transfer::plan(source, store, &mut roots.into_iter())?
            .copy(source)?
            .deliver(store, false))
    }

    /// Like [`copy_from`](Self::copy_from), but despawns the trees from `source`, and needs no `Clone`.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`], [`Error::EntitiesFull`] or [`Error::UnreachableHandles`]. Neither
    /// world has changed then.
    fn move_from(
        &mut self,
        source: &mut Self,
        roots: impl IntoIterator<Item = Entity>,
    ) -> Result<BTreeMap<Entity, Entity>, Error> {
        let (store, source) = (Store::of_mut(self), Store::of_mut(source));
        Ok(Transfer::plan(source, store, &mut roots.into_iter())?
            .take(source)
            .deliver(store, false))
    }
}

impl<W: World> Trees for W {}
