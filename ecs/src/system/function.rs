//! Which functions are systems.

use crate::query::{Once, SystemParam, Varying};
use crate::util::tuples::for_tuples;

/// Finds a function's parameters. It asks nothing of them, so that a mistake is reported against
/// the parameter and not against the function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a function of at most 16 parameters",
    note = "parameters beyond 16 can be grouped in tuples, or with `#[derive(SystemParam)]`"
)]
pub trait Function<Params> {
    /// What it returns.
    type Output;
}

/// A function that accepts its parameters for any lifetime, and so cannot keep them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be called as a system",
    note = "a system is a safe function whose parameters can borrow for any lifetime"
)]
pub trait Call<Params: SystemParam, Output> {
    /// Calls the function.
    fn call(&mut self, items: Params::Item<'_>) -> Output;
}

/// A function that keeps nothing from call to call.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a condition",
    label = "not an `Fn` of system parameters",
    note = "a condition is made anew for each run, so it keeps what it must remember in a `Local`"
)]
pub trait Repeatable<Params> {}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        impl<F: FnMut($($name),*) -> R, R, $($name),*> Function<($($name,)*)> for F {
            type Output = R;
        }

        impl<F: Fn($($name),*) -> R, R, $($name),*> Repeatable<($($name,)*)> for F {}

        impl<F, R, $($name: SystemParam),*> Call<($($name,)*), R> for F
        where
            F: for<'w> FnMut($($name::Item<'w>),*) -> R,
        {
            #[inline(always)]
            #[allow(unused_variables, reason = "the empty tuple")]
            fn call(&mut self, items: <($($name,)*) as SystemParam>::Item<'_>) -> R {
                self($(items.$field),*)
            }
        }
    };
}

for_tuples!(tuple);

/// What a system may return: nothing, a `Result<(), E>`, or a `bool` if it is a condition.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "a system returns nothing or `Result<(), E>`, and a condition returns `bool`"
)]
pub trait SystemOutput: Sized + sealed::Sealed {
    #[doc(hidden)]
    const RETURNS: Returns;

    /// What a system returns that has been through all its entities, or was not called.
    #[doc(hidden)]
    const DONE: Self;

    #[doc(hidden)]
    fn is_failure(&self) -> bool {
        false
    }
}

/// What [`World::run`](crate::World::run) can return for a system that has these calls.
#[diagnostic::on_unimplemented(
    message = "a system that is called for each entity, or takes a `Single`, cannot return `{Self}`",
    note = "take a `Query` instead, or return nothing or `Result<(), E>`"
)]
pub trait OutputOf<Calls>: Sized {
    #[doc(hidden)]
    const RETURNS: Returns;

    /// [`SystemOutput::DONE`].
    #[doc(hidden)]
    fn done() -> Self;

    #[doc(hidden)]
    fn is_failure(&self) -> bool;
}

impl<R> OutputOf<Once> for R {
    const RETURNS: Returns = Returns::Nothing;

    fn done() -> Self {
        panic!("a `Single` needs exactly one entity that matches")
    }

    fn is_failure(&self) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<R: SystemOutput> OutputOf<Varying> for R {
    const RETURNS: Returns = <R as SystemOutput>::RETURNS;

    #[inline(always)]
    fn done() -> Self {
        R::DONE
    }

    #[inline(always)]
    fn is_failure(&self) -> bool {
        SystemOutput::is_failure(self)
    }
}

/// The kinds of [`SystemOutput`].
#[derive(Clone, Copy)]
pub enum Returns {
    /// `()`.
    Nothing,
    /// `bool`.
    Verdict,
    /// `Result<(), E>`.
    Result,
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for () {}
    impl Sealed for bool {}
    impl<E> Sealed for Result<(), E> {}
}

impl SystemOutput for () {
    const RETURNS: Returns = Returns::Nothing;
    const DONE: Self = ();
}

impl SystemOutput for bool {
    const RETURNS: Returns = Returns::Verdict;
    const DONE: Self = false;
}

impl<E> SystemOutput for Result<(), E> {
    const RETURNS: Returns = Returns::Result;
    const DONE: Self = Ok(());

    fn is_failure(&self) -> bool {
        self.is_err()
    }
}
