//! Spawning many entities, a block at a time.

use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::{fmt, slice};

use alloc::vec::{self, Vec};

use super::builder::Part;
use super::bundle::{Bundle, Sink};
use super::typed::{Store, full};
use crate::access::Use;
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::guard::Guard;
use crate::schema::{In, Schema};
use crate::storage::{Core, Entities, Placement};

impl<W: Schema> Store<W> {
    pub(crate) fn spawn_batch<B: Bundle<W>>(
        &mut self,
        mut bundles: impl Iterator<Item = B>,
    ) -> Spawned<'_> {
        if const { !B::UNIFORM && Self::WIRED } {
            // Hooks may despawn these again, so their handles cannot be read back from the slots.
            let entities: Vec<Entity> = bundles.map(|bundle| self.spawn(bundle)).collect();
            return Spawned(Source::List(entities.into_iter()));
        }
        self.core_mut().batch.clear();
        let mut count = 0;
        while let Some(first) = bundles.next() {
            if B::UNIFORM {
                count += self.fill_block(first, &mut bundles);
            } else {
                let entity = self.spawn(first);
                self.core_mut().batch.push((entity.block(), entity.bit()));
                count += 1;
            }
        }
        let core = self.core();
        let runs = core.batch.iter();
        Spawned(Source::Blocks { entities: &core.entities, runs, current: (0, Ones(0)), count })
    }

    /// Spawns uniform bundles until they or the free slots of one block run out.
    #[inline]
    fn fill_block<B: Bundle<W>>(&mut self, first: B, rest: &mut impl Iterator<Item = B>) -> usize {
        let core = self.core_mut();
        let Some((block, free)) = core.slots.open(first.kind()) else { full(core.slots.limit()) };
        let components = const { &Members::of::<W, B>() };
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
        (free & !*left).count_ones() as usize
    }
}

/// The components of a uniform bundle.
struct Members(&'static crate::access::Access);

impl Members {
    const fn of<W, B: Bundle<W>>() -> Self {
        Self(&B::ACCESS)
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter_map(|position| match self.0.get(position).what {
            Use::Component(component, _) => Some(component),
            _ => None,
        })
    }
}

/// # Safety
///
/// [`commit_block`] follows, with at least one slot.
unsafe fn open_block(core: &mut Core, components: &Members, block: usize, expected_blocks: usize) {
    core.entities.cover(block + 1);
    // A size hint is not to be trusted with more than the world can hold, or than is prudent.
    let expected_blocks =
        expected_blocks.min(core.slots.limit() / BLOCK + 1).min(MOST_BLOCKS_AHEAD);
    for component in components.iter() {
        let (column, edit) = core.edit(component);
        if column.entry(block).mask == 0 {
            column.expect(expected_blocks);
        }
        // SAFETY: the caller's promise.
        unsafe { column.open(&column.info().placement, block, edit.entities) };
    }
}

const MOST_BLOCKS_AHEAD: usize = 1 << 14;

/// # Safety
///
/// `slots` are free slots of the opened block, in which every component has been filled.
unsafe fn commit_block(core: &mut Core, components: &Members, block: usize, slots: u64) {
    core.slots.claim(block, slots, slots.count_ones());
    core.entities.revive(block, slots, slots.count_ones() as usize);
    for component in components.iter() {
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
        let data = column.entry(self.block).data;
        // SAFETY: the block is open in every column of the bundle, and the slot is free.
        unsafe {
            column.fill(&const { Placement::of::<T>() }, data, self.slot, (&raw const value).cast())
        };
    }

    fn put_part(&mut self, _: Part<W>) {
        unreachable!("a uniform bundle has no run-time parts");
    }
}

/// The entities of a batch spawn, in order. They exist whether or not this is used.
pub struct Spawned<'w>(Source<'w>);

enum Source<'w> {
    Blocks {
        entities: &'w Entities,
        runs: slice::Iter<'w, (usize, u64)>,
        current: (usize, Ones),
        count: usize,
    },
    List(vec::IntoIter<Entity>),
}

impl Iterator for Spawned<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        match &mut self.0 {
            Source::Blocks { entities, runs, current: (block, slots), count } => loop {
                if let Some(slot) = slots.next() {
                    *count -= 1;
                    return Some(entities.handle(*block * BLOCK + slot));
                }
                (*block, slots.0) = *runs.next()?;
            },
            Source::List(entities) => entities.next(),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.0 {
            Source::Blocks { count, .. } => (*count, Some(*count)),
            Source::List(entities) => entities.size_hint(),
        }
    }
}

impl ExactSizeIterator for Spawned<'_> {}
impl FusedIterator for Spawned<'_> {}

impl fmt::Debug for Spawned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawned").field("len", &self.len()).finish()
    }
}
