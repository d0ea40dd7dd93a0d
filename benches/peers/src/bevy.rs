//! bevy_ecs: cached queries, contiguous iteration with change detection bypassed, batch inserts,
//! and sparse-set storage for boosts that come and go.

use std::ops::Range;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};

use crate::zip;

components!(#[derive(Component)]);

#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseBoost(Boost);

/// A query that is built on first use, so that making a world does not pay for it.
struct Pass<A: Component<Mutability = Mutable>, B: Component>(
    Option<QueryState<(&'static mut A, &'static B)>>,
);

impl<A: Component<Mutability = Mutable>, B: Component> Pass<A, B> {
    fn run(&mut self, world: &mut World, pass: impl Fn(&mut A, &B)) {
        let query = self.0.get_or_insert_with(|| world.query());
        if let Ok(tables) = query.contiguous_iter_mut(world) {
            tables.for_each(|(mut a, b)| zip(a.bypass_change_detection(), b, &pass));
        } else {
            query.iter_mut(world).for_each(|(mut a, b)| pass(a.bypass_change_detection(), b));
        }
    }
}

pub struct Bevy {
    world: World,
    boosts: Boosts,
    positions: Option<QueryState<&'static Position>>,
    accelerate: Pass<Velocity, Acceleration>,
    advance: Pass<Position, Velocity>,
    attract: Pass<Velocity, Position>,
    drag: Pass<Acceleration, Velocity>,
    place: Pass<Matrix, Position>,
    boost: Pass<Position, Boost>,
    sparse_boost: Pass<Position, SparseBoost>,
}

impl Library for Bevy {
    type Id = Entity;

    fn new(boosts: Boosts) -> Self {
        Self {
            world: World::new(),
            boosts,
            positions: None,
            accelerate: Pass(None),
            advance: Pass(None),
            attract: Pass(None),
            drag: Pass(None),
            place: Pass(None),
            boost: Pass(None),
            sparse_boost: Pass(None),
        }
    }

    fn spawn(&mut self, number: u32) -> Entity {
        self.world.spawn(bundle(number)).id()
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        ids.extend(self.world.spawn_batch(numbers.map(bundle)));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.world.spawn(Position(position));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.world.despawn(id)));
        // An app does this once a frame. Without it, the log of removals grows for ever.
        self.world.clear_trackers();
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
        let positions = self.positions.get_or_insert_with(|| self.world.query()).query(&self.world);
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        let entity = self.world.entity(id);
        unbundle(entity.components::<(&Matrix, &Position, &Velocity, &Acceleration)>())
    }

    fn population(&mut self) -> usize {
        self.world.query::<&Position>().iter(&self.world).count()
    }
}

impl Restructure for Bevy {
    fn add_boosts(&mut self, ids: &[Entity]) {
        if self.boosts == Boosts::Fleeting {
            self.world.insert_batch(ids.iter().map(|&id| (id, SparseBoost(Boost(BOOST)))));
        } else {
            self.world.insert_batch(ids.iter().map(|&id| (id, Boost(BOOST))));
        }
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        for &id in ids {
            if self.boosts == Boosts::Fleeting {
                self.world.entity_mut(id).remove::<SparseBoost>();
            } else {
                self.world.entity_mut(id).remove::<Boost>();
            }
        }
        self.world.clear_trackers();
    }

    fn apply_boosts(&mut self) {
        if self.boosts == Boosts::Fleeting {
            self.sparse_boost.run(&mut self.world, |position, sparse| boost(position, &sparse.0));
        } else {
            self.boost.run(&mut self.world, boost);
        }
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.world.entity_mut(id).insert(Flag(1)));
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.world.entity(id).contains::<Flag>())
    }
}
