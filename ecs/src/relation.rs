//! Trees, and many-to-many links.
//!
//! # Handles and hooks
//!
//! Cloning, copying or moving a tree replaces the handles in its components. They are found through
//! the component's own [`EntityFields`](crate::data::EntityFields), which `#[derive(Data)]`
//! implements, or else in each field that has that trait, as `Entity` and standard collections of it
//! do. Implement it for a type of your own that holds handles.
//!
//! Such a tree brings what hooks have done for it before. So hooks and observers run, but nothing is
//! done twice:
//!
//! - What they write to the tree's components is undone, except in a `Data` struct's own
//!   `#[serde(skip)]` fields. A moved value that is not `Clone` keeps the writes of its removal and of
//!   its insertion.
//! - Their commands insert, remove, link and unlink, but leave alone the components that an entity has
//!   brought if they are `Data` or hold handles. Other commands are dropped, and `spawn` returns
//!   `Entity::PLACEHOLDER`.

pub use crate::component::Links;
pub use crate::schema::LinkIn;
pub use crate::system::{Linked, LinkedMut};
pub use crate::world::{Child, Children, Linking, Trees};
