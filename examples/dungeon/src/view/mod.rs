//! The systems that show the game. They read the rules' components and events, and write only
//! their own, so a game plays the same whether or not it is drawn.
//!
//! Positions are in tiles, and times in seconds.

pub(crate) mod animation;
pub(crate) mod camera;
mod canvas;
pub(crate) mod effects;
pub(crate) mod lighting;
pub(crate) mod render;

use egui::{Pos2, pos2};

pub use canvas::{Canvas, Label, uv};

use crate::grid::Tile;

/// The time of the picture.
#[derive(Default)]
pub struct Clock {
    now: f64,
    delta: f32,
}

impl Clock {
    /// Moves on to the next picture.
    pub fn tick(&mut self, delta: f32) {
        *self = Self { now: self.now + f64::from(delta), delta };
    }

    /// The share of its distance that something closes in this picture, if it eases at `rate`.
    fn ease(&self, rate: f32) -> f32 {
        1.0 - (-rate * self.delta).exp()
    }

    /// The frame of a looping animation.
    fn frame(&self, per_second: f64, phase: usize) -> usize {
        (self.now * per_second) as usize + phase
    }
}

fn centre(tile: Tile) -> Pos2 {
    pos2(f32::from(tile.x) + 0.5, f32::from(tile.y) + 0.5)
}

fn tile_at(place: Pos2) -> Tile {
    Tile::new(place.x.floor() as i16, place.y.floor() as i16)
}

/// A number below 256 that looks random, and is always the same for one tile.
fn scatter(tile: Tile) -> usize {
    let seed = u64::from(tile.x.cast_unsigned()) << 16 | u64::from(tile.y.cast_unsigned());
    fastrand::Rng::with_seed(seed).u8(..).into()
}
