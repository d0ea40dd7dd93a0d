//! Small workloads on what games use beside queries.
//!
//! A world starts with *units*, whose health is their number. Whatever a step observes, it adds to
//! a *total*, so that the order of visiting does not matter.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use fastrand::Rng;

use crate::trial::{Trial, take_random};
use crate::{Workload, time};

/// How many units are picked for a step.
pub const PICKS: usize = 1_000;
/// How many of the first units are parents. All the others start as their children.
pub const PARENTS: usize = 1_000;
/// How many children a parent has in a cascade.
pub const FAMILY: usize = 10;
/// How many tiles there are. Each unit starts on the one of its number.
pub const TILES: u32 = 10_000;

/// The number of a unit's parent in the trees that values are passed down. Each has four children.
pub fn parent_in_tree(number: usize) -> Option<usize> {
    Some(number.checked_sub(PARENTS)? / 4)
}

/// A hundred links from each unit, to units of other numbers, in a random order.
fn links(units: usize, rng: &mut Rng) -> Vec<(usize, usize)> {
    let mut links = Vec::new();
    for source in 0..units {
        let (first, stride) = (rng.usize(1..units / 2), rng.usize(1..units / 200));
        links.extend((0..100).map(|n| (source, (source + first + n * stride) % units)));
    }
    rng.shuffle(&mut links);
    links
}

/// A fuse starts at this, and counts down by one in each step.
pub const FUSE: u32 = 10;
/// The fuse at which a unit starts to burn.
pub const IGNITE: u32 = 5;
/// The fuse at which it stops.
pub const QUENCH: u32 = 2;

/// The fuse that a unit starts with.
pub fn first_fuse(number: u32) -> u32 {
    Rng::with_seed(number.into()).u32(1..=FUSE)
}

/// A random unit and a random value. No unit is picked twice for one step.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    /// The unit's number, which is never a parent's.
    pub unit: usize,
    /// Below [`TILES`].
    pub value: u32,
}

impl Pick {
    /// The number of a parent.
    #[inline]
    pub fn parent(self) -> usize {
        self.value as usize % PARENTS
    }

    /// The picked tile and four near it.
    #[inline]
    pub fn neighbourhood(self) -> [u32; 5] {
        [0, 1, TILES - 1, 100, TILES - 100].map(|offset| (self.value + offset) % TILES)
    }
}

/// A unit's health, fuse and burning.
pub type Unit = (u32, Option<u32>, Option<u32>);

/// One of the workloads, in one library.
pub trait Features: Sized + 'static {
    /// Makes the workload's world, unless the library lacks the feature.
    fn new(workload: Workload, units: u32) -> Option<Self>;

    /// Runs the workload's systems once, and ends the frame.
    fn run_systems(&mut self);

    /// Adds each value to its unit's health.
    fn heal(&mut self, picks: &[Pick]);

    /// Gives each unit its value as a weight, and then takes the weights away. Hooks total each
    /// weight that comes, and twice each that goes.
    fn carry(&mut self, picks: &[Pick]);

    /// Moves each unit to its parent, and then totals every child's health times its parent's number.
    fn reparent(&mut self, picks: &[Pick]);

    /// Spawns a parent for each [`FAMILY`] of picks, and a child with each value as its health.
    fn spawn_families(&mut self, picks: &[Pick]);

    /// Despawns the parents of [`spawn_families`](Self::spawn_families), and so their children.
    fn despawn_families(&mut self);

    /// Moves each unit to the tile of its value, and then totals the health in each neighbourhood.
    fn relocate(&mut self, picks: &[Pick]);

    /// Triggers an event at each unit. An observer adds its value to the unit's health.
    fn trigger(&mut self, picks: &[Pick]);

    /// Sets every unit's fuse to its health plus its parent's fuse, parents first.
    fn propagate(&mut self);

    /// Links the first unit of each pair to the second, or else removes those links.
    fn link(&mut self, links: &[(usize, usize)], is_on: bool);

    /// Follows all links of every unit both ways, and counts those to a unit of a higher number.
    fn walk(&mut self);

    /// The total, and every entity that has health, in any order. Not timed.
    fn outcome(&mut self) -> (u64, Vec<Unit>);
}

pub(crate) fn set_up<L: Features>(workload: Workload) -> Option<Box<dyn Trial>> {
    let step: fn(&mut L, &[Pick]) = match workload {
        Workload::ChangedFew => |world, picks| {
            world.heal(picks);
            world.run_systems();
        },
        Workload::ChangedAll | Workload::Commands | Workload::Events => {
            |world, _| world.run_systems()
        }
        Workload::Hooks => L::carry,
        Workload::Reparent => L::reparent,
        // The newest families outlive the step, so that the outcome shows them.
        Workload::Cascade => |world, picks| {
            world.despawn_families();
            world.spawn_families(picks);
        },
        Workload::Lookups => L::relocate,
        Workload::Trigger => L::trigger,
        Workload::Propagate => |world, _| world.propagate(),
        Workload::Links(_) => |_, _| {},
        _ => return None,
    };
    let units = workload.spec().entities;
    let world = L::new(workload, units as u32)?;
    Some(Box::new(Scene {
        workload,
        world,
        step,
        units: (PARENTS..units).collect(),
        rng: Rng::with_seed(1),
    }))
}

struct Scene<L> {
    workload: Workload,
    world: L,
    step: fn(&mut L, &[Pick]),
    /// Those that can be picked.
    units: Vec<usize>,
    rng: Rng,
}

impl<L: Features> Scene<L> {
    fn picks(&mut self) -> Vec<Pick> {
        let units = take_random(&mut self.units, PICKS, &mut self.rng);
        self.units.extend(&units);
        units.into_iter().map(|unit| Pick { unit, value: self.rng.u32(..TILES) }).collect()
    }
}

impl<L: Features> Trial for Scene<L> {
    fn run(&mut self, steps: u32) -> Duration {
        let step = |_| {
            if let Workload::Links(phase) = self.workload {
                let links = links(self.workload.spec().entities, &mut self.rng);
                let times = [
                    time(|| self.world.link(&links, true)),
                    time(|| self.world.walk()),
                    time(|| self.world.link(&links, false)),
                ];
                return times[phase as usize];
            }
            let picks = self.picks();
            time(|| (self.step)(&mut self.world, &picks))
        };
        (0..steps).map(step).sum()
    }

    fn checksum(mut self: Box<Self>) -> u64 {
        let (total, mut units) = self.world.outcome();
        units.sort_unstable();
        let mut hasher = DefaultHasher::new();
        (total, units).hash(&mut hasher);
        hasher.finish()
    }
}
