//! What a component is, and the two that come with the library.

mod child_of;
#[expect(unsafe_code)]
mod component;
mod name;

pub use child_of::ChildOf;
pub(crate) use component::Need;
pub use component::{Component, Field, Form, Indexed, Misuse, Relation, hash_key};
pub use name::Name;
