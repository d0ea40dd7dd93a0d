//! Functions as systems, and what they can take beside queries.

#[expect(unsafe_code)]
mod call;
mod commands;
mod context;
mod events;
mod exclusive;
mod function;
mod hooks;
#[expect(unsafe_code)]
mod linked;
mod local;
mod lookup;
#[expect(unsafe_code)]
mod observer;
#[expect(unsafe_code)]
mod params;
mod position;
mod reference;
mod removals;
mod replacing;
mod resource;
mod session;
#[expect(unsafe_code)]
mod shared_params;
#[expect(unsafe_code)]
mod view;

pub(crate) use call::Checked;
pub(crate) use call::{call, is_ready};
pub use commands::{Commands, ParCommands};
pub use context::RunContext;
pub use events::{EventDrain, EventReader, EventWriter, RecentEvents};
pub use exclusive::{Exclusive, pack_step};
pub(crate) use function::Returns;
pub use function::{Call, Function, OutputOf, Repeatable, SystemOutput};
pub use hooks::Hooks;
pub use linked::{Linked, LinkedMut};
pub use local::Local;
pub use lookup::{Lookup, Related};
pub use observer::{Add, Insert, On, Remove, Replace, observer, route};
#[cfg(feature = "parallel")]
pub(crate) use params::Recorder;
pub use position::{Asked, Turn};
pub use removals::RemovedComponents;
pub use resource::{Res, ResMut, ResRef};
pub(crate) use session::Session;
pub use view::ViewMut;
