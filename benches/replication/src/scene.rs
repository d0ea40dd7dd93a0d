//! What both libraries are asked to do.

use std::time::Duration;

/// Entities are dealt out to so many zones.
pub const ZONES: usize = 10;

/// What a quantised position is rounded to: a centimetre.
pub const STEP: f64 = 0.01;

pub type Point = [f32; 3];

#[derive(Clone, Copy)]
pub struct Scene {
    pub entities: usize,
    pub clients: usize,
    /// Whether a tenth of the entities move, or none.
    pub moves: bool,
    /// Whether each client sees one zone, or everything.
    pub is_zoned: bool,
}

#[derive(Clone, Copy)]
pub struct Body {
    pub position: Point,
    /// In metres a tick.
    pub velocity: Option<Point>,
    pub zone: Option<usize>,
}

impl Scene {
    /// Movers and zones are scattered at random, so that every block has some of each. The field is a
    /// kilometre wide, and movers go at up to 6 metres a second along each axis.
    pub fn bodies(self) -> impl Iterator<Item = Body> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut ranks = Vec::from_iter(0..self.entities);
        rng.shuffle(&mut ranks);
        ranks.into_iter().map(move |rank| {
            let mut point = |reach: f32| [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach);
            Body {
                position: point(500.0),
                velocity: (self.moves && rank < self.entities / 10).then(|| point(0.1)),
                zone: self.is_zoned.then_some(rank % ZONES),
            }
        })
    }

    /// How many moves one client hears of in a tick.
    pub fn moves_seen(self) -> usize {
        usize::from(self.moves) * self.entities / 10 / if self.is_zoned { ZONES } else { 1 }
    }

    /// What a client must have after so many ticks.
    pub fn expected(self, client: usize, ticks: usize) -> Vec<Option<Point>> {
        let end = |Body { mut position, velocity, zone }| {
            velocity.into_iter().for_each(|by| (0..ticks).for_each(|_| advance(&mut position, by)));
            zone.is_none_or(|zone| zone == client % ZONES).then_some(position)
        };
        self.bodies().map(end).collect()
    }
}

pub fn advance(position: &mut Point, velocity: Point) {
    position.iter_mut().zip(velocity).for_each(|(axis, speed)| *axis += speed);
}

/// What one tick took. Moving the entities and carrying the bytes do not count.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub server: Duration,
    /// Of all clients together.
    pub clients: Duration,
    /// From the server to all clients.
    pub bytes: usize,
}

/// A server and its clients.
pub trait Session {
    fn tick(&mut self) -> Cost;

    /// Where a client has each of the scene's bodies.
    fn seen_by(&self, client: usize) -> Vec<Option<Point>>;
}
