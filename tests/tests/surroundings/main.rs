//! The macros work, without a warning, wherever a user may put them.
//!
//! The lints below hold for every module. Clippy's are enforced when it runs. A renamed `ecs`
//! needs a crate of its own, which is `compile_fail/renamed.rs`.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, rust_2018_idioms)]
#![deny(unreachable_pub, unused_qualifications, unused_lifetimes, single_use_lifetimes)]
#![deny(trivial_casts, trivial_numeric_casts, unnameable_types, unused_import_braces)]
#![deny(clippy::pedantic, clippy::nursery)]

mod in_function;
mod in_macro;
mod no_prelude;
pub mod public;
mod shadowed;
