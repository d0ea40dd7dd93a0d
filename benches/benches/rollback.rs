//! Snapshots and restores beside a `memcpy` of the components' bytes, and checksums.
#![forbid(unsafe_code)]

use std::hint::black_box;
use std::time::Duration;

use ecs::prelude::*;
use ecs_bench_harness::{Table, Vec3, figure, interleaved_medians, time};
use fastrand::Rng;

const MOVERS: usize = 100_000;
const BLOCK: usize = 64;
const ROUNDS: usize = 101;

#[derive(Component, Rollback, Clone, Copy)]
struct Transform([f32; 16]);

#[derive(Component, Rollback, Clone, Copy)]
struct Position(Vec3);

#[derive(Component, Rollback, Clone, Copy)]
struct Velocity(Vec3);

#[derive(Component, Rollback, Clone, Copy)]
struct Acceleration(Vec3);

world! {
    #[rollback]
    struct Game { components: [Transform, Position, Velocity, Acceleration] }
}

type Mover<'w> =
    (&'w mut Position, &'w mut Velocity, Option<(&'w mut Transform, &'w mut Acceleration)>);

fn write((position, velocity, rest): Mover<'_>) {
    position.0[0] += 1.0;
    velocity.0[0] += 1.0;
    if let Some((transform, acceleration)) = rest {
        transform.0[0] += 1.0;
        acceleration.0[0] += 1.0;
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Snapshot,
    Restore,
}

struct Scene {
    game: Game,
    snapshot: Snapshot<Game>,
    /// One mover in each block, shuffled.
    samples: Vec<Entity>,
    /// As many bytes as the components have, twice.
    plain: [Vec<u8>; 2],
}

impl Scene {
    fn new<B: Bundle<Game> + Copy>(mover: B, is_batch: bool) -> Self {
        let mut game = Game::new();
        let movers: Vec<_> = if is_batch {
            game.spawn_batch((0..MOVERS).map(|_| mover)).collect()
        } else {
            (0..MOVERS).map(|_| game.spawn(mover)).collect()
        };
        let mut samples: Vec<_> = movers.into_iter().step_by(BLOCK).collect();
        Rng::with_seed(1).shuffle(&mut samples);
        let mut snapshot = Snapshot::new();
        game.snapshot(&(), &mut snapshot).unwrap();
        let size = size_of::<B>();
        Self { game, snapshot, samples, plain: [1, 2].map(|byte| vec![byte; MOVERS * size]) }
    }

    /// Like a world, the bytes are written just before they are copied or overwritten.
    fn memcpy(&mut self, direction: Direction) -> Duration {
        let [world, saved] = black_box(&mut self.plain);
        world.iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
        match direction {
            Direction::Snapshot => time(|| black_box(saved).copy_from_slice(world)),
            Direction::Restore => time(|| black_box(world).copy_from_slice(saved)),
        }
    }

    fn write_all(&mut self) {
        self.game.query::<Mover>().for_each(write);
    }

    fn write_a_hundredth(&mut self) {
        let count = self.samples.len().div_ceil(100);
        self.samples.rotate_left(count);
        for &mover in &self.samples[..count] {
            write(self.game.query_one::<Mover>(mover).unwrap());
        }
    }

    fn after_writing_all(&mut self, direction: Direction) -> Duration {
        self.write_all();
        self.copy(direction)
    }

    fn after_writing_a_hundredth(&mut self, direction: Direction) -> Duration {
        self.write_a_hundredth();
        self.copy(direction)
    }

    /// Returns the nanoseconds of a checksum after all blocks were written, and after a hundredth.
    fn checksums(&mut self) -> Vec<f64> {
        let mut last = self.game.checksum(&());
        let mut writes = [Self::write_all, Self::write_a_hundredth];
        let times = interleaved_medians(ROUNDS, &mut writes, |write| {
            let mut step = || {
                write(self);
                let before = last;
                let time = time(|| last = self.game.checksum(&()));
                assert_ne!(last, before, "the checksum missed a write");
                time
            };
            // The first step settles the caches.
            step();
            step()
        });
        self.copy(Direction::Snapshot);
        self.assert_in_step();
        times
    }

    fn copy(&mut self, direction: Direction) -> Duration {
        time(|| match direction {
            Direction::Snapshot => self.game.snapshot(&(), &mut self.snapshot).unwrap(),
            Direction::Restore => self.game.restore(&mut (), &self.snapshot).unwrap(),
        })
    }

    fn assert_in_step(&self) {
        let mut twin = Game::new();
        twin.restore(&mut (), &self.snapshot).unwrap();
        assert_eq!(twin.checksum(&()), self.game.checksum(&()), "the copy missed something");
    }
}

fn main() {
    let mut table = Table::new([
        "100,000 movers",
        "`memcpy`, µs",
        "Full, µs",
        "1% of blocks, µs",
        "Full / `memcpy`",
        "Full / 1%",
    ]);
    let mut checksums =
        Table::new(["Checksum of 100,000 movers", "Full, µs", "1% of blocks, µs", "Full / 1%"]);
    let small = (Position([0.0; 3]), Velocity([1.0; 3]));
    let large = (small, Transform([0.0; 16]), Acceleration([0.0; 3]));
    for (size, mut scene) in [
        ("100 bytes", Scene::new(large, true)),
        ("24 bytes", Scene::new(small, true)),
        ("24 bytes, spawned singly", Scene::new(small, false)),
    ] {
        for (name, direction) in
            [("snapshot", Direction::Snapshot), ("restore", Direction::Restore)]
        {
            let mut steps =
                [Scene::memcpy, Scene::after_writing_all, Scene::after_writing_a_hundredth];
            let times = interleaved_medians(ROUNDS, &mut steps, |step| {
                // The first two steps settle the caches.
                step(&mut scene, direction);
                step(&mut scene, direction);
                step(&mut scene, direction)
            });
            scene.assert_in_step();
            let (cost, gain) = (times[1] / times[0], times[1] / times[2]);
            let mut row = vec![format!("{name}, {size}")];
            row.extend(times.iter().map(|nanoseconds| figure(nanoseconds / 1e3)));
            row.extend([cost, gain].map(figure));
            table.row(row);
        }
        let times = scene.checksums();
        let figures = [times[0] / 1e3, times[1] / 1e3, times[0] / times[1]].map(figure);
        checksums.row([size.into()].into_iter().chain(figures));
    }
    print!("{table}\n{checksums}");
}
