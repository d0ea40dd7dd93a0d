//! The rows of the comparison, and the lead that `ecs` aims for in each.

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
    /// The fastest peer's time over ours, with default compiler flags.
    pub target: f64,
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
        let (name, movers, handled, steps, target) = match self {
            Self::SpawnBatch => ("spawn_batch 10k", 10_000, 10_000, 8, 2.5),
            Self::SpawnEach => ("spawn_each 10k", 10_000, 10_000, 4, 2.5),
            Self::Iter10k => ("iter 10k", 10_000, 10_000, 300, 2.5),
            Self::Iter1M => ("iter 1M", 1_000_000, 1_000_000, 5, 1.3),
            Self::IterInterleaved => ("iter interleaved", 10_000, 10_000, 300, 2.0),
            Self::IterHalfDead => ("iter half dead", 100_000, 50_000, 50, 0.7),
            Self::IterRandomHalf => ("iter random 50%", 100_000, 50_000, 30, 0.6),
            Self::IterRandomFew => ("iter random 1%", 100_000, 1_000, 1_000, 0.3),
            Self::IterShapes => ("iter 1024 shapes", 10_000, 10_000, 200, 2.5),
            Self::AddRemove => ("add+remove 10k", 10_000, 10_000, 5, 1.2),
            Self::GetRandom => ("get random 100k", 100_000, 100_000, 4, 1.0),
            Self::Churn => ("churn 10k of 100k", 100_000, 10_000, 3, 1.8),
            Self::Frame10k => ("frame 10k", 10_000, 10_000, 50, 2.0),
            Self::Frame1M => ("frame 1M", 1_000_000, 1_000_000, 2, 1.3),
            Self::Game => ("game 100k", 100_000, 100_000, 5, 2.5),
        };
        Spec { name, movers, handled, steps, target }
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

    /// The lead aimed for.
    pub(crate) fn target(self, build: Build) -> Option<f64> {
        match (build, self) {
            (Build::Default, _) => Some(self.spec().target),
            (Build::Native, Self::Game) => Some(2.0),
            (Build::Native, _) => self.is_dense().then_some(0.9),
            (Build::Debug, _) => None,
        }
    }
}

/// How every library was compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Build {
    Default,
    Native,
    Debug,
}
