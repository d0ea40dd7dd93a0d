//! What the players do in a tick.

use std::collections::BTreeMap;

use ecs::Rollback;

use crate::{ClientId, Owner, Predicted, Replicated};

/// The resource that has each client's input for the tick that is being simulated. On a client it has
/// only that client's, and only while it predicts.
///
/// Each input comes exactly once, and in order. In a tick for which a client's is late, there is none.
///
/// ```
/// use ecs::prelude::*;
/// use ecs_net::{ClientId, Inputs, Networking, Owner};
///
/// #[derive(Component)]
/// struct Position(i32);
/// struct Step(i32);
///
/// world! { struct Game { components: [Position], resources: [Inputs<Step>], groups: [Networking] } }
///
/// fn walk(position: &mut Position, owner: &Owner, inputs: Res<Inputs<Step>>) {
///     if let Some(step) = inputs.get(owner.0) {
///         position.0 += step.0;
///     }
/// }
///
/// let mut game = Game::new();
/// let player = game.spawn((Position(0), Owner(ClientId(1))));
/// game.resource_mut::<Inputs<Step>>().set(ClientId(1), Step(2));
/// game.run(walk);
/// assert_eq!(game.get::<Position>(player).unwrap().0, 2);
/// ```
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
