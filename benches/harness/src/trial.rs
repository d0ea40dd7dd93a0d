//! Sets each workload on movers up on any library, and defines its step.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use crate::{Boosts, Library, Restructure, Workload, time};

/// One workload, set up on one library.
pub(crate) trait Trial {
    /// Takes some steps, and returns the time spent in the library.
    fn run(&mut self, steps: u32) -> Duration;

    /// Hashes the world and everything that the steps read from it.
    fn checksum(self: Box<Self>) -> u64;
}

/// Sets up a workload in which no entity gains or loses a component.
pub(crate) fn fixed<L: Library>(workload: Workload) -> Option<Box<dyn Trial>> {
    let spec = workload.spec();
    let (count, handled) = (spec.entities, spec.handled);
    let empty = || Scene::<L>::new(Boosts::Unused);
    let populated = || empty().with_movers(count);

    Some(match workload {
        Workload::SpawnBatch => spawning(move |scene: &mut Scene<L>| scene.spawn_batch(count)),
        Workload::SpawnEach => spawning(move |scene: &mut Scene<L>| {
            for number in scene.take_numbers(count) {
                scene.ids.push(scene.world.spawn(number));
            }
        }),
        Workload::Iter10k | Workload::Iter1M => repeating(populated(), L::advance),
        Workload::IterInterleaved => {
            let mut scene = empty();
            for number in scene.take_numbers(count) {
                (0..3).for_each(|_| scene.world.spawn_scenery([0.0; 3]));
                scene.ids.push(scene.world.spawn(number));
            }
            repeating(scene.packed(), L::advance)
        }
        Workload::IterHoles | Workload::IterHalfDead { packed: false } => {
            repeating(populated().thinned_to(handled), L::advance)
        }
        Workload::IterHalfDead { packed: true } => {
            repeating(populated().thinned_to(handled).packed(), L::advance)
        }
        Workload::GetRandom => reading(populated(), handled),
        Workload::Churn => stepping(populated(), move |scene| {
            let doomed = scene.take_random(handled);
            time(|| scene.replace(&doomed))
        }),
        Workload::Frame10k | Workload::Frame1M => repeating(populated().packed(), L::frame),
        _ => return None,
    })
}

/// Sets up any workload on movers.
pub(crate) fn any<L: Restructure>(workload: Workload) -> Option<Box<dyn Trial>> {
    let spec = workload.spec();
    let populated = |boosts| Scene::<L>::new(boosts).with_movers(spec.entities);

    Some(match workload {
        Workload::IterRandomHalf { packed } | Workload::IterRandomFew { packed } => {
            let scene = populated(Boosts::Lasting).with_boosts(spec.handled);
            repeating(if packed { scene.packed() } else { scene }, L::apply_boosts)
        }
        // Packing has to move entities to part the boosted from the others.
        Workload::GetRandomPacked => {
            let scene = populated(Boosts::Lasting).with_boosts(spec.entities / 2);
            reading(scene.packed(), spec.handled)
        }
        Workload::Drift => drifting(populated(Boosts::Drifting)),
        Workload::IterShapes => {
            let mut scene = populated(Boosts::Unused);
            for &id in &scene.ids {
                let flags = std::array::from_fn(|_| scene.rng.bool());
                scene.world.add_flags(id, flags);
                scene.world.flags(id).hash(&mut scene.seen);
            }
            repeating(scene.packed(), L::advance)
        }
        Workload::AddRemove => {
            stepping(populated(Boosts::Fleeting), |Scene { world, ids, .. }| {
                // The untimed passes make a boost that was not added, or not removed, change the state.
                let adding = time(|| world.add_boosts(ids));
                world.apply_boosts();
                let removing = time(|| world.remove_boosts(ids));
                world.apply_boosts();
                adding + removing
            })
        }
        Workload::Game => stepping(populated(Boosts::Fleeting).packed(), |scene| {
            let (boosted, targets) = (scene.choose(2_000), scene.choose(10_000));
            let doomed = scene.take_random(1_000);
            time(|| {
                scene.world.add_boosts(&boosted);
                scene.world.apply_boosts();
                scene.world.frame();
                scene.read(&targets);
                scene.world.remove_boosts(&boosted);
                scene.replace(&doomed);
                scene.world.pack_step();
            })
        }),
        _ => return fixed::<L>(workload),
    })
}

fn reading<L: Library>(mut scene: Scene<L>, count: usize) -> Box<dyn Trial> {
    let order = scene.choose(count);
    stepping(scene, move |scene| time(|| scene.read(&order)))
}

fn drifting<L: Restructure>(mut scene: Scene<L>) -> Box<dyn Trial> {
    const CHANGES: usize = 125;

    let mut plain = scene.ids.clone();
    let mut boosted = take_random(&mut plain, scene.ids.len() / 2, &mut scene.rng);
    scene.world.add_boosts(&boosted);
    scene.world.pack();

    let mut step = move |Scene { world, rng, .. }: &mut Scene<L>| {
        let gaining = take_random(&mut plain, CHANGES, rng);
        let losing = take_random(&mut boosted, CHANGES, rng);
        boosted.extend(&gaining);
        plain.extend(&losing);
        time(|| {
            world.add_boosts(&gaining);
            world.remove_boosts(&losing);
            (0..4).for_each(|_| world.apply_boosts());
            world.advance();
            world.pack_step();
        })
    };
    // A short run would otherwise time a world that is still fresh from `pack`.
    for _ in 0..200 {
        step(&mut scene);
    }
    stepping(scene, step)
}

