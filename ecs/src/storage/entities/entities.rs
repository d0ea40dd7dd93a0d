//! What queries read about entities: generations, and which are alive or disabled.

use core::num::NonZeroU32;
use core::ptr;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use crate::entity::{BLOCK, Entity};
use crate::storage::column::{Differences, DirtyBlocks};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
use crate::storage::export::ExportedBlock;
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::Ones;

const WORD: usize = usize::BITS as usize;

/// The generation of a slot that has used them all. No handle has it.
const RETIRED: u32 = 0;

/// Per-slot and per-block facts. These tables move only while the world is borrowed exclusively.
pub(crate) struct Entities {
    /// For a free slot, the generation of its next occupant.
    generations: Table<[u32; BLOCK]>,
    /// The blocks whose generations have changed, in a world that declares rollback.
    dirty: DirtyBlocks,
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
    pub(crate) fn new(components: usize, rollback: bool) -> Self {
        Self {
            generations: Table::new(),
            dirty: DirtyBlocks::new(rollback),
            alive: Table::new(),
            disabled: Table::new(),
            signatures: Table::new(),
            signature_words: components.div_ceil(WORD),
            has_new_column: AtomicBool::new(false),
            len: 0,
            avx2: has_avx2(),
        }
    }

    pub(crate) fn preallocate(&mut self, blocks: usize, builder: &mut RegionBuilder) {
        self.generations.preallocate(blocks, builder);
        self.dirty.preallocate(blocks, builder);
        self.alive.preallocate(blocks, builder);
        self.disabled.preallocate(blocks, builder);
        self.signatures.preallocate(blocks * self.signature_words, builder);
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

    pub(crate) fn is_retired(&self, index: usize) -> bool {
        self.generations[index / BLOCK][index % BLOCK] == RETIRED
    }

    /// Makes `slots` of `block` alive. There are `count` of them, none retired.
    #[inline(always)]
    pub(crate) fn mark_alive(&mut self, block: usize, slots: u64, count: usize) {
        self.cover(block + 1);
        self.alive[block] |= slots;
        self.len += count;
    }

    /// Ends a live entity. Returns its bit if the slot can be used again, else zero.
    #[inline]
    pub(crate) fn kill(&mut self, entity: Entity) -> u64 {
        self.alive[entity.block()] &= !entity.bit();
        if let Some(disabled) = self.disabled.get_mut(entity.block()) {
            *disabled &= !entity.bit();
        }
        self.len -= 1;
        self.void(entity)
    }

    /// Makes the handle of a slot that is not alive stale. Returns as [`kill`](Self::kill) does.
    #[inline]
    pub(crate) fn void(&mut self, entity: Entity) -> u64 {
        let next = entity.generation().checked_add(1).unwrap_or(RETIRED);
        self.generations[entity.block()][entity.offset()] = next;
        self.dirty.touch(entity.block());
        if next == RETIRED { 0 } else { entity.bit() }
    }

    /// Moves a live entity to another generation, as if its slot had been reused that often.
    pub(crate) fn set_generation(&mut self, entity: Entity, generation: NonZeroU32) -> Entity {
        assert!(self.contains(entity));
        self.generations[entity.block()][entity.offset()] = generation.get();
        self.dirty.touch(entity.block());
        Entity::new(entity.index(), generation)
    }

    pub(crate) fn is_disabled(&self, entity: Entity) -> bool {
        self.disabled.get(entity.block()).is_some_and(|mask| mask & entity.bit() != 0)
    }

    /// `entity` must be alive.
    pub(crate) fn set_disabled(&mut self, entity: Entity, disabled: bool) {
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
    pub(crate) fn note_component(&self, block: usize, component: usize) {
        let word = &self.signatures[block * self.signature_words + component / WORD];
        let bit = 1 << (component % WORD);
        // Bits are cleared lazily, so a component that comes and goes rarely pays for the write.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    pub(crate) fn note_new_column(&self) {
        self.has_new_column.store(true, Relaxed);
    }

    pub(crate) fn take_new_column(&mut self) -> bool {
        core::mem::take(self.has_new_column.get_mut())
    }

    pub(crate) fn forget_component(&mut self, block: usize, component: usize) {
        let word = &mut self.signatures[block * self.signature_words + component / WORD];
        *word.get_mut() &= !(1 << (component % WORD));
    }

    /// Starts a walk over the components that may have values in `block`.
    #[inline]
    pub(crate) fn components_in(&self, block: usize) -> BlockComponents {
        BlockComponents { first_word: block * self.signature_words, words_read: 0, bits: 0 }
    }

    /// Whether the slot has the handle's generation. It may still be free, but then it has no
    /// components, so a presence mask completes the check.
    #[inline(always)]
    pub(crate) fn is_current(&self, entity: Entity) -> bool {
        self.generations.as_flattened().get(entity.index() as usize) == Some(&entity.generation())
    }

    #[inline(always)]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.is_current(entity) && self.alive(entity.block()) & entity.bit() != 0
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> EntityView {
        debug_assert!(self.alive.len() == self.generations.len());
        debug_assert!(self.disabled.is_empty() || self.disabled.len() == self.alive.len());
        EntityView {
            generations: self.generations.rows().cast(),
            alive: self.alive.rows(),
            disabled: if self.disabled.is_empty() { ptr::null() } else { self.disabled.rows() },
            blocks: self.generations.len(),
            avx2: self.avx2,
        }
    }

    pub(crate) fn seal(&mut self) {
        self.dirty.cover(self.block_count());
        self.dirty.seal();
    }

    /// Becomes equal to `source`, but for the signatures, which the columns see to. Both are sealed.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let blocks = source.block_count();
        self.cover(blocks);
        self.generations.truncate(blocks);
        self.signatures.truncate(blocks * self.signature_words);
        let mut differences = Differences::new(&self.dirty, &source.dirty);
        while let Some(block) = differences.next(&self.dirty, &source.dirty)
            && block < blocks
        {
            self.generations[block] = source.generations[block];
        }
        self.dirty.cover(blocks);
        self.dirty.adopt(&source.dirty);
        debug_assert!(*self.generations == *source.generations, "a write was not recorded");
        self.alive.copy_from(&source.alive);
        self.disabled.copy_from(&source.disabled);
        self.len = source.len;
    }

    /// The slots of `block` that hold the same live entity here and in `other`. Both are sealed.
    pub(crate) fn survivors(&self, other: &Self, block: usize) -> u64 {
        let both = self.alive(block) & other.alive(block);
        if self.dirty.differences(&other.dirty, block / BLOCK) >> (block % BLOCK) & 1 == 0 {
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

    /// A block as it would be if the `reserved` slots had been used and freed.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn export_block(&self, block: usize, reserved: u64) -> ExportedBlock {
        let mut generations = self.generations.get(block).copied().unwrap_or([1; BLOCK]);
        for slot in Ones(reserved) {
            if generations[slot] != RETIRED {
                generations[slot] = generations[slot].checked_add(1).unwrap_or(RETIRED);
            }
        }
        let disabled = self.disabled.get(block).copied().unwrap_or(0);
        ExportedBlock { index: block as u32, alive: self.alive(block), disabled, generations }
    }

    /// Starts over with these blocks, numbered from zero. No entity may be alive.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn rebuild(&mut self, blocks: &[ExportedBlock]) {
        assert!(self.len == 0 && blocks.iter().all(|block| block.alive & block.retired() == 0));
        (0..self.block_count().max(blocks.len())).for_each(|block| self.dirty.touch(block));
        self.generations.truncate(0);
        self.alive.truncate(0);
        self.disabled.truncate(0);
        self.signatures.truncate(0);
        self.cover(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            self.generations[index] = block.generations;
            self.mark_alive(index, block.alive, block.alive.count_ones() as usize);
            for slot in Ones(block.disabled & block.alive) {
                self.set_disabled(self.handle(index * BLOCK + slot), true);
            }
        }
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

/// The tables of [`Entities`] as a query holds them.
#[derive(Clone, Copy)]
pub(crate) struct EntityView {
    pub(crate) generations: *const u32,
    pub(crate) alive: *const u64,
    /// Null if no entity was ever disabled.
    pub(crate) disabled: *const u64,
    pub(crate) blocks: usize,
    pub(crate) avx2: bool,
}
