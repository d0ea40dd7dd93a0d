//! Drives the inspector with clicks and keys, and checks the screen and the world.

mod app;
mod editing;
mod listing;
mod stepping;
