//! What things in the dungeon are made of. The files in `assets/templates` combine these.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::grid::Tile;
use crate::sprite::Sprite;

/// The character that places a template in `level.txt`, and by which a thing finds it again.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, PartialEq)]
pub struct Glyph(pub char);

/// The sprites of a thing. Where one is missing, `idle` is shown.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone)]
pub struct Look {
    /// At rest.
    pub idle: Sprite,
    /// On the way to its tile.
    pub walking: Option<Sprite>,
    /// While it attacks.
    pub striking: Option<Sprite>,
    /// Once it is [`Spent`].
    pub spent: Option<Sprite>,
}

/// Lights up the surroundings. Only the picture depends on it.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Light {
    /// Red, green and blue, with 1 for full brightness.
    pub colour: [f32; 3],
    /// The reach, in tiles.
    pub radius: u8,
}

/// Is moved by the player.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Hero;

/// Takes turns.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Actor;

/// Marks the one actor whose turn it is.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Acting;

/// Keeps others off its tile.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Solid;

/// Cannot be seen through.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Opaque;

/// Hangs on a wall.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Mounted;

/// Has been slain or opened.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Spent;

/// The [`Wounds`] that kill.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
#[component(requires(Wounds))]
pub struct Health(pub u16);

/// The damage taken so far. It is apart from [`Health`] so that it outlasts a template's reload.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Wounds(pub u16);

/// The strength of a blow.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Attack {
    /// The weakest.
    pub min: u16,
    /// The strongest.
    pub max: u16,
}

/// How many tiles far a monster sees.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Eyes(pub u32);

/// Where a monster last saw the hero, or where the hero's fireball would land.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Quarry(pub Tile);

/// How a monster moves.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Brain {
    /// The chance in percent that it steps at random, whatever it is after.
    pub whim: u16,
}

/// The turns that a script has counted. State that is kept here is saved and undone.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Charge(pub u32);

/// Opens when the hero bumps into it.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Closed {
    /// Whether that uses up a key.
    pub locked: bool,
}

/// The templates that come out when it is opened or slain.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Loot(pub Vec<String>);

/// What it says when the hero bumps into it, one line at a time.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Speech(pub Vec<String>);

/// What an actor carries.
#[derive(
    Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq,
)]
pub struct Pack {
    /// Each heals once.
    pub potions: u16,
    /// Each casts a fireball.
    pub scrolls: u16,
    /// Each opens a lock.
    pub keys: u16,
    /// Added to each blow dealt.
    pub might: u16,
    /// Taken off each blow received.
    pub armour: u16,
    /// One wins the game.
    pub crowns: u16,
}

/// Can be picked up, which adds this to the hero's [`Pack`].
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Default)]
pub struct Item(pub Pack);
