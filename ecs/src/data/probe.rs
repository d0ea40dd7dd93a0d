//! What else a [`Probe`] finds out, of types that are [`Data`] and of their fields.

use std::boxed::Box;
use std::marker::PhantomData;

use super::names::Names;
use super::table::ComponentVisitor;
use super::{Data, EntityFields};
use crate::Entity;
use crate::component::Component;
use crate::schema::Probe;
use crate::schema::{In, Schema};

/// Makes clones of one value.
pub type Prototype<T> = Box<dyn Fn() -> T + Send + Sync>;

/// The answers for a type that lacks the trait in question.
pub trait LacksData<T> {
    /// Its `Default`.
    const DEFAULT: Option<fn() -> T> = None;
    /// Its `Clone`, if it can also be shared between threads.
    const PROTOTYPE: Option<fn(T) -> Prototype<T>> = None;
    /// Its names, if it is a component and `Data`.
    const NAMES: Option<Names> = None;

    /// It has no handles to visit.
    #[inline]
    fn visit_entities(_: &T, _: &mut dyn FnMut(Entity)) {}

    /// It has no handles to map.
    #[inline]
    fn map_entities(_: &mut T, _: &mut dyn FnMut(Entity) -> Entity) {}
}

impl<T> LacksData<T> for Probe<T> {}

impl<T: Default> Probe<T> {
    /// See [`LacksData`].
    pub const DEFAULT: Option<fn() -> T> = Some(T::default);
}

impl<T: Clone + Send + Sync + 'static> Probe<T> {
    /// See [`LacksData`].
    pub const PROTOTYPE: Option<fn(T) -> Prototype<T>> =
        Some(|value| Box::new(move || value.clone()));
}

impl<T: Component + Data> Probe<T> {
    /// See [`LacksData`].
    pub const NAMES: Option<Names> = Some(Names::of::<T>());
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

impl<T: EntityFields> Probe<T> {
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
