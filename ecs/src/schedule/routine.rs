//! A system as a schedule holds it: a constant description and one function.

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::ops::Range;
use core::ptr::NonNull;

use super::outcome::{IntoOutcome, Outcome};
use crate::access::{Access, Traits};
use crate::param::{Batching, Env, State, SystemParamIn};
use crate::rewindable::Contents;
use crate::system::{Call, Function, Returns, SystemOutput, call};

/// [`Runnable::batch`] of some system.
pub(super) type BatchFn = unsafe fn(&Env, Batching);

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
