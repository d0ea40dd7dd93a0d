//! A small dungeon crawler.
//!
//! `rules` holds the systems that play a turn, and `view` those that show it. The rules never
//! import the view. [`Game`] lists what they share, and a [`Session`] drives them.

#![forbid(unsafe_code)]

pub mod components;
mod control;
pub mod events;
mod game;
pub mod grid;
mod level;
pub mod resources;
mod rules;
mod session;
pub mod sprite;
pub mod view;

pub use control::Control;
pub use game::{Frame, Game, Schedules, Turn};
pub use session::Session;

/// A value, or an error that is fit to show to the player.
pub type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;
