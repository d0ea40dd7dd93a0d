//! Cutting a loop over blocks into batches.

use core::ops::Range;

/// When and how finely a loop over entities is spread over threads. Results never depend on it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "only threads read it"))]
pub struct Split {
    /// Slots in a batch. Without it there are a few batches for each thread.
    pub(crate) batch_size: Option<usize>,
    /// Fewer entities than this stay on one thread.
    pub(crate) threshold: usize,
}

impl Split {
    /// What applies unless something else is asked for.
    pub const DEFAULT: Self = Self { batch_size: None, threshold: 1024 };

    /// Sets the slots in a batch.
    pub const fn batch_size(self, slots: usize) -> Self {
        Self { batch_size: Some(slots), ..self }
    }

    /// Sets the number of entities below which the loop stays on one thread.
    pub const fn threshold(self, entities: usize) -> Self {
        Self { threshold: entities, ..self }
    }
}

/// Consecutive blocks, cut into batches of equal size.
#[derive(Clone)]
pub(crate) struct Batches {
    pub(crate) blocks: Range<usize>,
    /// Blocks in a batch, at least one.
    pub(crate) size: usize,
}

impl Batches {
    pub(crate) fn whole(blocks: Range<usize>) -> Self {
        Self { size: blocks.len().max(1), blocks }
    }

    pub(crate) fn count(&self) -> usize {
        self.blocks.len().div_ceil(self.size)
    }

    pub(crate) fn get(&self, batch: usize) -> Range<usize> {
        let start = self.blocks.start + batch * self.size;
        start..start.saturating_add(self.size).min(self.blocks.end)
    }
}

/// A way of running batches.
pub(crate) trait Spread {
    /// Cuts up `blocks`, which hold about so many `entities`.
    fn plan(split: Split, entities: usize, blocks: Range<usize>) -> Batches;

    /// Calls `batch` once with each number below `count`, and returns when all calls have.
    fn run(count: usize, batch: &(dyn Fn(usize) + Sync));
}

/// Runs everything as one batch, on the calling thread.
pub(super) struct OneThread;

impl Spread for OneThread {
    fn plan(_: Split, _: usize, blocks: Range<usize>) -> Batches {
        Batches::whole(blocks)
    }

    fn run(count: usize, batch: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(batch);
    }
}
