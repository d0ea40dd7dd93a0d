//! What a game declares, and the tables that both sides make of it.

mod column;
mod declare;
mod events;
mod tables;

pub use column::Options;
pub(crate) use column::{Column, Encoding};
pub use declare::{ClientOf, Fits, Protocol, ServerOf};
pub(crate) use events::Outgoing;
pub use events::{ClientEvent, FromClient, ServerEvent, ToClient};
pub use tables::Tables;
pub(crate) use tables::{DISABLED, OWNER, PREDICTED};
