//! Finds the enemies near a point. It is filled anew in each step.

use ecs::prelude::*;
use glam::Vec2;

use crate::game::{Enemy, Position, SIDE};

const CELL: f32 = 16.0;
/// The cells in a row, with an empty one at each end so that every enemy's cell has neighbours.
const ROW: usize = (SIDE / CELL) as usize + 3;

#[derive(Default)]
pub struct Grid {
    counts: Vec<f32>,
    /// Each cell's enemies are a list through `occupants`, which this starts.
    latest: Vec<u32>,
    occupants: Vec<Occupant>,
}

struct Occupant {
    entity: Entity,
    at: Vec2,
    previous: u32,
}

fn line(coordinate: f32) -> usize {
    ((coordinate / CELL) as usize).min(ROW - 3) + 1
}

impl Grid {
    pub fn within(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = Entity> {
        let lines = move |middle: f32| line(middle - radius)..=line(middle + radius);
        let cells = lines(centre.y).flat_map(move |y| lines(centre.x).map(move |x| y * ROW + x));
        let occupant = |number: u32| self.occupants.get(number as usize);
        cells
            .flat_map(move |cell| {
                std::iter::successors(occupant(self.latest[cell]), move |it| occupant(it.previous))
            })
            .filter(move |it| it.at.distance_squared(centre) < radius * radius)
            .map(|it| it.entity)
    }

    /// How many enemies a cell has around here, and which way there are fewer.
    pub fn crowd(&self, at: Vec2) -> (f32, Vec2) {
        let cell = line(at.y) * ROW + line(at.x);
        let [left, right, up, down] =
            [cell - 1, cell + 1, cell - ROW, cell + ROW].map(|it| self.counts[it]);
        ((left + right + up + down) / 4.0, Vec2::new(left - right, up - down))
    }
}

pub fn fill(mut enemies: Query<(Entity, &Position), With<Enemy>>, mut grid: ResMut<Grid>) {
    let Grid { counts, latest, occupants } = &mut *grid;
    counts.clear();
    counts.resize(ROW * ROW, 0.0);
    latest.clear();
    latest.resize(ROW * ROW, u32::MAX);
    occupants.clear();
    enemies.for_each(|(entity, &Position(at))| {
        let cell = line(at.y) * ROW + line(at.x);
        let previous = std::mem::replace(&mut latest[cell], occupants.len() as u32);
        occupants.push(Occupant { entity, at, previous });
        counts[cell] += 1.0;
    });
}
