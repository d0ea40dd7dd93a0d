//! Finds out at compile time whether a type is [`Data`], and what else such a type can do, in the
//! way of [`abilities`](crate::abilities).

use std::boxed::Box;
use std::marker::PhantomData;

use super::names::Names;
use super::table::ComponentVisitor;
use super::{Data, EntityFields};
use crate::Entity;
use crate::component::Component;
use crate::schema::{In, Schema};

/// Proof that `T` is `Copy`.
pub struct IsCopy<T>(PhantomData<fn(T) -> T>);

/// Makes clones of one value.
pub type Prototype<T> = Box<dyn Fn() -> T + Send + Sync>;

/// Asks questions about `T`.
pub struct DataProbe<T>(PhantomData<T>);

/// The answers for a type that lacks the trait in question.
pub trait LacksData<T> {
    /// Its `Default`.
    const DEFAULT: Option<fn() -> T> = None;
    /// Whether it is `Copy`.
    const COPY: Option<IsCopy<T>> = None;
    /// Its `Clone`, if it can also be shared between threads.
    const PROTOTYPE: Option<fn(T) -> Prototype<T>> = None;
    /// Its names, if it is a component and `Data`.
    const NAMES: Option<Names> = None;
}

impl<T> LacksData<T> for DataProbe<T> {}

impl<T: Default> DataProbe<T> {
    /// See [`LacksData`].
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: Copy> DataProbe<T> {
    /// See [`LacksData`].
    pub const COPY: Option<IsCopy<T>> = Some(IsCopy(PhantomData));
}

impl<T: Clone + Send + Sync + 'static> DataProbe<T> {
    /// See [`LacksData`].
    pub const PROTOTYPE: Option<fn(T) -> Prototype<T>> =
        Some(|value| Box::new(move || value.clone()));
}

impl<T: Component + Data> DataProbe<T> {
    /// See [`LacksData`].
    pub const NAMES: Option<Names> = Some(Names::of_component::<T>());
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

/// Reaches the handles in a field if its type has a way to, and else does nothing: an inherent
/// item is preferred to a trait's, but only where its bounds hold.
pub struct FieldProbe<T: ?Sized>(PhantomData<T>);

impl<T: EntityFields + ?Sized> FieldProbe<T> {
    /// See [`EntityFields::visit_entities`].
    #[inline]
    pub fn visit_entities(field: &T, visit: &mut dyn FnMut(Entity)) {
        field.visit_entities(visit);
    }

    /// See [`EntityFields::map_entities`].
    #[inline]
    pub fn map_entities(field: &mut T, map: &mut dyn FnMut(Entity) -> Entity) {
        field.map_entities(map);
    }
}

/// What [`FieldProbe`] falls back on.
pub trait OpaqueField<T: ?Sized> {
    /// Does nothing.
    #[inline]
    fn visit_entities(_: &T, _: &mut dyn FnMut(Entity)) {}

    /// Does nothing.
    #[inline]
    fn map_entities(_: &mut T, _: &mut dyn FnMut(Entity) -> Entity) {}
}

impl<T: ?Sized> OpaqueField<T> for FieldProbe<T> {}
