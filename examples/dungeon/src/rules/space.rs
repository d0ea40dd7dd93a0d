//! A system parameter for asking what is in the way.

use ecs::prelude::*;

use crate::components::{Opaque, Solid};
use crate::grid::Tile;
use crate::resources::Map;

/// The map, with the things on it.
#[derive(SystemParam)]
pub struct Space<'w> {
    map: Res<'w, Map>,
    tiles: Lookup<'w, Tile>,
    solid: Query<'w, (), With<Solid>>,
    opaque: Query<'w, (), With<Opaque>>,
}

impl Space<'_> {
    /// The solid thing on `tile`.
    pub fn obstacle(&self, tile: Tile) -> Option<Entity> {
        self.tiles.get(&tile).find(|&thing| self.solid.contains(thing))
    }

    /// Whether `tile` can be stepped on.
    pub fn is_free(&self, tile: Tile) -> bool {
        self.map.is_open(tile) && self.obstacle(tile).is_none()
    }

    /// Whether `tile` can be seen through.
    pub fn is_clear(&self, tile: Tile) -> bool {
        self.map.is_open(tile) && !self.tiles.get(&tile).any(|thing| self.opaque.contains(thing))
    }

    /// Whether each of two tiles can be seen from the other.
    pub fn in_sight(&self, from: Tile, to: Tile) -> bool {
        from.sees(to, |tile| self.is_clear(tile))
    }
}
