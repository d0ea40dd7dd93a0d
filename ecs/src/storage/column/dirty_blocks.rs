//! Which blocks were written, so that snapshots, checksums and watches can skip the rest.
//!
//! A write only raises its block's flag. Before a copy the flags are sealed into versions. Two
//! related tables that have the same version for a block have the same contents there.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::column::Column;
use crate::entity::BLOCK;
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::{Ones, mask_where};

/// The version of a block that was never written, in every lineage.
const BLANK: u32 = 0;

/// In a flag: the block was written since the last seal.
const UNSEALED: u8 = 1;
/// In a flag: the block was written since it was last hashed.
const UNHASHED: u8 = 2;
/// What a write stores.
const WRITTEN: u8 = UNSEALED | UNHASHED;

/// A flag for each block of a column in a world that records writes. In any other there are none.
pub(crate) struct DirtyBlocks {
    flags: Table<AtomicU8>,
    history: Option<Box<History>>,
}

#[derive(Default)]
struct History {
    /// By tile, then by block. The tiles past the end are blank.
    versions: Vec<[u32; BLOCK]>,
    /// As long as the flags. In halves, since not every target has wider atomics.
    hashes: Vec<[AtomicU32; 2]>,
    /// The newest version of any table that is related to this one by copying.
    lineage: Option<Arc<AtomicU32>>,
}

impl DirtyBlocks {
    pub(crate) fn new(is_kept: bool) -> Self {
        Self { flags: Table::new(), history: is_kept.then(Box::default) }
    }

    pub(crate) fn preallocate(&mut self, blocks: usize, builder: &mut RegionBuilder) {
        if let Some(history) = &mut self.history {
            history.versions.reserve_exact(blocks.div_ceil(BLOCK));
            history.hashes.reserve_exact(blocks);
            self.flags.preallocate(blocks, builder);
        }
    }

    #[inline(always)]
    pub(crate) fn is_kept(&self) -> bool {
        self.history.is_some()
    }

    pub(crate) fn cover(&mut self, blocks: usize) {
        if let Some(history) = &mut self.history {
            self.flags.grow(blocks, || AtomicU8::new(WRITTEN));
            history.hashes.resize_with(self.flags.len(), Default::default);
        }
    }

    #[inline(always)]
    pub(crate) fn touch_all(&self, first: usize, count: usize) {
        if count == 1 {
            self.touch(first);
        } else if let Some(flags) = self.flags.get(first..) {
            flags.iter().take(count).for_each(|flag| flag.store(WRITTEN, Relaxed));
        }
    }

    #[inline(always)]
    pub(crate) fn touch(&self, block: usize) {
        if let Some(flag) = self.flags.get(block) {
            flag.store(WRITTEN, Relaxed);
        }
    }

    /// What `compute` gives for a block, which is asked only if that was written since last time.
    /// Threads that share the world may both ask, and then store the same.
    #[inline]
    pub(crate) fn cached_hash(&self, block: usize, compute: impl FnOnce() -> u64) -> u64 {
        let (flag, [low, high]) = (&self.flags[block], &self.history().hashes[block]);
        let state = flag.load(Acquire);
        if state & UNHASHED == 0 {
            return u64::from(high.load(Relaxed)) << 32 | u64::from(low.load(Relaxed));
        }
        let hash = compute();
        low.store(hash as u32, Relaxed);
        high.store((hash >> 32) as u32, Relaxed);
        flag.store(state & !UNHASHED, Release);
        hash
    }

    /// Gives the flagged blocks a version that no related table has, and lowers their flags.
    pub(crate) fn seal(&mut self) {
        let Some(history) = &mut self.history else { return };
        let mut version = None;
        for (tile, flags) in self.flags.chunks_mut(BLOCK).enumerate() {
            // Without an early exit this vectorises.
            if flags.iter_mut().fold(0, |any, flag| any | *flag.get_mut()) & UNSEALED == 0 {
                continue;
            }
            let version = *version.get_or_insert_with(|| history.next_version());
            if tile >= history.versions.len() {
                history.versions.resize(tile + 1, [BLANK; BLOCK]);
            }
            for (flag, slot) in flags.iter_mut().zip(&mut history.versions[tile]) {
                *slot = if *flag.get_mut() & UNSEALED != 0 { version } else { *slot };
                *flag.get_mut() &= !UNSEALED;
            }
        }
    }

    /// The number of tiles in which `self` and `other` may differ.
    fn tiles(&self, other: &Self) -> usize {
        self.history().versions.len().max(other.history().versions.len())
    }

    /// The blocks of `tile` in which two sealed tables may differ.
    pub(crate) fn differences(&self, other: &Self, tile: usize) -> u64 {
        let (ours, theirs) = (self.history(), other.history());
        let (our_tile, their_tile) = (ours.tile(tile), theirs.tile(tile));
        if !ours.is_related(theirs) {
            unequal(our_tile, &[BLANK; BLOCK]) | unequal(their_tile, &[BLANK; BLOCK])
        } else if our_tile == their_tile {
            0
        } else {
            unequal(our_tile, their_tile)
        }
    }

