//! The entities and the arithmetic, which all versions share.

use ecs::prelude::*;
use fastrand::Rng;

/// Half the side of the cube that things bounce around in.
const WALL: f32 = 100.0;

#[derive(Component, Clone, Copy, PartialEq)]
pub struct Position([f32; 3]);

#[derive(Component, Clone, Copy, PartialEq)]
pub struct Velocity([f32; 3]);

#[derive(Component, Clone, Copy)]
pub struct Weight(f32);

#[derive(Component, Clone, Copy, PartialEq)]
pub struct Charge(f32);

/// The length of a frame in seconds.
#[derive(Clone, Copy)]
pub struct Step(f32);

impl Default for Step {
    fn default() -> Self {
        Self(1.0 / 60.0)
    }
}

/// An entity to be made.
pub enum Spawn {
    Ball(Position, Velocity, Weight),
    Drone(Position, Velocity, Charge),
    Beacon(Position, Charge),
}

/// The parts of an entity that a frame can change.
pub type State = (Position, Option<Velocity>, Option<Charge>);

pub trait Simulation {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self;

    /// Applies [`fall`], [`travel`], [`bounce`], [`drain`] and [`recharge`], in that order.
    fn frame(&mut self);

    /// Every entity, in the order of spawning.
    fn states(&self) -> Vec<State>;
}

/// Half balls, a quarter drones and a quarter beacons, in random order.
pub fn spawns(count: usize) -> impl Iterator<Item = Spawn> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |_| {
        let mut vector = |limit: f32| [(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * limit);
        // Some start beyond a wall, so that even the first frame has bounces.
        let (position, velocity) = (Position(vector(1.1 * WALL)), Velocity(vector(10.0)));
        match rng.u8(..4) {
            0 => Spawn::Drone(position, velocity, Charge(rng.f32())),
            1 => Spawn::Beacon(position, Charge(rng.f32())),
            _ => Spawn::Ball(position, velocity, Weight(1.0 + rng.f32())),
        }
    })
}

#[inline]
pub fn fall(velocity: &mut Velocity, weight: &Weight, step: Step) {
    velocity.0[1] -= weight.0 * step.0;
}

#[inline]
pub fn travel(position: &mut Position, velocity: &Velocity, step: Step) {
    for axis in 0..3 {
        position.0[axis] += velocity.0[axis] * step.0;
    }
}

#[inline]
pub fn bounce(velocity: &mut Velocity, position: &Position) {
    for axis in 0..3 {
        let (place, speed) = (position.0[axis], velocity.0[axis]);
        let is_leaving = (place.abs() > WALL) & (place * speed > 0.0);
        velocity.0[axis] = if is_leaving { -speed } else { speed };
    }
}

#[inline]
pub fn drain(charge: &mut Charge, velocity: &Velocity, step: Step) {
    charge.0 = (charge.0 - velocity.0[0].abs() * step.0).max(0.0);
}

#[inline]
pub fn recharge(charge: &mut Charge, step: Step) {
    charge.0 = (charge.0 + step.0).min(1.0);
}

/// As parameters the slices are known not to overlap, which lets the loop vectorise.
pub fn zip<A, B>(written: &mut [A], read: &[B], rule: impl Fn(&mut A, &B)) {
    for (a, b) in written.iter_mut().zip(read) {
        rule(a, b);
    }
}
