//! What the players do in a tick.

use std::collections::BTreeMap;

use ecs::Rollback;

use crate::{ClientId, Owner, Predicted, Replicated};

/// The resource that has each client's input for the tick that is being simulated. On a client it has
/// only that client's, and only while it predicts.
///
/// Each input comes exactly once, and in order. In a tick for which a client's is late, there is none.
#[derive(Rollback, Debug)]
pub struct Inputs<I> {
    pub(crate) current: BTreeMap<ClientId, (u32, I)>,
    pub(crate) is_replay: bool,
}

impl<I> Inputs<I> {
    /// The input of a client.
    pub fn get(&self, client: ClientId) -> Option<&I> {
        self.current.get(&client).map(|(_, input)| input)
    }

    /// Gives a player on this machine an input, for playing alone or on the server. It stays until a
    /// [`Server`](crate::Server) begins its next tick, so there, set it in `simulate`.
    pub fn set(&mut self, client: ClientId, input: I) {
        let tick = self.tick(client).map_or(1, |tick| tick.wrapping_add(1));
        self.current.insert(client, (tick, input));
    }

    /// Every input, in the order of the clients' ids.
    pub fn iter(&self) -> impl Iterator<Item = (ClientId, &I)> {
        self.current.iter().map(|(&client, (_, input))| (client, input))
    }

    /// The client's own tick, with which its input is stamped. That counts its inputs from 1.
    pub fn tick(&self, client: ClientId) -> Option<u32> {
        self.current.get(&client).map(|&(tick, _)| tick)
    }

    /// Whether a client is simulating this tick again after a correction, so that it should play no sound.
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// The parts of an entity that a client's input spawns, so that the client can spawn it ahead of the
    /// server. `number` tells apart the entities of one input.
    pub fn spawned(&self, client: ClientId, number: u32) -> (Replicated, Owner, Option<Predicted>) {
        let key = self.tick(client).map(|tick| Predicted { tick, number });
        (Replicated, Owner(client), key)
    }
}

impl<I> Default for Inputs<I> {
    fn default() -> Self {
        Self { current: BTreeMap::new(), is_replay: false }
    }
}
