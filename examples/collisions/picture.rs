//! Draws the tank.

use ecs::prelude::*;
use ecs_examples::{Canvas, rainbow};

use crate::simulation::{Hue, Position, Radius, Size, Tank};

pub fn draw(tank: &Tank) -> Canvas {
    let mut canvas = Canvas::new(tank.resource::<Size>().0, 2400);
    for (position, radius, hue) in tank.query_ref::<(&Position, &Radius, &Hue)>() {
        // Larger circles are brighter, which tells neighbours apart.
        canvas.disc(position.0, radius.0, rainbow(hue.0) * 2.5 * radius.0.powi(5));
    }
    canvas
}
