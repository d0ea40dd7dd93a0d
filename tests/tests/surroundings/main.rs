//! The macros work, without a warning, wherever a user may put them.
//!
//! The lints below hold for every module. Clippy's are enforced when it runs. What takes a crate of
//! its own is in `tests/surroundings`: a renamed or re-exported `ecs`, editions, namesakes of
//! standard items, and forbidden lints.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, rust_2018_idioms)]
#![deny(unreachable_pub, unused_qualifications, unused_lifetimes, single_use_lifetimes)]
#![deny(trivial_casts, trivial_numeric_casts, unnameable_types, unused_import_braces)]
#![deny(clippy::pedantic, clippy::nursery)]

mod generic;
mod in_function;
mod in_macro;
mod misleading;
mod no_prelude;
pub mod public;
