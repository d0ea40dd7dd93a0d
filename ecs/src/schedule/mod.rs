//! Systems in a written order, checked and laid out at compile time.

mod check;
mod executor;
mod graph;
mod mermaid;
mod node;
mod routine;
mod runner;
mod state;
mod step;
mod system_info;
mod traits;

pub use check::{check_block, check_step};
#[cfg(feature = "parallel")]
pub(crate) use executor::{Batches, Executor, Spread};
pub use graph::{Graph, GraphBuilder, edge_bound, key_count};
pub use node::{Node, flatten, may_fail, node_count};
pub use routine::{SystemError, system};
pub use runner::Runner;
pub(crate) use state::Progress;
pub use state::ScheduleState;
pub(crate) use step::Action;
pub use step::{Split, Step};
pub use system_info::{SystemInfo, system_count, system_infos};
pub use traits::{Failure, Planned, RunOutput, Schedule, SystemSet};
