//! A system as a schedule holds it: a constant description and one function.

use alloc::boxed::Box;
use core::error::Error;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::NonNull;

use crate::access::{Access, Traits};
use crate::param::{Batching, Env, State, SystemParamIn};
use crate::rewindable::Contents;
use crate::system::{Call, Function, Returns, SystemOutput, call};

type BoxedError = Box<dyn Error + Send + Sync>;

/// A condition's verdict, true for any other system, or the system's error.
pub type Outcome = Result<bool, BoxedError>;

/// The error of a system, as its schedule returns it.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
///
/// fn greet(heroes: Query<&Name>) -> Result<(), ecs::Error> {
///     println!("hello, {}", heroes.single()?);
///     Ok(())
/// }
///
/// schedule! { struct Frame for Game { greet } }
///
/// let failure = Frame::new().run(&mut Game::new()).unwrap_err();
/// assert_eq!(failure.to_string(), "system `greet` failed: no entity matches the query");
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct SystemError {
    /// The system, as it was listed.
    pub system: &'static str,
    /// What it returned.
    pub error: Box<dyn Error + Send + Sync>,
}

impl fmt::Display for SystemError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` failed: {}", self.system, self.error)
    }
}

impl Error for SystemError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.error.source()
    }
}

/// What a system in a schedule may return.
#[diagnostic::on_unimplemented(
    message = "a system in a schedule cannot return `{Self}`",
    note = "return nothing, `bool` from a condition, or `Result<(), E>` with an `E` that converts to `Box<dyn Error + Send + Sync>`"
)]
pub trait IntoOutcome: SystemOutput {
    fn into_outcome(self) -> Outcome;
}

impl IntoOutcome for () {
    #[inline(always)]
    fn into_outcome(self) -> Outcome {
        Ok(true)
    }
}

impl IntoOutcome for bool {
    #[inline(always)]
    fn into_outcome(self) -> Outcome {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Into<BoxedError>> IntoOutcome for Result<(), E> {
    fn into_outcome(self) -> Outcome {
        self.map(|()| true).map_err(Into::into)
    }
}

/// Describes a system.
#[derive(Clone, Copy)]
pub struct Routine {
    pub(crate) access: &'static Access,
    pub(crate) returns: Returns,
    pub(crate) new_state: Option<fn() -> Box<dyn Send>>,
    /// What of that state is rolled back.
    pub(crate) contents: Contents,
    /// For runs whose order is not the written one, or that stop between systems.
    pub(crate) run: unsafe fn(&Env, *mut u8, Range<usize>) -> Outcome,
}

/// A function that has been found to be a system of some world.
pub trait Runnable: Copy {
    /// Its description.
    const ROUTINE: &'static Routine;

    /// Calls the function: once, or for each match in `blocks`.
    ///
    /// # Safety
    ///
    /// `env` is of the world and context that it was found for, and its access is checked and
    /// granted. `state` is what `new_state` made, if there is such a function.
    unsafe fn run(env: &Env, state: *mut u8, blocks: Range<usize>) -> Outcome;

    /// Splits or merges its buffers.
    ///
    /// # Safety
    ///
    /// As for `run`, which is not under way.
    unsafe fn batch(env: &Env, phase: Batching);
}

/// Finds `function` to be a system of `W`, run with a context `C`.
///
/// `schedule!` names each system twice, to describe it and to call it. Both go through here, so a
/// mistake gives one message.
pub const fn system<W, C: ?Sized, F, P>(_function: F) -> impl Runnable
where
    F: Copy + Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    Found::<W, C, F, P>(PhantomData)
}

struct Found<W, C: ?Sized, F, P>(PhantomData<(*const W, *const C, F, P)>);

impl<W, C: ?Sized, F, P> Clone for Found<W, C, F, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W, C: ?Sized, F, P> Copy for Found<W, C, F, P> {}

fn new_state<S: State>() -> Box<dyn Send> {
    Box::new(S::new())
}

impl<W, C: ?Sized, F, P> Runnable for Found<W, C, F, P>
where
    F: Copy + Function<P, Output: IntoOutcome> + Call<P, F::Output>,
    P: SystemParamIn<W, C>,
{
    const ROUTINE: &'static Routine = {
        assert!(size_of::<F>() == 0, "a system must be a function, not a pointer to one");
        &Routine {
            access: &P::ACCESS,
            returns: F::Output::RETURNS,
            new_state: if P::ACCESS.has(Traits::STATEFUL) {
                Some(new_state::<P::State>)
            } else {
                None
            },
            contents: P::State::CONTENTS,
            run: Self::run,
        }
    };

    #[inline]
    unsafe fn run(env: &Env, state: *mut u8, blocks: Range<usize>) -> Outcome {
        // SAFETY: `F` is zero-sized, as `ROUTINE` asserts, and is `Copy`, and `system` was given
        // one. The rest is the caller's promise.
        unsafe {
            let function = NonNull::<F>::dangling().read();
            call::<W, C, P, F, F::Output>(function, env, state.cast(), blocks).into_outcome()
        }
    }

    unsafe fn batch(env: &Env, phase: Batching) {
        // SAFETY: the caller's promise.
        unsafe { P::batch(env, phase) }
    }
}
