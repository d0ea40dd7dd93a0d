//! Finding out at compile time which optional traits a concrete type has.
//!
//! An inherent constant wins over a trait's, but only where its bounds hold. So
//! `Probe::<T>::CLONE` is a function for a `T` that is `Clone`, and `None` for any other.

use alloc::boxed::Box;
use core::any::Any;
use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use crate::component::{Component, Form};
use crate::entity::Entity;
use crate::storage::{Block, Column, ColumnLayout};

/// What can be done with a component beyond storing it.
#[derive(Clone, Copy)]
pub struct Abilities {
    clone: Option<CloneFn>,
    debug: Option<DebugFn>,
}

/// For both, the slot has a value, and an `soa` component is `Copy`.
type CloneFn = unsafe fn(&Column, Entity) -> Box<dyn Any>;
type DebugFn = unsafe fn(&Column, Entity, &mut fmt::Formatter<'_>) -> fmt::Result;

impl Abilities {
    /// Takes what the probe found for a component.
    pub const fn new(
        clone: Option<CloneFn>,
        debug: Option<DebugFn>,
        form: Form,
        is_copy: bool,
    ) -> Self {
        // A reference to scattered fields needs a copy, which only `Copy` makes harmless.
        if matches!(form, Form::Fields(_)) && !is_copy {
            return Self { clone: None, debug: None };
        }
        Self { clone, debug }
    }

    pub(crate) fn is_debug(&self) -> bool {
        self.debug.is_some()
    }

    /// A clone of the value in the entity's slot, if there is one and it can be cloned.
    pub(crate) fn clone_value(self, column: &Column, entity: Entity) -> Option<Box<dyn Any>> {
        let clone = self.clone.filter(|_| column.has(entity))?;
        // SAFETY: the slot has a value, and `new` kept the function.
        Some(unsafe { clone(column, entity) })
    }

    /// The value in the entity's slot, if there is one and it is `Debug`.
    pub(crate) fn debug_value(self, column: &Column, entity: Entity) -> Option<impl fmt::Debug> {
        let debug = self.debug.filter(|_| column.has(entity))?;
        // SAFETY: the slot has a value while the column is borrowed, and `new` kept the function.
        Some(fmt::from_fn(move |f| unsafe { debug(column, entity, f) }))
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
    /// How it is stored. Asked here so that a missing derive is not reported once more.
    const FORM: Form = Form::Dense;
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

impl<T: Component> Probe<T> {
    /// See [`Lacks`].
    pub const FORM: Form = T::FORM;
}

impl<T: Component + Clone> Probe<T> {
    /// See [`Lacks`].
    pub const CLONE: Option<CloneFn> = Some(clone::<T>);
}

impl<T: Component + fmt::Debug> Probe<T> {
    /// See [`Lacks`].
    pub const DEBUG: Option<DebugFn> = Some(debug::<T>);
}

unsafe fn clone<T: Component + Clone>(column: &Column, entity: Entity) -> Box<dyn Any> {
    assert!(column.is_of::<T>());
    // SAFETY: the caller's promise, and it is `T`'s column.
    Box::new(unsafe { with_value(column.entry(entity.block()), entity.offset(), T::clone) })
}

unsafe fn debug<T: Component + fmt::Debug>(
    column: &Column,
    entity: Entity,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    assert!(column.is_of::<T>());
    // SAFETY: the caller's promise, and it is `T`'s column.
    unsafe { with_value(column.entry(entity.block()), entity.offset(), |value: &T| value.fmt(f)) }
}

/// Shows `read` the value in a slot, however it is stored.
///
/// # Safety
///
/// The slot of this entry of `T`'s column is present, and not being written. If `T` is stored
/// field by field, it is `Copy`.
pub(crate) unsafe fn with_value<T: Component, R>(
    entry: Block,
    slot: usize,
    read: impl FnOnce(&T) -> R,
) -> R {
    // SAFETY: the caller's promise.
    unsafe {
        if const { matches!(T::FORM, Form::Fields(_)) } {
            let mut copy = MaybeUninit::<T>::uninit();
            entry.read(&const { ColumnLayout::of::<T>() }, slot, copy.as_mut_ptr().cast());
            read(copy.assume_init_ref())
        } else {
            read(&*entry.value::<T>(slot))
        }
    }
}
