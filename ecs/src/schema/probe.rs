//! Finding out at compile time which optional traits a concrete type has.
//!
//! An inherent constant wins over a trait's, but only where its bounds hold. So
//! `Probe::<T>::CLONE` is a function for a `T` that is `Clone`, and `None` for any other.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;

use crate::component::Component;
use crate::entity::Slot;
use crate::storage::Column;

/// What can be done with a component beyond storing it.
#[derive(Clone, Copy)]
pub struct Abilities {
    /// Its `Clone`.
    pub clone: Option<CloneFn>,
    /// Its `Debug`.
    pub debug: Option<DebugFn>,
}

type CloneFn = fn(&Column, Slot) -> Option<Box<dyn Any>>;
type DebugFn = fn(&Column, Slot, &mut fmt::Formatter<'_>) -> Option<fmt::Result>;

impl Abilities {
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
