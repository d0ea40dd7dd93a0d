//! The components by which a game says what is sent to whom.

use std::fmt;

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

group! {
    /// What both the server's world and the client's must list under `groups`.
    #[rollback]
    #[watch]
    pub struct Networking { components: [Replicated, Owner, Zone, Priority, Predicted] }
}

/// The transport's number for a client.
#[derive(
    Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
)]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Marks an entity that is sent to clients. They have the mark too.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, Default)]
pub struct Replicated;

/// The client that always sees an entity, gets its `#[owner]` components, and may predict it. On a
/// client, only its own entities have one.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub ClientId);

/// Hides an entity from the clients that are not [in this zone](crate::Server::set_zones). A zone is
/// whatever the game likes: a room, a team, or a cell of a grid.
#[derive(
    Component,
    Data,
    Rollback,
    Serialize,
    Deserialize,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
)]
pub struct Zone(pub u32);

/// How many times more often than an ordinary entity this one is sent, when the budget is short.
#[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Priority(pub u8);

/// What tells a client that an entity of the server's is one that it has spawned ahead.
/// [`Inputs::spawned`](crate::Inputs::spawned) makes one.
#[derive(
    Component, Data, Rollback, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash,
)]
pub struct Predicted {
    pub(crate) tick: u32,
    pub(crate) number: u32,
}