    /// Records that every block now has the contents that it has in the sealed `source`.
    pub(crate) fn adopt(&mut self, source: &Self) {
        let mut differences = Differences::new(self, source);
        while let Some(block) = differences.next(self, source) {
            self.touch(block);
        }
        self.flags.iter_mut().for_each(|flag| *flag.get_mut() &= !UNSEALED);
        if let Some(history) = &mut self.history {
            history.versions.clone_from(&source.history().versions);
            // A source without a lineage is blank, which it is in ours too.
            if source.history().lineage.is_some() && !history.is_related(source.history()) {
                history.lineage.clone_from(&source.history().lineage);
            }
        }
    }

    fn history(&self) -> &History {
        self.history.as_deref().expect("only worlds that declare rollback are copied")
    }
}

impl History {
    fn tile(&self, tile: usize) -> &[u32; BLOCK] {
        self.versions.get(tile).unwrap_or(&[BLANK; BLOCK])
    }

    fn is_related(&self, other: &Self) -> bool {
        matches!((&self.lineage, &other.lineage), (Some(a), Some(b)) if Arc::ptr_eq(a, b))
    }

    fn next_version(&mut self) -> u32 {
        loop {
            let newest = self.lineage.get_or_insert_default();
            match newest.fetch_update(Relaxed, Relaxed, |newest| newest.checked_add(1)) {
                Ok(previous) => return previous + 1,
                // The versions are used up, so the present contents found a new lineage.
                Err(_) => {
                    self.lineage = Some(Arc::new(AtomicU32::new(1)));
                    self.versions.as_flattened_mut().iter_mut().for_each(|v| *v = (*v).min(1));
                }
            }
        }
    }
}

/// The versions of a column's blocks at a watch's last look.
pub(crate) struct SeenBlocks(DirtyBlocks);

impl SeenBlocks {
    pub(crate) fn new() -> Self {
        Self(DirtyBlocks::new(true))
    }

    /// Visits the blocks of a sealed column that may differ from last time.
    pub(crate) fn catch_up(&mut self, column: &Column, mut visit: impl FnMut(usize)) {
        let mut differences = Differences::new(&self.0, &column.dirty);
        if !differences.is_empty(&self.0, &column.dirty) {
            while let Some(block) = differences.next(&self.0, &column.dirty) {
                visit(block);
            }
            self.0.adopt(&column.dirty);
        }
    }
}

/// A walk over the blocks in which two sealed tables may differ. It borrows nothing between steps.
pub(crate) struct Differences {
    tiles: Range<usize>,
    blocks: Ones,
}

impl Differences {
    pub(crate) fn new(ours: &DirtyBlocks, theirs: &DirtyBlocks) -> Self {
        Self { tiles: 0..ours.tiles(theirs), blocks: Ones(0) }
    }

    /// Whether no block is left.
    #[inline(always)]
    pub(crate) fn is_empty(&mut self, ours: &DirtyBlocks, theirs: &DirtyBlocks) -> bool {
        while self.blocks.0 == 0 {
            let Some(tile) = self.tiles.next() else { return true };
            self.blocks = Ones(ours.differences(theirs, tile));
        }
        false
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, ours: &DirtyBlocks, theirs: &DirtyBlocks) -> Option<usize> {
        if self.is_empty(ours, theirs) {
            return None;
        }
        self.blocks.next().map(|bit| (self.tiles.start - 1) * BLOCK + bit)
    }
}

/// The positions at which two tiles differ.
fn unequal(left: &[u32; BLOCK], right: &[u32; BLOCK]) -> u64 {
    mask_where(|block| left[block] != right[block])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sealed(blocks: usize) -> DirtyBlocks {
        let mut written = DirtyBlocks::new(true);
        written.cover(blocks);
        written.seal();
        written
    }

    #[test]
    fn only_written_blocks_differ_from_a_copy() {
        let (mut world, mut copy) = (sealed(70), sealed(0));
        assert_eq!([0, 1].map(|tile| copy.differences(&world, tile)), [!0, 0b11_1111]);
        copy.adopt(&world);
        [0, 9, 63, 65].into_iter().for_each(|block| world.touch(block));
        world.seal();
        assert_eq!([0, 1].map(|tile| copy.differences(&world, tile)), [1 | 1 << 9 | 1 << 63, 2]);
    }

    #[test]
    fn equal_versions_of_strangers_differ() {
        assert_eq!(sealed(3).differences(&sealed(2), 0), 0b111);
    }

    #[test]
    fn versions_are_not_reused_when_they_run_out() {
        let (mut world, mut copy) = (sealed(2), sealed(0));
        copy.adopt(&world);
        world.history().lineage.as_ref().unwrap().store(u32::MAX, Relaxed);
        world.touch(0);
        world.seal();
        assert_eq!(copy.differences(&world, 0), 0b11);

        copy.adopt(&world);
        world.touch(1);
        world.seal();
        assert_eq!(copy.differences(&world, 0), 0b10);
    }
}
