//! When each value of a block was added and last changed.

#[cfg(any(test, not(target_has_atomic = "64")))]
use core::sync::atomic::AtomicU32;
#[cfg(target_has_atomic = "64")]
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use crate::entity::BLOCK;
use crate::util::bits::Ones;

/// The marks of one block. They follow its values in memory, and start out as zeros.
pub(crate) struct ChangeTicks {
    pub(crate) added: Stamps,
    pub(crate) changed: Stamps,
}

/// A tick for each slot. The newest is kept as a mask, so that a pass over a whole block writes
/// two words and a reader of an untouched block reads one.
#[repr(C)]
pub(crate) struct Stamps {
    newest: Word,
    at_newest: Word,
    /// No entry of `older` is later than this.
    older_bound: Word,
    /// The ticks of the slots outside `at_newest`.
    older: [Word; BLOCK],
}

impl Stamps {
    #[inline]
    pub(crate) fn mark(&self, slots: u64, tick: u64) {
        let (newest, at_newest) = (self.newest.get(), self.at_newest.get());
        if tick == newest {
            return self.at_newest.set(at_newest | slots);
        }
        for slot in Ones(at_newest & !slots) {
            self.older[slot].set(newest);
            self.older_bound.set(newest);
        }
        self.newest.set(tick);
        self.at_newest.set(slots);
    }

    /// Exchanges the ticks of a slot here and one in `other`, which may be the same block.
    pub(crate) fn swap(&self, slot: usize, other: &Self, other_slot: usize) {
        let (ours, theirs) = (self.get(slot), other.get(other_slot));
        self.set(slot, theirs);
        other.set(other_slot, ours);
    }

    pub(crate) fn get(&self, slot: usize) -> u64 {
        if self.at_newest.get() >> slot & 1 != 0 {
            self.newest.get()
        } else {
            self.older[slot].get()
        }
    }

    /// Like [`mark`](Self::mark), but the tick may be an old one.
    fn set(&self, slot: usize, tick: u64) {
        if tick >= self.newest.get() {
            return self.mark(1 << slot, tick);
        }
        self.at_newest.set(self.at_newest.get() & !(1 << slot));
        self.older[slot].set(tick);
        self.older_bound.set(self.older_bound.get().max(tick));
    }

    /// The slots marked after `tick`, absent ones included.
    #[inline]
    pub(crate) fn since(&self, tick: u64) -> u64 {
        if self.newest.get() <= tick {
            return 0;
        }
        let mut slots = self.at_newest.get();
        if self.older_bound.get() > tick {
            for (slot, marked) in self.older.iter().enumerate() {
                slots |= u64::from(marked.get() > tick) << slot;
            }
        }
        slots
    }
}

/// A `Cell` whose plain loads and stores may race. They do only if a parallel loop's closure
/// smuggles a disjoint query onto the calling thread, which then costs a mark and not soundness.
#[cfg(target_has_atomic = "64")]
struct Word(AtomicU64);

#[cfg(target_has_atomic = "64")]
impl Word {
    #[inline(always)]
    fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    fn set(&self, value: u64) {
        self.0.store(value, Relaxed);
    }
}

#[cfg(not(target_has_atomic = "64"))]
type Word = Halves;

/// A `Word` where atomics have 32 bits. A race may tear it, which costs a mark too.
#[cfg(any(test, not(target_has_atomic = "64")))]
struct Halves([AtomicU32; 2]);

#[cfg(any(test, not(target_has_atomic = "64")))]
impl Halves {
    #[inline(always)]
    fn get(&self) -> u64 {
        u64::from(self.0[1].load(Relaxed)) << 32 | u64::from(self.0[0].load(Relaxed))
    }

    #[inline(always)]
    fn set(&self, value: u64) {
        self.0[0].store(value as u32, Relaxed);
        self.0[1].store((value >> 32) as u32, Relaxed);
    }
}

/// On every target, so that no `Cell` can stand in for an atomic.
const _: () = {
    const fn may_race<T: Sync>() {}
    may_race::<ChangeTicks>();
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_hold_all_64_bits() {
        let word = Halves(Default::default());
        for value in [1, 1 << 32, 0x0123_4567_89ab_cdef, !0, 0] {
            word.set(value);
            assert_eq!(word.get(), value);
        }
    }
}
