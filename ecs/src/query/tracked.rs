//! Write access that counts as a change only when it is used.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::fetch::ChangeMark;

/// A component that counts as changed only once it is written to, whereas `&mut T` counts as
/// changed as soon as it is visited.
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
/// game.spawn_batch([Health(3), Health(10)]);
/// let before = game.checkpoint();
/// game.run(|mut health: Mut<Health>| {
///     if health.0 < 10 {
///         health.0 += 1;
///     }
/// });
/// assert_eq!(game.query_filtered::<(), Changed<Health>>().since(before).count(), 1);
/// ```
pub struct Mut<'w, T> {
    pub(super) value: &'w mut T,
    pub(super) mark: ChangeMark<'w>,
}

impl<T> Mut<'_, T> {
    /// Gives write access without marking a change.
    pub fn bypass_change_detection(&mut self) -> &mut T {
        self.value
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.mark.set();
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
