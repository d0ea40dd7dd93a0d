//! specs: `VecStorage`, with storages borrowed once for a batch.

use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use specs::prelude::*;
use specs::storage::{AccessMut, SharedGetMutStorage};

components!();

macro_rules! in_vec_storage {
    ($($component:ty)*) => {
        $(impl Component for $component {
            type Storage = VecStorage<Self>;
        })*
    };
}

in_vec_storage!(Matrix Position Velocity Acceleration Boost);
in_vec_storage!(Flag0 Flag1 Flag2 Flag3 Flag4 Flag5 Flag6 Flag7 Flag8 Flag9);

pub struct Specs(World);

impl Specs {
    fn pass<A, B>(&mut self, pass: impl Fn(&mut A, &B))
    where
        A: Component<Storage: SharedGetMutStorage<A>>,
        B: Component,
    {
        let (mut a, b) = (self.0.write_storage::<A>(), self.0.read_storage::<B>());
        (&mut a, &b).join().for_each(|(mut a, b)| pass(a.access_mut(), b));
    }

    fn insert<T: Component>(&mut self, ids: &[Entity], values: impl IntoIterator<Item = T>) {
        let mut storage = self.0.write_storage();
        for (&id, value) in ids.iter().zip(values) {
            storage.insert(id, value).unwrap();
        }
    }

    fn get<T: Component + Copy>(&self, id: Entity) -> T {
        *self.0.read_storage().get(id).unwrap()
    }
}

impl Library for Specs {
    type Id = Entity;

    fn new(boosts: Boosts) -> Self {
        let mut world = World::new();
        world.register::<Matrix>();
        world.register::<Position>();
        world.register::<Velocity>();
        world.register::<Acceleration>();
        if boosts != Boosts::Unused {
            world.register::<Boost>();
        }
        Self(world)
    }

    fn spawn(&mut self, number: u32) -> Entity {
        let (matrix, position, velocity, acceleration) = bundle(number);
        self.0.create_entity().with(matrix).with(position).with(velocity).with(acceleration).build()
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        let first = ids.len();
        ids.extend(self.0.create_iter().take(numbers.len()));
        let bundles = || numbers.clone().map(bundle);
        self.insert(&ids[first..], bundles().map(|bundle| bundle.0));
        self.insert(&ids[first..], bundles().map(|bundle| bundle.1));
        self.insert(&ids[first..], bundles().map(|bundle| bundle.2));
        self.insert(&ids[first..], bundles().map(|bundle| bundle.3));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.create_entity().with(Position(position)).build();
    }

    fn despawn(&mut self, ids: &[Entity]) {
        self.0.delete_entities(ids).unwrap();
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
        let positions = self.0.read_storage::<Position>();
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        unbundle((&self.get(id), &self.get(id), &self.get(id), &self.get(id)))
    }

    fn population(&mut self) -> usize {
        self.0.read_storage::<Position>().count()
    }
}

impl Restructure for Specs {
    fn add_boosts(&mut self, ids: &[Entity]) {
        self.insert(ids, std::iter::repeat(Boost(BOOST)));
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        let mut boosts = self.0.write_storage::<Boost>();
        ids.iter().for_each(|&id| assert!(boosts.remove(id).is_some()));
    }

    fn apply_boosts(&mut self) {
        self.pass(boost);
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        // Registered late, because every storage makes a despawn slower.
        map_flags!(Flag => self.0.register::<Flag>());
        for_flags!(Flag in flags => self.insert(&[id], [Flag(1)]));
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.0.read_storage::<Flag>().contains(id))
    }
}
