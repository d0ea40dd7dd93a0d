//! Calling a plain function with what its parameters ask for.

use core::ops::Range;

use crate::access::Traits;
use crate::param::{BlockOf, Env, Fetch, SystemParam, SystemParamIn};
use crate::query::{Matcher, QueryIter, fold_matches};
use crate::tuples::for_tuples;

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

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        impl<F: FnMut($($name),*) -> R, R, $($name),*> Function<($($name,)*)> for F {
            type Output = R;
        }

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

    /// What a per-entity system returns when it has been through all entities.
    #[doc(hidden)]
    const DONE: Self;

    #[doc(hidden)]
    fn is_failure(&self) -> bool {
        false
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
    const DONE: Self = true;
}

impl<E> SystemOutput for Result<(), E> {
    const RETURNS: Returns = Returns::Result;
    const DONE: Self = Ok(());

    fn is_failure(&self) -> bool {
        self.is_err()
    }
}

/// Runs a system: once, or for each match in `blocks` until it fails.
///
/// # Safety
///
/// As for [`SystemParamIn::fetch`], and the parameters do not conflict.
#[inline(always)]
pub(crate) unsafe fn call<W, C: ?Sized, P, F, R>(
    mut system: F,
    env: &Env,
    state: *mut P::State,
    blocks: Range<usize>,
) -> R
where
    P: SystemParamIn<W, C>,
    F: Call<P, R>,
    R: SystemOutput,
{
    // SAFETY: the caller's promise. Items do not outlive a call, so those that are the same for
    // every entity can be made anew for each.
    unsafe {
        let fetch = P::fetch(env, state);
        if const { !P::ACCESS.has(Traits::PER_ENTITY) } {
            system.call(P::item(fetch.open(0, false).1, 0))
        } else if const { matches!(R::RETURNS, Returns::Result) } {
            let items = QueryIter::<P>::new(Matcher::new((fetch, ()), env.entities()), blocks);
            items.map(|items| system.call(items)).find(R::is_failure).unwrap_or(R::DONE)
        } else {
            let matcher = Matcher::new(fetch, env.entities());
            fold_matches(
                matcher,
                matcher.cursor(blocks),
                (),
                #[inline(always)]
                move |(), block: BlockOf<P>, slot| drop(system.call(P::item(block, slot))),
            );
            R::DONE
        }
    }
}
