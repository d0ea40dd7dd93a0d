//! The traits through which `world!` says what a world holds, and where.
//!
//! Macros implement them in the user's crate, so they cannot be sealed. They are `unsafe` instead.

use alloc::boxed::Box;
use core::array;

use super::probe::Abilities;
use super::signature::Bits;
use crate::component::{Component, Links};
use crate::state::{DespawnOnExit, State, StateRow};
use crate::storage::{
    Clock, Column, ComponentInfo, Copier, Core, Observer, Route, SharedInfo, Wiring, WorldInfo,
};
use crate::world::World;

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

    /// `[Column; column_room(COMPONENT_COUNT)]`.
    #[doc(hidden)]
    type Room: Columns;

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

    /// By component, `None` where rollback skips it. Empty in a world without rollback.
    #[doc(hidden)]
    const ROLLBACK_COPIERS: &'static [Option<Copier>] = &[];

    /// The world's own states, and those of each group.
    #[doc(hidden)]
    const STATES: &'static [&'static [StateRow<Self>]];
}

/// A component of the world `W`.
///
/// A library states that it needs a component from elsewhere with `where Position: In<W>`.
///
/// ```
/// use ecs::prelude::*;
///
/// fn christen<W: World>(world: &mut W, name: &'static str) -> Entity
/// where
///     Name: In<W>,
/// {
///     world.spawn(Name::new(name))
/// }
///
/// world! { struct Game { components: [Name] } }
///
/// let mut game = Game::new();
/// let rat = christen(&mut game, "rat");
/// assert_eq!(game.get(rat), Some(&Name::new("rat")));
/// ```
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait: storage takes the column at `INDEX` for
/// one of this type.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no component `{Self}`",
    label = "needs the component `{Self}`",
    note = "a component is one type, named without `&`, that derives `Component` and is listed under `components` in `world!`",
    note = "in `systems!` or generic code, ask for it with `where T: In<W>`"
)]
pub unsafe trait In<W>: Component {
    /// The component's column, and its bit in a signature.
    const INDEX: usize;
}

/// A type of many-to-many link in the world `W`. Generic code states that it needs one with
/// `where Likes: LinkIn<W>`.
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait: storage takes the column at `INDEX` for
/// one of [`Links<Self>`].
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no links of the type `{Self}`",
    label = "needs the links `{Self}`",
    note = "a type of link is listed under `links` in `world!`",
    note = "in `systems!` or generic code, ask for it with `where T: LinkIn<W>`"
)]
pub unsafe trait LinkIn<W>: Sized + 'static {
    #[doc(hidden)]
    const INDEX: usize;
}

// SAFETY: the macro gave the column of this very type.
#[diagnostic::do_not_recommend]
unsafe impl<W, T: LinkIn<W>> In<W> for Links<T> {
    const INDEX: usize = T::INDEX;
}

// SAFETY: it is the wiring of this type.
unsafe impl<W, T: 'static> Wired<W> for Links<T> {
    const WIRING: Option<&'static Wiring> = Some(&Wiring::links::<T>());
}

/// A state of the world `W`. Generic code states that it needs one with `where Screen: StateIn<W>`.
///
/// # Safety
///
/// Only `world!` and `group!` may implement this trait, whose hidden items can change in any
/// release.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no state `{Self}`",
    label = "needs the state `{Self}`",
    note = "a state is listed under `states` in `world!`",
    note = "in `systems!` or generic code, ask for it with `where T: StateIn<W>`"
)]
pub unsafe trait StateIn<W>: Clone + PartialEq + 'static {
    /// That of its `State`.
    #[doc(hidden)]
    const PLACE: Place;

    /// That of its `DespawnOnExit`.
    #[doc(hidden)]
    const INDEX: usize;

    /// The value that it starts with.
    #[doc(hidden)]
    fn first() -> Self;
}

// SAFETY: the macro gave the place of this very type.
#[doc(hidden)]
unsafe impl<W, S: StateIn<W>> ResourceIn<W> for State<S> {
    const PLACE: Place = S::PLACE;
}

// SAFETY: the macro gave the column of this very type.
#[doc(hidden)]
unsafe impl<W, S: StateIn<W>> In<W> for DespawnOnExit<S> {
    const INDEX: usize = S::INDEX;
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
    note = "a resource is listed under `resources` in `world!`; a component is taken as `&T`, and a state as `Res<State<T>>`",
    note = "in `systems!` or generic code, ask for it with `where T: ResourceIn<W>`"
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
    note = "an event is listed under `events` in `world!`",
    note = "in `systems!` or generic code, ask for it with `where T: EventIn<W>`"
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
    /// Whether a [`Marked`] lies there.
    pub is_tracked: bool,
}

