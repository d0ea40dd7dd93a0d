//! hecs: `query_mut`, a view for random reads, and column batches.

use std::ops::Range;

use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};
use hecs::{ColumnBatchBuilder, ColumnBatchType, Component, Entity, World};

components!();

pub struct Hecs<const FOR_LOOP: bool>(World);

impl<const FOR_LOOP: bool> Hecs<FOR_LOOP> {
    fn pass<A: Component, B: Component>(&mut self, pass: impl Fn(&mut A, &B)) {
        let query = self.0.query_mut::<(&mut A, &B)>();
        if FOR_LOOP {
            for (a, b) in query {
                pass(a, b);
            }
        } else {
            query.into_iter().for_each(|(a, b)| pass(a, b));
        }
    }
}

fn fill<T: Component>(batch: &ColumnBatchBuilder, values: impl Iterator<Item = T>) {
    let mut writer = batch.writer().unwrap();
    values.for_each(|value| assert!(writer.push(value).is_ok()));
}

impl<const FOR_LOOP: bool> Library for Hecs<FOR_LOOP> {
    type Id = Entity;

    fn new(_: Boosts) -> Self {
        Self(World::new())
    }

    fn spawn(&mut self, number: u32) -> Entity {
        self.0.spawn(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        let mut shape = ColumnBatchType::new();
        shape.add_bundle::<(Matrix, Position, Velocity, Acceleration)>();
        let batch = shape.into_batch(numbers.len() as u32);
        let bundles = || numbers.clone().map(bundle);
        fill(&batch, bundles().map(|bundle| bundle.0));
        fill(&batch, bundles().map(|bundle| bundle.1));
        fill(&batch, bundles().map(|bundle| bundle.2));
        fill(&batch, bundles().map(|bundle| bundle.3));
        ids.extend(self.0.spawn_column_batch(batch.build().unwrap()));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.spawn((Position(position),));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.0.despawn(id).unwrap());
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
        let positions = self.0.view_mut::<&Position>();
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        unbundle(
            self.0.query_one_mut::<(&Matrix, &Position, &Velocity, &Acceleration)>(id).unwrap(),
        )
    }

    fn population(&mut self) -> usize {
        self.0.query_mut::<&Position>().into_iter().count()
    }
}

impl<const FOR_LOOP: bool> Restructure for Hecs<FOR_LOOP> {
    fn add_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.0.insert_one(id, Boost(BOOST)).unwrap());
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        for &id in ids {
            self.0.remove_one::<Boost>(id).unwrap();
        }
    }

    fn apply_boosts(&mut self) {
        self.pass(boost);
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.0.insert_one(id, Flag(1)).unwrap());
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.0.satisfies::<&Flag>(id))
    }
}
