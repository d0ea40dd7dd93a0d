//! The `Component` trait, and what a component's attributes permit.

use core::hash::{Hash, Hasher};

use super::links::Links;
use super::name::Name;
use crate::entity::Entity;

/// Data that an entity can have. Implement it with [`#[derive(Component)]`](macro@crate::Component).
///
/// # Safety
///
/// Only the derive may implement this trait: storage trusts its hidden items.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "not a component",
    note = "a component is a type of your own with `#[derive(Component)]`, which may wrap another crate's type",
    note = "nothing else is taken with `&`: a resource is `Res<T>` or `ResMut<T>`, the world is `Exclusive<W>`, and `Entity`, `Query` and `Commands` are taken by value"
)]
pub unsafe trait Component: Sized + 'static {
    /// `()` for a plain component, else the type that implements `Wired`.
    #[doc(hidden)]
    type Wiring;

    /// The type's own name, for compile errors.
    #[doc(hidden)]
    const NAME: &'static str;

    #[doc(hidden)]
    const FORM: Form = Form::Dense;

    #[doc(hidden)]
    const MUTABLE: bool = true;

    #[doc(hidden)]
    const TRACKED: bool = false;

    /// Whether it has no hooks, requirements, index or relation.
    #[doc(hidden)]
    const PLAIN: bool = true;

    /// Whether this is the built-in `Name`.
    #[doc(hidden)]
    const NAMES_ENTITY: bool = false;

    #[doc(hidden)]
    const HANDLES: Handles = Handles::Unnamed;

    /// Replaces the handles in those of its fields that implement `EntityFields`.
    #[doc(hidden)]
    fn __map_handles(&mut self, _map: &mut dyn FnMut(Entity) -> Entity) {}
}

/// `T`, once it is known to be a component. A bound on this is not looked at until then, so the
/// compiler does not ask for a world to list a type that cannot be listed.
pub type IfComponent<T> = <<T as Component>::Wiring as Then<T>>::Type;

/// Gives `T`, but only when `Self` is known.
pub trait Then<T> {
    /// `T`.
    type Type;
}

impl<Known, T> Then<T> for Known {
    type Type = T;
}

/// What the types of a component's fields say of entity handles.
#[derive(Clone, Copy)]
pub enum Handles {
    /// None names `Entity`.
    Unnamed,
    /// Some do, and all of those implement `EntityFields`.
    Reachable,
    /// One that does lacks it.
    Unreachable,
}

// SAFETY: a dense component that changes only through its wiring.
unsafe impl<T: 'static> Component for Links<T> {
    type Wiring = Self;
    const NAME: &'static str = "Links";
    const MUTABLE: bool = false;
    const TRACKED: bool = true;
    const PLAIN: bool = false;
    const HANDLES: Handles = Handles::Reachable;

    fn __map_handles(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.map_targets(map);
    }
}

// SAFETY: a dense, plain component, and the one that names entities.
unsafe impl Component for Name {
    type Wiring = ();
    const NAME: &'static str = "Name";
    const NAMES_ENTITY: bool = true;
}

/// A component marked `#[component(index)]`, whose entities can be looked up by value.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no index",
    note = "add `#[component(index)]` to `{Self}`"
)]
pub unsafe trait Indexed: Component + Ord + Clone {
    /// Set by `index(hash)`.
    #[doc(hidden)]
    const __HASH: Option<fn(&Self, &mut dyn Hasher)> = None;
}

/// Implemented for every type, if the feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has `index(hash)`, which needs the feature `hash-index` of `ecs`",
    label = "turn the feature on, or write `index`"
)]
pub trait MayHash {}

#[cfg(feature = "hash-index")]
impl<T> MayHash for T {}

/// What `index(hash)` hashes a key with.
#[inline(always)]
pub fn hash_key<T: Hash + MayHash>(key: &T, mut hasher: &mut dyn Hasher) {
    key.hash(&mut hasher);
}

/// A component marked `#[component(relation)]`: a link from its entity to another.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "add `#[component(relation)]` to `{Self}`"
)]
pub unsafe trait Relation: Component {
    /// The entity that the link points at.
    fn target(&self) -> Entity;
}

/// How a block holds its values.
#[derive(Clone, Copy)]
pub enum Form {
    /// An array of 64 values.
    Dense,
    /// An array of 64 pointers to values that are packed elsewhere.
    Sparse,
    /// An array of 64 for each field, at 64 times the field's offset in the struct.
    Fields(&'static [Field]),
}

/// Where one field lies in its struct.
#[derive(Clone, Copy)]
pub struct Field {
    pub(crate) offset: usize,
    pub(crate) size: usize,
}

impl Field {
    /// The field `F` of `T` at `offset`. Borrowing it rules out a packed struct.
    pub const fn new<T, F>(offset: usize, _borrow: fn(&T) -> &F) -> Self {
        Self { offset, size: size_of::<F>() }
    }
}

/// What an operation needs of a component's attributes. It is checked in const code rather than
/// by bounds, so that generic code asks only for `T: Component`.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    /// A `&T`.
    Reference,
    /// A `&mut T`.
    MutableReference,
    /// A `&[T]`.
    Slice,
    Marks,
    /// Insertion and removal that touch nothing but the column.
    View,
}

/// A mistake, as the text before and after the culprit's name.
#[derive(Clone, Copy)]
pub struct Misuse(pub(crate) [&'static str; 3]);

impl Need {
    /// Why `T` does not meet the need.
    pub(crate) const fn unmet_by<T: Component>(self) -> Option<Misuse> {
        let (before, after) = match (self, T::FORM) {
            (Self::Reference | Self::MutableReference | Self::Slice, Form::Fields(_)) => (
                "asks for a reference to `",
                "`, which is stored field by field: query its `Ref` or `Mut` struct instead",
            ),
            (Self::MutableReference, _) if !T::MUTABLE => (
                "changes `",
                "` in place, but it is indexed, a relation or `immutable`: insert a new value instead",
            ),
            (Self::Slice, Form::Sparse) => {
                ("asks for a slice of `", "`, which is `sparse`: iterate over it instead")
            }
            (Self::Marks, _) if !T::TRACKED => (
                "watches for changes to `",
                "`, which is not tracked: add `#[component(track)]` to it",
            ),
            (Self::View, _) if !T::PLAIN => (
                "takes a `ViewMut` of `",
                "`, which has hooks, requirements, an index or a relation: use `Commands` instead",
            ),
            _ => return None,
        };
        Some(Misuse([before, T::NAME, after]))
    }
}
