//! Systems in a written order, checked and laid out at compile time.

mod batches;
mod check;
mod error;
#[expect(unsafe_code)]
mod executor;
mod graph;
mod mermaid;
mod methods;
mod node;
mod outcome;
#[expect(unsafe_code)]
mod plan;
#[expect(unsafe_code)]
mod routine;
#[expect(unsafe_code)]
mod runner;
mod state;
mod step;
mod system_info;

pub use batches::Split;
#[cfg(feature = "parallel")]
pub(crate) use batches::{Batches, Spread};
pub use check::{check_block, check_step};
pub use error::SystemError;
#[cfg(feature = "parallel")]
pub(crate) use executor::{Executor, Shared};
pub use graph::{Graph, GraphBuilder, edge_bound, key_count};
pub use methods::Schedule;
pub use node::{Node, flatten, may_fail, node_count};
pub use outcome::{Failure, RunOutput};
pub use plan::{Planned, ScheduleState, SystemSet};
pub use routine::system;
pub use runner::Runner;
pub(crate) use state::Progress;
pub(crate) use step::Action;
pub use step::Step;
pub use system_info::{SystemInfo, system_count, system_infos};
