//! Systems that are called for an event, or for what happens to a component.
//!
//! A [`world!`](crate::world!) or a [`group!`](crate::group!) lists them under `observers`, and they
//! run in that order. Each takes one [`On`]. Beside it they can take query terms, queries, resources,
//! lookups, event writers and commands.

pub use crate::system::{Add, Insert, On, Remove, Replace};
pub use crate::world::Triggers;
