//! Finding out at compile time which optional traits a concrete type has.
//!
//! An inherent constant wins over a trait's, but only where its bounds hold. So
//! `Probe::<T>::CLONE` is a function for a `T` that is `Clone`, and `None` for any other.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use super::schema::EventIn;
use crate::component::{Component, EntityFields, Handles};
use crate::entity::{Entity, Located, Slot};
use crate::error::SkippedCommand;
use crate::storage::{Column, Edit, SwapSkipped};

/// What can be done with a component beyond storing it.
#[derive(Clone, Copy)]
pub struct Abilities {
    clone: Option<CloneFn>,
    pub(crate) debug: Option<DebugFn>,
    /// Moves a value out of its column.
    pub(crate) take: fn(&mut Column, Located, Edit<'_>) -> Option<Box<dyn Any>>,
    /// `None` if it names handles that cannot be reached.
    pub(crate) map_handles: Option<MapFn<dyn Any>>,
    /// Whether it is `Data` or names handles, and so is not for a hook to make afresh.
    pub(crate) is_state: bool,
    pub(crate) swap_skipped: Option<SwapSkipped>,
}

/// What probes have found out about a component. See [`Lacks`].
#[allow(missing_docs)]
pub struct Findings {
    pub clone: Option<CloneFn>,
    pub debug: Option<DebugFn>,
    pub entity_fields: Option<MapFn<dyn Any>>,
    pub typed_handles: Option<MapFn<dyn Any>>,
    pub is_data: bool,
    pub swap_skipped: Option<SwapSkipped>,
}

/// A generic component whose arguments implement `EntityFields`, and so may be handles.
pub trait TypedHandles {
    /// Replaces the handles in its fields.
    fn __map_handles(&mut self, map: &mut dyn FnMut(Entity) -> Entity);
}

/// Replaces the handles in a value.
type MapFn<T> = fn(&mut T, &mut dyn FnMut(Entity) -> Entity);
type CloneFn = fn(&Column, Slot) -> Option<Box<dyn Any>>;
type DebugFn = fn(&Column, Slot, &mut fmt::Formatter<'_>) -> Option<fmt::Result>;

impl Abilities {
    pub(crate) const fn of<T: Component>(found: Findings) -> Self {
        let Findings { clone, debug, entity_fields, typed_handles, is_data, swap_skipped } = found;
        let entity_fields = if entity_fields.is_some() { entity_fields } else { typed_handles };
        let map_handles: Option<MapFn<dyn Any>> = match (entity_fields, T::HANDLES) {
            (Some(_), _) | (None, Handles::Unreachable) => entity_fields,
            _ => Some(|value, map| {
                value.downcast_mut().into_iter().for_each(|value| T::__map_handles(value, map))
            }),
        };
        let is_state = is_data || !matches!(T::HANDLES, Handles::Unnamed);
        let take = |column: &mut Column, at, edit: Edit<'_>| -> Option<Box<dyn Any>> {
            Some(Box::new(column.take::<T>(at, edit)?))
        };
        Self { clone, debug, take, map_handles, is_state, swap_skipped }
    }

    /// A clone of the value in the slot, if there is one and it can be cloned.
    pub(crate) fn clone_value(self, column: &Column, slot: Slot) -> Option<Box<dyn Any>> {
        self.clone.filter(|_| column.info().is_readable())?(column, slot)
    }

    /// The value in the slot, if there is one and it is `Debug`.
    pub(crate) fn debug_value(self, column: &Column, slot: Slot) -> Option<impl fmt::Debug> {
        let debug = self.debug.filter(|_| column.info().is_readable() && column.has(slot))?;
        Some(fmt::from_fn(move |f| debug(column, slot, f).unwrap_or(Ok(()))))
    }
}

/// Asks questions about `T`.
pub struct Probe<T>(PhantomData<T>);

/// The answers for a type that lacks the trait in question.
pub trait Lacks {
    /// Whether the type is `Send` and `Sync`.
    const THREAD_SAFE: bool = false;
    /// Whether the type is `Copy`.
    const COPY: bool = false;
    /// Its `Clone`.
    const CLONE: Option<CloneFn> = None;
    /// Its `Debug`.
    const DEBUG: Option<DebugFn> = None;
    /// Its `EntityFields`.
    const ENTITY_FIELDS: Option<MapFn<dyn Any>> = None;
    /// Its [`TypedHandles`].
    const TYPED_HANDLES: Option<MapFn<dyn Any>> = None;
    /// Exchanges the fields that serde skips.
    const SWAP_SKIPPED: Option<SwapSkipped> = None;
    /// Whether it is `Data`.
    const IS_DATA: bool = false;
    /// Where a world has the channel of `SkippedCommand`s.
    const SKIPPED_COMMANDS: Option<usize> = None;
}

impl<T> Lacks for Probe<T> {}

impl<T: Send + Sync> Probe<T> {
    /// See [`Lacks`].
    pub const THREAD_SAFE: bool = true;
}

impl<T: Copy> Probe<T> {
    /// See [`Lacks`].
    pub const COPY: bool = true;
}

impl<T: Component + Clone> Probe<T> {
    /// See [`Lacks`].
    pub const CLONE: Option<CloneFn> = Some(clone::<T>);
}

impl<T: Component + fmt::Debug> Probe<T> {
    /// See [`Lacks`].
    pub const DEBUG: Option<DebugFn> = Some(debug::<T>);
}

impl<T: EntityFields + 'static> Probe<T> {
    /// See [`Lacks`].
    pub const ENTITY_FIELDS: Option<MapFn<dyn Any>> = Some(|value, map| {
        value.downcast_mut().into_iter().for_each(|value| T::map_entities(value, map))
    });
}

impl<T: TypedHandles + 'static> Probe<T> {
    /// See [`Lacks`].
    pub const TYPED_HANDLES: Option<MapFn<dyn Any>> = Some(|value, map| {
        value.downcast_mut().into_iter().for_each(|value| T::__map_handles(value, map))
    });
}

impl<W> Probe<W>
where
    SkippedCommand: EventIn<W>,
{
    /// See [`Lacks`].
    pub const SKIPPED_COMMANDS: Option<usize> = Some(SkippedCommand::PLACE.offset);
}

/// Asks whether the field of a component implements `EntityFields`.
pub struct ProbeHandles<T>(PhantomData<T>);

/// The answer for a field that does not.
pub trait LacksHandles<T> {
    /// Replaces its handles.
    const MAP: Option<MapFn<T>> = None;
}

impl<T> LacksHandles<T> for ProbeHandles<T> {}

impl<T: EntityFields> ProbeHandles<T> {
    /// See [`LacksHandles`].
    pub const MAP: Option<MapFn<T>> = Some(T::map_entities);
}

fn clone<T: Component + Clone>(column: &Column, slot: Slot) -> Option<Box<dyn Any>> {
    Some(Box::new(column.read(slot, T::clone)?))
}

fn debug<T: Component + fmt::Debug>(
    column: &Column,
    slot: Slot,
    f: &mut fmt::Formatter<'_>,
) -> Option<fmt::Result> {
    column.read(slot, |value: &T| value.fmt(f))
}
