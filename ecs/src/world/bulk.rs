//! Edits of many entities, a block at a time: batch spawns, and edits by query.
//!
//! An edit by query leaves the world as a loop over the matches would. It is such a loop wherever
//! a reaction could tell the difference.

use alloc::vec::Vec;
use core::iter;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop, MaybeUninit};

use super::bundle::{Bundle, Part, Sink};
use super::spawned::Spawned;
use super::store::{Store, full};
use crate::access::{Access, Traits, Use};
use crate::entity::{BLOCK, Entity, Slot};
use crate::query::{QueryFilter, SystemParamIn};
use crate::schema::{In, Schema, check_bundle, refuse};
use crate::storage::{Block, ColumnLayout, Core};
use crate::system::Checked;
use crate::util::bits::lowest;
use crate::util::guard::Guard;

pub(super) fn spawn_batch<W: Schema, B: Bundle<W>>(
    store: &mut Store<W>,
    bundles: impl Iterator<Item = B>,
) -> Spawned<'_> {
    let mut bundles = bundles.fuse();
    if const { !B::UNIFORM && Store::<W>::WIRED } {
        let handles = bundles.map(|bundle| store.spawn(bundle)).collect();
        store.core_mut().batch.clear();
        return Spawned::new(store.core(), handles);
    }
    store.core_mut().batch.clear();
    while let Some(first) = bundles.next() {
        if const { Members::fit::<W, B>() } {
            spawn_block(store, first, &mut bundles);
        } else {
            let entity = store.spawn(first);
            let slot = store.core().entities.slot_of(entity.index());
            store.core_mut().batch.push((slot.block(), slot.bit()));
        }
    }
    Spawned::new(store.core(), Vec::new())
}

/// Spawns bundles that [fit](Members::fit) until they or the free slots of one block run out.
#[inline]
fn spawn_block<W: Schema, B: Bundle<W>>(
    store: &mut Store<W>,
    first: B,
    rest: &mut impl Iterator<Item = B>,
) {
    let core = store.core_mut();
    let expected_blocks = rest.size_hint().0 / BLOCK + 1;
    let Some((block, free)) = core.allocator.open(first.kind()) else {
        full(core.allocator.limit())
    };
    core.entities.cover(block + 1);
    let create = |core: &mut Core, slots: u64| {
        core.allocator.claim(block, slots, slots.count_ones());
        core.entities.mark_alive(block, slots, slots.count_ones() as usize);
        core.batch.push((block, slots));
    };
    // SAFETY: free slots have no values, and `create` makes them alive.
    unsafe { fill_block(store, (block, free), expected_blocks, first, rest, create) };
}

/// Writes `first` and then `rest` into `slots` of a block, until either runs out or `rest` panics.
/// `finish` is told which slots were filled.
///
/// # Safety
///
/// The bundles [fit](Members::fit). There are some `slots`, which lack all of their components, and
/// those that `finish` gets are alive afterwards.
#[inline(always)]
unsafe fn fill_block<W: Schema, B: Bundle<W>>(
    store: &mut Store<W>,
    (block, slots): (usize, u64),
    expected_blocks: usize,
    first: B,
    rest: &mut impl Iterator<Item = B>,
    finish: impl Fn(&mut Core, u64),
) {
    let (core, components) = (store.core_mut(), const { &Members::of(&B::ACCESS) }.as_slice());
    let mut blocks = [MaybeUninit::uninit(); Members::MOST];
    for (entry, &component) in blocks.iter_mut().zip(components) {
        // SAFETY: `first` is written at once, and the guard commits it.
        entry.write(unsafe { open(core, component, block, expected_blocks) });
    }
    let mut filling = Guard::new((core, 0), |(core, filled)| {
        finish(core, *filled);
        // SAFETY: every component has been filled in these slots, which are now alive.
        unsafe { commit(core, components, block, *filled) };
    });
    let (core, filled) = &mut *filling;
    let mut write = |bundle: B, slot| {
        bundle.unpack(&mut Filler::<W> { core, blocks: &blocks, slot, world: PhantomData });
    };
    let first_slot = slots.trailing_zeros() as usize;
    write(first, first_slot);
    *filled = 1 << first_slot;
    // A counted loop vectorises, and for a tag it vanishes.
    if slots == !0 {
        let mut count = Guard::new(1, |count| *filled = lowest(*count));
        while *count < BLOCK
            && let Some(bundle) = rest.next()
        {
            write(bundle, *count);
            *count += 1;
        }
    } else {
        let mut left = Guard::new(slots & !*filled, |left| *filled = slots & !*left);
        for _ in 1..slots.count_ones() {
            let Some(bundle) = rest.next() else { return };
            write(bundle, left.trailing_zeros() as usize);
            *left &= *left - 1;
        }
        *left = 0;
    }
}

