//! brood: queries with `for_each`, and column-wise batch spawns.

use std::ops::Range;

use brood::entities::{Batch, Null};
use brood::entity::Identifier;
use brood::query::{Views, result};
use brood::{Query, Registry, World, entity};
use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};

components!();

type Components = Registry!(
    Matrix,
    Position,
    Velocity,
    Acceleration,
    Boost,
    Flag0,
    Flag1,
    Flag2,
    Flag3,
    Flag4,
    Flag5,
    Flag6,
    Flag7,
    Flag8,
    Flag9
);

// Macros, because a generic function would have to spell out brood's type-level indices.
macro_rules! run {
    ($world:expr, $pass:ident($written:ty, $read:ty)) => {{
        let matches = $world.query(Query::<Views!(&mut $written, &$read)>::new()).iter;
        matches.for_each(|result!(a, b)| $pass(a, b));
    }};
}

macro_rules! get {
    ($world:expr, $id:expr, $component:ty) => {{
        let mut entry = $world.entry($id).unwrap();
        entry.query(Query::<Views!(&$component)>::new()).map(|result!(value)| *value)
    }};
}

pub struct Brood(World<Components>);

impl Library for Brood {
    type Id = Identifier;

    fn new(_: Boosts) -> Self {
        Self(World::new())
    }

    fn spawn(&mut self, number: u32) -> Identifier {
        let (matrix, position, velocity, acceleration) = bundle(number);
        self.0.insert(entity!(matrix, position, velocity, acceleration))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Identifier>) {
        let bundles = || numbers.clone().map(bundle);
        let matrices: Vec<_> = bundles().map(|bundle| bundle.0).collect();
        let positions: Vec<_> = bundles().map(|bundle| bundle.1).collect();
        let velocities: Vec<_> = bundles().map(|bundle| bundle.2).collect();
        let accelerations: Vec<_> = bundles().map(|bundle| bundle.3).collect();
        let batch = Batch::new((matrices, (positions, (velocities, (accelerations, Null)))));
        ids.extend(self.0.extend(batch));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.0.insert(entity!(Position(position)));
    }

    fn despawn(&mut self, ids: &[Identifier]) {
        ids.iter().for_each(|&id| self.0.remove(id));
    }

    fn advance(&mut self) {
        run!(self.0, advance(Position, Velocity));
    }

    fn frame(&mut self) {
        run!(self.0, accelerate(Velocity, Acceleration));
        run!(self.0, advance(Position, Velocity));
        run!(self.0, attract(Velocity, Position));
        run!(self.0, drag(Acceleration, Velocity));
        run!(self.0, place(Matrix, Position));
    }

    fn read_positions(&mut self, ids: &[Identifier]) -> u32 {
        digest(ids.iter().map(|&id| get!(self.0, id, Position).unwrap().0))
    }

    fn mover(&mut self, id: Identifier) -> Mover {
        unbundle((
            &get!(self.0, id, Matrix).unwrap(),
            &get!(self.0, id, Position).unwrap(),
            &get!(self.0, id, Velocity).unwrap(),
            &get!(self.0, id, Acceleration).unwrap(),
        ))
    }

    fn population(&mut self) -> usize {
        self.0.query(Query::<Views!(&Position)>::new()).iter.count()
    }
}

impl Restructure for Brood {
    fn add_boosts(&mut self, ids: &[Identifier]) {
        ids.iter().for_each(|&id| self.0.entry(id).unwrap().add(Boost(BOOST)));
    }

    fn remove_boosts(&mut self, ids: &[Identifier]) {
        ids.iter().for_each(|&id| self.0.entry(id).unwrap().remove::<Boost, _>());
    }

    fn apply_boosts(&mut self) {
        run!(self.0, boost(Position, Boost));
    }

    fn add_flags(&mut self, id: Identifier, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.0.entry(id).unwrap().add(Flag(1)));
    }

    fn flags(&mut self, id: Identifier) -> [bool; 10] {
        map_flags!(Flag => get!(self.0, id, Flag).is_some())
    }
}
