//! What else a [`Probe`] finds out, of types that are [`Data`].

use std::any::Any;
use std::boxed::Box;
use std::marker::PhantomData;

use super::Data;
use super::handles::{ErasedFields, TypedFields};
use super::names::Names;
use super::table::{ComponentVisitor, ResourceVisitor};
use crate::component::{Component, Form};
use crate::schema::Probe;
use crate::schema::{In, ResourceIn, Schema};
use crate::storage::SwapSkipped;

/// Makes clones of one value.
pub trait Prototype: Send + Sync {
    /// Makes one.
    fn make(&self) -> Box<dyn Any>;
}

impl<T: Clone + Send + Sync + 'static> Prototype for T {
    fn make(&self) -> Box<dyn Any> {
        Box::new(self.clone())
    }
}

/// Turns a value into its [`Prototype`].
pub type Share<T> = fn(T) -> Box<dyn Prototype>;

/// A type's `PartialEq`.
pub type Equal<T> = fn(&T, &T) -> bool;

/// The answers for a type that lacks the trait in question.
pub trait LacksData<T> {
    /// Its `Default`.
    const DEFAULT: Option<fn() -> T> = None;
    /// Its `Clone`, if it can also be shared between threads.
    const PROTOTYPE: Option<Share<T>> = None;
    /// Its `PartialEq`.
    const EQ: Option<Equal<T>> = None;
    /// Its [`TypedFields`].
    const TYPED_FIELDS: Option<ErasedFields> = None;
    /// Its names, if it is a component and `Data`.
    const NAMES: Option<Names> = None;
    /// Its names, if it is `Data`.
    const STATE_NAMES: Option<Names> = None;
}

impl<T> LacksData<T> for Probe<T> {}

impl<T: Default> Probe<T> {
    /// See [`LacksData`].
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: Clone + Send + Sync + 'static> Probe<T> {
    /// See [`LacksData`].
    pub const PROTOTYPE: Option<Share<T>> = Some(|value| Box::new(value));
}

impl<T: PartialEq> Probe<T> {
    /// See [`LacksData`].
    pub const EQ: Option<Equal<T>> = Some(T::eq);
}

impl<T: TypedFields + 'static> Probe<T> {
    /// See [`LacksData`].
    pub const TYPED_FIELDS: Option<ErasedFields> = Some(ErasedFields::of::<T>());
}

impl<T: Component + Data> Probe<T> {
    /// See [`Lacks`](crate::schema::Lacks).
    pub const IS_DATA: bool = true;

    /// See [`Lacks`](crate::schema::Lacks).
    pub const SWAP_SKIPPED: Option<SwapSkipped> = match (T::SWAP_SKIPPED, T::FORM) {
        (None, _) | (_, Form::Fields(_)) => None,
        _ => Some(|column, slot, tick, other| {
            T::SWAP_SKIPPED?(column.get_mut(slot, tick)?, other.downcast_mut()?);
            Some(())
        }),
    };

    /// See [`LacksData`].
    pub const NAMES: Option<Names> = Some(Names::of::<T>());
}

impl<T: Data> Probe<T> {
    /// See [`LacksData`].
    pub const STATE_NAMES: Option<Names> = Some(Names::of::<T>());
}

/// The answer for a state that is not [`Data`].
pub trait OpaqueState<W: Schema, V: ResourceVisitor<W>> {
    /// Calls the visitor with the resource's type.
    const VISIT_STATE: Option<fn(V) -> V::Output> = None;
}

impl<T, W: Schema, V: ResourceVisitor<W>> OpaqueState<W, V> for VisitProbe<T, W, V> {}

impl<T: Data + ResourceIn<W>, W: Schema, V: ResourceVisitor<W>> VisitProbe<T, W, V> {
    /// See [`OpaqueState`].
    pub const VISIT_STATE: Option<fn(V) -> V::Output> = Some(V::visit::<T>);
}

/// Asks whether the visitor `V` can visit the component `T` of `W`.
pub struct VisitProbe<T, W, V>(PhantomData<(T, W, V)>);

/// The answer for a component that is not [`Data`].
pub trait Opaque<W: Schema, V: ComponentVisitor<W>> {
    /// Calls the visitor with the component's type.
    const VISIT: Option<fn(V) -> V::Output> = None;
}

impl<T, W: Schema, V: ComponentVisitor<W>> Opaque<W, V> for VisitProbe<T, W, V> {}

impl<T: Data + In<W>, W: Schema, V: ComponentVisitor<W>> VisitProbe<T, W, V> {
    /// See [`Opaque`].
    pub const VISIT: Option<fn(V) -> V::Output> = Some(V::visit::<T>);
}
