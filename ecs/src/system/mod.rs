//! Functions as systems, and what they can take beside queries.

mod alone;
mod commands;
mod events;
mod exclusive;
mod function;
mod hooks;
mod lookup;
mod resource;
mod session;
mod view;

pub(crate) use alone::{check_alone, run_alone};
pub use commands::{Commands, ParCommands};
pub use events::{EventReader, EventWriter, RemovedComponents};
pub use exclusive::{Exclusive, RunContext};
pub use function::{Call, Function, SystemOutput};
pub(crate) use function::{Returns, call};
pub use hooks::Hooks;
pub use lookup::{Lookup, Related};
pub use resource::{Local, Res, ResMut};
pub(crate) use session::Session;
pub use view::ViewMut;
