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
use crate::system::{Local, RecentEvents, Res, ResRef};

/// Holds the first time that it is asked.
pub fn run_once(mut was_asked: Local<'_, bool, Restored>) -> bool {
    !mem::replace(&mut *was_asked, true)
}

/// Holds `count` times in a row, and then starts over. With `run_while` that makes substeps.
pub fn times(count: u32) -> impl Fn(Local<'_, u32, Restored>) -> bool {
    move |mut done| {
        *done = if *done < count { *done + 1 } else { 0 };
        *done != 0
    }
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
pub fn on_event<E: 'static>(mut events: RecentEvents<'_, E>) -> bool {
    let has_come = !events.is_empty();
    events.clear();
    has_come
}

/// Whether any entity passes the filter.
pub fn any_match<F: QueryFilter>(matches: Query<'_, (), F>) -> bool {
    !matches.is_empty()
}
