//! More about events than the prelude has.

pub use crate::error::SkippedCommand;
pub use crate::system::{EventDrain, RecentEvents};
