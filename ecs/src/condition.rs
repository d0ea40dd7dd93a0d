//! The usual conditions for `run_if` and `run_while`.
//!
//! ```
//! use ecs::condition::{any_match, on_event, run_once};
//! use ecs::prelude::*;
//!
//! #[derive(Component)]
//! struct Monster;
//! struct Gong;
//!
//! world! { struct Game { components: [Monster], events: [Gong] } }
//!
//! fn summon(mut commands: Commands<Game>) {
//!     commands.spawn(Monster);
//! }
//!
//! schedule! {
//!     struct Frame for Game { summon.run_if(run_once || on_event::<Gong> && !any_match::<With<Monster>>) }
//! }
//!
//! let (mut game, mut frame) = (Game::new(), Frame::new());
//! frame.run(&mut game);
//! game.send(Gong);
//! frame.run(&mut game);
//! assert_eq!(game.len(), 1);
//! ```

use core::mem;

use crate::query::{Query, QueryFilter};
use crate::rollback::value::Restored;
pub use crate::system::Turn;
use crate::system::{Local, RecentEvents, Res, ResRef};

/// Holds the first time that it is asked.
pub fn run_once(mut was_asked: Local<'_, bool, Restored>) -> bool {
    !mem::replace(&mut *was_asked, true)
}

/// The condition for a `run_while` of `count` turns, such as substeps.
pub fn times(count: u32) -> impl Fn(Turn) -> bool {
    move |turn| turn.0 < count
}

/// Whether a resource that is listed with `#[track]` has changed since this was last asked.
pub fn resource_changed<T: 'static>(resource: ResRef<'_, T>) -> bool {
    resource.is_changed()
}

/// Whether a resource equals `value`.
pub fn resource_equals<T: PartialEq + 'static>(value: T) -> impl Fn(Res<'_, T>) -> bool {
    move |resource| *resource == value
}

/// Whether an event has come since the last run, in which this was asked or skipped.
pub fn on_event<E: 'static>(events: RecentEvents<'_, E>) -> bool {
    !events.is_empty()
}

/// Whether any entity passes the filter.
pub fn any_match<F: QueryFilter>(matches: Query<'_, (), F>) -> bool {
    !matches.is_empty()
}
