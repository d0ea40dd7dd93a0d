//! The layout of `assets/sprites.png`.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// A row of the sprite sheet: the frames of an animation, or the variants of a tile.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Sprite {
    Blank,
    Floor,
    Rubble,
    Wall,
    Carpet,
    Water,
    Hero,
    HeroWalking,
    HeroStriking,
    Hermit,
    Rat,
    Bat,
    Slime,
    Skeleton,
    Orc,
    Lich,
    Bones,
    Door,
    Gate,
    Doorway,
    Chest,
    EmptyChest,
    Torch,
    Brazier,
    Pillar,
    Barrel,
    Tomb,
    Potion,
    Scroll,
    Key,
    Sword,
    Shield,
    Crown,
    Heart,
    Flame,
    Slash,
}

impl Sprite {
    /// The side of a frame, in pixels.
    pub const SIDE: usize = 16;
    /// The number of frames in a row.
    pub const FRAMES: usize = 4;
    /// The number of rows.
    pub const ROWS: usize = Self::Slash as usize + 1;
}
