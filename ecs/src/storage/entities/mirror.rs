//! Copying and comparing entities for rollback.

use super::Entities;
use crate::bits::Ones;
use crate::entity::BLOCK;
use crate::storage::written::Differences;

impl Entities {
    pub(in crate::storage) fn seal(&mut self) {
        self.voided.cover(self.block_count());
        self.voided.seal();
    }

    /// Becomes equal to `source`, but for the signatures, which the columns see to. Both are sealed.
    pub(in crate::storage) fn mirror(&mut self, source: &Self) {
        let blocks = source.block_count();
        self.cover(blocks);
        self.generations.truncate(blocks);
        self.signatures.truncate(blocks * self.signature_words);
        let mut differences = Differences::new(&self.voided, &source.voided);
        while let Some(block) = differences.next(&self.voided, &source.voided)
            && block < blocks
        {
            self.generations[block] = source.generations[block];
        }
        self.voided.cover(blocks);
        self.voided.adopt(&source.voided);
        debug_assert!(*self.generations == *source.generations, "a write was not recorded");
        self.alive.copy_from(&source.alive);
        self.disabled.copy_from(&source.disabled);
        self.len = source.len;
    }

    /// The slots of `block` that hold the same live entity here and in `other`. Both are sealed.
    pub(in crate::storage) fn survivors(&self, other: &Self, block: usize) -> u64 {
        let both = self.alive(block) & other.alive(block);
        if self.voided.differences(&other.voided, block / BLOCK) >> (block % BLOCK) & 1 == 0 {
            return both;
        }
        Ones(both)
            .filter(|&slot| self.generations[block][slot] == other.generations[block][slot])
            .fold(0, |survivors, slot| survivors | 1 << slot)
    }

    /// Shows `word` all that can be observed of a block.
    pub(crate) fn describe(&self, block: usize, mut word: impl FnMut(u64)) {
        word(self.alive(block));
        word(self.disabled.get(block).copied().unwrap_or(0));
        for &[low, high] in self.generations.get(block).unwrap_or(&[1; BLOCK]).as_chunks().0 {
            word(u64::from(high) << 32 | u64::from(low));
        }
    }
}
