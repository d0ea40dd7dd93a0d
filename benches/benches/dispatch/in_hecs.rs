//! hecs, with its queries called directly.

use hecs::{Entity, Query, World};

use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity, Weight};

pub struct InHecs {
    world: World,
    entities: Vec<Entity>,
    step: Step,
}

impl InHecs {
    fn each<Q: Query>(&mut self, rule: impl FnMut(Q::Item<'_>)) {
        self.world.query_mut::<Q>().into_iter().for_each(rule);
    }
}

impl Simulation for InHecs {
    fn new(spawns: impl Iterator<Item = Spawn>) -> Self {
        let mut world = World::new();
        let entities = spawns.map(|spawn| match spawn {
            Spawn::Ball(position, velocity, weight) => world.spawn((position, velocity, weight)),
            Spawn::Drone(position, velocity, charge) => world.spawn((position, velocity, charge)),
            Spawn::Beacon(position, charge) => world.spawn((position, charge)),
        });
        Self { entities: entities.collect(), world, step: Step::default() }
    }

    fn frame(&mut self) {
        let step = self.step;
        self.each::<(&mut Velocity, &Weight)>(|(v, w)| scene::fall(v, w, step));
        self.each::<(&mut Position, &Velocity)>(|(p, v)| scene::travel(p, v, step));
        self.each::<(&mut Velocity, &Position)>(|(v, p)| scene::bounce(v, p));
        self.each::<(&mut Charge, &Velocity)>(|(c, v)| scene::drain(c, v, step));
        self.each::<&mut Charge>(|charge| scene::recharge(charge, step));
    }

    fn states(&self) -> Vec<State> {
        let view = self.world.view::<(&Position, Option<&Velocity>, Option<&Charge>)>();
        let parts = self.entities.iter().map(|&entity| view.get(entity).unwrap());
        parts.map(|(p, v, c)| (*p, v.copied(), c.copied())).collect()
    }
}