/// Removes `count` random items, and returns them.
pub(crate) fn take_random<T>(items: &mut Vec<T>, count: usize, rng: &mut Rng) -> Vec<T> {
    (0..count).map(|_| items.swap_remove(rng.usize(..items.len()))).collect()
}

/// A world and the handles of its movers. Random choices are the same for every library.
struct Scene<L: Library> {
    world: L,
    ids: Vec<L::Id>,
    spawned: u32,
    rng: Rng,
    seen: DefaultHasher,
}

impl<L: Library> Scene<L> {
    fn new(boosts: Boosts) -> Self {
        Self {
            world: L::new(boosts),
            ids: Vec::with_capacity(10_000),
            spawned: 0,
            rng: Rng::with_seed(1),
            seen: DefaultHasher::new(),
        }
    }

    fn with_movers(mut self, count: usize) -> Self {
        self.spawn_batch(count);
        self
    }

    fn thinned_to(mut self, survivors: usize) -> Self {
        let doomed = self.take_random(self.ids.len() - survivors);
        self.world.despawn(&doomed);
        self
    }

    fn with_boosts(mut self, count: usize) -> Self
    where
        L: Restructure,
    {
        let boosted = self.choose(count);
        self.world.add_boosts(&boosted);
        self
    }

    fn packed(mut self) -> Self {
        self.world.pack();
        self
    }

    fn take_numbers(&mut self, count: usize) -> Range<u32> {
        let first = self.spawned;
        self.spawned += count as u32;
        first..self.spawned
    }

    fn spawn_batch(&mut self, count: usize) {
        let numbers = self.take_numbers(count);
        self.world.spawn_batch(numbers, &mut self.ids);
    }

    /// Forgets `count` random movers, and returns their handles.
    fn take_random(&mut self, count: usize) -> Vec<L::Id> {
        take_random(&mut self.ids, count, &mut self.rng)
    }

    /// Returns the handles of `count` different movers, in random order.
    fn choose(&mut self, count: usize) -> Vec<L::Id> {
        let chosen = self.take_random(count);
        self.ids.extend(&chosen);
        chosen
    }

    fn read(&mut self, ids: &[L::Id]) {
        self.seen.write_u32(self.world.read_positions(ids));
    }

    fn replace(&mut self, doomed: &[L::Id]) {
        self.world.despawn(doomed);
        self.spawn_batch(doomed.len());
    }

    fn checksum(mut self) -> u64 {
        self.seen.write_usize(self.world.population());
        for id in self.ids {
            self.world.mover(id).floats().for_each(|float| self.seen.write_u32(float.to_bits()));
        }
        self.seen.finish()
    }
}

/// A trial whose steps time themselves, to leave their random choices out.
fn stepping<L: Library>(
    scene: Scene<L>,
    mut step: impl FnMut(&mut Scene<L>) -> Duration + 'static,
) -> Box<dyn Trial> {
    Box::new(Persistent {
        scene,
        run: move |scene: &mut Scene<L>, steps| (0..steps).map(|_| step(scene)).sum(),
    })
}

/// A trial whose step can be too short to read the clock each time.
fn repeating<L: Library>(scene: Scene<L>, step: impl Fn(&mut L) + 'static) -> Box<dyn Trial> {
    Box::new(Persistent {
        scene,
        run: move |scene: &mut Scene<L>, steps| {
            time(|| (0..steps).for_each(|_| step(black_box(&mut scene.world))))
        },
    })
}

/// A trial whose step makes a world, fills it and drops it.
fn spawning<L: Library>(fill: impl Fn(&mut Scene<L>) + 'static) -> Box<dyn Trial> {
    Box::new(Transient(move || {
        let mut scene = Scene::new(Boosts::Unused);
        fill(&mut scene);
        scene
    }))
}

struct Persistent<L: Library, F> {
    scene: Scene<L>,
    run: F,
}

impl<L: Library, F: FnMut(&mut Scene<L>, u32) -> Duration> Trial for Persistent<L, F> {
    fn run(&mut self, steps: u32) -> Duration {
        (self.run)(&mut self.scene, steps)
    }

    fn checksum(self: Box<Self>) -> u64 {
        self.scene.checksum()
    }
}

struct Transient<F>(F);

impl<L: Library, F: Fn() -> Scene<L>> Trial for Transient<F> {
    fn run(&mut self, steps: u32) -> Duration {
        time(|| (0..steps).for_each(|_| drop(black_box(self.0()))))
    }

    fn checksum(self: Box<Self>) -> u64 {
        self.0().checksum()
    }
}
