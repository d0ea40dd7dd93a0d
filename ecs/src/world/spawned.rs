//! The handles that a batch spawn gives back.

use alloc::vec::{self, Vec};
use core::iter::FusedIterator;
use core::{fmt, slice};

use crate::entity::Entity;
use crate::storage::{BlockHandles, Core, Entities};

/// The entities of a batch spawn, in order. They exist whether or not this is used.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Segment(u32);
///
/// world! { struct Game { components: [Segment] } }
///
/// let mut game = Game::new();
/// let snake: Vec<Entity> = game.spawn_batch((0..3).map(Segment)).collect();
/// assert_eq!(game.get::<Segment>(snake[2]).unwrap().0, 2);
///
/// game.spawn_batch((3..5).map(Segment));
/// assert_eq!(game.len(), 5);
/// ```
pub struct Spawned<'w> {
    entities: &'w Entities,
    block: BlockHandles<'w>,
    /// The later blocks, each with its new slots.
    runs: slice::Iter<'w, (usize, u64)>,
    /// Instead of all those, where hooks may have despawned the entities again.
    handles: vec::IntoIter<Entity>,
    /// The slots that those blocks have.
    later: usize,
}

impl<'w> Spawned<'w> {
    pub(super) fn new(core: &'w Core, handles: Vec<Entity>) -> Self {
        let runs = core.batch.iter();
        let later = runs.clone().map(|(_, slots)| slots.count_ones() as usize).sum();
        Self {
            entities: &core.entities,
            block: BlockHandles::EMPTY,
            runs,
            handles: handles.into_iter(),
            later,
        }
    }
}

impl Iterator for Spawned<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        loop {
            if let Some(entity) = self.block.next() {
                return Some(entity);
            }
            let Some(&(block, slots)) = self.runs.next() else { return self.handles.next() };
            self.block = self.entities.handles(block, slots);
            self.later -= self.block.len();
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.block.len() + self.later + self.handles.len();
        (len, Some(len))
    }
}

impl ExactSizeIterator for Spawned<'_> {}
impl FusedIterator for Spawned<'_> {}

impl fmt::Debug for Spawned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spawned").field("len", &self.len()).finish()
    }
}
