//! Making a column equal to another, for rollback. No hook runs, and no removal is announced.

use core::any::TypeId;
use core::ops::Range;
use core::ptr;

use super::block::Block;
use super::column::{Column, drop_slot};
use super::dirty_blocks::Differences;
use super::layout::ColumnLayout;
use crate::component::Form;
use crate::entity::{Entity, Located, Slot};
use crate::storage::clock::Clock;
use crate::storage::entities::Entities;
use crate::storage::reactions::Relations;
use crate::util::bits::Ones;
use crate::util::guard::Guard;

/// Makes a copy of `source`, and gives it up to `sink`.
type Duplicate = unsafe fn(source: *const u8, sink: &mut dyn FnMut(*const u8));
type Assign = unsafe fn(target: *mut u8, source: *const u8);

/// How the values of one component are copied.
#[derive(Clone, Copy)]
pub struct Copier {
    type_id: TypeId,
    is_bitwise: bool,
    duplicate: Duplicate,
    assign: Assign,
}

impl Copier {
    /// # Safety
    ///
    /// The functions work on `T`s. If `is_bitwise`, a `T` needs no drop and may be copied as bytes,
    /// which must be so if it is stored field by field.
    pub(crate) const unsafe fn new<T: 'static>(
        is_bitwise: bool,
        duplicate: Duplicate,
        assign: Assign,
    ) -> Self {
        Self { type_id: TypeId::of::<T>(), is_bitwise, duplicate, assign }
    }

    pub(crate) fn is_bitwise(&self) -> bool {
        self.is_bitwise
    }
}

impl Column {
    pub(crate) fn seal(&mut self) {
        self.dirty.seal();
    }

    /// The block's values that were added, and that were changed, after `tick`.
    pub(crate) fn news(&self, block: usize, tick: u64) -> Option<[u64; 2]> {
        let ticks = self.change_ticks(block)?;
        Some([&ticks.added, &ticks.changed].map(|stamps| stamps.since(tick) & self.mask(block)))
    }

    /// See [`DirtyBlocks::cached_hash`](super::DirtyBlocks::cached_hash). The block has values.
    #[inline]
    pub(crate) fn cached_hash(&self, block: usize, compute: impl FnOnce() -> u64) -> u64 {
        self.dirty.cached_hash(block, compute)
    }

    /// Brings the index, if there is one, in line with the values of `source`. Both are sealed.
    pub(crate) fn reindex_to(&mut self, source: &Self, ours: &Entities, theirs: &Entities) {
        if self.info.wiring.is_none_or(|wiring| wiring.new_index.is_none()) {
            return;
        }
        // An entity may be in another slot there, so all leave before any enters.
        for is_entering in [false, true] {
            let mut differences = Differences::new(&self.dirty, &source.dirty);
            while let Some(block) = differences.next(&self.dirty, &source.dirty) {
                for slot in Slot::each(block, if is_entering { source } else { &*self }.mask(block))
                {
                    let was = self.has(slot).then(|| ours.handle(slot));
                    let is = source.has(slot).then(|| theirs.handle(slot));
                    let Some((index, old)) = self.index_and_value(slot) else { return };
                    match (is_entering, was, is) {
                        (false, Some(entity), _) if was == is => {
                            index.update(entity, old, source.erased(slot))
                        }
                        (false, Some(entity), _) => index.update(entity, old, None),
                        (true, _, Some(entity)) if was != is => {
                            index.update(entity, None, source.erased(slot))
                        }
                        _ => {}
                    }
                }
            }
        }
        if let Some(index) = self.extras.as_mut().and_then(|extras| extras.index.as_mut()) {
            index.finish_restore();
        }
    }

    /// Removes, in the ordinary way but for hooks, the values outside each block's `survivors`.
    /// The column is no relation.
    pub(crate) fn keep_survivors(
        &mut self,
        entities: &Entities,
        clock: &Clock,
        survivors: impl Fn(usize) -> u64,
    ) {
        let mut start = 0;
        while let Some(block) = self.directory.next_occupied(start) {
            start = block + 1;
            for slot in Slot::each(block, self.mask(block) & !survivors(block)) {
                let at = entities.occupant(slot);
                self.rewire(at, None, None);
                self.discard(at, clock);
            }
        }
    }

    /// Copies the blocks that differ, with the links and removals. The index is left as it is.
    ///
    /// Both columns are sealed, and `entities` are those of `source`. After a panic the column must
    /// be [purged](Self::purge).
    pub(crate) fn copy_from(
        &mut self,
        source: &Self,
        copier: &Copier,
        entities: &Entities,
        clock: &Clock,
    ) {
        let mut differences = Differences::new(&self.dirty, &source.dirty);
        if differences.is_empty(&self.dirty, &source.dirty) {
            return;
        }
        let types = [self.info.layout.type_id, source.info.layout.type_id];
        assert!(types == [copier.type_id; 2]);
        if self.blocks.bytes() == 0 {
            let blocks = source.occupied_blocks().count();
            if blocks != 0 {
                self.expect(blocks);
            }
        }
        // SAFETY: the columns and the copier are of one component.
        unsafe {
            if copier.is_bitwise && !matches!(self.info.layout.form, Form::Sparse) {
                self.copy_blocks(differences, source, entities);
            } else {
                while let Some(block) = differences.next(&self.dirty, &source.dirty) {
                    self.copy_values(block, source.entry(block), copier, entities, clock);
                }
            }
        }
        self.copy_extras(source);
        self.dirty.adopt(&source.dirty);
    }

