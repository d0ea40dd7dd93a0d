//! Threads, from rayon's current pool. Nothing here can change a result.

mod busy;
#[expect(unsafe_code)]
mod query;
mod schedule;
#[expect(unsafe_code)]
mod segment;
mod spread;
mod tracker;

pub use query::Fork;
pub use query::ParQuery;
pub use schedule::ParallelSchedule;
