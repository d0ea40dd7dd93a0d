//! The comparison's check that all libraries end in the same state.

use std::ops::Range;

use ecs_bench_harness::{Boosts, Contender, Library, Mover, Vec3, Workload, compare, digest};

#[test]
fn every_library_ends_a_game_in_the_same_state() {
    let row = compare(Workload::Game, &ecs_benches::contenders(), 1).unwrap();
    let libraries: Vec<_> = row.libraries().collect();
    assert!(libraries.contains(&"ecs") && libraries.contains(&"hecs"), "{libraries:?}");
}

#[test]
fn a_library_that_skips_work_is_caught() {
    let contenders = [ecs_benches::contenders()[0], Contender::fixed::<Idle>("idle")];
    assert!(compare(Workload::SpawnEach, &contenders, 1).is_ok());
    let error = compare(Workload::Frame10k, &contenders, 1).unwrap_err();
    assert_eq!(error.to_string(), "ecs and idle end `frame 10k` in different states");
}

/// Spawns movers, and ignores every order to change them.
struct Idle(usize);

impl Library for Idle {
    type Id = u32;

    fn new(_: Boosts) -> Self {
        Self(0)
    }

    fn spawn(&mut self, number: u32) -> u32 {
        self.0 += 1;
        number
    }

    fn spawn_batch(&mut self, numbers: Range<u32>, ids: &mut Vec<u32>) {
        ids.extend(numbers.map(|number| self.spawn(number)));
    }

    fn spawn_scenery(&mut self, _: Vec3) {}

    fn despawn(&mut self, _: &[u32]) {}

    fn advance(&mut self) {}

    fn frame(&mut self) {}

    fn read_positions(&mut self, ids: &[u32]) -> u32 {
        digest(ids.iter().map(|&id| self.mover(id).position))
    }

    fn mover(&mut self, id: u32) -> Mover {
        Mover::numbered(id)
    }

    fn population(&mut self) -> usize {
        self.0
    }
}
