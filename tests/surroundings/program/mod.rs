//! One program that uses every macro and option, which the engine and the game both compile.
//!
//! The crate's root names `ecs` as `entities`, and has `serde`.

mod encoding;
#[cfg(test)]
mod tests;

// Its macros hide the standard ones in the modules below.
#[macro_use]
pub mod shadows;

pub mod declarations;
