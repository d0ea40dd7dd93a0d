//! Functions as systems, and what they can take beside queries.

#[expect(unsafe_code)]
mod call;
mod commands;
mod context;
#[expect(unsafe_code)]
mod direct;
mod events;
mod exclusive;
mod function;
mod hooks;
#[expect(unsafe_code)]
mod loans;
mod local;
mod lookup;
mod reference;
mod removals;
mod resource;
mod session;
#[expect(unsafe_code)]
mod supply;
#[expect(unsafe_code)]
mod view;

pub(crate) use call::call;
pub use commands::{Commands, ParCommands};
pub use context::RunContext;
pub(crate) use direct::Checked;
pub use events::{EventReader, EventWriter};
pub use exclusive::Exclusive;
pub(crate) use function::Returns;
pub use function::{Call, Function, SystemOutput};
pub use hooks::Hooks;
#[cfg(feature = "parallel")]
pub(crate) use loans::Recorder;
pub use local::Local;
pub use lookup::{Lookup, Related};
pub use removals::RemovedComponents;
pub use resource::{Res, ResMut};
pub(crate) use session::Session;
pub use view::ViewMut;
