//! No ECS: a `Vec` for each field of each kind, and a loop for each system and kind.

use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight, zip};

#[derive(Default)]
struct Kind {
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    weights: Vec<Weight>,
    charges: Vec<Charge>,
    /// Where each entity came in the order of spawning. Frames do not read it.
    numbers: Vec<usize>,
}

#[derive(Default)]
pub struct ByHand {
    balls: Kind,
    drones: Kind,
    beacons: Kind,
    step: Step,
}

impl Simulation for ByHand {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let mut world = Self::default();
        for (number, spawn) in spawns.enumerate() {
            let (kind, position, velocity, weight, charge) = match spawn {
                Spawn::Ball(p, v, w) => (&mut world.balls, p, Some(v), Some(w), None),
                Spawn::Drone(p, v, c) => (&mut world.drones, p, Some(v), None, Some(c)),
                Spawn::Beacon(p, c) => (&mut world.beacons, p, None, None, Some(c)),
            };
            kind.positions.push(position);
            kind.velocities.extend(velocity);
            kind.weights.extend(weight);
            kind.charges.extend(charge);
            kind.numbers.push(number);
        }
        world
    }

    fn frame(&mut self) {
        let step = self.step;
        let Self { balls, drones, beacons, .. } = self;

        zip(&mut balls.velocities, &balls.weights, |v, w| scene::fall(v, w, step));
        for kind in [&mut *balls, drones] {
            zip(&mut kind.positions, &kind.velocities, |p, v| scene::travel(p, v, step));
        }
        for kind in [balls, &mut *drones] {
            zip(&mut kind.velocities, &kind.positions, scene::bounce);
        }
        zip(&mut drones.charges, &drones.velocities, |c, v| scene::drain(c, v, step));
        for kind in [drones, beacons] {
            kind.charges.iter_mut().for_each(|charge| scene::recharge(charge, step));
        }
    }

    fn states(&self) -> Vec<State> {
        let mut states = Vec::new();
        for kind in [&self.balls, &self.drones, &self.beacons] {
            for (row, &number) in kind.numbers.iter().enumerate() {
                let (velocity, charge) = (kind.velocities.get(row), kind.charges.get(row));
                states.push((number, (kind.positions[row], velocity.copied(), charge.copied())));
            }
        }
        states.sort_unstable_by_key(|&(number, _)| number);
        states.into_iter().map(|(_, state)| state).collect()
    }
}
