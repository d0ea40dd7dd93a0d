//! The rows of the comparisons, and their sizes.

use crate::features::{FAMILY, PICKS};
use crate::many_systems;

/// A row of a comparison. `docs/performance.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "described in the manual")]
pub enum Workload {
    ManySystems,
    EmptyWorld,
    Game,
    Drift,
    SpawnBatch,
    SpawnEach,
    Iter10k,
    Iter1M,
    IterInterleaved,
    IterShapes,
    IterHoles,
    IterHalfDead { packed: bool },
    IterRandomHalf { packed: bool },
    IterRandomFew { packed: bool },
    AddRemove,
    GetRandom,
    GetRandomPacked,
    Churn,
    Frame10k,
    Frame1M,
    ChangedFew,
    ChangedAll,
    Commands,
    Events,
    Hooks,
    Reparent,
    Cascade,
    Lookups,
    Trigger,
    Propagate,
    Links(LinkPhase),
}

/// Which part of a step on many-to-many links is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum LinkPhase {
    Build,
    Walk,
    Unlink,
}

pub(crate) struct Spec {
    pub name: &'static str,
    /// Entities spawned at the start, or in each step of a spawning workload.
    pub entities: usize,
    /// What the time of a step is divided by.
    pub handled: usize,
    /// Steps in one sample. Every library takes the same number, so all end in the same state.
    pub steps: u32,
}

impl Workload {
    /// The rows on storage and systems, in the order of the table.
    pub const CORE: &[Self] = &[
        Self::ManySystems,
        Self::Game,
        Self::Drift,
        Self::EmptyWorld,
        Self::SpawnBatch,
        Self::SpawnEach,
        Self::Iter10k,
        Self::Iter1M,
        Self::IterInterleaved,
        Self::IterShapes,
        Self::IterHoles,
        Self::IterHalfDead { packed: true },
        Self::IterRandomHalf { packed: true },
        Self::IterRandomFew { packed: true },
        Self::IterHalfDead { packed: false },
        Self::IterRandomHalf { packed: false },
        Self::IterRandomFew { packed: false },
        Self::AddRemove,
        Self::GetRandom,
        Self::GetRandomPacked,
        Self::Churn,
        Self::Frame10k,
        Self::Frame1M,
    ];

    /// The rows on what games use beside queries, in the order of the table.
    pub const FEATURES: &[Self] = &[
        Self::ChangedFew,
        Self::ChangedAll,
        Self::Commands,
        Self::Events,
        Self::Hooks,
        Self::Reparent,
        Self::Cascade,
        Self::Lookups,
        Self::Trigger,
        Self::Propagate,
        Self::Links(LinkPhase::Build),
        Self::Links(LinkPhase::Walk),
        Self::Links(LinkPhase::Unlink),
    ];

    pub(crate) fn spec(self) -> Spec {
        let either = |packed, name, packed_name| if packed { packed_name } else { name };
        let (name, entities, handled, steps) = match self {
            Self::ManySystems => ("many systems", 5_000, many_systems::SYSTEMS.len(), 20),
            Self::EmptyWorld => ("empty world", 0, many_systems::SYSTEMS.len(), 500),
            Self::Game => ("game 100k", 100_000, 100_000, 5),
            Self::Drift => ("drift", 100_000, 300_000, 10),
            Self::SpawnBatch => ("spawn_batch 10k", 10_000, 10_000, 8),
            Self::SpawnEach => ("spawn_each 10k", 10_000, 10_000, 4),
            Self::Iter10k => ("iter 10k", 10_000, 10_000, 300),
            Self::Iter1M => ("iter 1M", 1_000_000, 1_000_000, 5),
            Self::IterInterleaved => ("iter interleaved", 10_000, 10_000, 300),
            Self::IterShapes => ("iter 1024 shapes", 10_000, 10_000, 200),
            Self::IterHoles => ("holes 2%", 100_000, 98_000, 30),
            Self::IterHalfDead { packed } => {
                (either(packed, "iter half dead", "packed half dead"), 100_000, 50_000, 50)
            }
            Self::IterRandomHalf { packed } => {
                (either(packed, "iter random 50%", "packed random 50%"), 100_000, 50_000, 30)
            }
            Self::IterRandomFew { packed } => {
                (either(packed, "iter random 1%", "packed random 1%"), 100_000, 1_000, 1_000)
            }
            Self::AddRemove => ("add+remove 10k", 10_000, 10_000, 5),
            Self::GetRandom => ("get random 100k", 100_000, 100_000, 4),
            Self::GetRandomPacked => ("packed get random", 100_000, 100_000, 4),
            Self::Churn => ("churn 10k of 100k", 100_000, 10_000, 3),
            Self::Frame10k => ("frame 10k", 10_000, 10_000, 50),
            Self::Frame1M => ("frame 1M", 1_000_000, 1_000_000, 2),
            Self::ChangedFew => ("changed 1%", 100_000, PICKS, 20),
            Self::ChangedAll => ("changed 100%", 100_000, 100_000, 20),
            Self::Commands => ("commands", 10_000, 4_000, 10),
            Self::Events => ("events", 10_000, 10_000, 10),
            Self::Hooks => ("hooks", 10_000, 2 * PICKS, 20),
            Self::Reparent => ("relations: reparent", 10_000, PICKS, 5),
            Self::Cascade => ("relations: cascade", 10_000, PICKS + PICKS / FAMILY, 10),
            Self::Lookups => ("lookups", 10_000, 6 * PICKS, 10),
            Self::Trigger => ("trigger", 10_000, PICKS, 20),
            Self::Propagate => ("propagate", 100_000, 100_000, 5),
            Self::Links(LinkPhase::Build) => ("links: build", 10_000, 1_000_000, 1),
            Self::Links(LinkPhase::Walk) => ("links: walk", 10_000, 2_000_000, 1),
            Self::Links(LinkPhase::Unlink) => ("links: unlink", 10_000, 1_000_000, 1),
        };
        Spec { name, entities, handled, steps }
    }

    /// The row's label.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// Whether a step only iterates, over movers that were spawned and never thinned out.
    pub fn is_dense(self) -> bool {
        matches!(
            self,
            Self::Iter10k
                | Self::Iter1M
                | Self::IterInterleaved
                | Self::IterShapes
                | Self::Frame10k
                | Self::Frame1M
        )
    }
}
