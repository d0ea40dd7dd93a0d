//! The one serializer and the one deserializer that users' types meet.
//!
//! serde compiles a type anew for each of them, so saves, templates and scripts all translate
//! behind these two. Their generic methods are thin, and call code that names no type.
//!
//! | Direction | Quick | General |
//! |---|---|---|
//! | [`Encoder`] | Writes bytes, and learns their [`Layout`] | Records [`Token`]s |
//! | [`Decoder`] | Reads bytes along a layout | Asks a [`Source`] |
//!
//! [`Reading`] reads a value from tokens, and notices what the type did not take.
#![cfg_attr(not(all(feature = "postcard", feature = "json", feature = "ron")), allow(dead_code))]

/// `?`, without the two functions that it makes the compiler generate for each result type.
macro_rules! tri {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(fault) => return Err(fault),
        }
    };
}

pub(crate) mod assumptions;
pub(crate) mod bytes;
mod decoder;
mod deserializer;
mod encoder;
mod entity;
mod fault;
pub(crate) mod layout;
mod reading;
mod replay;
mod serializer;
pub(crate) mod token;
mod values;

pub use decoder::Decoder;
pub(crate) use decoder::{Source, Want};
pub use encoder::Encoder;
pub(crate) use entity::parse as parse_entity;
pub use fault::Fault;
pub(crate) use fault::Problem;
pub(crate) use layout::Layout;
pub(crate) use reading::{Reading, Upgrade, decode_one};
pub(crate) use replay::Dialect;
pub(crate) use token::{Tag, Token};
pub(crate) use values::{Encode, Values};

/// How deep a value may nest when it is written. Reading allows twice that, since a format can
/// spend two levels on one.
pub(crate) const MAX_DEPTH: usize = 120;
