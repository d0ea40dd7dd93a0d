//! The map from a kind of entity to its list of blocks with room.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::opt_index::OptIndex;

#[derive(Clone, Copy, Default)]
struct Bucket {
    kind: u64,
    head: OptIndex,
    tail: OptIndex,
}

/// An open-addressed table. Kinds are hashes already, and a kind without room has no entry, so
/// the table never outgrows the blocks.
#[derive(Default)]
pub(crate) struct OpenBlocks {
    buckets: Vec<Bucket>,
    len: usize,
}

impl OpenBlocks {
    #[inline(always)]
    pub(crate) fn head(&self, kind: u64) -> OptIndex {
        self.buckets.get(self.position(kind)).map_or(OptIndex::NONE, |bucket| bucket.head)
    }

    pub(crate) fn tail(&self, kind: u64) -> OptIndex {
        self.buckets.get(self.position(kind)).map_or(OptIndex::NONE, |bucket| bucket.tail)
    }

    /// The number of kinds that have a block with room.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill(Bucket::default());
        self.len = 0;
    }

    /// The kind must have a list.
    pub(crate) fn set_tail(&mut self, kind: u64, tail: OptIndex) {
        let position = self.position(kind);
        self.buckets[position].tail = tail;
    }

    /// The lowest first block of any kind.
    pub(crate) fn lowest_head(&self) -> Option<usize> {
        self.buckets.iter().filter_map(|bucket| bucket.head.get()).min()
    }

    pub(crate) fn set_head(&mut self, kind: u64, head: OptIndex) {
        if head == OptIndex::NONE {
            return self.remove(kind);
        }
        let tail = self.tail(kind).get().map_or(head, OptIndex::to);
        if self.head(kind) == OptIndex::NONE {
            self.reserve(self.len + 1);
            self.len += 1;
        }
        let position = self.position(kind);
        self.buckets[position] = Bucket { kind, head, tail };
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.buckets.clone_from(&source.buckets);
        self.len = source.len;
    }

    /// Makes room for `kinds` entries in all.
    pub(crate) fn reserve(&mut self, kinds: usize) {
        if kinds * 2 <= self.buckets.len() {
            return;
        }
        let larger = vec![Bucket::default(); (kinds * 2).next_power_of_two().max(8)];
        for bucket in mem::replace(&mut self.buckets, larger) {
            if bucket.head != OptIndex::NONE {
                let position = self.position(bucket.kind);
                self.buckets[position] = bucket;
            }
        }
    }

    /// Where `kind` is or would go. Out of range while there are no buckets.
    #[inline(always)]
    fn position(&self, kind: u64) -> usize {
        let wrap = self.buckets.len().wrapping_sub(1);
        let mut position = kind as usize & wrap;
        while let Some(bucket) = self.buckets.get(position)
            && bucket.kind != kind
            && bucket.head != OptIndex::NONE
        {
            position = (position + 1) & wrap;
        }
        position
    }

    fn remove(&mut self, kind: u64) {
        debug_assert!(self.head(kind) != OptIndex::NONE);
        let wrap = self.buckets.len() - 1;
        let mut position = self.position(kind);
        self.buckets[position] = Bucket::default();
        self.len -= 1;
        // Entries that had probed past the hole are placed again.
        loop {
            position = (position + 1) & wrap;
            let bucket = mem::take(&mut self.buckets[position]);
            if bucket.head == OptIndex::NONE {
                return;
            }
            let home = self.position(bucket.kind);
            self.buckets[home] = bucket;
        }
    }
}