    /// Copies whole blocks, and at once where they adjoin in the memory of both columns.
    ///
    /// # Safety
    ///
    /// Both columns are of one component. The blocks hold their values, whose bytes may be copied.
    #[inline(never)]
    unsafe fn copy_blocks(&mut self, mut blocks: Differences, source: &Self, entities: &Entities) {
        // Held in a local, it is not loaded again for each block.
        let layout = self.info.layout;
        let size = layout.block.size();
        let (mut run, mut ends) = (0..0, (ptr::null_mut(), ptr::null_mut()));
        // SAFETY: both have this layout. Every block that has memory joins a run, which is copied.
        unsafe {
            while let Some(block) = blocks.next(&self.dirty, &source.dirty) {
                let mut ours = self.entry_of(&layout, block, false);
                let theirs = source.entry_of(&layout, block, false);
                if ours.mask != theirs.mask {
                    ours = self.set_mask(block, theirs.mask, entities);
                }
                if theirs.mask == 0 {
                    continue;
                }
                if run.end != block || ends != (ours.data, theirs.data) {
                    self.copy_run(run, source);
                    run = block..block;
                }
                run.end += 1;
                ends = (ours.data.wrapping_add(size), theirs.data.wrapping_add(size));
            }
            self.copy_run(run, source);
        }
    }

    /// Gives a block another mask, and memory exactly if that is not empty.
    ///
    /// # Safety
    ///
    /// The mask differs. The block holds its values, which need no drop, and is filled next.
    #[inline(never)]
    unsafe fn set_mask(&mut self, block: usize, mask: u64, entities: &Entities) -> Block {
        let layout = &self.info.layout;
        // SAFETY: an open block has memory of this layout.
        unsafe {
            let entry = self.open(layout, block, entities);
            let (gained, lost) = (mask & !entry.mask, entry.mask & !mask);
            if gained != 0 {
                self.set_bits(block, gained);
            }
            if lost != 0 {
                self.clear_bits(block, lost);
            }
            Block { mask, ..entry }
        }
    }

    /// # Safety
    ///
    /// In both columns, which are of one component, these blocks have memory and adjoin.
    #[inline(never)]
    unsafe fn copy_run(&mut self, run: Range<usize>, source: &Self) {
        debug_assert!(run.clone().all(|b| self.mask(b) != 0 && self.mask(b) == source.mask(b)));
        if !run.is_empty() {
            let bytes = self.info.layout.block.size() * run.len();
            // SAFETY: blocks that adjoin are in one allocation, and each column has its own.
            unsafe {
                self.entry(run.start)
                    .data
                    .copy_from_nonoverlapping(source.entry(run.start).data, bytes)
            };
        }
    }

    /// # Safety
    ///
    /// `source` and `copier` are of this component, whose values are stored in one piece.
    unsafe fn copy_values(
        &mut self,
        block: usize,
        source: Block,
        copier: &Copier,
        entities: &Entities,
        clock: &Clock,
    ) {
        let (layout, before) = (&self.info.layout, self.entry(block));
        self.touch(block);
        // SAFETY: each step reads and writes only slots that the masks say are present, or fills
        // and commits an absent one without running user code in between.
        unsafe {
            for slot in Ones(before.mask & source.mask) {
                let value = source.address(layout, slot);
                (copier.assign)(before.address(layout, slot), value);
            }
            self.drop_values(block, before.mask & !source.mask, clock);
            for slot in Ones(source.mask & !before.mask) {
                (copier.duplicate)(source.address(layout, slot), &mut |value| {
                    let entry = self.open(layout, block, entities);
                    self.fill(layout, entry, slot, value);
                    self.commit(layout, block, 1 << slot, clock.tick);
                });
            }
            if source.mask != 0
                && let Some(marks) = source.marks(layout)
                && let Some(ours) = self.entry(block).marks(layout)
            {
                ours.copy_from_nonoverlapping(marks, 1);
            }
        }
    }

    /// Drops the values in `slots`, whose entities may be gone already.
    ///
    /// # Safety
    ///
    /// The slots are present.
    unsafe fn drop_values(&mut self, block: usize, slots: u64, clock: &Clock) {
        let (info, entry) = (self.info, self.entry(block));
        let unannounced = ColumnLayout { marks_offset: None, ..info.layout };
        for slot in Ones(slots) {
            let place = Located { entity: Entity::PLACEHOLDER, slot: Slot::new(block, slot) };
            // SAFETY: the slot is present, and is vacated right after its value is dropped.
            unsafe {
                let _vacate = Guard::new(&mut *self, |c| c.vacate(&unannounced, place, clock));
                drop_slot(info, entry, slot);
            }
        }
    }

    /// Links and removals change only together with some block, so they need no version.
    fn copy_extras(&mut self, source: &Self) {
        if self.extras.is_none() && source.extras.is_none() {
            return;
        }
        let extras = self.extras_mut();
        extras.relations.copy_from(source.relations().unwrap_or(&Relations::new()));
        match source.removals() {
            Some(removals) => extras.removals.copy_from(removals, Clone::clone_from),
            None => extras.removals.reset(),
        }
    }

    /// Drops every value, link and index entry without looking at the entities.
    pub(crate) fn purge(&mut self, clock: &Clock) {
        for block in 0..self.directory.masks().len() {
            // SAFETY: these are the present slots.
            unsafe { self.drop_values(block, self.mask(block), clock) };
        }
        if let Some(extras) = &mut self.extras {
            extras.relations.copy_from(&Relations::new());
            extras.index = self.info.wiring.and_then(|wiring| wiring.new_index).map(|new| new());
        }
    }
}