/// # Safety
///
/// [`commit`] follows, with at least one slot.
#[inline]
unsafe fn open(core: &mut Core, component: usize, block: usize, expected_blocks: usize) -> Block {
    let (column, edit) = core.edit(component);
    if column.mask(block) == 0 {
        column.expect(expected_blocks);
    }
    // SAFETY: the layout is the column's, and a value is committed next.
    unsafe { column.open(&column.info().layout, block, edit.entities) }
}

/// # Safety
///
/// In these live slots of an open block, every component has been filled.
#[inline]
unsafe fn commit(core: &mut Core, components: &[usize], block: usize, slots: u64) {
    for &component in components {
        let (column, edit) = core.edit(component);
        // SAFETY: the layout is the column's, and the slots are alive and filled.
        unsafe { column.commit(&column.info().layout, block, slots, edit.clock.tick) };
    }
}

/// The components of a uniform bundle.
struct Members {
    components: [usize; Self::MOST],
    len: usize,
}

impl Members {
    /// Larger bundles are written one by one.
    const MOST: usize = 32;

    /// Whether `B` can be written straight into blocks.
    const fn fit<W, B: Bundle<W>>() -> bool {
        B::UNIFORM && B::ACCESS.len() <= Self::MOST
    }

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

/// Writes a uniform bundle into a slot of an open block.
struct Filler<'w, W> {
    core: &'w mut Core,
    /// The block in the column of each component that is still to come.
    blocks: &'w [MaybeUninit<Block>],
    slot: usize,
    world: PhantomData<W>,
}

impl<W> Sink<W> for Filler<'_, W> {
    #[inline(always)]
    fn put<T: In<W>>(&mut self, value: T) {
        let (column, value) = (&mut self.core.columns[T::INDEX], ManuallyDrop::new(value));
        let layout = &const { ColumnLayout::of::<T>() };
        // SAFETY: a uniform bundle gives its components in the declared order, and the block was
        // opened for each. The slot is empty.
        unsafe {
            column.fill(layout, self.blocks[0].assume_init(), self.slot, (&raw const value).cast())
        };
        self.blocks = &self.blocks[1..];
    }

    fn put_part(&mut self, _: Part<W>) {
        unreachable!("a uniform bundle has no run-time parts");
    }

    fn put_child<B: Bundle<W>>(&mut self, _: usize, _: B) {
        unreachable!("a uniform bundle has no children");
    }
}

/// Proof that the filter `F` can choose the entities of an edit, and that `B` is a proper bundle.
pub(crate) struct Selection<W, F, B = ()>(Checked<W, ((), F)>, PhantomData<fn() -> B>);

impl<W: Schema, F: QueryFilter + SystemParamIn<W>, B: Bundle<W>> Selection<W, F, B> {
    #[track_caller]
    pub(crate) const fn new() -> Self {
        check_bundle(&B::ACCESS, W::INFO);
        if F::ACCESS.has(Traits::READS_MARKS) {
            let advice = "it has no last run to look back to: loop over a system's `Query` instead";
            refuse(&[&["an edit by query cannot take `Added` or `Changed`, since ", advice]]);
        }
        Self(Checked::query(), PhantomData)
    }

