//! This library: per-entity systems in a schedule. Nothing is fused, as only dispatch is compared.

use ecs::prelude::*;

use crate::scene::{
    self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight, bounce,
};

world! {
    pub struct Game {
        components: [Position, Velocity, Weight, Charge],
        resources: [Step],
    }
}

impl Game {
    pub fn add(&mut self, spawn: Spawn) -> Entity {
        match spawn {
            Spawn::Ball(position, velocity, weight) => self.spawn((position, velocity, weight)),
            Spawn::Drone(position, velocity, charge) => self.spawn((position, velocity, charge)),
            Spawn::Beacon(position, charge) => self.spawn((position, charge)),
        }
    }

    pub fn state(&self, entity: Entity) -> State {
        let position = *self.get::<Position>(entity).unwrap();
        (position, self.get::<Velocity>(entity).copied(), self.get::<Charge>(entity).copied())
    }
}

fn fall(velocity: &mut Velocity, weight: &Weight, step: Res<Step>) {
    scene::fall(velocity, weight, *step);
}

fn travel(position: &mut Position, velocity: &Velocity, step: Res<Step>) {
    scene::travel(position, velocity, *step);
}

fn drain(charge: &mut Charge, velocity: &Velocity, step: Res<Step>) {
    scene::drain(charge, velocity, *step);
}

fn recharge(charge: &mut Charge, step: Res<Step>) {
    scene::recharge(charge, *step);
}

schedule! {
    struct Frame for Game { fall, travel, bounce, drain, recharge }
}

pub struct CompileTime {
    game: Game,
    frame: Frame,
    entities: Vec<Entity>,
}

impl Simulation for CompileTime {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let mut game = Game::new();
        let entities = spawns.map(|spawn| game.add(spawn)).collect();
        Self { game, frame: Frame::new(), entities }
    }

    fn frame(&mut self) {
        self.frame.run(&mut self.game);
    }

    fn states(&self) -> Vec<State> {
        self.entities.iter().map(|&entity| self.game.state(entity)).collect()
    }
}
