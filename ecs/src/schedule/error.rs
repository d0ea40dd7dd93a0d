//! The error that ends a run.

use alloc::boxed::Box;
use core::error::Error;
use core::fmt;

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
