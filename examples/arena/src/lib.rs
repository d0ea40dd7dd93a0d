//! A top-down shooter against a swarm. Start at [`game`].

#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "it is a game, and a library only for its tests")]

pub mod game;
mod grid;
pub mod online;
pub mod ships;
pub mod solo;
mod swarm;
#[cfg(feature = "window")]
pub mod window;

/// The size of the swarm, unless the command line says otherwise.
pub const ENEMIES: u32 = 50_000;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
