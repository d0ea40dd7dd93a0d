//! Populates the world, and times its frame.

use std::hash::{DefaultHasher, Hasher};
use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;

use super::{Birth, KINDS, ManySystems};
use crate::trial::{Trial, take_random};
use crate::{Workload, time};

pub(crate) fn set_up<L: ManySystems>(workload: Workload) -> Option<Box<dyn Trial>> {
    if !matches!(workload, Workload::ManySystems | Workload::EmptyWorld) {
        return None;
    }
    let mut scene = Scene { world: L::new(), ids: Vec::new() };
    if workload == Workload::ManySystems {
        scene.populate();
    }
    Some(Box::new(scene))
}

struct Scene<L: ManySystems> {
    world: L,
    ids: Vec<L::Id>,
}

impl<L: ManySystems> Scene<L> {
    fn populate(&mut self) {
        let survivors = Workload::ManySystems.spec().entities;
        let mut rng = Rng::with_seed(1);
        // The nth kind is an nth as common as the first.
        let tickets: Vec<usize> = (0..KINDS.len())
            .flat_map(|kind| std::iter::repeat_n(kind, 1_000 / (kind + 1)))
            .collect();
        for number in 0..survivors + survivors / 10 {
            let kind = tickets[rng.usize(..tickets.len())];
            self.ids.push(self.world.spawn(Birth { kind, number: number as u64 }));
        }
        for id in take_random(&mut self.ids, survivors / 10, &mut rng) {
            self.world.despawn(id);
        }
        self.world.pack();
    }
}

impl<L: ManySystems> Trial for Scene<L> {
    fn run(&mut self, steps: u32) -> Duration {
        // The empty world times the systems alone.
        let packs = !self.ids.is_empty();
        time(|| {
            for _ in 0..steps {
                black_box(&mut self.world).frame();
                if packs {
                    self.world.pack_step();
                }
            }
        })
    }

    fn checksum(mut self: Box<Self>) -> u64 {
        // An empty world has no state to compare, so show that the same systems do work.
        if self.ids.is_empty() {
            self.populate();
            self.world.frame();
        }
        let mut hasher = DefaultHasher::new();
        for &id in &self.ids {
            self.world.values(id).iter().for_each(|value| hasher.write_u32(value.to_bits()));
        }
        hasher.finish()
    }
}
