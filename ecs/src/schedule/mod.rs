//! Systems in a written order, checked and laid out at compile time.

mod batches;
mod check;
mod error;
mod graph;
mod mermaid;
mod node;
mod outcome;
#[expect(unsafe_code)]
mod plan;
#[expect(unsafe_code)]
mod run;
mod schedule;
mod state;
mod step;
mod system_info;

pub use batches::Split;
#[cfg(feature = "parallel")]
pub(crate) use batches::{Batches, Spread};
pub use check::{check_block, check_step};
pub use error::SystemError;
pub use graph::{Graph, GraphBuilder, edge_bound, key_count};
pub use node::{Node, flatten, may_fail, node_count};
pub use outcome::{Failure, RunOutput};
pub use plan::{Planned, ScheduleState, Standalone, SystemSet};
pub use plan::{made, system};
pub use run::Runner;
#[cfg(feature = "parallel")]
pub(crate) use run::{AssertSync, Executor};
pub use schedule::Schedule;
pub(crate) use state::Progress;
pub(crate) use step::Action;
pub use step::{Combination, Step};
pub use system_info::{SystemInfo, system_count, system_infos};
