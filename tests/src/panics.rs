//! Catching a panic that is meant to happen.

use std::panic::{AssertUnwindSafe, catch_unwind};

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
