//! What queries read about entities: their slots and generations, and which are alive or disabled.

use core::iter;
use core::num::NonZeroU32;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::backlog::Backlog;
use super::permutation::Permutation;
use crate::entity::{BLOCK, Entity, Located, Slot};
use crate::storage::column::{Differences, DirtyBlocks};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
use crate::storage::export::ExportedBlock;
use crate::storage::memory::{RegionBuilder, Table, prefetch};
use crate::util::bits::Ones;

const WORD: usize = usize::BITS as usize;

/// The generation of a slot that has used them all. No handle has it.
const RETIRED: u32 = 0;

/// Per-slot and per-block facts. These tables move only while the world is borrowed exclusively.
pub struct Entities {
    /// By slot. For a free one, the generation of its next occupant.
    generations: Table<[u32; BLOCK]>,
    permutation: Permutation,
    alive: Table<u64>,
    /// Empty until an entity is disabled, then as long as `alive`.
    disabled: Table<u64>,
    /// The same by index, which packing does not change. It ends anywhere after the last.
    disabled_indices: Table<u64>,
    /// For each block, at least the components that have values in it. Atomic because views of
    /// different columns insert from different threads.
    signatures: Table<AtomicUsize>,
    signature_words: usize,
    pub(crate) backlog: Backlog,
    /// In a world that declares rollback, the blocks whose generations or indices have changed, or
    /// their waits other than by an edit.
    dirty: DirtyBlocks,
    /// Whether a column has come into use since unused ones were last looked for.
    has_new_column: AtomicBool,
    len: usize,
    /// Whether loops may use AVX2. Only ever true on a processor that has it.
    avx2: bool,
}

impl Entities {
    pub(crate) fn new(components: usize, records_writes: bool) -> Self {
        Self {
            generations: Table::new(),
            permutation: Permutation::new(),
            alive: Table::new(),
            disabled: Table::new(),
            disabled_indices: Table::new(),
            signatures: Table::new(),
            signature_words: components.div_ceil(WORD),
            backlog: Backlog::new(),
            dirty: DirtyBlocks::new(records_writes),
            has_new_column: AtomicBool::new(false),
            len: 0,
            avx2: has_avx2(),
        }
    }

    pub(crate) fn preallocate(&mut self, blocks: usize, builder: &mut RegionBuilder) {
        self.generations.preallocate(blocks, builder);
        self.permutation.preallocate(blocks, builder);
        self.alive.preallocate(blocks, builder);
        self.disabled.preallocate(blocks, builder);
        self.disabled_indices.preallocate(blocks, builder);
        self.signatures.preallocate(blocks * self.signature_words, builder);
        self.backlog.preallocate(blocks, builder);
        self.dirty.preallocate(blocks, builder);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.generations.shrink_to_fit();
        self.permutation.slots.shrink_to_fit();
        self.permutation.indices.shrink_to_fit();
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

    #[inline(always)]
    pub(crate) fn disabled(&self, block: usize) -> u64 {
        self.disabled.get(block).copied().unwrap_or(0)
    }

    pub(crate) fn disabled_indices(&self, block: usize) -> u64 {
        self.disabled_indices.get(block).copied().unwrap_or(0)
    }

    /// False only if no entity is disabled.
    #[inline(always)]
    pub(crate) fn has_disabled(&self) -> bool {
        !self.disabled.is_empty()
    }

    /// Whether the columns must be told of writes, for snapshots or watches.
    #[inline(always)]
    pub(crate) fn records_writes(&self) -> bool {
        self.dirty.is_kept()
    }

    /// The slot that goes with a handle's index.
    #[inline(always)]
    pub(crate) fn slot_of(&self, index: u32) -> Slot {
        self.permutation.slot(index)
    }

    /// Whether packing has moved anything.
    pub(crate) fn is_permuted(&self) -> bool {
        self.permutation.block_count() != 0
    }

    /// Turns masks by slot into the mask of one block of indices.
    pub(crate) fn by_index(&self, block: usize, by_slot: impl Fn(usize) -> u64) -> u64 {
        if self.permutation.moved_in(block).is_none() {
            return by_slot(block);
        }
        let slots = Slot::each(block, !0).map(|home| (home, self.slot_of(home.0)));
        slots.fold(0, |mask, (home, slot)| {
            mask | (by_slot(slot.block()) >> slot.offset() & 1) << home.offset()
        })
    }

    /// The entity's slot, unless the handle is stale. That may still be free, but then it has no
    /// components, so a presence mask completes the check.
    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Located> {
        let slot = self.slot_of(entity.index());
        let generation = self.generations.as_flattened().get(slot.0 as usize);
        (generation == Some(&entity.generation())).then_some(Located { entity, slot })
    }

    /// The entity's slot, if it is alive.
    #[inline(always)]
    pub(crate) fn find(&self, entity: Entity) -> Option<Located> {
        self.locate(entity).filter(|at| {
            self.alive.get(at.slot.block()).is_some_and(|mask| mask & at.slot.bit() != 0)
        })
    }

    #[inline(always)]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.find(entity).is_some()
    }

