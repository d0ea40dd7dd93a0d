//! A server's [`ecs`] world on many clients. Start at [`protocol!`], [`Server`] and [`Client`].
//!
//! Those take and give bytes, and do no I/O. The module `udp`, of the feature `renet`, carries the
//! bytes. The manual is `docs/networking.md`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod client;
mod components;
mod error;
mod inputs;
pub mod limits;
mod protocol;
mod server;
#[cfg(feature = "renet")]
pub mod udp;
mod value;
mod wire;

pub use client::Client;
pub use components::{ClientId, Networking, Owner, Predicted, Priority, Replicated, Zone};
pub use error::Error;
pub use inputs::Inputs;
pub use protocol::{ClientOf, FromClient, Protocol, ServerOf, ToClient};
pub use server::{Notice, Server};
pub use wire::Channel;

/// What the output of [`protocol!`] refers to.
#[doc(hidden)]
pub mod __private {
    pub use crate::protocol::{ClientEvent, Fits, Options, ServerEvent, Tables};
    pub use ecs::{Data, In, Includes, ResourceIn, World};
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/networking.md")]
mod manual {}
