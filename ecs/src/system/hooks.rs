//! Reacting to the insertion, replacement and removal of a component.

use super::replacing::defer_insertion;
use crate::component::Component;
use crate::entity::Entity;
use crate::query::SystemParam;
use crate::schema::Hooked;

/// What happens when a component marked `#[component(hooks)]` comes, is replaced, or goes.
///
/// Hooks do not see writes through `&mut`. Mark the component `immutable` too, and every change
/// passes through them. They do not run when the world is dropped.
///
/// A library whose hooks take commands marks the component `hooks(generic)`, and writes
/// `impl<W: Includes<Physics>> Hooks<W> for Body`.
///
/// ```
/// use std::collections::HashMap;
///
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
/// #[component(hooks, immutable)]
/// struct Cell(i32, i32);
///
/// #[derive(Default)]
/// struct Grid(HashMap<Cell, Entity>);
///
/// impl Hooks for Cell {
///     type Param<'w> = ResMut<'w, Grid>;
///
///     fn on_insert(&self, entity: Entity, grid: &mut ResMut<Grid>) {
///         grid.0.insert(*self, entity);
///     }
///
///     fn on_remove(&self, _: Entity, grid: &mut ResMut<Grid>) {
///         grid.0.remove(self);
///     }
/// }
///
/// world! { struct Game { components: [Cell], resources: [Grid] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(Cell(0, 0));
/// game.insert(rat, Cell(0, 1))?;
/// assert!(game.resource::<Grid>().0 == HashMap::from([(Cell(0, 1), rat)]));
/// # Ok::<(), ecs::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `#[component(hooks)]` but has none",
    label = "no hooks",
    note = "write `impl Hooks for {Self}`, or `impl<W: World> Hooks<W> for {Self}` if it is marked `hooks(generic)`"
)]
pub trait Hooks<W = ()>: Component + Hooked {
    /// What the hooks need: resources, event writers, commands, lookups, queries that do not write
    /// this component, or a tuple of these. Commands are applied before the edit that ran the
    /// hook returns.
    type Param<'w>: SystemParam<Item<'w> = Self::Param<'w>>;

    /// The entity has gained this component. The whole edit has happened, requirements included.
    fn on_insert(&self, _entity: Entity, _param: &mut Self::Param<'_>) {}

    /// This value is about to be replaced by `new`, and none of the edit has happened. By default
    /// `on_remove` runs now, and `on_insert` after the edit.
    fn on_replace(&self, new: &Self, entity: Entity, param: &mut Self::Param<'_>) {
        self.on_remove(entity, param);
        if !defer_insertion(param) {
            new.on_insert(entity, param);
        }
    }

    /// The entity is about to lose this component, or to be despawned. None of the edit has happened.
    fn on_remove(&self, _entity: Entity, _param: &mut Self::Param<'_>) {}
}
