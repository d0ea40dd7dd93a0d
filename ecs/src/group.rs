//! The traits through which `group!` says what a library adds to any world that includes it.

use crate::abilities::Abilities;
use crate::schema::{Place, ResourceIn};
use crate::storage::{ComponentInfo, SharedInfo};
use crate::world::World;

/// A world that includes the group `G`. This is the bound that a library's systems need.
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
pub unsafe trait GroupIn<W>: Group {
    /// The group's rows of `WorldInfo::components`.
    const COMPONENTS: &'static [ComponentInfo];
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
