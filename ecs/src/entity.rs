//! Entity handles.

use core::fmt;
use core::num::NonZeroU32;

use crate::util::bits::Ones;

/// Slots in a block: one for each bit of a presence mask.
pub(crate) const BLOCK: usize = 64;

/// A handle to an entity: an index, and which of the entities with that index it is.
///
/// Once the entity is despawned the handle is stale for good. It never reaches the next
/// entity with its index. `Option<Entity>` is as small as `Entity`.
///
/// A handle does not know its world. In another world it is either stale or names some
/// unrelated entity.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(Name::new("rat"));
/// game.despawn(rat)?;
///
/// // The bat takes over the slot, and the old handle does not reach it.
/// let bat = game.spawn(Name::new("bat"));
/// assert_eq!(bat.index(), rat.index());
/// assert_eq!(game.get::<Name>(rat), None);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    generation: NonZeroU32,
}

impl Entity {
    /// A handle that is alive in no world.
    pub const PLACEHOLDER: Self = Self::new(u32::MAX, NonZeroU32::MAX);

    #[inline(always)]
    pub(crate) const fn new(index: u32, generation: NonZeroU32) -> Self {
        Self { index, generation }
    }

    /// A small number that no two live entities share. Queries visit entities in this order, unless
    /// the world has been [packed](crate::World::pack).
    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Which of the entities with its index this is, counted from 1.
    #[inline(always)]
    pub const fn generation(self) -> u32 {
        self.generation.get()
    }

    /// The handle as one number: the generation in the high half, the index in the low half.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.index as u64
    }

    /// The inverse of [`to_bits`](Self::to_bits). `None` if the generation is zero.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU32::new((bits >> 32) as u32) {
            Some(generation) => Some(Self::new(bits as u32, generation)),
            None => None,
        }
    }

    /// Its slot in a world that was never packed.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    #[inline(always)]
    pub(crate) const fn home(self) -> Slot {
        Slot(self.index)
    }
}

/// The place of an entity's values in every column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub(crate) u32);

impl Slot {
    #[inline(always)]
    pub(crate) const fn new(block: usize, offset: usize) -> Self {
        Self((block * BLOCK + offset) as u32)
    }

    /// Those of a block that are in `mask`, lowest first.
    #[inline(always)]
    pub(crate) fn each(block: usize, mask: u64) -> impl Iterator<Item = Self> {
        Ones(mask).map(move |offset| Self::new(block, offset))
    }

    #[inline(always)]
    pub(crate) const fn block(self) -> usize {
        self.0 as usize / BLOCK
    }

    /// The position within the block.
    #[inline(always)]
    pub(crate) const fn offset(self) -> usize {
        self.0 as usize % BLOCK
    }

    /// Its bit in its block's masks.
    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.offset()
    }
}

/// An entity with its slot, which is good until the world is packed.
#[derive(Clone, Copy)]
pub(crate) struct Located {
    pub(crate) entity: Entity,
    pub(crate) slot: Slot,
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}
