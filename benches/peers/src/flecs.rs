//! flecs_ecs: cached queries and bulk spawns.

use std::cell::OnceCell;
use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use flecs_ecs::prelude::*;

components!(#[derive(Component)]);

/// A query that is built on first use, so that making a world does not pay for it.
type Pass<A, B> = OnceCell<Query<(&'static mut A, &'static B)>>;

macro_rules! run {
    ($flecs:ident.$pass:ident) => {
        $flecs
            .$pass
            .get_or_init(|| $flecs.world.query().set_cached().build())
            .each(|(a, b)| $pass(a, b))
    };
}

// The queries come first: they must be dropped before their world.
#[derive(Default)]
pub struct Flecs {
    accelerate: Pass<Velocity, Acceleration>,
    advance: Pass<Position, Velocity>,
    attract: Pass<Velocity, Position>,
    drag: Pass<Acceleration, Velocity>,
    place: Pass<Matrix, Position>,
    boost: Pass<Position, Boost>,
    world: World,
}

impl Library for Flecs {
    type Id = Entity;

    fn new(_: Boosts) -> Self {
        // `DontFragment` storage for fleeting boosts measures slower than tables.
        Self::default()
    }

    /// A batch of one goes straight to its table, where each `set` would move it to another.
    fn spawn(&mut self, number: u32) -> Entity {
        let (matrix, position, velocity, acceleration) = bundle(number);
        let mut batch = self.world.entity_bulk(1);
        batch.set(&[matrix]).set(&[position]).set(&[velocity]).set(&[acceleration]).build()[0]
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        let mut batch = self.world.entity_bulk(numbers.len() as u32);
        let columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = numbers.map(bundle).collect();
        ids.extend(batch.set(&columns.0).set(&columns.1).set(&columns.2).set(&columns.3).build());
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.world.entity().set(Position(position));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.world.entity_from_id(id).destruct());
    }

    fn advance(&mut self) {
        run!(self.advance);
    }

    fn frame(&mut self) {
        run!(self.accelerate);
        run!(self.advance);
        run!(self.attract);
        run!(self.drag);
        run!(self.place);
    }

    fn read_positions(&mut self, ids: &[Entity]) -> u32 {
        digest(ids.iter().map(|&id| self.world.entity_from_id(id).cloned::<&Position>().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        let entity = self.world.entity_from_id(id);
        entity.get::<(&Matrix, &Position, &Velocity, &Acceleration)>(unbundle)
    }

    fn population(&mut self) -> usize {
        self.world.count(Position::id()) as usize
    }
}

impl Restructure for Flecs {
    fn add_boosts(&mut self, ids: &[Entity]) {
        for &id in ids {
            self.world.entity_from_id(id).set(Boost(BOOST));
        }
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        for &id in ids {
            self.world.entity_from_id(id).remove(Boost::id());
        }
    }

    fn apply_boosts(&mut self) {
        run!(self.boost);
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.world.entity_from_id(id).set(Flag(1)));
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.world.entity_from_id(id).has(Flag::id()))
    }
}
