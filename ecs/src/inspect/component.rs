//! Components by index.

use core::fmt;
use core::marker::PhantomData;

use super::handle_traits;
use crate::entity::{Entity, Located};
use crate::storage::{Column, RelatedIter};
use crate::world::{Store, World};

/// One of the components of `W`, whatever traits it has.
///
/// ```
/// use ecs::inspect::AnyComponent;
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Flying;
/// #[derive(Component)]
/// struct Poisoned;
///
/// world! { struct Game { components: [Flying, Poisoned] } }
///
/// let mut game = Game::new();
/// let bat = game.spawn(Flying);
/// let present = AnyComponent::<Game>::all().filter(|component| component.is_on(&game, bat));
/// assert!(present.map(AnyComponent::name).eq(["Flying"]));
/// ```
pub struct AnyComponent<W> {
    index: usize,
    world: PhantomData<fn() -> W>,
}

impl<W: World> AnyComponent<W> {
    /// Every one, in order of index.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..W::COMPONENT_COUNT).map(Self::at)
    }

    pub(crate) fn at(index: usize) -> Self {
        Self { index, world: PhantomData }
    }

    /// The component's column, and its bit in a signature.
    pub fn index(self) -> usize {
        self.index
    }

    /// The type, as it was listed.
    pub fn name(self) -> &'static str {
        W::INFO.components[self.index].name
    }

    /// Whether it is a [`Relation`](crate::Relation).
    pub fn is_relation(self) -> bool {
        W::INFO.components[self.index].relation().is_some()
    }

    /// Whether its values take no memory, so that all of them are alike.
    pub fn is_tag(self) -> bool {
        W::INFO.components[self.index].layout.value.size() == 0
    }

    /// Whether [`debug`](Self::debug) can print its values.
    pub fn is_debug(self) -> bool {
        W::ABILITIES[self.index].debug.is_some() && W::INFO.components[self.index].is_readable()
    }

    /// Whether `entity` is alive and has this component.
    pub fn is_on(self, world: &W, entity: Entity) -> bool {
        self.locate(world, entity).is_some()
    }

    /// The slots of a block that have this component.
    pub fn slots(self, world: &W, block: usize) -> u64 {
        let column = self.column(world);
        Store::of(world).core().entities.by_index(block, |block| column.mask(block))
    }

    /// Like [`World::related`]. There are none unless this is a relation.
    pub fn related(self, world: &W, target: Entity) -> RelatedIter<'_> {
        Store::of(world).core().forest(self.index).sources(target)
    }

    /// The value for printing with `{:?}`, if `entity` has one and the type is `Debug`.
    pub fn debug(self, world: &W, entity: Entity) -> Option<impl fmt::Debug> {
        W::ABILITIES[self.index].debug_value(self.column(world), self.locate(world, entity)?.slot)
    }

    /// Drops the component of `entity` as [`World::remove`] would, and says whether it had one.
    pub fn remove(self, world: &mut W, entity: Entity) -> bool {
        let Some(at) = self.locate(world, entity) else { return false };
        Store::of_mut(world).raw().remove_all(at, [self.index].into_iter());
        true
    }

    fn locate(self, world: &W, entity: Entity) -> Option<Located> {
        Store::of(world).core().entities.locate(entity).filter(|at| self.column(world).has(at.slot))
    }

    fn column(self, world: &W) -> &Column {
        &Store::of(world).core().columns[self.index]
    }
}

handle_traits!(AnyComponent<W: World>);
