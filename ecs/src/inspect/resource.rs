//! Resources and event types by index.

use core::marker::PhantomData;

use super::handle_traits;
use crate::world::World;

/// One of the resources of `W`, or one of its event types, whatever traits it has.
///
/// ```
/// use ecs::inspect::AnyResource;
/// use ecs::prelude::*;
///
/// #[derive(Default)]
/// struct Score(u32);
/// struct Hit;
///
/// world! { struct Game { resources: [Score], events: [Hit] } }
///
/// assert!(AnyResource::<Game>::all().map(AnyResource::name).eq(["Score", "Hit"]));
/// ```
pub struct AnyResource<W> {
    index: usize,
    world: PhantomData<fn() -> W>,
}

impl<W: World> AnyResource<W> {
    /// Every one: the world's resources, its event types, and then those of each group.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..W::INFO.shared.len()).map(Self::at)
    }

    pub(crate) fn at(index: usize) -> Self {
        Self { index, world: PhantomData }
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    /// The type, as it was listed.
    pub fn name(self) -> &'static str {
        W::INFO.shared[self.index].name
    }
}

handle_traits!(AnyResource<W: World>);
