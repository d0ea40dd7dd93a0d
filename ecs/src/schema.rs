//! The traits through which `world!` says what a world holds, and where.
//!
//! Macros implement them in the user's crate, so they cannot be sealed. They are `unsafe` instead.

use alloc::boxed::Box;
use core::array;

use crate::abilities::Abilities;
use crate::component::Component;
use crate::storage::{Column, Core, Wiring, WorldInfo};
use crate::width::Bits;

/// The shape of a world, implemented by [`world!`](crate::world!). Its methods are in
/// [`World`](crate::World), which is the bound to write in generic code.
///
/// # Safety
///
/// Only `world!` may implement this trait, whose hidden items can change in any release. The type
/// is a transparent wrapper of its storage, and those items agree with its [`In`], [`ResourceIn`]
/// and [`EventIn`] implementations.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "declare worlds with `world! {{ .. }}`"
)]
pub unsafe trait Schema: Sized + 'static {
    /// The number of component types.
    const COMPONENT_COUNT: usize;

    /// The integer or array inside this world's [`Signature`](crate::Signature).
    type Bits: Bits;

    /// `[Column; COMPONENT_COUNT]`.
    #[doc(hidden)]
    type Columns: Columns;

    /// A struct of the resources and event channels.
    #[doc(hidden)]
    type Shared;

    /// A struct of the components. It is never built, but lends the world its auto traits.
    #[doc(hidden)]
    type Components;

    #[doc(hidden)]
    const INFO: &'static WorldInfo;

    /// By component. Apart from `INFO`, so that only programs that use it compile it.
    #[doc(hidden)]
    const ABILITIES: &'static [Abilities];
}

/// A component of the world `W`.
///
/// A library states that it needs a component from elsewhere with `where Position: In<W>`.
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait: storage takes the column at `INDEX` for
/// one of this type.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no component `{Self}`",
    label = "needs the component `{Self}`",
    note = "list `{Self}` under `components` in the `world!` that declares `{W}`",
    note = "`&T` and `&mut T` ask for a component: a resource is `Res<T>`, and the whole world `Exclusive<{W}>`"
)]
pub unsafe trait In<W>: Component {
    /// The component's column, and its bit in a signature.
    const INDEX: usize;
}

/// A resource of the world `W`. Generic code states that it needs one with
/// `where Gravity: ResourceIn<W>`.
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait, whose hidden items can change in any
/// release.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no resource `{Self}`",
    label = "needs the resource `{Self}`",
    note = "list `{Self}` under `resources` in the `world!` that declares `{W}`"
)]
pub unsafe trait ResourceIn<W>: Sized + 'static {
    #[doc(hidden)]
    const PLACE: Place;
}

/// An event type of the world `W`. Generic code states that it needs one with
/// `where Hit: EventIn<W>`.
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait, whose hidden items can change in any
/// release.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no event `{Self}`",
    label = "needs the event `{Self}`",
    note = "list `{Self}` under `events` in the `world!` that declares `{W}`"
)]
pub unsafe trait EventIn<W>: Sized + 'static {
    #[doc(hidden)]
    const PLACE: Place;
}

/// Where a resource or an event channel is.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its row in the world's table.
    pub index: usize,
    /// Its offset in the world's `Shared`.
    pub offset: usize,
}

/// The hooks, requirements, index and relation of a component in the world `W`.
///
/// # Safety
///
/// Only `#[derive(Component)]` may implement this trait.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot run the hooks of `{Self}`",
    note = "write `impl Hooks for {Self}`, with a `Param` that `{W}` can supply"
)]
pub unsafe trait Wired<W> {
    /// `None` for a plain component.
    const WIRING: Option<&'static Wiring>;
}

// SAFETY: it asks for nothing to be done.
unsafe impl<W> Wired<W> for () {
    const WIRING: Option<&'static Wiring> = None;
}

/// A component marked `#[component(hooks)]`. Without the mark its hooks would never be called.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has hooks but is not marked, so they would never run",
    label = "not marked",
    note = "add `#[component(hooks)]` to `{Self}`"
)]
pub trait Hooked {}

/// The array of a world's columns.
pub trait Columns {
    /// Empty columns, which have allocated nothing.
    fn new(world: &'static WorldInfo) -> Self;

    /// An empty core with such columns, for a snapshot.
    fn boxed_core(world: &'static WorldInfo) -> Box<Core>;
}

impl<const N: usize> Columns for [Column; N] {
    fn new(world: &'static WorldInfo) -> Self {
        array::from_fn(|index| Column::new(index, world))
    }

    fn boxed_core(world: &'static WorldInfo) -> Box<Core> {
        Box::new(Core::new(world, Self::new(world)))
    }
}