    pub(crate) fn insert(self, store: &mut Store<W>, bundle: B) -> usize
    where
        B: Clone,
    {
        self.with_matches(store, |store, matches| {
            if const { !Members::fit::<W, B>() } {
                return each(store, matches, |store, entity| {
                    store.insert_if_alive(entity, bundle.clone())
                });
            }
            let components = const { &Members::of(&B::ACCESS) }.as_slice();
            for (position, &(block, slots)) in matches.iter().enumerate() {
                let columns = &store.core().columns;
                let holders =
                    components.iter().fold(0, |any, &c| any | columns[c].mask(block)) & slots;
                if slots != holders {
                    let (vacant, expected) = ((block, slots & !holders), matches.len() - position);
                    let note = |core: &mut Core, slots| {
                        if components.iter().any(|&c| !core.columns[c].is_skipped) {
                            core.entities.backlog.note_all(block, slots);
                        }
                    };
                    let rest = &mut iter::repeat_with(|| bundle.clone());
                    // SAFETY: the bundle fits, and the slots are alive and have none of it.
                    unsafe { fill_block(store, vacant, expected, bundle.clone(), rest, note) };
                }
                for slot in Slot::each(block, holders) {
                    store.insert_if_alive(store.core().entities.handle(slot), bundle.clone());
                }
            }
        })
    }

    pub(crate) fn remove(self, store: &mut Store<W>) -> usize {
        self.with_matches(store, |store, matches| {
            let columns = &store.core().columns;
            if B::ACCESS.components().any(|component| columns[component].info().wiring.is_some()) {
                return each(store, matches, |store, entity| _ = store.try_discard::<B>(entity));
            }
            for component in B::ACCESS.components() {
                let (column, edit) = store.core_mut().edit(component);
                matches.iter().for_each(|&(block, slots)| column.discard_all(block, slots, edit));
            }
        })
    }

    pub(crate) fn despawn(self, store: &mut Store<W>) -> usize {
        self.with_matches(store, |store, matches| {
            let core = store.core_mut();
            if Store::<W>::WIRED
                && matches.iter().any(|&(block, slots)| core.is_wired(block, slots))
            {
                return each(store, matches, |store, entity| _ = store.raw().despawn(entity, true));
            }
            matches.iter().for_each(|&(block, slots)| core.destroy_all(block, slots));
        })
    }

    /// Finds the blocks and slots that match before `edit` changes any, and counts them.
    fn with_matches(
        self,
        store: &mut Store<W>,
        edit: impl FnOnce(&mut Store<W>, &[(usize, u64)]),
    ) -> usize {
        let mut matches = mem::take(&mut store.core_mut().batch);
        matches.clear();
        matches.extend(self.0.of_exclusive(store).masks());
        let mut lent = Guard::new((store, matches), |(store, matches)| {
            mem::swap(&mut store.core_mut().batch, matches);
        });
        let (store, matches) = &mut *lent;
        edit(store, matches);
        matches.iter().map(|(_, slots)| slots.count_ones() as usize).sum()
    }
}

/// Edits the matches one by one. They go by handle, since a reaction may despawn or move them.
fn each<W: Schema>(
    store: &mut Store<W>,
    matches: &[(usize, u64)],
    mut edit: impl FnMut(&mut Store<W>, Entity),
) {
    let slots = matches.iter().flat_map(|&(block, slots)| Slot::each(block, slots));
    if Store::<W>::WIRED {
        let mut handles = mem::take(&mut store.core_mut().handles);
        handles.extend(slots.map(|slot| store.core().entities.handle(slot)));
        handles.drain(..).for_each(|entity| edit(store, entity));
        store.core_mut().handles = handles;
    } else {
        slots.for_each(|slot| edit(store, store.core().entities.handle(slot)));
    }
}
