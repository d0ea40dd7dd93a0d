//! Spawning many entities, a block at a time.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

use super::bundle::{Bundle, Part, Sink};
use super::edit::full;
use super::spawned::Spawned;
use super::typed::Store;
use crate::access::{Access, Use};
use crate::entity::BLOCK;
use crate::guard::Guard;
use crate::schema::{In, Schema};
use crate::storage::{Core, Placement};

impl<W: Schema> Store<W> {
    pub(crate) fn spawn_batch<B: Bundle<W>>(
        &mut self,
        mut bundles: impl Iterator<Item = B>,
    ) -> Spawned<'_> {
        if const { !B::UNIFORM && Self::WIRED } {
            let handles = bundles.map(|bundle| self.spawn(bundle)).collect();
            self.core_mut().batch.clear();
            return Spawned::new(self.core(), handles);
        }
        self.core_mut().batch.clear();
        while let Some(first) = bundles.next() {
            if const { B::UNIFORM && B::ACCESS.len() <= Members::MOST } {
                self.fill_block(first, &mut bundles);
            } else {
                let entity = self.spawn(first);
                self.core_mut().batch.push((entity.block(), entity.bit()));
            }
        }
        Spawned::new(self.core(), Vec::new())
    }

    /// Spawns uniform bundles until they or the free slots of one block run out.
    #[inline]
    fn fill_block<B: Bundle<W>>(&mut self, first: B, rest: &mut impl Iterator<Item = B>) {
        // Asked first, since no user code may run between opening a block and filling a slot.
        let expected_blocks = rest.size_hint().0 / BLOCK + 1;
        let core = self.core_mut();
        let Some((block, free)) = core.slots.open(first.kind()) else { full(core.slots.limit()) };
        let components = const { &Members::of(&B::ACCESS) };
        // SAFETY: `first` is written at once, and the guard commits it.
        unsafe { open_block(core, components, block, expected_blocks) };

        // Only `rest` can panic, and then the whole bundles so far become entities.
        let mut filling = Guard::new((core, free), |(core, left)| {
            // SAFETY: every component has been filled in these slots.
            unsafe { commit_block(core, components, block, free & !*left) };
        });
        let (core, left) = &mut *filling;
        let mut bundle = first;
        loop {
            let slot = left.trailing_zeros() as usize;
            bundle.unpack(&mut Filler::<W> { core, block, slot, world: PhantomData });
            *left &= *left - 1;
            if *left == 0 {
                break;
            }
            let Some(next) = rest.next() else { break };
            bundle = next;
        }
    }
}

/// The components of a uniform bundle.
struct Members {
    components: [usize; Self::MOST],
    len: usize,
}

impl Members {
    /// Larger bundles are spawned one by one.
    const MOST: usize = 32;

    const fn of(access: &Access) -> Self {
        let mut members = Self { components: [0; Self::MOST], len: 0 };
        while members.len < access.len() && members.len < Self::MOST {
            if let Use::Component(component, _) = access.get(members.len).what {
                members.components[members.len] = component;
            }
            members.len += 1;
        }
        members
    }

    #[inline(always)]
    fn as_slice(&self) -> &[usize] {
        &self.components[..self.len]
    }
}

/// # Safety
///
/// [`commit_block`] follows, with at least one slot.
#[inline]
unsafe fn open_block(core: &mut Core, components: &Members, block: usize, expected_blocks: usize) {
    core.entities.cover(block + 1);
    for &component in components.as_slice() {
        let (column, edit) = core.edit(component);
        if column.mask(block) == 0 {
            column.expect(expected_blocks);
            // SAFETY: the caller's promise.
            unsafe { column.open(&column.info().placement, block, edit.entities) };
        }
    }
}

/// # Safety
///
/// `slots` are free slots of the opened block, in which every component has been filled.
#[inline]
unsafe fn commit_block(core: &mut Core, components: &Members, block: usize, slots: u64) {
    let count = slots.count_ones();
    core.slots.claim(block, slots, count);
    core.entities.revive(block, slots, count as usize);
    for &component in components.as_slice() {
        let (column, edit) = core.edit(component);
        // SAFETY: the caller's promise.
        unsafe { column.commit(&column.info().placement, block, slots, edit.clock.tick) };
    }
    core.batch.push((block, slots));
}

/// Writes a uniform bundle into a slot of an open block.
struct Filler<'w, W> {
    core: &'w mut Core,
    block: usize,
    slot: usize,
    world: PhantomData<W>,
}

impl<W> Sink<W> for Filler<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        let (column, value) = (&mut self.core.columns[T::INDEX], ManuallyDrop::new(value));
        let placement = &const { Placement::of::<T>() };
        // SAFETY: the block is open in every column of the bundle, and the slot is free.
        unsafe {
            let entry = column.view().entry(placement, self.block, true);
            column.fill(placement, entry, self.slot, (&raw const value).cast());
        }
    }

    fn put_part(&mut self, _: Part<W>) {
        unreachable!("a uniform bundle has no run-time parts");
    }
}
