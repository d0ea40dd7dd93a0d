//! States of a world, such as a menu and a level, and the steps that run as they change.
//!
//! A world or a group lists them under `states`. Each is a resource [`State<S>`], and comes with the
//! component [`DespawnOnExit<S>`]. A state changes only in the step `transitions { .. }`, which takes
//! one exit or entry at a time, and runs its own steps and their commands after each:
//!
//! 1. States are left, inner ones first. Each one's entities go after its steps have run.
//! 2. States are entered, outer ones first. The first run enters those that the world starts in.
//!
//! ```
//! use ecs::prelude::*;
//! use ecs::state::{DespawnOnExit, State, in_state, on_enter};
//!
//! #[derive(Clone, PartialEq, Default)]
//! enum Screen {
//!     #[default]
//!     Menu,
//!     Level,
//! }
//!
//! world! { struct Game { states: [Screen] } }
//!
//! fn show_menu(mut commands: Commands<Game>) {
//!     commands.spawn(DespawnOnExit(Screen::Menu));
//! }
//!
//! fn start(mut screen: ResMut<State<Screen>>) {
//!     screen.set(Screen::Level);
//! }
//!
//! schedule! {
//!     struct Frame for Game {
//!         transitions { show_menu.run_if(on_enter(Screen::Menu)) },
//!         start.run_if(in_state(Screen::Menu)),
//!     }
//! }
//!
//! let (mut game, mut frame) = (Game::new(), Frame::new());
//! frame.run(&mut game);
//! assert_eq!(game.len(), 1);
//! frame.run(&mut game);
//! assert!(game.is_empty() && game.resource::<State<Screen>>().is(&Screen::Level));
//! ```

mod transition;
mod value;

pub use crate::schema::StateIn;
#[doc(hidden)]
pub use transition::{StateRow, Within, check_states, transition};
#[cfg(feature = "serde")]
pub(crate) use value::Phase;
pub use value::{DespawnOnExit, State, in_state, on_enter, on_exit};
