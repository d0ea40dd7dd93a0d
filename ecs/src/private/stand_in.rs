//! Stand-ins that output names in place of a user's type or a standard trait, so that a mistake
//! gives one message, and a helpful one.

use core::marker::PhantomData;

use crate::component::{Component, Name};
use crate::schema::{Abilities, Findings, Wired};
use crate::storage::ComponentInfo;

/// A type under `components`. If it lacks the derive, its `In` implementation says so, and a
/// stand-in takes its place in the world's table.
pub struct Listed<T>(PhantomData<T>);

/// Supplies the stand-in. An inherent constant wins over this one where its bounds hold.
pub trait NotComponent {
    /// Any component will do, since the program is not built.
    const COMPONENT: Listed<Name> = Listed(PhantomData);
}

impl<T> NotComponent for Listed<T> {}

impl<T: Component> Listed<T> {
    /// The type itself.
    pub const COMPONENT: Self = Self(PhantomData);

    /// The abilities of `T`, given what probes have found.
    pub const fn abilities(self, found: Findings) -> Abilities {
        Abilities::of::<T>(found)
    }

    /// The row of `T` in the table of `W`.
    pub const fn row<W>(self, name: &'static str, thread_safe: bool, is_copy: bool) -> ComponentInfo
    where
        T::Wiring: Wired<W>,
    {
        ComponentInfo::new::<T>(name, thread_safe, is_copy, <T::Wiring as Wired<W>>::WIRING)
    }
}

/// `T`, in which a `dyn` is `'static` by default, as it is in a field.
pub type Same<T> = T;

/// Holds a constant that checks the fields of a derived struct.
pub struct IfValid<const CHECK: bool>;

/// `<IfValid<CHECK> as Gate<T>>::Type` is `T`. But if `CHECK` does not compile, the compiler takes
/// the type for an error that it has reported, and says nothing about the many uses of it.
pub trait Gate<T> {
    /// `T`.
    type Type;
}

impl<T> Gate<T> for IfValid<true> {
    type Type = T;
}

/// A component that can be required without a value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is required but has no default",
    label = "does not implement `Default`",
    note = "derive `Default` for it, or write `requires({Self} = value)`"
)]
pub trait DefaultRequirement {
    /// What is inserted where it is missing.
    fn value() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultRequirement for T {
    fn value() -> Self {
        Self::default()
    }
}

/// A resource that can be listed without a value.
#[diagnostic::on_unimplemented(
    message = "the resource `{Self}` has no starting value",
    label = "does not implement `Default`",
    note = "derive `Default`, list it as `{Self} = value`, or list it as `name: {Self}` to pass one to `new`"
)]
pub trait DefaultResource {
    /// The starting value.
    fn start() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultResource for T {
    fn start() -> Self {
        Self::default()
    }
}
