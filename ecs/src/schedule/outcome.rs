//! From what systems return to what their schedule returns.

use alloc::boxed::Box;
use core::error::Error;

use super::error::SystemError;
use crate::system::SystemOutput;

type BoxedError = Box<dyn Error + Send + Sync>;

/// A condition's verdict, true for any other system, or the system's error.
pub type Outcome = Result<bool, BoxedError>;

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

/// Whether a schedule has a system that may fail.
pub struct Failure<const POSSIBLE: bool>;

/// Maps a [`Failure`] to what a run returns.
pub trait RunOutput {
    /// What a run returns.
    type Output;

    /// Converts a run's result.
    fn output(result: Result<(), SystemError>) -> Self::Output;
}

impl RunOutput for Failure<false> {
    type Output = ();

    #[inline(always)]
    fn output(result: Result<(), SystemError>) {
        debug_assert!(result.is_ok());
    }
}

impl RunOutput for Failure<true> {
    type Output = Result<(), SystemError>;

    #[inline(always)]
    fn output(result: Self::Output) -> Self::Output {
        result
    }
}
