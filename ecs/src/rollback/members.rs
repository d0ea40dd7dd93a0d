//! The const tables in which `world!` and `group!` say what is rolled back.

use alloc::boxed::Box;
use core::mem::ManuallyDrop;
use core::ptr;

use super::part::Part;
use crate::access::{Mode, Traits, Use};
use crate::component::{Component, Form};
use crate::rollback::value::{AnyRollback, Cast, Digest, Rollback};
use crate::schedule::{Planned, Progress, ScheduleState, Standalone, Step, SystemSet};
use crate::schema::{EventIn, In, Marked, ResourceIn, refuse};
use crate::storage::{Channel, Column, Copier, WorldInfo};
use crate::util::bits::Ones;
use crate::world::{Store, World};

/// A world that is marked `#[rollback]`.
///
/// # Safety
///
/// Only `world!` may implement this trait: the rows are of this world, and its columns record
/// their writes.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` does not declare rollback",
    note = "write `#[rollback]` above `struct {Self}` in its `world!`"
)]
pub unsafe trait WorldMembers: World {
    /// The world's own members, then those of its groups.
    const MEMBERS: &'static [Members];
    /// What [`copiers`] makes of them.
    const COPIERS: &'static [Option<Copier>];
}

/// A group that is marked `#[rollback]`, in the world `W`.
///
/// # Safety
///
/// Only `group!` may implement this trait: the rows are of `W`.
#[diagnostic::on_unimplemented(
    message = "the group `{Self}` does not declare rollback",
    label = "cannot be rolled back",
    note = "write `#[rollback]` above it in its `group!`, or list it as `#[rollback(skip)] {Self}`"
)]
pub unsafe trait GroupMembers<W> {
    /// The group's members.
    const MEMBERS: Members;
}

/// The members of a world or a group that are not skipped.
#[derive(Clone, Copy)]
pub struct Members {
    /// The components.
    pub columns: &'static [ColumnRow],
    /// The resources and events.
    pub shared: &'static [SharedRow],
}

/// A component that is rolled back.
pub struct ColumnRow {
    pub(super) index: usize,
    pub(super) copier: Copier,
    /// Adds the values of one block of the column.
    pub(super) digest: fn(&Column, block: usize, &Digest<'_>) -> u64,
}

impl ColumnRow {
    /// The row of `T` in the world `W`.
    #[track_caller]
    pub const fn new<W, T: In<W> + Rollback>() -> Self {
        let is_bitwise = T::BITWISE.get();
        if matches!(T::FORM, Form::Fields(_)) && !is_bitwise {
            let advice = "` is stored field by field, so it can be rolled back only if its fields \
                          are plain data: remove `soa`, or list it with `#[rollback(skip)]`";
            refuse(&[&["`", T::NAME, advice]]);
        }
        // SAFETY: these are `T`'s functions, and `Bitwise` is proof of what it says.
        let copier = unsafe { Copier::new::<T>(is_bitwise, duplicate::<T>, assign::<T>) };
        Self { index: T::INDEX, copier, digest: digest_block::<T> }
    }
}

unsafe fn duplicate<T: Rollback>(source: *const u8, sink: &mut dyn FnMut(*const u8)) {
    // SAFETY: the caller passes a `T`.
    let copy = ManuallyDrop::new(unsafe { &*source.cast::<T>() }.duplicate());
    sink((&raw const copy).cast());
}

unsafe fn assign<T: Rollback>(target: *mut u8, source: *const u8) {
    // SAFETY: the caller passes two `T`s, of which `target` is not borrowed.
    unsafe { (*target.cast::<T>()).assign(&*source.cast()) }
}

fn digest_block<T: Component + Rollback>(
    column: &Column,
    block: usize,
    digest: &Digest<'_>,
) -> u64 {
    assert!(column.is_of::<T>() && (T::BITWISE.get() || !matches!(T::FORM, Form::Fields(_))));
    let entry = column.entry(block);
    digest.apart(|digest| {
        for slot in Ones(entry.mask) {
            digest.write_u64(slot as u64);
            // SAFETY: the slot holds a `T`. If that is stored field by field it is bitwise,
            // which makes a copy as harmless as `Copy` does.
            unsafe { entry.with_value(slot, |value: &T| value.digest(digest)) }
        }
    })
}

/// A resource or an event type that is rolled back.
pub struct SharedRow {
    index: usize,
    offset: usize,
    part: fn(&'static str) -> Part,
    cast: Cast,
}

impl SharedRow {
    /// The row of the resource `T` in the world `W`.
    pub const fn resource<W, T: ResourceIn<W> + Rollback>() -> Self {
        let (index, offset) = (T::PLACE.index, T::PLACE.offset);
        let cast = if T::PLACE.is_tracked { Cast::to::<Marked<T>>() } else { Cast::to::<T>() };
        Self { index, offset, part: Part::Resource, cast }
    }

