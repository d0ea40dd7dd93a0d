//! An [`egui`] widget that looks into any world of the [`ecs`] crate, edits it, and steps through
//! its schedules.
//!
//! ```
//! use ecs::prelude::*;
//! use ecs_egui::{Inspector, ScheduleRef};
//!
//! #[derive(Component, Debug)]
//! struct Age(u32);
//!
//! world! { struct Game { components: [Name, Age] } }
//!
//! fn grow(age: &mut Age) {
//!     age.0 += 1;
//! }
//!
//! schedule! { struct Frame for Game { grow } }
//!
//! let (mut game, mut frame, mut inspector) = (Game::new(), Frame::new(), Inspector::new());
//! game.spawn((Name::new("oak"), Age(0)));
//!
//! # egui::__run_test_ui(|ui| {
//! // In each frame of the interface:
//! if !inspector.is_paused() {
//!     frame.run(&mut game);
//! }
//! inspector.show(ui, &mut game, &mut [ScheduleRef::new(&mut frame)]);
//! # });
//! ```
//!
//! Types that derive [`Data`](macro@ecs::Data) can be edited. Other components are printed if
//! they are `Debug`, and everything else shows by name.

#![forbid(unsafe_code)]

mod budget;
mod editor;
mod entities;
mod inspector;
mod json;
mod memory;
mod outcome;
mod resources;
mod schedules;
mod stepping;
mod text;

pub use inspector::Inspector;
pub use schedules::ScheduleRef;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/inspector.md")]
mod manual {}
