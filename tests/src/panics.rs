//! Values that panic in code that the library calls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use crate::Token;

/// Panics with "drop" when dropped, if armed. Its token is dropped all the same.
#[derive(Debug)]
pub struct PanicsOnDrop {
    /// Counts the drop.
    pub token: Token,
    /// Whether to panic.
    pub armed: bool,
}

impl Drop for PanicsOnDrop {
    fn drop(&mut self) {
        // A panic during unwinding would abort the whole test binary.
        assert!(!self.armed || thread::panicking(), "drop");
    }
}

/// Panics with "clone" when cloned, if armed.
#[derive(Debug)]
pub struct PanicsOnClone {
    /// Counts the drop.
    pub token: Token,
    /// Whether to panic.
    pub armed: bool,
}

impl Clone for PanicsOnClone {
    fn clone(&self) -> Self {
        assert!(!self.armed, "clone");
        Self { token: self.token.clone(), armed: false }
    }
}

/// Panics with "default" when asked for its default.
#[derive(Debug)]
pub struct PanicsOnDefault(pub Token);

impl Default for PanicsOnDefault {
    fn default() -> Self {
        panic!("default")
    }
}

/// Runs `action`, which must panic, and returns the panic's message.
#[track_caller]
pub fn panic_message<R>(action: impl FnOnce() -> R) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(action)) else {
        panic!("the action did not panic");
    };
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().expect("the payload is text").to_string(),
    }
}
