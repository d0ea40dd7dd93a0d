//! Reading [`Entities`] without bounds checks. It trusts `alive` to be as long as `generations`.

use core::num::NonZeroU32;
use core::ptr;

use super::Entities;
use crate::entity::{BLOCK, Entity};

impl Entities {
    /// Whether the slot has the handle's generation. It may still be free, but then it has no
    /// components, so a presence mask completes the check.
    #[inline(always)]
    pub(crate) fn is_current(&self, entity: Entity) -> bool {
        entity.block() < self.generations.len()
            // SAFETY: the block was just checked.
            && unsafe { *self.generations.rows().cast::<u32>().add(entity.index() as usize) }
                == entity.generation()
    }

    #[inline(always)]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        debug_assert!(self.alive.len() == self.generations.len());
        // SAFETY: `is_current` checked the block, and `alive` is as long as `generations`.
        self.is_current(entity)
            && unsafe { *self.alive.rows().add(entity.block()) } & entity.bit() != 0
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> EntityView {
        debug_assert!(self.alive.len() == self.generations.len());
        debug_assert!(self.disabled.is_empty() || self.disabled.len() == self.alive.len());
        EntityView {
            generations: self.generations.rows().cast(),
            alive: self.alive.rows(),
            disabled: if self.disabled.is_empty() { ptr::null() } else { self.disabled.rows() },
            blocks: self.generations.len(),
            avx2: self.avx2,
        }
    }
}

/// The tables of [`Entities`] as a query holds them.
#[derive(Clone, Copy)]
pub(crate) struct EntityView {
    pub(crate) generations: *const u32,
    pub(crate) alive: *const u64,
    /// Null if no entity was ever disabled.
    pub(crate) disabled: *const u64,
    pub(crate) blocks: usize,
    pub(crate) avx2: bool,
}

impl EntityView {
    /// # Safety
    ///
    /// The tables have not moved, and the slot is alive.
    #[inline(always)]
    pub(crate) unsafe fn handle(self, index: usize) -> Entity {
        debug_assert!(index / BLOCK < self.blocks);
        // SAFETY: a live slot is in range, and is not retired.
        unsafe {
            debug_assert!(*self.alive.add(index / BLOCK) >> (index % BLOCK) & 1 != 0);
            Entity::new(index as u32, NonZeroU32::new_unchecked(*self.generations.add(index)))
        }
    }
}

// SAFETY: a view only reads plain numbers, which do not change while a query is live.
unsafe impl Send for EntityView {}
// SAFETY: as above.
unsafe impl Sync for EntityView {}
