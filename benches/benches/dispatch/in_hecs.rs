//! hecs, through its archetypes' columns, since its query iterators vectorise only by luck here.

use hecs::{Component, Entity, World};

use crate::scene::{self, Charge, Position, Simulation, Spawn, State, Step, Velocity};

pub struct InHecs {
    world: World,
    entities: Vec<Entity>,
    step: Step,
}

impl InHecs {
    fn each<A: Component, B: Component>(&mut self, rule: impl Fn(&mut A, &B) + Copy) {
        for table in self.world.archetypes() {
            if let Some((mut written, read)) = table.get::<&mut A>().zip(table.get::<&B>()) {
                scene::zip(&mut written, &read, rule);
            }
        }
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
        self.each(move |v, w| scene::fall(v, w, step));
        self.each(move |p, v| scene::travel(p, v, step));
        self.each(scene::bounce);
        self.each(move |c, v| scene::drain(c, v, step));
        for mut charges in self.world.archetypes().filter_map(|table| table.get::<&mut Charge>()) {
            charges.iter_mut().for_each(|charge| scene::recharge(charge, step));
        }
    }

    fn states(&self) -> Vec<State> {
        let view = self.world.view::<(&Position, Option<&Velocity>, Option<&Charge>)>();
        let parts = self.entities.iter().map(|&entity| view.get(entity).unwrap());
        parts.map(|(p, v, c)| (*p, v.copied(), c.copied())).collect()
    }
}
