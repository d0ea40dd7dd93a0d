//! The slots that step-by-step packing has yet to look at.

use core::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use crate::entity::{BLOCK, Slot};
use crate::storage::column::Column;
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::{Ones, mask_where};

/// Where a slot stands. Saves hold these numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wait(pub(crate) u8);

impl Wait {
    /// There is nothing to do.
    pub(crate) const NONE: Self = Self(0);
    /// Its entity is of too rare a kind to have blocks of its own.
    pub(crate) const STRAY: Self = Self(1);
    /// A stray whose kind may have become common.
    const REVIEW: Self = Self(2);
    /// It is looked at on the next visit to its block.
    pub(crate) const DUE: Self = Self(3);
    /// It has just been edited. Each visit counts this down, and it is left alone until it is due.
    pub(crate) const FRESH: Self = Self(Self::DUE.0 + 4);
}

/// What a visit to a block has found, and taken off the backlog.
pub(crate) struct Visit {
    pub(crate) due: u64,
    /// Those of them that were strays.
    pub(crate) strays: u64,
}

/// Its tables are empty until the first step. They are atomic because views of different columns
/// insert from different threads, but only ever store one value.
pub(crate) struct Backlog {
    waits: Table<[AtomicU8; BLOCK]>,
    /// At least the blocks with a wait above `STRAY`.
    pending: Table<AtomicBool>,
    /// `None` until the first step.
    pub(crate) progress: Option<Progress>,
}

#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// Where the next step starts, so that every block gets its turn.
    pub(crate) next_block: u32,
    /// How many more entities must stray before all strays are reviewed.
    pub(crate) strays_until_review: u32,
}

impl Backlog {
    pub(super) const fn new() -> Self {
        Self { waits: Table::new(), pending: Table::new(), progress: None }
    }

    pub(super) fn preallocate(&mut self, blocks: usize, builder: &mut RegionBuilder) {
        self.waits.preallocate(blocks, builder);
        self.pending.preallocate(blocks, builder);
    }

    pub(crate) fn cover(&mut self, blocks: usize) {
        if self.progress.is_some() {
            self.waits.grow(blocks, || [const { AtomicU8::new(Wait::NONE.0) }; BLOCK]);
            self.pending.grow(blocks, AtomicBool::default);
        }
    }

    /// Goes back to before the first step.
    pub(super) fn reset(&mut self) {
        self.waits.truncate(0);
        self.pending.truncate(0);
        self.progress = None;
    }

    /// Records that the slot has gained or lost an entity or a component.
    #[inline(always)]
    pub(crate) fn note(&self, slot: Slot) {
        if slot.block() < self.pending.len() {
            self.set(slot, Wait::FRESH);
        }
    }

    /// Like [`note`](Self::note), for a value that came or went in `column`.
    #[inline(always)]
    pub(crate) fn note_edit(&self, slot: Slot, column: &Column) {
        if slot.block() < self.pending.len() && !column.is_skipped {
            self.set(slot, Wait::FRESH);
        }
    }

    /// Like [`note`](Self::note), for some slots of a block.
    #[inline(always)]
    pub(crate) fn note_all(&self, block: usize, slots: u64) {
        if block < self.pending.len() {
            self.set_all(block, slots, Wait::FRESH);
        }
    }

    pub(crate) fn set(&self, slot: Slot, wait: Wait) {
        self.waits[slot.block()][slot.offset()].store(wait.0, Relaxed);
        if wait > Wait::STRAY {
            self.pending[slot.block()].store(true, Relaxed);
        }
    }

    pub(crate) fn set_all(&self, block: usize, slots: u64, wait: Wait) {
        let waits = &self.waits[block];
        Ones(slots).for_each(|offset| waits[offset].store(wait.0, Relaxed));
        if wait > Wait::STRAY && slots != 0 {
            self.pending[block].store(true, Relaxed);
        }
    }

