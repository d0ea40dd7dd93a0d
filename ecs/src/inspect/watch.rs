//! Finding what was written without visiting what was not.

use alloc::vec::Vec;
use core::fmt;

use super::{AnyComponent, entities_in};
use crate::entity::{Entity, Slot};
use crate::schema::{In, refuse};
use crate::storage::SeenBlocks;
use crate::world::{Store, World};

/// Narrows down the entities whose component has changed, at a cost by blocks where none has.
///
/// The component need not be tracked, and a load or a restore is noticed too. But the answer has
/// whole blocks, so compare each value with your own copy. The world, or one of its groups, must be
/// marked `#[watch]`, or the world `#[rollback]`.
///
/// ```
/// use ecs::inspect::Watch;
/// use ecs::prelude::*;
///
/// world! { #[watch] struct Game { components: [Name] } }
///
/// let (mut game, mut names) = (Game::new(), Watch::of::<Name>());
/// let rat = game.spawn(Name::new("rat"));
/// assert_eq!(names.poll(&mut game), [rat]);
/// assert_eq!(names.poll(&mut game), []);
/// game.despawn(rat)?;
/// assert_eq!(names.poll(&mut game), [rat]);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Watch<W> {
    component: AnyComponent<W>,
    seen: SeenBlocks,
    /// By block of slots: who had the component.
    holders: Vec<Vec<Entity>>,
    /// By block of indices.
    disabled: Vec<u64>,
    found: Vec<Entity>,
}

impl<W: World> Watch<W> {
    /// A watch that has seen nothing of `T`.
    pub fn of<T: In<W>>() -> Self {
        const {
            if !W::INFO.records_writes {
                refuse(&[&["a `Watch` needs `#[watch]` above `struct ", W::INFO.name, "`"]]);
            }
        }
        let (holders, disabled, found) = Default::default();
        Self {
            component: AnyComponent::at(T::INDEX),
            seen: SeenBlocks::new(),
            holders,
            disabled,
            found,
        }
    }

    /// At least the entities that have gained, changed or lost the component since the last poll, or
    /// have it and were disabled or enabled. One can be listed more than once, and can be dead.
    pub fn poll(&mut self, world: &mut W) -> &[Entity] {
        let Self { component, seen, holders, disabled, found } = self;
        Store::of_mut(world).core_mut().columns[component.index()].seal();
        let core = Store::of(world).core();
        let column = &core.columns[component.index()];
        found.clear();
        seen.catch_up(column, |block| {
            let first = found.len();
            found.extend(
                Slot::each(block, column.mask(block)).map(|slot| core.entities.handle(slot)),
            );
            holders.resize_with(holders.len().max(block + 1), Vec::new);
            if holders[block] != found[first..] {
                let present = found[first..].to_vec();
                found.extend(core::mem::replace(&mut holders[block], present));
            }
        });
        if core.entities.has_disabled() {
            disabled.resize(disabled.len().max(core.entities.block_count()), 0);
        }
        for (block, before) in disabled.iter_mut().enumerate() {
            let now = core.entities.disabled_indices(block);
            if now != *before {
                let flipped = entities_in(world, block, core::mem::replace(before, now) ^ now);
                found.extend(flipped.filter(|&entity| component.is_on(world, entity)));
            }
        }
        found
    }
}

impl<W: World> fmt::Debug for Watch<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watch").field(&self.component).finish()
    }
}
