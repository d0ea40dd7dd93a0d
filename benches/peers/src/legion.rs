//! legion: cached queries over chunk slices, and column-wise batch spawns.

use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use legion::storage::Component;
use legion::{Entity, EntityStore, IntoQuery, IntoSoa, Query, Read, World, Write};

use crate::zip;

components!();

struct Pass<A: Component, B: Component>(Query<(Write<A>, Read<B>)>);

impl<A: Component, B: Component> Default for Pass<A, B> {
    fn default() -> Self {
        Self(Query::new())
    }
}

impl<A: Component, B: Component> Pass<A, B> {
    fn run(&mut self, world: &mut World, pass: impl Fn(&mut A, &B)) {
        self.0.for_each_chunk_mut(world, |chunk| {
            let (a, b) = chunk.into_components();
            zip(a, b, &pass);
        });
    }
}

#[derive(Default)]
pub struct Legion {
    world: World,
    accelerate: Pass<Velocity, Acceleration>,
    advance: Pass<Position, Velocity>,
    attract: Pass<Velocity, Position>,
    drag: Pass<Acceleration, Velocity>,
    place: Pass<Matrix, Position>,
    boost: Pass<Position, Boost>,
}

impl Legion {
    fn get<T: Component>(&self, id: Entity) -> Option<&T> {
        self.world.entry_ref(id).ok()?.into_component().ok()
    }
}

impl Library for Legion {
    type Id = Entity;

    fn new(_: Boosts) -> Self {
        Self::default()
    }

    fn spawn(&mut self, number: u32) -> Entity {
        self.world.push(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        let columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = numbers.map(bundle).collect();
        ids.extend(self.world.extend(columns.into_soa()));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.world.push((Position(position),));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.world.remove(id)));
    }

    fn advance(&mut self) {
        self.advance.run(&mut self.world, advance);
    }

    fn frame(&mut self) {
        self.accelerate.run(&mut self.world, accelerate);
        self.advance.run(&mut self.world, advance);
        self.attract.run(&mut self.world, attract);
        self.drag.run(&mut self.world, drag);
        self.place.run(&mut self.world, place);
    }

    fn read_positions(&mut self, ids: &[Entity]) -> u32 {
        digest(ids.iter().map(|&id| self.get::<Position>(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        let parts = || Some((self.get(id)?, self.get(id)?, self.get(id)?, self.get(id)?));
        unbundle(parts().unwrap())
    }

    fn population(&mut self) -> usize {
        <&Position>::query().iter(&self.world).count()
    }
}

impl Restructure for Legion {
    fn add_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.world.entry(id).unwrap().add_component(Boost(BOOST)));
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.world.entry(id).unwrap().remove_component::<Boost>());
    }

    fn apply_boosts(&mut self) {
        self.boost.run(&mut self.world, boost);
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.world.entry(id).unwrap().add_component(Flag(1)));
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.get::<Flag>(id).is_some())
    }
}
