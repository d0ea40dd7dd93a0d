//! The workloads that compare ECS libraries, and the clock that times them.
//!
//! Nothing here depends on `ecs`, so a change to `ecs` recompiles neither this crate nor the
//! adapters of the other libraries.

mod chart;
mod comparison;
mod contender;
pub mod features;
mod library;
pub mod many_systems;
mod mover;
mod options;
mod rounds;
mod standings;
mod table;
mod trial;
mod workload;

pub use comparison::{Disagreement, compare, main};
pub use contender::{Contender, Role};
pub use library::{Boosts, Library, Restructure};
pub use mover::{BOOST, Mover, Vec3, digest};
pub use rounds::{interleaved_medians, median, time, time_warm};
pub use seq_macro::seq;
pub use standings::Row;
pub use table::{Table, figure};
pub use workload::{LinkPhase, Workload};
