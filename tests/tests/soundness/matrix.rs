//! Trying every entry point on a growing and on a fixed world.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::Capacity;
use ecs_tests::rig::{self, Rig};
use rayon::ThreadPoolBuilder;

use crate::arenas::Arena;
use crate::entries::{Cast, Entry};

/// It ends inside a block.
const SLOTS: usize = 300;

/// One entry point, on a world of one capacity.
pub struct Case<W> {
    entry: Entry<W>,
    capacity: Option<Capacity>,
}

/// Calls `test` with every case, on two threads that share a rig.
pub fn for_each_case<W: Arena>(mut test: impl FnMut(&Case<W>) + Send) {
    let rig = Rig::default();
    // Unoptimised code keeps many copies of a large bundle on its stack.
    let pool = ThreadPoolBuilder::new().num_threads(2).stack_size(256 << 20);
    let pool = pool.start_handler(move |_| rig.install()).build().unwrap();
    let mut failures = Vec::new();
    for capacity in [None, Some(Capacity::new(SLOTS).command_bytes(256).events(4))] {
        for entry in W::entries() {
            let case = Case { entry, capacity };
            let outcome = pool.install(|| catch_unwind(AssertUnwindSafe(|| test(&case))));
            if outcome.is_err() {
                failures.push(format!("`{}` with {capacity:?}", case.entry.name));
                pool.install(Rig::reset);
            }
        }
    }
    assert!(failures.is_empty(), "these failed: {failures:#?}");
}

impl<W: Arena> Case<W> {
    /// A new world with its cast.
    pub fn start(&self) -> (W, Cast) {
        let mut world = W::create(self.capacity);
        let cast = Cast::spawn(&mut world);
        (world, cast)
    }

    pub fn run(&self, world: &mut W, cast: Cast) {
        (self.entry.run)(world, cast);
    }

    /// Checks that the world is sound and still works, and that it loses no slot and no value.
    pub fn finish(&self, mut world: W) {
        world.assert_sound();
        let cast = Cast::spawn(&mut world);
        self.run(&mut world, cast);
        world.assert_sound();
        // This applies what is still queued.
        world.clear();
        world.spawn_batch(vec![(); SLOTS - world.len()]);
        drop(world);
        rig::assert_all_dropped();
    }
}
