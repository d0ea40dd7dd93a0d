//! An object hierarchy: one allocation and one virtual `update` for each entity.

use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight};

trait Object {
    fn update(&mut self, step: Step);
    fn state(&self) -> State;
}

/// The base of everything that moves.
struct Body {
    position: Position,
    velocity: Velocity,
}

impl Body {
    fn update(&mut self, step: Step) {
        scene::travel(&mut self.position, &self.velocity, step);
        scene::bounce(&mut self.velocity, &self.position);
    }
}

struct Ball {
    body: Body,
    weight: Weight,
}

impl Object for Ball {
    fn update(&mut self, step: Step) {
        scene::fall(&mut self.body.velocity, &self.weight, step);
        self.body.update(step);
    }

    fn state(&self) -> State {
        (self.body.position, Some(self.body.velocity), None)
    }
}

struct Drone {
    body: Body,
    charge: Charge,
}

impl Object for Drone {
    fn update(&mut self, step: Step) {
        self.body.update(step);
        scene::drain(&mut self.charge, &self.body.velocity, step);
        scene::recharge(&mut self.charge, step);
    }

    fn state(&self) -> State {
        (self.body.position, Some(self.body.velocity), Some(self.charge))
    }
}

struct Beacon {
    position: Position,
    charge: Charge,
}

impl Object for Beacon {
    fn update(&mut self, step: Step) {
        scene::recharge(&mut self.charge, step);
    }

    fn state(&self) -> State {
        (self.position, None, Some(self.charge))
    }
}

pub struct Objects {
    objects: Vec<Box<dyn Object>>,
    step: Step,
}

impl Simulation for Objects {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let objects = spawns.map(|spawn| -> Box<dyn Object> {
            match spawn {
                Spawn::Ball(position, velocity, weight) => {
                    Box::new(Ball { body: Body { position, velocity }, weight })
                }
                Spawn::Drone(position, velocity, charge) => {
                    Box::new(Drone { body: Body { position, velocity }, charge })
                }
                Spawn::Beacon(position, charge) => Box::new(Beacon { position, charge }),
            }
        });
        Self { objects: objects.collect(), step: Step::default() }
    }

    fn frame(&mut self) {
        self.objects.iter_mut().for_each(|object| object.update(self.step));
    }

    fn states(&self) -> Vec<State> {
        self.objects.iter().map(|object| object.state()).collect()
    }
}
