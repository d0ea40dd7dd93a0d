//! A crate without `std` that uses every macro of the core, and runs what they declare.
//!
//! Building it for a 32-bit target compiles the library's generic code there. What the macros
//! declare is public, so that the interface list covers it.

#![no_std]
#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "the items are samples")]

extern crate alloc;

mod armoury;
mod components;
mod game;
mod play;

pub use armoury::*;
pub use components::*;
pub use game::*;
pub use play::play;
