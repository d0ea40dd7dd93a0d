//! What a component is, and the two that come with the library.

mod child_of;
#[expect(unsafe_code)]
mod component;
mod entity_fields;
mod links;
mod name;

pub use child_of::ChildOf;
pub use component::{Component, Field, Form, Handles, Indexed, Misuse, Relation, hash_key};
pub(crate) use component::{IfComponent, Need};
#[cfg(feature = "serde")]
pub(crate) use entity_fields::DeadHandles;
pub use entity_fields::EntityFields;
pub(crate) use links::AnyLinks;
pub(crate) use links::Link;
pub use links::Links;
pub use name::Name;
