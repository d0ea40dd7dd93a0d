//! Draws the scene.

use ecs::prelude::*;
use ecs_examples::{Canvas, rainbow};
use glam::Vec3;

use crate::simulation::{Hue, Lifetime, Position, ROCK_CENTRE, ROCK_RADIUS, SIZE, Scene};

/// The light of all particles together, so that any number of them is exposed alike.
const TOTAL_LIGHT: f32 = 160_000.0;

pub fn draw(scene: &Scene) -> Canvas {
    let mut canvas = Canvas::new(SIZE, 1600);
    canvas.disc(ROCK_CENTRE, ROCK_RADIUS, Vec3::new(0.008, 0.01, 0.02));

    let brightness = TOTAL_LIGHT / scene.len() as f32;
    for (position, hue, lifetime) in scene.query_ref::<(&Position, &Hue, &Lifetime)>() {
        let fade = (lifetime.0 / 2.0).min(1.0);
        canvas.disc(position.0, 0.008, rainbow(hue.0) * brightness * fade);
    }
    canvas
}