    /// The row of the event `E` in the world `W`.
    pub const fn event<W, E: EventIn<W> + Rollback>() -> Self {
        let (index, offset) = (E::PLACE.index, E::PLACE.offset);
        Self { index, offset, part: Part::Event, cast: Cast::to::<Channel<E>>() }
    }
}

/// The resources and event channels that are rolled back.
pub(super) fn shared<W: WorldMembers>(
    store: &Store<W>,
) -> impl Iterator<Item = (Part, &dyn AnyRollback)> {
    W::MEMBERS.iter().flat_map(|members| members.shared).map(|row| {
        // SAFETY: the world has the row's type at its offset, and stays borrowed.
        let value = unsafe { &*row.cast.at(store.pointers().1.as_ptr(), row.offset) };
        ((row.part)(W::INFO.shared[row.index].name), value)
    })
}

/// Assigns copies of what [`shared`] yields, in its order.
pub(super) fn assign_shared<W: WorldMembers>(
    store: &mut Store<W>,
    copies: &[Box<dyn AnyRollback>],
) {
    let shared = store.raw().shared.as_ptr();
    for (row, copy) in W::MEMBERS.iter().flat_map(|members| members.shared).zip(copies) {
        // SAFETY: the world has the row's type at its offset, and is borrowed exclusively.
        unsafe { &mut *row.cast.at(shared, row.offset) }.assign_any(&**copy);
    }
}

/// The copier of each of a world's `N` components, or `None` if it is skipped.
#[track_caller]
pub const fn copiers<const N: usize>(
    world: &WorldInfo,
    mut members: &[Members],
) -> [Option<Copier>; N] {
    let mut copiers = [None; N];
    while let [first, rest @ ..] = members {
        let mut rows = first.columns;
        while let [row, rest @ ..] = rows {
            copiers[row.index] = Some(row.copier);
            rows = rest;
        }
        members = rest;
    }
    let mut component = 0;
    while component < N {
        let info = &world.components[component];
        if let Some(wiring) = info.wiring
            && (wiring.relation.is_some() || wiring.links.is_some())
            && copiers[component].is_none()
        {
            let advice = "` cannot be skipped, since a restore could remove its targets: derive \
                          `Rollback` for it, and remove `#[rollback(skip)]`";
            refuse(&[&["the relation `", info.name, advice]]);
        }
        component += 1;
    }
    copiers
}

/// Refuses a schedule in which a system's `Local` would silently stay as it is.
#[track_caller]
pub const fn check_locals(mut steps: &[Step]) {
    while let [step, rest @ ..] = steps {
        check_locals(step.inside);
        if let Some(splice) = step.splice {
            check_locals(splice.steps);
        }
        if let Some(routine) = step.routine()
            && !routine.contents.is_declared()
        {
            let advice = "` has a plain `Local<T>`, in a schedule that is rolled back: write \
                          `Local<T, Restored>`, or `Local<T, Skipped>` for scratch space";
            refuse(&[&["the system `", step.name, advice]]);
        }
        steps = rest;
    }
}

impl<T: Rollback> Rollback for Marked<T> {
    fn duplicate(&self) -> Self {
        Self { value: self.value.duplicate(), changed: self.changed }
    }

    fn assign(&mut self, source: &Self) {
        self.value.assign(&source.value);
        self.changed = source.changed;
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.value.digest(digest);
    }
}

impl<S: SystemSet<W, C> + 'static, W: World, C: ?Sized> Rollback for Standalone<S, W, C> {
    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        copy.assign(self);
        copy
    }

    fn assign(&mut self, source: &Self) {
        const { check_locals(S::STEPS) };
        // SAFETY: both are of `S`.
        unsafe { assign_progress(&mut self.progress, &source.progress) };
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        add_progress(&self.progress, digest);
    }
}

impl<S: Planned> Rollback for ScheduleState<S> {
    fn duplicate(&self) -> Self {
        let mut copy = Self::default();
        copy.assign(self);
        copy
    }

    fn assign(&mut self, source: &Self) {
        // SAFETY: both are of `S`.
        unsafe { assign_progress(&mut self.0, &source.0) };
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        add_progress(&self.0, digest);
    }
}

/// # Safety
///
/// Both are of one schedule.
unsafe fn assign_progress(target: &mut Progress, source: &Progress) {
    target.next = source.next;
    for ((node, target), source) in source.nodes.iter().zip(&mut target.states).zip(&source.states)
    {
        target.lookback.copy_from(&source.lookback);
        if let (Some(routine), Some(target), Some(source)) =
            (node.step.routine(), target.params.as_deref_mut(), source.params.as_deref())
        {
            let (target, source) = (ptr::from_mut(target).cast(), ptr::from_ref(source).cast());
            // SAFETY: both are states of this routine, which has such a value at the offset.
            routine.contents.for_each(0, &mut |offset, cast| unsafe {
                (*cast.at(target, offset)).assign_any(&*cast.at(source, offset));
            });
        }
    }
}

fn add_progress(progress: &Progress, digest: &mut Digest<'_>) {
    progress.next.digest(digest);
    for (node, state) in progress.nodes.iter().zip(&progress.states) {
        let Some(routine) = node.step.routine() else { continue };
        if let Some(params) = state.params.as_deref() {
            // SAFETY: it is a state of this routine, which has such a value at the offset.
            routine.contents.for_each(0, &mut |offset, cast| unsafe {
                (*cast.at(ptr::from_ref(params).cast(), offset)).add_to(digest);
            });
        }
        if node.has(Traits::READS_MARKS) {
            for position in 0..routine.access.len() {
                if let Use::Component(component, Mode::Marks) = routine.access.get(position).what {
                    add_news(component, state.lookback.since(digest.world.tick), digest);
                }
            }
        }
    }
}

/// Adds which values are new or changed to a system. That is all it can observe of the marks, and
/// unlike their ticks it does not depend on how often other schedules have run.
fn add_news(component: usize, since: u64, digest: &mut Digest<'_>) {
    let world = digest.world;
    let (Some(column), Some(Some(_))) =
        (world.columns.get(component), world.copiers.get(component))
    else {
        return;
    };
    for news in column.occupied_blocks().filter_map(|block| column.news(block, since)) {
        news.digest(digest);
    }
}
