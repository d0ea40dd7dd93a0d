//! Compiles and runs the listings of the manual.

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/guide.md")]
mod guide {}

#[doc = include_str!("../../docs/parallel.md")]
mod parallel {}

#[doc = include_str!("../../docs/errors.md")]
mod errors {}

#[doc = include_str!("../../docs/saves.md")]
mod saves {}

#[doc = include_str!("../../docs/rollback.md")]
mod rollback {}

#[doc = include_str!("../../docs/templates.md")]
mod templates {}