    pub(crate) fn get(&self, slot: Slot) -> Wait {
        Wait(self.waits[slot.block()][slot.offset()].load(Relaxed))
    }

    /// The waits of a block, which are all `NONE` past the tables.
    pub(crate) fn row(&self, block: usize) -> [u8; BLOCK] {
        self.waits
            .get(block)
            .map_or([Wait::NONE.0; BLOCK], |row| row.each_ref().map(|w| w.load(Relaxed)))
    }

    pub(super) fn is_pending(&self, block: usize) -> bool {
        self.pending.get(block).is_some_and(|flag| flag.load(Relaxed))
    }

    /// The first block from `start` on that may have slots to look at.
    pub(crate) fn next_pending(&mut self, start: usize) -> Option<usize> {
        if *self.pending.get_mut(start)?.get_mut() {
            return Some(start);
        }
        let mut block = start;
        for flags in self.pending[start..].chunks_mut(BLOCK) {
            // Without an early exit this vectorises.
            if flags.iter_mut().fold(false, |any, flag| any | *flag.get_mut()) {
                return Some(block + flags.iter_mut().position(|flag| *flag.get_mut())?);
            }
            block += BLOCK;
        }
        None
    }

    /// The slots of a block that were edited lately.
    pub(crate) fn fresh(&mut self, block: usize) -> u64 {
        let waits = &mut self.waits[block];
        mask_where(|offset| *waits[offset].get_mut() > Wait::DUE.0)
    }

    /// Counts a block's waits down. `None` if it had none, so that a stale flag has no effect.
    pub(crate) fn visit(&mut self, block: usize) -> Option<Visit> {
        let row = &mut self.waits[block];
        let mut before = [0; BLOCK];
        before.iter_mut().zip(&mut *row).for_each(|(before, wait)| *before = *wait.get_mut());
        let is_due = |wait: u8| (Wait::REVIEW.0..=Wait::DUE.0 + 1).contains(&wait);
        let (mut longest, mut has_due, mut has_strays) = (0, false, false);
        for (wait, &before) in row.iter_mut().zip(&before) {
            let counted_down = before - u8::from(before > Wait::DUE.0);
            *wait.get_mut() = if is_due(before) { Wait::NONE.0 } else { counted_down };
            longest = longest.max(before);
            has_due |= is_due(before);
            has_strays |= before == Wait::REVIEW.0;
        }
        *self.pending[block].get_mut() = longest > Wait::DUE.0 + 1;
        (longest > Wait::STRAY.0).then(|| Visit {
            due: if has_due { mask_where(|offset| is_due(before[offset])) } else { 0 },
            strays: if has_strays {
                mask_where(|offset| before[offset] == Wait::REVIEW.0)
            } else {
                0
            },
        })
    }

    /// Puts every stray back on the backlog, and counts them.
    pub(crate) fn review(&mut self) -> u32 {
        let mut count = 0;
        for block in 0..self.waits.len() {
            let waits = &mut self.waits[block];
            let strays = mask_where(|offset| *waits[offset].get_mut() == Wait::STRAY.0);
            self.set_all(block, strays, Wait::REVIEW);
            count += strays.count_ones();
        }
        count
    }

    /// Becomes equal to `source`, from which it differs only in `changed` and in pending blocks.
    pub(super) fn copy_from(&mut self, source: &Self, changed: impl Iterator<Item = usize>) {
        let (blocks, known) = (source.waits.len(), self.waits.len());
        self.progress = source.progress;
        self.cover(blocks);
        self.waits.truncate(blocks);
        self.pending.truncate(blocks);
        let pending =
            (0..blocks).filter(|&b| b >= known || self.is_pending(b) || source.is_pending(b));
        for block in changed.take_while(|&block| block < blocks).chain(pending) {
            for (ours, theirs) in self.waits[block].iter().zip(&source.waits[block]) {
                ours.store(theirs.load(Relaxed), Relaxed);
            }
            self.pending[block].store(source.is_pending(block), Relaxed);
        }
    }
}
