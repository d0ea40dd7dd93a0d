//! This library's block storage and loops, behind the wiring of a run-time ECS.
//!
//! A system is a boxed closure. On every run it looks up each component and resource by `TypeId`,
//! takes a borrow flag for it, and downcasts the storage. Columns are not public, so the storage
//! is one erased world and not one erased column for each component.

use ecs::prelude::*;

use crate::compile_time::Game;
use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight};
use crate::types::{Column, System, Types};

macro_rules! system {
    (|$written:ident: &mut $Written:ty $(, $read:ident: &$Read:ty)? $(; $step:ident)?| $body:expr) => {
        Box::new(|types: &Types| {
            let _flags = (
                types.cell::<Column<$Written>>().borrow_mut(),
                $(types.cell::<Column<$Read>>().borrow(),)?
            );
            $(let $step = *types.cell::<Step>().borrow();)?
            let mut game = types.cell::<Game>().borrow_mut();
            game.query::<(&mut $Written, $(&$Read,)?)>().for_each(|($written, $($read,)?)| $body);
        })
    };
}

pub struct Registry {
    types: Types,
    systems: Vec<System>,
    entities: Vec<Entity>,
}

impl Simulation for Registry {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let mut game = Game::new();
        let entities = spawns.map(|spawn| game.add(spawn)).collect();

        let mut types = Types::default();
        types.register(game);
        types.register(Step::default());
        types.register_column::<Position>();
        types.register_column::<Velocity>();
        types.register_column::<Weight>();
        types.register_column::<Charge>();

        let systems: Vec<System> = vec![
            system!(|v: &mut Velocity, w: &Weight; step| scene::fall(v, w, step)),
            system!(|p: &mut Position, v: &Velocity; step| scene::travel(p, v, step)),
            system!(|v: &mut Velocity, p: &Position| scene::bounce(v, p)),
            system!(|c: &mut Charge, v: &Velocity; step| scene::drain(c, v, step)),
            system!(|c: &mut Charge; step| scene::recharge(c, step)),
        ];
        Self { types, systems, entities }
    }

    fn frame(&mut self) {
        self.systems.iter().for_each(|system| system(&self.types));
    }

    fn states(&self) -> Vec<State> {
        let game = self.types.cell::<Game>().borrow();
        self.entities.iter().map(|&entity| game.state(entity)).collect()
    }
}
