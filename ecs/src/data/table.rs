//! The tables that lead from an index to a type.
//!
//! A table of functions exists for each visitor, so a visit is one indirect call into code that
//! knows the type, and a program compiles only the visitors that it uses.

use super::Data;
use super::names::Names;
use crate::schema::{EventIn, Group, In, Includes, ResourceIn};
use crate::world::{Store, World};

/// A world whose [`Data`] can be reached by name. With the `serde` feature, `world!` implements it
/// for every world. It is for bounds, and is not to be implemented by hand.
pub trait DataWorld: World {
    /// By component.
    #[doc(hidden)]
    const COMPONENT_NAMES: &'static [Option<Names>];

    /// By resource or event type.
    #[doc(hidden)]
    const SHARED_NAMES: &'static [Option<Names>];

    #[doc(hidden)]
    fn component_visit<V: ComponentVisitor<Self>>(index: usize) -> Option<fn(V) -> V::Output>;

    #[doc(hidden)]
    fn resource_visit<V: ResourceVisitor<Self>>(index: usize) -> Option<fn(V) -> V::Output>;

    /// Drops the events of every type.
    #[doc(hidden)]
    fn discard_events(world: &mut Self);
}

/// A group's rows of the tables in [`DataWorld`]. Indices count from the group's first.
pub trait DataGroup: Group + Sized {
    /// As in [`DataWorld`].
    const COMPONENT_NAMES: &'static [Option<Names>];
    /// As in [`DataWorld`].
    const SHARED_NAMES: &'static [Option<Names>];

    /// As in [`DataWorld`].
    fn component_visit<W: Includes<Self>, V: ComponentVisitor<W>>(
        index: usize,
    ) -> Option<fn(V) -> V::Output>;

    /// As in [`DataWorld`].
    fn resource_visit<W: Includes<Self>, V: ResourceVisitor<W>>(
        index: usize,
    ) -> Option<fn(V) -> V::Output>;

    /// As in [`DataWorld`].
    fn discard_events<W: Includes<Self>>(world: &mut W);
}

/// Generic code to run for a component that is chosen at run time, by
/// [`ComponentData::visit`](super::ComponentData::visit).
///
/// ```
/// use ecs::In;
/// use ecs::data::{ComponentData, ComponentVisitor};
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [ChildOf] } }
///
/// struct Size;
///
/// impl<W> ComponentVisitor<W> for Size {
///     type Output = usize;
///
///     fn visit<T: Data + In<W>>(self) -> usize {
///         size_of::<T>()
///     }
/// }
///
/// assert_eq!(ComponentData::<Game>::named("child_of")?.visit(Size), size_of::<Entity>());
/// # Ok::<(), ecs::value::ValueError>(())
/// ```
pub trait ComponentVisitor<W> {
    /// What the visit gives back.
    type Output;

    /// Runs with the component's type.
    fn visit<T: Data + In<W>>(self) -> Self::Output;
}

/// Generic code to run for a resource that is chosen at run time.
pub trait ResourceVisitor<W> {
    /// What the visit gives back.
    type Output;

    /// Runs with the resource's type.
    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output;
}

/// The row of the resource `T`.
pub const fn visit_resource<T, W, V>() -> Option<fn(V) -> V::Output>
where
    T: Data + ResourceIn<W>,
    V: ResourceVisitor<W>,
{
    Some(V::visit::<T>)
}

/// A row of a table of visits, if the index is in the table and its type is data.
pub fn row<F: Copy>(table: &[Option<F>], index: usize) -> Option<F> {
    *table.get(index)?
}

/// Drops the events of one type.
pub fn discard_events<W: World, E: EventIn<W>>(world: &mut W) {
    Store::of_mut(world).channel_mut::<E>().discard();
}
