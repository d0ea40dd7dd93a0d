//! What queries read about entities: generations, and which are alive or disabled.

#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod image;
mod mirror;
#[expect(unsafe_code)]
mod view;

use core::num::NonZeroU32;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

pub(crate) use self::view::EntityView;
use super::memory::{Carver, Table};
use super::written::Written;
use crate::entity::{BLOCK, Entity};

const WORD: usize = usize::BITS as usize;

/// The generation of a slot that has used them all. No handle has it.
const RETIRED: u32 = 0;

/// Per-slot and per-block facts. These tables move only while the world is borrowed exclusively.
pub(crate) struct Entities {
    /// For a free slot, the generation of its next occupant.
    generations: Table<[u32; BLOCK]>,
    /// The blocks whose generations have changed, in a world that declares rollback.
    voided: Written,
    alive: Table<u64>,
    /// Empty until an entity is disabled, then as long as `alive`.
    disabled: Table<u64>,
    /// For each block, at least the components that have values in it. Atomic because views of
    /// different columns insert from different threads.
    signatures: Table<AtomicUsize>,
    signature_words: usize,
    /// Whether a column has come into use since unused ones were last looked for.
    has_new_column: AtomicBool,
    len: usize,
    /// Whether loops may use AVX2. Only ever true on a processor that has it.
    avx2: bool,
}

impl Entities {
    pub(super) fn new(components: usize, rollback: bool) -> Self {
        Self {
            generations: Table::new(),
            voided: Written::new(rollback),
            alive: Table::new(),
            disabled: Table::new(),
            signatures: Table::new(),
            signature_words: components.div_ceil(WORD),
            has_new_column: AtomicBool::new(false),
            len: 0,
            avx2: has_avx2(),
        }
    }

    pub(super) fn fix(&mut self, blocks: usize, carver: &mut Carver) {
        self.generations.fix(blocks, carver);
        self.voided.fix(blocks, carver);
        self.alive.fix(blocks, carver);
        self.disabled.fix(blocks, carver);
        self.signatures.fix(blocks * self.signature_words, carver);
    }

    pub(crate) fn set_simd(&mut self, allowed: bool) {
        self.avx2 = allowed && has_avx2();
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn block_count(&self) -> usize {
        self.generations.len()
    }

    #[inline(always)]
    pub(crate) fn alive(&self, block: usize) -> u64 {
        self.alive.get(block).copied().unwrap_or(0)
    }

    /// The handle of a slot's occupant, or of its next one. The slot must not be retired.
    #[inline(always)]
    pub(crate) fn handle(&self, index: usize) -> Entity {
        let generation =
            self.generations.get(index / BLOCK).map_or(1, |block| block[index % BLOCK]);
        debug_assert_ne!(generation, RETIRED);
        Entity::new(index as u32, NonZeroU32::new(generation).unwrap_or(NonZeroU32::MIN))
    }

    pub(super) fn is_retired(&self, index: usize) -> bool {
        self.generations[index / BLOCK][index % BLOCK] == RETIRED
    }

    /// Makes `slots` of `block` alive. There are `count` of them, none retired.
    #[inline(always)]
    pub(crate) fn revive(&mut self, block: usize, slots: u64, count: usize) {
        self.cover(block + 1);
        self.alive[block] |= slots;
        self.len += count;
    }

    /// Ends a live entity. Returns its bit if the slot can be used again, else zero.
    #[inline]
    pub(super) fn kill(&mut self, entity: Entity) -> u64 {
        self.alive[entity.block()] &= !entity.bit();
        if let Some(disabled) = self.disabled.get_mut(entity.block()) {
            *disabled &= !entity.bit();
        }
        self.len -= 1;
        self.void(entity)
    }

    /// Makes the handle of a slot that is not alive stale. Returns as [`kill`](Self::kill) does.
    #[inline]
    pub(super) fn void(&mut self, entity: Entity) -> u64 {
        let next = entity.generation().checked_add(1).unwrap_or(RETIRED);
        self.generations[entity.block()][entity.slot()] = next;
        self.voided.touch(entity.block());
        if next == RETIRED { 0 } else { entity.bit() }
    }

    /// Moves a live entity to another generation, as if its slot had been reused that often.
    pub(crate) fn set_generation(&mut self, entity: Entity, generation: NonZeroU32) -> Entity {
        assert!(self.contains(entity));
        self.generations[entity.block()][entity.slot()] = generation.get();
        self.voided.touch(entity.block());
        Entity::new(entity.index(), generation)
    }

    pub(crate) fn is_disabled(&self, entity: Entity) -> bool {
        self.disabled.get(entity.block()).is_some_and(|mask| mask & entity.bit() != 0)
    }

    /// `entity` must be alive.
    pub(super) fn set_disabled(&mut self, entity: Entity, disabled: bool) {
        if disabled != self.is_disabled(entity) {
            self.disabled.grow(self.alive.len(), || 0);
            self.disabled[entity.block()] ^= entity.bit();
        }
    }

    /// Extends the tables to `blocks` blocks.
    #[inline(always)]
    pub(crate) fn cover(&mut self, blocks: usize) {
        if blocks > self.generations.len() {
            self.grow(blocks);
        }
    }

    #[cold]
    fn grow(&mut self, blocks: usize) {
        self.signatures.grow(blocks * self.signature_words, || AtomicUsize::new(0));
        if !self.disabled.is_empty() {
            self.disabled.grow(blocks, || 0);
        }
        self.alive.grow(blocks, || 0);
        self.generations.grow(blocks, || [1; BLOCK]);
    }

    /// Records that `component` has values in `block`.
    #[inline]
    pub(super) fn note_component(&self, block: usize, component: usize) {
        let word = &self.signatures[block * self.signature_words + component / WORD];
        let bit = 1 << (component % WORD);
        // Bits are cleared lazily, so a component that comes and goes rarely pays for the write.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    pub(super) fn note_new_column(&self) {
        self.has_new_column.store(true, Relaxed);
    }

    pub(super) fn take_new_column(&mut self) -> bool {
        core::mem::take(self.has_new_column.get_mut())
    }

    pub(super) fn forget_component(&mut self, block: usize, component: usize) {
        let word = &mut self.signatures[block * self.signature_words + component / WORD];
        *word.get_mut() &= !(1 << (component % WORD));
    }

    /// Starts a walk over the components that may have values in `block`.
    #[inline]
    pub(crate) fn components_in(&self, block: usize) -> BlockComponents {
        BlockComponents { first_word: block * self.signature_words, words_read: 0, bits: 0 }
    }
}

/// A walk over a block's signature that borrows nothing between steps.
pub(crate) struct BlockComponents {
    first_word: usize,
    words_read: usize,
    bits: usize,
}

impl BlockComponents {
    #[inline]
    pub(crate) fn next(&mut self, entities: &Entities) -> Option<usize> {
        while self.bits == 0 {
            if self.words_read == entities.signature_words {
                return None;
            }
            self.bits = entities.signatures[self.first_word + self.words_read].load(Relaxed);
            self.words_read += 1;
        }
        let bit = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some((self.words_read - 1) * WORD + bit)
    }
}

/// Whether the processor has every feature that the AVX2 loops are compiled with.
fn has_avx2() -> bool {
    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    {
        use std::is_x86_feature_detected as has;
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
    }
    #[cfg(not(all(feature = "std", target_arch = "x86_64")))]
    false
}
