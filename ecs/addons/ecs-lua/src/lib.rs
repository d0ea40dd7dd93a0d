//! Sandboxed Lua 5.4 scripts for [`ecs`] worlds. Start at [`Scripts`].
//!
//! A script is a file that defines `update(entity)`. It runs for the entities whose [`Script`]
//! names it, or as a system over a query. The manual is `docs/lua.md`.

#![deny(unsafe_code)]

mod api;
mod budget;
mod convert;
mod error;
mod folder;
mod hook;
mod program;
mod query;
mod sandbox;
mod script;
mod scripts;

pub use budget::Budget;
pub use error::ScriptError;
pub use script::Script;
pub use scripts::Scripts;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/lua.md")]
mod manual {}