    /// The handle of a slot's occupant, or of its next one. The slot must not be retired.
    #[inline(always)]
    pub(crate) fn handle(&self, slot: Slot) -> Entity {
        let generation = self.generations.as_flattened().get(slot.0 as usize).map_or(1, |&own| own);
        debug_assert_ne!(generation, RETIRED);
        Entity::new(
            self.permutation.index(slot),
            NonZeroU32::new(generation).unwrap_or(NonZeroU32::MIN),
        )
    }

    #[inline(always)]
    pub(crate) fn occupant(&self, slot: Slot) -> Located {
        Located { entity: self.handle(slot), slot }
    }

    /// The handles of some live slots of a block, lowest first.
    #[inline]
    pub(crate) fn handles(&self, block: usize, slots: u64) -> BlockHandles<'_> {
        let indices = self.permutation.indices.as_chunks().0.get(block);
        BlockHandles {
            slots: Ones(slots),
            first: Slot::new(block, 0),
            generations: &self.generations[block],
            indices,
        }
    }

    pub(crate) fn is_retired(&self, slot: Slot) -> bool {
        self.generations[slot.block()][slot.offset()] == RETIRED
    }

    /// Makes `slots` of `block` alive. There are `count` of them, none retired.
    #[inline(always)]
    pub(crate) fn mark_alive(&mut self, block: usize, slots: u64, count: usize) {
        self.cover(block + 1);
        self.alive[block] |= slots;
        self.len += count;
        self.backlog.note_all(block, slots);
    }

    /// Ends a live entity. Returns its bit if the slot can be used again, else zero.
    #[inline(always)]
    pub(crate) fn kill(&mut self, slot: Slot) -> u64 {
        self.backlog.note(slot);
        self.mark_dead(slot.block(), slot.bit(), 1);
        self.invalidate(slot)
    }

    /// Ends the entities in `slots` of `block`. Returns the slots that can be used again.
    pub(crate) fn kill_all(&mut self, block: usize, slots: u64) -> u64 {
        self.backlog.note_all(block, slots);
        self.mark_dead(block, slots, slots.count_ones() as usize);
        self.dirty.touch(block);
        let generations = &mut self.generations[block];
        Slot::each(block, slots).fold(slots, |reusable, slot| {
            let generation = &mut generations[slot.offset()];
            *generation = generation.checked_add(1).unwrap_or(RETIRED);
            if *generation == RETIRED { reusable & !slot.bit() } else { reusable }
        })
    }

    #[inline(always)]
    fn mark_dead(&mut self, block: usize, slots: u64, count: usize) {
        self.alive[block] &= !slots;
        if self.disabled(block) & slots != 0 {
            Slot::each(block, slots).for_each(|slot| self.set_disabled(slot, false));
        }
        self.len -= count;
    }

    /// Makes the handle of a slot that is not alive stale. Returns as [`kill`](Self::kill) does.
    #[inline(always)]
    pub(crate) fn invalidate(&mut self, slot: Slot) -> u64 {
        let generation = &mut self.generations[slot.block()][slot.offset()];
        *generation = generation.checked_add(1).unwrap_or(RETIRED);
        self.dirty.touch(slot.block());
        if *generation == RETIRED { 0 } else { slot.bit() }
    }

    /// Moves a live entity to another generation, as if its index had been reused that often.
    pub(crate) fn set_generation(&mut self, entity: Entity, generation: NonZeroU32) -> Entity {
        let slot = self.find(entity).expect("the entity is alive").slot;
        self.generations[slot.block()][slot.offset()] = generation.get();
        self.dirty.touch(slot.block());
        Entity::new(entity.index(), generation)
    }

    pub(crate) fn is_disabled(&self, slot: Slot) -> bool {
        self.disabled(slot.block()) & slot.bit() != 0
    }

    /// `slot` must be alive.
    pub(crate) fn set_disabled(&mut self, slot: Slot, disabled: bool) {
        if disabled != self.is_disabled(slot) {
            self.disabled.grow(self.alive.len(), || 0);
            self.disabled[slot.block()] ^= slot.bit();
            let index = Slot(self.permutation.index(slot));
            self.disabled_indices.grow(index.block() + 1, || 0);
            self.disabled_indices[index.block()] ^= index.bit();
        }
    }

    /// Asks the processor for the handle in a slot that is about to be swapped.
    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        for table in [self.generations.rows().cast(), self.permutation.indices.rows()] {
            prefetch(table.wrapping_add(slot.0 as usize).cast(), 1);
        }
    }

    /// Exchanges the occupants of two slots, alive or not. Their values and waits are the caller's.
    pub(crate) fn swap(&mut self, a: Slot, b: Slot) {
        self.permutation.swap(a, b);
        self.generations.as_flattened_mut().swap(a.0 as usize, b.0 as usize);
        for masks in [&mut self.alive, &mut self.disabled] {
            let has = |slot: Slot| masks[slot.block()] & slot.bit() != 0;
            if !masks.is_empty() && has(a) != has(b) {
                masks[a.block()] ^= a.bit();
                masks[b.block()] ^= b.bit();
            }
        }
        self.touch(a.block());
        self.touch(b.block());
    }

    /// Records a change to a block's generations, indices or waits.
    pub(crate) fn touch(&self, block: usize) {
        self.dirty.touch(block);
    }

    /// Forgets what step-by-step packing has yet to do.
    pub(crate) fn reset_backlog(&mut self) {
        if self.backlog.progress.is_some() {
            (0..self.block_count()).for_each(|block| self.touch(block));
            self.backlog.reset();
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
        self.backlog.cover(blocks);
        self.dirty.cover(blocks);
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

    /// Calls `each` with the components that may have values in either block. It may open and close
    /// them in the column that it is given.
    #[inline]
    pub(crate) fn components_in_either(
        &mut self,
        blocks: [usize; 2],
        mut each: impl FnMut(&mut Self, usize),
    ) {
        for word in 0..self.signature_words {
            let [a, b] =
                blocks.map(|block| *self.signatures[block * self.signature_words + word].get_mut());
            Ones((a | b) as u64).for_each(|bit| each(self, word * WORD + bit));
        }
    }

    #[inline(always)]
    pub(crate) fn handle_view(&self) -> HandleView {
        debug_assert!(self.alive.len() == self.generations.len());
        debug_assert!(self.permutation.block_count() <= self.alive.len());
        HandleView {
            generations: self.generations.rows().cast(),
            indices: self.permutation.indices.rows(),
            permuted: self.permutation.slots.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn may_use_avx2(&self) -> bool {
        self.avx2
    }

    pub(crate) fn seal(&mut self) {
        self.dirty.seal();
    }

    /// Becomes equal to `source`, but for the signatures, which the columns see to. Both are sealed.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let (blocks, permuted) = (source.block_count(), source.permutation.block_count());
        self.cover(blocks);
        self.generations.truncate(blocks);
        self.signatures.truncate(blocks * self.signature_words);
        self.permutation.cover(permuted);
        let (ours, theirs) = (&self.dirty, &source.dirty);
        let changed = || {
            let mut differences = Differences::new(ours, theirs);
            iter::from_fn(move || differences.next(ours, theirs))
                .take_while(|&block| block < blocks)
        };
        for block in changed() {
            self.generations[block] = source.generations[block];
            if block < permuted {
                Slot::each(block, !0)
                    .for_each(|slot| self.permutation.assign(source.permutation.index(slot), slot));
            }
        }
        self.permutation.truncate(permuted);
        self.backlog.copy_from(&source.backlog, changed());
        self.dirty.adopt(&source.dirty);
        debug_assert!(
            *self.generations == *source.generations
                && *self.permutation.slots == *source.permutation.slots
                && (0..blocks).all(|block| self.backlog.row(block) == source.backlog.row(block)),
            "a write was not recorded"
        );
        self.alive.copy_from(&source.alive);
        self.disabled.copy_from(&source.disabled);
        self.disabled_indices.copy_from(&source.disabled_indices);
        self.len = source.len;
    }

    /// Whether a block may have other handles here than in `other`. Both are sealed.
    pub(crate) fn may_differ(&self, other: &Self, block: usize) -> bool {
        self.dirty.differences(&other.dirty, block / BLOCK) >> (block % BLOCK) & 1 != 0
    }

    /// The slots of `block` whose entities are alive in `other` too. Both are sealed.
    pub(crate) fn survivors(&self, other: &Self, block: usize) -> u64 {
        if !self.may_differ(other, block) {
            return self.alive(block) & other.alive(block);
        }
        let live = Slot::each(block, self.alive(block));
        live.filter(|&slot| other.contains(self.handle(slot))).map(Slot::bit).sum()
    }

    /// A hash of a block's handles and waits, which `hash` makes of their words unless it is known.
    pub(crate) fn hash_block(
        &self,
        block: usize,
        hash: impl FnOnce(&mut dyn Iterator<Item = u64>) -> u64,
    ) -> u64 {
        let compute = || {
            let indices = self.permutation.moved_in(block).map_or(&[][..], |row| row);
            let pairs = [&self.generations[block][..], indices]
                .into_iter()
                .flat_map(|row| row.as_chunks().0);
            let pairs = pairs.map(|&[low, high]| u64::from(high) << 32 | u64::from(low));
            let waits = self.backlog.row(block);
            hash(
                &mut pairs
                    .chain(waits.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes))),
            )
        };
        if self.backlog.is_pending(block) {
            compute()
        } else {
            self.dirty.cached_hash(block, compute)
        }
    }

    /// The slot of each index, up to the last that has moved.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn export_slots(&self) -> &[u32] {
        let slots = &self.permutation.slots;
        &slots[..(0..slots.len())
            .rfind(|&index| slots[index] != index as u32)
            .map_or(0, |last| last + 1)]
    }

    /// A block of slots, as it would be if the `reserved` ones had been used and freed.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn export_block(&self, block: usize, reserved: u64) -> ExportedBlock {
        let mut generations = self.generations.get(block).copied().unwrap_or([1; BLOCK]);
        for offset in Ones(reserved) {
            if generations[offset] != RETIRED {
                generations[offset] = generations[offset].checked_add(1).unwrap_or(RETIRED);
            }
        }
        ExportedBlock {
            index: block as u32,
            alive: self.alive(block),
            disabled: self.disabled(block),
            generations,
        }
    }

    /// Starts over with these blocks of slots, numbered from zero, and with `slots` for the first
    /// indices, which must be a permutation of them. No entity may be alive.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn rebuild(&mut self, blocks: &[ExportedBlock], slots: &[u32]) {
        assert!(self.len == 0 && blocks.iter().all(|block| block.alive & block.retired() == 0));
        assert!(slots.len() <= blocks.len() * BLOCK);
        (0..self.block_count().max(blocks.len())).for_each(|block| self.dirty.touch(block));
        self.generations.truncate(0);
        self.permutation.truncate(0);
        self.alive.truncate(0);
        self.disabled.truncate(0);
        self.signatures.truncate(0);
        self.backlog.reset();
        self.cover(blocks.len());
        // Whatever `slots` holds, swaps keep the map one-to-one.
        for (index, &slot) in (0..).zip(slots) {
            assert!((slot as usize) < slots.len());
            self.permutation.swap(self.slot_of(index), Slot(slot));
        }
        for (number, block) in blocks.iter().enumerate() {
            self.generations[number] = block.generations;
            self.mark_alive(number, block.alive, block.alive.count_ones() as usize);
            Slot::each(number, block.disabled & block.alive)
                .for_each(|slot| self.set_disabled(slot, true));
        }
    }
}

/// See [`Entities::handles`].
pub(crate) struct BlockHandles<'e> {
    slots: Ones,
    first: Slot,
    generations: &'e [u32; BLOCK],
    indices: Option<&'e [u32; BLOCK]>,
}

impl BlockHandles<'_> {
    pub(crate) const EMPTY: Self =
        Self { slots: Ones(0), first: Slot(0), generations: &[1; BLOCK], indices: None };

    pub(crate) fn len(&self) -> usize {
        self.slots.0.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<Entity> {
        let offset = self.slots.next()?;
        let index = self.indices.map_or(self.first.0 + offset as u32, |indices| indices[offset]);
        Some(Entity::new(index, NonZeroU32::new(self.generations[offset])?))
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

/// The way from slots to handles, as a loop holds it.
#[derive(Clone, Copy)]
pub(crate) struct HandleView {
    pub(crate) generations: *const u32,
    /// Those of the first `permuted` slots.
    pub(crate) indices: *const u32,
    pub(crate) permuted: usize,
}
