//! The counters that date changes and events.

use core::num::NonZeroUsize;

/// A moment in a world's history, from [`World::checkpoint`](crate::World::checkpoint).
///
/// Ticks have 64 bits: at one per nanosecond they last for five centuries, so they never wrap.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// world! { struct Game { components: [Health] } }
///
/// let mut game = Game::new();
/// let last_saved = game.checkpoint();
/// game.spawn(Health(5));
/// let last_drawn = game.checkpoint();
/// game.spawn(Health(9));
///
/// // Each observer keeps its own tick, and sees what is new to it.
/// let mut news = |tick| game.query_filtered::<(), Changed<Health>>().since(tick).count();
/// assert_eq!((news(last_saved), news(last_drawn)), (2, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tick(pub(crate) u64);

/// A world's time.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// What a change is marked with. Later than the last run of every system.
    pub(crate) tick: u64,
    /// The number of outermost runs, which is what ages events.
    pub(crate) frame: u64,
    /// Where the world lay when the run that is under way began, so that one started from inside it
    /// is no new frame. A system may move its world out, and there that run is not under way.
    pub(crate) running_at: Option<NonZeroUsize>,
    /// How many events of one type a frame has room for, in a fixed-capacity world.
    pub(crate) events_per_frame: Option<usize>,
}

impl Clock {
    pub(crate) const START: Self =
        Self { tick: 1, frame: 0, running_at: None, events_per_frame: None };
}
