//! A game's values as bytes.
//!
//! They are written bare, in the order of their fields, so that two versions of a value can be
//! compared byte by byte. This is not postcard, because floats may be rounded, variants must survive
//! `#[serde(skip)]`, and untrusted bytes must not choose the depth of a recursion.

mod codec;
mod deserializer;
mod serializer;
mod shape;
mod tree;

pub(crate) use codec::Codec;
pub use codec::{Blob, Form, Payload};
