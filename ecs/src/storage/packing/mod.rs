//! Moving entities, so that those with the same components fill blocks together.
//!
//! [`whole`] sorts the world, and [`step`] works through the slots that were edited, a bounded number
//! at a time. Both go by what an entity has now, and leave reserved and retired slots alone.

mod step;
mod whole;

use super::core::Core;
use crate::entity::BLOCK;
use crate::util::bits::Ones;

/// A kind with fewer entities shares blocks, since its own would be mostly empty.
const COMMON: usize = BLOCK / 2;

pub(crate) fn pack(core: &mut Core) {
    whole::pack(core);
    core.horizon.returned.locate(&core.entities);
}

pub(crate) fn pack_step(core: &mut Core) {
    step::step(core);
    core.horizon.returned.locate(&core.entities);
}

/// An entity that may have to move. It sorts by kind first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mover {
    kind: u64,
    /// What orders it within its kind.
    rank: u32,
    /// Its slot or its index.
    id: u32,
}

/// The kinds that some entities of a block have now.
struct Kinds {
    /// The share of the components that they all have.
    common: u64,
    /// By slot, the share of the others.
    own: Option<[u64; BLOCK]>,
}

impl Kinds {
    #[inline]
    fn of(core: &Core, block: usize, slots: u64) -> Self {
        let mut kinds = Self { common: 0, own: None };
        let mut components = core.entities.components_in(block);
        while let Some(component) = components.next(&core.entities) {
            let column = &core.columns[component];
            if column.is_skipped {
                continue;
            }
            let (holders, share) = (column.mask(block) & slots, column.info().kind);
            if holders == slots {
                kinds.common = kinds.common.wrapping_add(share);
            } else if holders != 0 {
                let own = kinds.own.get_or_insert([0; BLOCK]);
                Ones(holders).for_each(|offset| own[offset] = own[offset].wrapping_add(share));
            }
        }
        kinds
    }

    /// Those of the `slots` whose entities have this kind.
    #[inline]
    fn with_kind(&self, kind: u64, slots: u64) -> u64 {
        if self.own.is_none() {
            return if kind == self.common { slots } else { 0 };
        }
        Ones(slots).filter(|&offset| self.at(offset) == kind).map(|offset| 1 << offset).sum()
    }

    #[inline]
    fn at(&self, offset: usize) -> u64 {
        self.common.wrapping_add(self.own.as_ref().map_or(0, |own| own[offset]))
    }
}
