//! shipyard: untracked components, views borrowed once for a batch, and bulk spawns.

use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use shipyard::track::Untracked;
use shipyard::{AddComponent, Component, Delete, EntityId, Get, IntoIter, View, ViewMut, World};

components!(#[derive(Component)]);

pub struct Shipyard(World);

impl Shipyard {
    fn pass<A, B>(&mut self, pass: impl Fn(&mut A, &B))
    where
        A: Component<Tracking = Untracked> + Send + Sync,
        B: Component<Tracking = Untracked> + Send + Sync,
    {
        let (mut a, b) = self.0.borrow::<(ViewMut<A>, View<B>)>().unwrap();
        (&mut a, &b).iter().for_each(|(a, b)| pass(a, b));
    }

    fn view<T: Component + Send + Sync>(&self) -> View<'_, T> {
        self.0.borrow::<View<T>>().unwrap()
    }
}

impl Library for Shipyard {
    type Id = EntityId;

    fn new(_: Boosts) -> Self {
        Self(World::new())
    }

    fn spawn(&mut self, number: u32) -> EntityId {
        self.0.add_entity(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<EntityId>) {
        ids.extend(self.0.bulk_add_entity(numbers.map(bundle)));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.add_entity(Position(position));
    }

    fn despawn(&mut self, ids: &[EntityId]) {
        ids.iter().for_each(|&id| assert!(self.0.delete_entity(id)));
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

    fn read_positions(&mut self, ids: &[EntityId]) -> u32 {
        let positions = self.view::<Position>();
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: EntityId) -> Mover {
        unbundle((&self.view()[id], &self.view()[id], &self.view()[id], &self.view()[id]))
    }

    fn population(&mut self) -> usize {
        self.view::<Position>().len()
    }
}

impl Restructure for Shipyard {
    fn add_boosts(&mut self, ids: &[EntityId]) {
        let mut boosts = self.0.borrow::<ViewMut<Boost>>().unwrap();
        ids.iter().for_each(|&id| boosts.add_component_unchecked(id, Boost(BOOST)));
    }

    fn remove_boosts(&mut self, ids: &[EntityId]) {
        let mut boosts = self.0.borrow::<ViewMut<Boost>>().unwrap();
        ids.iter().for_each(|&id| assert!(boosts.delete(id)));
    }

    fn apply_boosts(&mut self) {
        self.pass(boost);
    }

    fn add_flags(&mut self, id: EntityId, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.0.add_component(id, Flag(1)));
    }

    fn flags(&mut self, id: EntityId) -> [bool; 10] {
        map_flags!(Flag => self.view::<Flag>().contains(id))
    }
}
