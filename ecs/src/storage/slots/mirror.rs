//! Copying and comparing the allocator for rollback.

use super::Slots;
use crate::storage::link::Link;

impl Slots {
    pub(in crate::storage) fn mirror(&mut self, source: &Self) {
        self.blocks.copy_from(&source.blocks);
        self.kinds.copy_from(&source.kinds);
        (self.spare, self.limit) = (source.spare, source.limit);
    }

    /// Shows `word` all that decides which slots are handed out next, and no stale link or kind.
    pub(crate) fn describe(&self, mut word: impl FnMut(u64)) {
        let number = |link: Link| link.get().map_or(0, |block| block as u64 + 1);
        word(number(self.spare));
        for block in self.blocks.iter() {
            word(block.free);
            word(if block.taken == 0 { 0 } else { block.kind });
            word(if block.free == 0 { 0 } else { number(block.next) });
        }
    }
}
