//! When each value of a block was added and last changed.

use crate::bits::Ones;
use crate::entity::BLOCK;

/// The marks of one block. They follow its values in memory, and start out as zeros.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    pub(crate) added: Stamps,
    pub(crate) changed: Stamps,
}

/// A tick for each slot. The newest is kept as a mask, so that a pass over a whole block writes
/// two words and a reader of an untouched block reads one.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Stamps {
    newest: u64,
    at_newest: u64,
    /// No entry of `older` is later than this.
    older_bound: u64,
    /// The ticks of the slots outside `at_newest`.
    older: [u64; BLOCK],
}

impl Stamps {
    #[inline]
    pub(crate) fn mark(&mut self, slots: u64, tick: u64) {
        if tick == self.newest {
            self.at_newest |= slots;
            return;
        }
        for slot in Ones(self.at_newest & !slots) {
            self.older[slot] = self.newest;
            self.older_bound = self.newest;
        }
        (self.newest, self.at_newest) = (tick, slots);
    }

    /// The slots marked after `tick`, absent ones included.
    #[inline]
    pub(crate) fn since(&self, tick: u64) -> u64 {
        if self.newest <= tick {
            return 0;
        }
        let mut slots = self.at_newest;
        if self.older_bound > tick {
            for (slot, &marked) in self.older.iter().enumerate() {
                slots |= u64::from(marked > tick) << slot;
            }
        }
        slots
    }
}
