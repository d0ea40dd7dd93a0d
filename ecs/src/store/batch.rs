//! Spawning many entities, a block at a time.

use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::{fmt, slice};

use alloc::vec::{self, Vec};

use super::builder::Part;
use super::bundle::{Bundle, Sink};
use super::typed::{Store, full};
use crate::access::{Access, Use};
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::guard::Guard;
use crate::schema::{In, Schema};
use crate::storage::{Core, EntityView, Placement};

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
        let core = self.core_mut();
        let Some((block, free)) = core.slots.open(first.kind()) else { full(core.slots.limit()) };
        let components = const { &Members::of(&B::ACCESS) };
        // SAFETY: `first` is written at once, and the guard commits it.
        unsafe { open_block(core, components, block, rest.size_hint().0 / BLOCK + 1) };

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
    // A size hint is not to be trusted with more than is prudent.
    let expected_blocks = expected_blocks.min(MOST_BLOCKS_AHEAD);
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

const MOST_BLOCKS_AHEAD: usize = 1 << 14;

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
            let data = column.view().entry(placement, self.block, true).data;
            column.fill(placement, data, self.slot, (&raw const value).cast());
        }
    }

    fn put_part(&mut self, _: Part<W>) {
        unreachable!("a uniform bundle has no run-time parts");
    }
}

/// The entities of a batch spawn, in order. They exist whether or not this is used.
pub struct Spawned<'w> {
    entities: EntityView,
    /// The block being read, as its first slot, and the slots that are left in it.
    first: usize,
    slots: Ones,
    /// The later blocks, each with its new slots.
    runs: slice::Iter<'w, (usize, u64)>,
    /// Instead of all those, where hooks may have despawned the entities again.
    handles: vec::IntoIter<Entity>,
    /// The slots that are left in all blocks.
    slots_left: usize,
}

impl<'w> Spawned<'w> {
    fn new(core: &'w Core, handles: Vec<Entity>) -> Self {
        let runs = core.batch.iter();
        let slots_left = runs.clone().map(|(_, slots)| slots.count_ones() as usize).sum();
        Self {
            entities: core.entities.view(),
            first: 0,
            slots: Ones(0),
            runs,
            handles: handles.into_iter(),
            slots_left,
        }
    }
}

impl Iterator for Spawned<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        loop {
            if let Some(slot) = self.slots.next() {
                self.slots_left -= 1;
                // SAFETY: the slot was just filled, and the world is still borrowed.
                return Some(unsafe { self.entities.handle(self.first + slot) });
            }
            let Some(&(block, slots)) = self.runs.next() else { return self.handles.next() };
            (self.first, self.slots) = (block * BLOCK, Ones(slots));
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.slots_left + self.handles.len();
        (len, Some(len))
    }
}

impl ExactSizeIterator for Spawned<'_> {}
impl FusedIterator for Spawned<'_> {}

impl fmt::Debug for Spawned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawned").field("len", &self.len()).finish()
    }
}
