//! A crate of edition 2021 that reaches `ecs` only through its one dependency, the engine.

#![deny(warnings)]
#![forbid(future_incompatible)]

use engine::{entities, serde};

#[cfg(test)]
mod edition;
#[cfg(test)]
mod engine_macros;
#[path = "../../program/mod.rs"]
pub mod program;
