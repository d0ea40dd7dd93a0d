//! Threads, from rayon's current pool. Nothing here can change a result.

mod fork;
mod query;
mod schedule;
mod spread;

pub use fork::Fork;
pub use query::ParQuery;
pub use schedule::ParallelSchedule;
