//! A mix of three kinds of entity, in narrow and wide worlds that came about in different ways.

use std::hint::black_box;
use std::time::Duration;

use ecs::prelude::*;
use ecs_bench_harness::{BOOST, Table, figure, interleaved_medians, time, time_warm};
use fastrand::Rng;

use crate::ROUNDS;
use crate::worlds::{Extra, Narrow, Position, Velocity, Wide, advance, mover};

const ENTITIES: usize = 100_000;
/// How many entities a sample of churn replaces, or a sample of add+remove restructures.
const CHANGES: usize = 10_000;

type Boost = Extra<0>;

#[derive(Clone, Copy)]
enum Kind {
    Scenery,
    Projectile,
    Mover,
}

#[derive(Clone, Copy, PartialEq)]
enum History {
    Fresh,
    /// Every entity is spawned empty, and then given its components one by one.
    Piecemeal,
    /// 10,000 frames have each replaced 100 entities, and boosted 100 for a moment.
    Aged,
}

#[derive(Clone, Copy)]
enum Operation {
    Pass,
    Churn,
    AddRemove,
}

trait Store: 'static {
    type Id: Copy;

    fn create(&mut self, kind: Kind, number: u32) -> Self::Id;
    fn assemble(&mut self, kind: Kind, number: u32) -> Self::Id;
    fn destroy(&mut self, id: Self::Id);
    fn add_boost(&mut self, id: Self::Id);
    fn remove_boost(&mut self, id: Self::Id);
    fn pass(&mut self);
    fn position(&self, id: Self::Id) -> Position;
    fn movers(&mut self) -> usize;
}

/// The libraries are alike enough to share an implementation, given their methods' names.
macro_rules! store {
    ($world:ty, $id:ty, $insert:ident, $remove:ident, $query:ident, $position:ty) => {
        impl Store for $world {
            type Id = $id;

            fn create(&mut self, kind: Kind, number: u32) -> $id {
                let parts = mover(number);
                match kind {
                    Kind::Scenery => self.spawn((parts.0, parts.1)),
                    Kind::Projectile => self.spawn((parts.1, parts.2)),
                    Kind::Mover => self.spawn(parts),
                }
            }

            fn assemble(&mut self, kind: Kind, number: u32) -> $id {
                let (matrix, position, velocity, acceleration) = mover(number);
                let id = self.spawn(());
                self.$insert(id, position).unwrap();
                if matches!(kind, Kind::Scenery | Kind::Mover) {
                    self.$insert(id, matrix).unwrap();
                }
                if matches!(kind, Kind::Projectile | Kind::Mover) {
                    self.$insert(id, velocity).unwrap();
                }
                if matches!(kind, Kind::Mover) {
                    self.$insert(id, acceleration).unwrap();
                }
                id
            }

            fn destroy(&mut self, id: $id) {
                self.despawn(id).unwrap();
            }

            fn add_boost(&mut self, id: $id) {
                self.$insert(id, Extra::<0>(BOOST)).unwrap();
            }

            fn remove_boost(&mut self, id: $id) {
                self.$remove::<Boost>(id).unwrap();
            }

            fn pass(&mut self) {
                self.$query::<(&mut Position, &Velocity)>().for_each(|(p, v)| advance(p, v));
            }

            fn position(&self, id: $id) -> Position {
                *self.get::<$position>(id).unwrap()
            }

            fn movers(&mut self) -> usize {
                self.$query::<&Velocity>().count()
            }
        }
    };
}

/// Gives hecs a query that has `for_each` and `count`, as ours has.
trait Iterate {
    fn iterate<Q: hecs::Query>(&mut self) -> hecs::QueryIter<'_, Q>;
}

impl Iterate for hecs::World {
    fn iterate<Q: hecs::Query>(&mut self) -> hecs::QueryIter<'_, Q> {
        self.query_mut::<Q>().into_iter()
    }
}

store!(Narrow, Entity, insert, remove, query, Position);
store!(Wide, Entity, insert, remove, query, Position);
store!(hecs::World, hecs::Entity, insert_one, remove_one, iterate, &Position);