/// A resource that is tracked, and the tick of its last change.
#[repr(C)]
pub struct Marked<T> {
    pub(crate) value: T,
    pub(crate) changed: u64,
}

impl<T> Marked<T> {
    /// It is new to every system.
    pub fn new(value: T) -> Self {
        Self { value, changed: Clock::START.tick }
    }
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

/// The length of the array that holds `count` columns in a world.
///
/// The debug information of a function describes its type arguments in full, so a change to a
/// world's layout recompiles all code that names the world. A debug build therefore keeps spare
/// columns, and the layout outlasts most additions of a component.
pub const fn column_room(count: usize) -> usize {
    if cfg!(debug_assertions) { count.next_multiple_of(32) } else { count }
}

/// The array of a world's columns.
pub trait Columns {
    /// Empty columns, which have allocated nothing.
    fn new(world: &'static WorldInfo) -> Self;

    /// An empty core with such columns, for a snapshot.
    fn boxed_core(world: &'static WorldInfo) -> Box<Core>;
}

impl<const N: usize> Columns for [Column; N] {
    fn new(world: &'static WorldInfo) -> Self {
        // Spare columns repeat the last, and are only ever dropped.
        array::from_fn(|index| Column::new(index.min(world.components.len() - 1), world))
    }

    fn boxed_core(world: &'static WorldInfo) -> Box<Core> {
        Box::new(Core::new(world, Self::new(world)))
    }
}

/// A world that includes the group `G`. This is the bound that a library's systems need.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Body;
///
/// group! { struct Physics { components: [Body] } }
///
/// // A library can write this without knowing the game's world.
/// fn drop_ball<W: Includes<Physics>>(world: &mut W) -> Entity {
///     world.spawn(Body)
/// }
///
/// world! { struct Game { groups: [Physics] } }
///
/// let mut game = Game::new();
/// let ball = drop_ball(&mut game);
/// assert!(game.has::<Body>(ball));
/// ```
///
/// # Safety
///
/// Only `world!` may implement this trait, whose hidden items can change in any release.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` does not include the group `{G}`",
    label = "needs the group `{G}`",
    note = "list `{G}` under `groups` in the `world!` that declares `{Self}`",
    note = "in `systems!` or generic code, write `where {Self}: Includes<{G}>`"
)]
pub unsafe trait Includes<G>: World {
    /// The index of the group's first component.
    #[doc(hidden)]
    const FIRST_COMPONENT: usize;

    /// The index of the group's first resource or event, and the offset of its `Shared`.
    #[doc(hidden)]
    const FIRST_SHARED: Place;
}

/// What a group is in any world.
///
/// # Safety
///
/// Only `group!` may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    label = "not a group",
    note = "declare groups with `group! {{ .. }}`"
)]
pub unsafe trait Group: 'static {
    /// As in `Schema`.
    type Shared;
    /// As in `Schema`.
    type Components;
    /// As in `Schema`.
    const COMPONENT_COUNT: usize;
    /// The group's rows of `WorldInfo::shared`.
    const SHARED: &'static [SharedInfo];
    /// As in `Schema`.
    const ABILITIES: &'static [Abilities];

    /// Whether it is marked `#[watch]`.
    const IS_WATCHED: bool;

    /// Builds the resources and event channels.
    fn shared() -> Self::Shared;
}

/// A group whose hooks and requirements the world `W` can meet.
///
/// # Safety
///
/// Only `group!` may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group",
    label = "not a group",
    note = "declare groups with `group! {{ .. }}`"
)]
pub unsafe trait GroupIn<W: 'static>: Group {
    /// The group's rows of `WorldInfo::components`.
    const COMPONENTS: &'static [ComponentInfo];
    /// Its observers, in written order.
    const OBSERVERS: &'static [Observer];
    /// Its events that bubble.
    const ROUTES: &'static [Route];
    /// Its states.
    const STATES: &'static [StateRow<W>];
}

/// Stands in for `Option<Self>: ResourceIn<W>`, which the orphan rule forbids a group to write.
///
/// # Safety
///
/// Only `group!` may implement this trait.
pub unsafe trait OptionIn<W>: Sized + 'static {
    /// Where the `Option` is.
    const PLACE: Place;
}

// SAFETY: `group!` gave the place of this very type.
#[doc(hidden)]
#[diagnostic::do_not_recommend]
unsafe impl<W, T: OptionIn<W>> ResourceIn<W> for Option<T> {
    const PLACE: Place = T::PLACE;
}
