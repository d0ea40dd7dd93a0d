//! sparsey: the pair of components that a workload iterates most is grouped, and read as slices.

use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use sparsey::component::Component;
use sparsey::{Entity, World};

use crate::zip;

components!();

pub struct Sparsey(World, Boosts);

impl Sparsey {
    fn pass<A: Component, B: Component>(&mut self, pass: impl Fn(&mut A, &B)) {
        let mut query = self.0.query_all::<(&mut A, &B)>();
        match query.slice() {
            Some((a, b)) => zip(a, b, pass),
            None => query.for_each(|(a, b)| pass(a, b)),
        }
    }
}

impl Library for Sparsey {
    type Id = Entity;

    fn new(boosts: Boosts) -> Self {
        let mut builder = World::builder();
        builder.register::<Matrix>().register::<Velocity>().register::<Acceleration>();
        match boosts {
            Boosts::Unused => builder.add_group::<(Position, Velocity)>(),
            Boosts::Lasting => builder.add_group::<(Position, Boost)>(),
            Boosts::Drifting => {
                builder
                    .add_group::<(Position, Velocity)>()
                    .add_group::<(Position, Velocity, Boost)>()
            }
            Boosts::Fleeting => builder.add_group::<(Position, Velocity)>().register::<Boost>(),
        };
        Self(builder.build(), boosts)
    }

    fn spawn(&mut self, number: u32) -> Entity {
        self.0.create(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        ids.extend(self.0.extend(numbers.map(bundle)));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.create((Position(position),));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.0.destroy(id)));
    }

    fn advance(&mut self) {
        self.pass(advance);
    }

    fn frame(&mut self) {
        self.pass(accelerate);
        self.pass(advance);
        self.pass(attract);
        self.pass(drag);
        self.pass(place);
    }

    fn read_positions(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.0.borrow::<Position>();
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        let mut query = self.0.query_one::<(&Matrix, &Position, &Velocity, &Acceleration)>();
        unbundle(query.get(id).unwrap())
    }

    fn population(&mut self) -> usize {
        self.0.borrow::<Position>().len()
    }
}

impl Restructure for Sparsey {
    fn add_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.0.insert(id, (Boost(BOOST),))));
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.0.delete::<(Boost,)>(id));
    }

    fn apply_boosts(&mut self) {
        if self.1 == Boosts::Drifting {
            // Only a query that names the whole of the nested group gets its slices.
            let mut query = self.0.query_all::<(&mut Position, &Boost)>().include::<&Velocity>();
            let (positions, boosts) = query.slice().unwrap();
            zip(positions, boosts, boost);
        } else {
            self.pass(boost);
        }
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        // Registered late, because every storage makes a despawn slower.
        map_flags!(Flag => self.0.register::<Flag>());
        for_flags!(Flag in flags => self.0.insert(id, (Flag(1),)));
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.0.borrow::<Flag>().contains(id))
    }
}
