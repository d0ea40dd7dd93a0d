//! `ecs` as a [`Library`]: `for_each` for one pass, and fused per-entity systems for a frame.

use std::ops::Range;

use ecs::prelude::*;
use ecs_bench_harness::{
    BOOST, Boosts, Library, Mover, Restructure, Vec3, components, digest, for_flags, map_flags,
};

components!(#[derive(Component)]);

world! {
    struct Game {
        components: [
            Matrix, Position, Velocity, Acceleration, Boost,
            Flag0, Flag1, Flag2, Flag3, Flag4, Flag5, Flag6, Flag7, Flag8, Flag9,
        ],
    }
}

schedule! {
    struct Frame for Game { fuse { accelerate, advance, attract, drag, place } }
}

/// With `FOR_LOOP`, every pass is a plain `for` loop over a query, and nothing is fused.
pub struct Subject<const FOR_LOOP: bool> {
    game: Game,
    frame: Frame,
}

impl<const FOR_LOOP: bool> Subject<FOR_LOOP> {
    /// The same loops as the adapter for hecs has.
    fn pass<A: In<Game>, B: In<Game>>(&mut self, pass: impl Fn(&mut A, &B)) {
        let mut query = self.game.query::<(&mut A, &B)>();
        if FOR_LOOP {
            for (a, b) in query {
                pass(a, b);
            }
        } else {
            query.for_each(|(a, b)| pass(a, b));
        }
    }
}

impl<const FOR_LOOP: bool> Library for Subject<FOR_LOOP> {
    type Id = Entity;

    fn new(_: Boosts) -> Self {
        Self { game: Game::new(), frame: Frame::new() }
    }

    fn spawn(&mut self, number: u32) -> Entity {
        self.game.spawn(bundle(number))
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<Entity>) {
        ids.extend(self.game.spawn_batch(numbers.map(bundle)));
    }

    fn spawn_scenery(&mut self, position: Vec3) {
        self.game.spawn(Position(position));
    }

    fn despawn(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| self.game.despawn(id).unwrap());
    }

    fn pack(&mut self) {
        self.game.pack();
    }

    fn pack_step(&mut self) {
        self.game.pack_step();
    }

    fn advance(&mut self) {
        self.pass(advance);
    }

    fn frame(&mut self) {
        if FOR_LOOP {
            self.pass(accelerate);
            self.pass(advance);
            self.pass(attract);
            self.pass(drag);
            self.pass(place);
        } else {
            self.frame.run(&mut self.game);
        }
    }

    fn read_positions(&mut self, ids: &[Entity]) -> u32 {
        let positions = self.game.query::<&Position>();
        digest(ids.iter().map(|&id| positions.get(id).unwrap().0))
    }

    fn mover(&mut self, id: Entity) -> Mover {
        let movers = self.game.query::<(&Matrix, &Position, &Velocity, &Acceleration)>();
        unbundle(movers.get(id).unwrap())
    }

    fn population(&mut self) -> usize {
        self.game.query::<&Position>().iter().count()
    }
}

impl<const FOR_LOOP: bool> Restructure for Subject<FOR_LOOP> {
    fn add_boosts(&mut self, ids: &[Entity]) {
        for &id in ids {
            self.game.insert(id, Boost(BOOST)).unwrap();
        }
    }

    fn remove_boosts(&mut self, ids: &[Entity]) {
        ids.iter().for_each(|&id| assert!(self.game.remove::<Boost>(id).is_some()));
    }

    fn apply_boosts(&mut self) {
        self.pass(boost);
    }

    fn add_flags(&mut self, id: Entity, flags: [bool; 10]) {
        for_flags!(Flag in flags => self.game.insert(id, Flag(1)).unwrap());
    }

    fn flags(&mut self, id: Entity) -> [bool; 10] {
        map_flags!(Flag => self.game.get::<Flag>(id).is_some())
    }
}
