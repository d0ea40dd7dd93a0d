//! The rows of the comparison.

/// A row of the comparison. `docs/performance.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "described in the manual")]
pub enum Workload {
    SpawnBatch,
    SpawnEach,
    Iter10k,
    Iter1M,
    IterInterleaved,
    IterHalfDead,
    IterRandomHalf,
    IterRandomFew,
    IterShapes,
    AddRemove,
    GetRandom,
    Churn,
    Frame10k,
    Frame1M,
    Game,
}

pub(crate) struct Spec {
    pub name: &'static str,
    /// Movers spawned at the start, or in each step of a spawning workload.
    pub movers: usize,
    /// What the time of a step is divided by.
    pub handled: usize,
    /// Steps in one sample. Every library takes the same number, so all end in the same state.
    pub steps: u32,
}

impl Workload {
    /// Every workload, in the order of the table.
    pub const ALL: [Self; 15] = [
        Self::SpawnBatch,
        Self::SpawnEach,
        Self::Iter10k,
        Self::Iter1M,
        Self::IterInterleaved,
        Self::IterHalfDead,
        Self::IterRandomHalf,
        Self::IterRandomFew,
        Self::IterShapes,
        Self::AddRemove,
        Self::GetRandom,
        Self::Churn,
        Self::Frame10k,
        Self::Frame1M,
        Self::Game,
    ];

    pub(crate) fn spec(self) -> Spec {
        let (name, movers, handled, steps) = match self {
            Self::SpawnBatch => ("spawn_batch 10k", 10_000, 10_000, 8),
            Self::SpawnEach => ("spawn_each 10k", 10_000, 10_000, 4),
            Self::Iter10k => ("iter 10k", 10_000, 10_000, 300),
            Self::Iter1M => ("iter 1M", 1_000_000, 1_000_000, 5),
            Self::IterInterleaved => ("iter interleaved", 10_000, 10_000, 300),
            Self::IterHalfDead => ("iter half dead", 100_000, 50_000, 50),
            Self::IterRandomHalf => ("iter random 50%", 100_000, 50_000, 30),
            Self::IterRandomFew => ("iter random 1%", 100_000, 1_000, 1_000),
            Self::IterShapes => ("iter 1024 shapes", 10_000, 10_000, 200),
            Self::AddRemove => ("add+remove 10k", 10_000, 10_000, 5),
            Self::GetRandom => ("get random 100k", 100_000, 100_000, 4),
            Self::Churn => ("churn 10k of 100k", 100_000, 10_000, 3),
            Self::Frame10k => ("frame 10k", 10_000, 10_000, 50),
            Self::Frame1M => ("frame 1M", 1_000_000, 1_000_000, 2),
            Self::Game => ("game 100k", 100_000, 100_000, 5),
        };
        Spec { name, movers, handled, steps }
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
