//! How far back a system looks for changes.
//!
//! That is to its last run. But for an entity that was disabled then, it is to the last run in which
//! the entity could be seen.

use alloc::vec::Vec;
use core::num::NonZeroUsize;

use super::column::Stamps;
use super::entities::Entities;
use crate::entity::Slot;

/// What one system has seen.
#[derive(Default)]
pub(crate) struct Lookback {
    pub(crate) last_run: u64,
    /// Sorted by block.
    hidden: Vec<Hidden>,
    pub(crate) returned: Returned,
}

/// Indices of one block, whose entities have been disabled in every run after the tick `since`.
#[derive(Clone, Copy)]
struct Hidden {
    block: usize,
    indices: u64,
    since: u64,
}

/// The entities that were hidden from a system and are back, sorted by slot.
#[derive(Clone, Default)]
pub(crate) struct Returned(Vec<Return>);

#[derive(Clone, Copy)]
struct Return {
    index: u32,
    slot: Slot,
    since: u64,
}

/// The lookback of the `Exclusive` system that is running.
#[derive(Default)]
pub(crate) struct Horizon {
    /// Where the world lies. The system may move it out.
    pub(crate) world: Option<NonZeroUsize>,
    pub(crate) since: u64,
    pub(crate) returned: Returned,
}

impl Lookback {
    /// Changes up to this tick are old news to a run at `tick`.
    #[inline(always)]
    pub(crate) fn since(&self, tick: u64) -> u64 {
        // A last run in the future was on another world, where nothing of this one was seen.
        if self.last_run < tick { self.last_run } else { 0 }
    }

    /// Finds the entities that have returned or gone, for a run at `tick` that is about to start.
    #[inline]
    pub(crate) fn begin(&mut self, entities: &Entities, tick: u64) {
        if entities.has_disabled() || !self.hidden.is_empty() || !self.returned.0.is_empty() {
            self.find_returned(entities);
            self.note_hidden(entities, self.since(tick));
        }
    }

    fn find_returned(&mut self, entities: &Entities) {
        self.hidden.retain_mut(|Hidden { block, indices, since }| {
            let disabled = entities.disabled_indices(*block);
            let back = Slot::each(*block, *indices & !disabled);
            self.returned.0.extend(back.map(|slot| Return { index: slot.0, slot, since: *since }));
            *indices &= disabled;
            *indices != 0
        });
        self.returned.locate(entities);
    }

    /// Records that a run at `tick` is over.
    #[inline]
    pub(crate) fn end(&mut self, tick: u64) {
        self.returned.0.clear();
        self.last_run = tick;
    }

    fn note_hidden(&mut self, entities: &Entities, since: u64) {
        let (known, mut next) = (self.hidden.len(), 0);
        for block in 0..entities.block_count() {
            let mut indices = entities.disabled_indices(block);
            while next < known && self.hidden[next].block == block {
                indices &= !self.hidden[next].indices;
                next += 1;
            }
            self.hidden.extend((indices != 0).then_some(Hidden { block, indices, since }));
        }
        if self.hidden.len() > known {
            self.hidden.sort_unstable_by_key(|hidden| hidden.block);
        }
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.last_run = source.last_run;
        self.hidden.clone_from(&source.hidden);
        self.returned.0.clone_from(&source.returned.0);
    }
}

impl Returned {
    pub(crate) const NONE: &Self = &Self(Vec::new());

    /// Finds their slots, which packing may have changed.
    pub(crate) fn locate(&mut self, entities: &Entities) {
        self.0.iter_mut().for_each(|entity| entity.slot = entities.slot_of(entity.index));
        self.0.sort_unstable_by_key(|entity| entity.slot.0);
    }

    /// The slots of a block that are new to the system, absent ones included.
    #[inline(always)]
    pub(crate) fn news(&self, stamps: &Stamps, block: usize, since: u64) -> u64 {
        let news = stamps.since(since);
        if self.0.is_empty() { news } else { news | self.missed(stamps, block) }
    }

    fn missed(&self, stamps: &Stamps, block: usize) -> u64 {
        let first = self.0.partition_point(|entity| entity.slot.block() < block);
        let here = self.0[first..].iter().take_while(|entity| entity.slot.block() == block);
        here.filter(|entity| stamps.get(entity.slot.offset()) > entity.since)
            .fold(0, |slots, entity| slots | entity.slot.bit())
    }
}
