//! Threads, from rayon's current pool. Nothing here can change a result.

mod busy;
#[expect(unsafe_code)]
mod fork;
#[expect(unsafe_code)]
mod query;
mod schedule;
mod spread;
#[expect(unsafe_code)]
mod stretch;
mod tracker;

pub use fork::Fork;
pub use query::ParQuery;
pub use schedule::ParallelSchedule;
