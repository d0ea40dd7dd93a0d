//! The state that belongs to no entity. All of it is saved and undone.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grid::{Grid, Tile};

/// What a tile is made of.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs)]
pub enum Terrain {
    #[default]
    Wall,
    Floor,
    Carpet,
    Water,
}

/// The terrain of the level.
#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Map(pub Grid<Terrain>);

impl Map {
    /// Whether `tile` is anything but wall.
    pub fn is_open(&self, tile: Tile) -> bool {
        self.0.get(tile) != Terrain::Wall
    }
}

/// How well the hero knows a tile.
#[derive(
    Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord,
)]
#[expect(missing_docs)]
pub enum Seen {
    #[default]
    Never,
    Before,
    Now,
}

/// What the hero sees and remembers.
#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Vision(pub Grid<Seen>);

/// The state of the game's only random number generator.
#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Dice(pub u64);

impl Dice {
    /// A number from `min` to `max`, or `min` if a template has them the wrong way round.
    pub fn roll(&mut self, min: u16, max: u16) -> u16 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let number = generator.u16(min..=max.max(min));
        self.0 = generator.get_seed();
        number
    }
}

/// The number of turns that the hero has taken.
#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Round(pub u32);

/// How the game stands.
#[derive(Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs)]
pub enum Fate {
    #[default]
    Open,
    Won,
    Lost,
}

/// How a line of the log should strike the player.
#[derive(Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub enum Tone {
    Plain,
    Good,
    Bad,
    Speech,
}

/// The story so far, oldest line first.
#[derive(Data, Rollback, Serialize, Deserialize, Default)]
pub struct Log(pub Vec<(Tone, String)>);