struct Population<S: Store> {
    store: S,
    history: History,
    ids: Vec<S::Id>,
    rng: Rng,
}

impl<S: Store> Population<S> {
    fn new(store: S, history: History) -> Self {
        let mut population = Self { store, history, ids: Vec::new(), rng: Rng::with_seed(1) };
        population.spawn(ENTITIES);
        if history == History::Aged {
            for _ in 0..10_000 {
                population.churn(100);
                population.add_remove(100);
            }
        }
        population
    }

    fn spawn(&mut self, count: usize) {
        for _ in 0..count {
            let kind = [Kind::Scenery, Kind::Projectile, Kind::Mover][self.rng.usize(..3)];
            let number = self.rng.u32(..1 << 20);
            self.ids.push(match self.history {
                History::Piecemeal => self.store.assemble(kind, number),
                History::Fresh | History::Aged => self.store.create(kind, number),
            });
        }
    }

    fn take_random(&mut self, count: usize) -> Vec<S::Id> {
        (0..count).map(|_| self.ids.swap_remove(self.rng.usize(..self.ids.len()))).collect()
    }

    fn churn(&mut self, count: usize) -> Duration {
        let doomed = self.take_random(count);
        time(|| {
            doomed.iter().for_each(|&id| self.store.destroy(id));
            self.spawn(count);
        })
    }

    fn add_remove(&mut self, count: usize) -> Duration {
        let chosen = self.take_random(count);
        self.ids.extend(&chosen);
        time(|| {
            chosen.iter().for_each(|&id| self.store.add_boost(id));
            chosen.iter().for_each(|&id| self.store.remove_boost(id));
        })
    }
}

/// A [`Population`] with its type erased.
trait Subject {
    fn sample(&mut self, operation: Operation) -> Duration;
    fn handled_by(&mut self, operation: Operation) -> usize;
    fn positions(&self) -> Vec<Position>;
}

impl<S: Store> Subject for Population<S> {
    fn sample(&mut self, operation: Operation) -> Duration {
        match operation {
            Operation::Pass => time_warm(20, || black_box(&mut self.store).pass()),
            Operation::Churn => self.churn(CHANGES),
            Operation::AddRemove => self.add_remove(CHANGES),
        }
    }

    fn handled_by(&mut self, operation: Operation) -> usize {
        match operation {
            Operation::Pass => self.store.movers(),
            Operation::Churn | Operation::AddRemove => CHANGES,
        }
    }

    fn positions(&self) -> Vec<Position> {
        self.ids.iter().map(|&id| self.store.position(id)).collect()
    }
}

pub fn table() -> Table {
    let histories = [
        ("fresh", History::Fresh),
        ("built piecemeal", History::Piecemeal),
        ("aged by 10,000 frames", History::Aged),
    ];
    // Churn comes last, because it ages the world.
    let operations = [
        ("pass", Operation::Pass),
        ("add+remove", Operation::AddRemove),
        ("churn", Operation::Churn),
    ];

    let mut table = Table::new([
        "World",
        "Operation",
        "ecs, 8 components",
        "ecs, 256 components",
        "hecs",
        "Lead, 8",
        "Lead, 256",
    ]);
    for (history_name, history) in histories {
        let mut subjects: [Box<dyn Subject>; 3] = [
            Box::new(Population::new(Narrow::new(), history)),
            Box::new(Population::new(Wide::new(), history)),
            Box::new(Population::new(hecs::World::new(), history)),
        ];
        for (operation_name, operation) in operations {
            let handled = subjects[0].handled_by(operation) as f64;
            let times = interleaved_medians(ROUNDS, &mut subjects, |each| each.sample(operation));
            let [narrow, wide, hecs] = subjects.each_ref().map(|each| each.positions());
            assert!(narrow == hecs && wide == hecs, "the libraries disagree");

            let leads = [times[2] / times[0], times[2] / times[1]];
            let figures = times.iter().map(|time| time / handled).chain(leads).map(figure);
            table.row([history_name.into(), operation_name.into()].into_iter().chain(figures));
        }
    }
    table
}
