//! gecs: two archetypes fixed at compile time, and typed handles.

use std::ops::Range;

use ecs_bench_harness::{Boosts, Library, Mover, Vec3, components, digest};
use gecs::prelude::*;

components!();

ecs_world! {
    ecs_archetype!(Movers, dyn, Matrix, Position, Velocity, Acceleration);
    ecs_archetype!(Scenery, dyn, Position);
}

pub struct Gecs(EcsWorld);

impl Library for Gecs {
    type Id = Entity<Movers>;

    fn new(_: Boosts) -> Self {
        Self(EcsWorld::default())
    }

    fn spawn(&mut self, number: u32) -> Self::Id {
        self.0.create::<Movers>(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Self::Id>) {
        ids.extend(numbers.map(|number| self.spawn(number)));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.create::<Scenery>((Position(position),));
    }

    fn despawn(&mut self, ids: &[Self::Id]) {
        ids.iter().for_each(|&id| assert!(self.0.destroy(id).is_some()));
    }

    fn advance(&mut self) {
        ecs_iter!(self.0, |a: &mut Position, b: &Velocity| advance(a, b));
    }

    fn frame(&mut self) {
        ecs_iter!(self.0, |a: &mut Velocity, b: &Acceleration| accelerate(a, b));
        ecs_iter!(self.0, |a: &mut Position, b: &Velocity| advance(a, b));
        ecs_iter!(self.0, |a: &mut Velocity, b: &Position| attract(a, b));
        ecs_iter!(self.0, |a: &mut Acceleration, b: &Velocity| drag(a, b));
        ecs_iter!(self.0, |a: &mut Matrix, b: &Position| place(a, b));
    }

    fn read_positions(&mut self, ids: &[Self::Id]) -> u32 {
        let movers = self.0.archetype_mut::<Movers>();
        digest(ids.iter().map(|&id| movers.view(id).unwrap().position.0))
    }

    fn mover(&mut self, id: Self::Id) -> Mover {
        let view = self.0.archetype_mut::<Movers>().view(id).unwrap();
        unbundle((view.matrix, view.position, view.velocity, view.acceleration))
    }

    fn population(&mut self) -> usize {
        self.0.archetype::<Movers>().len() + self.0.archetype::<Scenery>().len()
    }
}
