//! Reading which entities lost a component.

use core::fmt;
use core::marker::PhantomData;

use super::events::EventReader;
use crate::entity::Entity;

/// The entities that lost a `T` since the system last read this, by removal or by despawning.
/// `T` needs `#[component(track)]`. Removals are kept as [events](EventReader) are.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Shield;
///
/// world! { struct Game { components: [Shield] } }
///
/// let mut game = Game::new();
/// let knight = game.spawn(Shield);
/// game.remove::<Shield>(knight);
/// game.run(|mut lost: RemovedComponents<Shield>| assert!(lost.read().eq([knight])));
/// game.run(|mut lost: RemovedComponents<Shield>| {
///     assert_eq!(lost.len(), 1);
///     lost.clear();
///     assert!(lost.is_empty());
/// });
/// ```
pub struct RemovedComponents<'w, T> {
    pub(super) reader: EventReader<'w, Entity>,
    pub(super) component: PhantomData<fn() -> T>,
}

impl<T> RemovedComponents<'_, T> {
    /// The unread removals, in order. An entity may have been despawned, or have a `T` again.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = Entity> {
        self.reader.read().copied()
    }

    /// The number of unread removals.
    pub fn len(&self) -> usize {
        self.reader.len()
    }

    /// Whether there are no unread removals.
    pub fn is_empty(&self) -> bool {
        self.reader.is_empty()
    }

    /// Counts all removals as read.
    pub fn clear(&mut self) {
        self.reader.clear();
    }

    /// How many removals were dropped unread since the last `read` or `clear`.
    pub fn missed(&self) -> u64 {
        self.reader.missed()
    }
}

impl<T> fmt::Debug for RemovedComponents<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RemovedComponents").field("len", &self.len()).finish()
    }
}
