//! A server and clients, with a seeded network between them.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs_net::{Channel, Client, ClientId, ClientOf, Networking, Server, ServerOf};
use fastrand::Rng;

/// What a network does to messages. Times are in ticks.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    pub delay: u32,
    pub jitter: u32,
    pub loss: f32,
    pub repeats: f32,
}

impl Weather {
    pub const CALM: Self = Self { delay: 0, jitter: 0, loss: 0.0, repeats: 0.0 };
    pub const FOUL: Self = Self { delay: 2, jitter: 4, loss: 0.2, repeats: 0.1 };
    pub const DOWN: Self = Self { loss: 1.0, ..Self::CALM };
}

/// One direction of a connection.
#[derive(Default)]
pub struct Wire {
    pub queue: Vec<(u32, Vec<u8>)>,
    last_reliable: u32,
}

impl Wire {
    fn send(
        &mut self,
        channel: Channel,
        message: &[u8],
        now: u32,
        weather: Weather,
        rng: &mut Rng,
    ) {
        let copies = match channel {
            Channel::Reliable => 1,
            Channel::Unreliable if rng.f32() < weather.loss => 0,
            Channel::Unreliable => 1 + u32::from(rng.f32() < weather.repeats),
        };
        assert!(channel == Channel::Reliable || message.len() <= 1200);
        for _ in 0..copies {
            let mut due = now + weather.delay + rng.u32(..=weather.jitter);
            if channel == Channel::Reliable {
                due = due.max(self.last_reliable);
                self.last_reliable = due;
            }
            self.queue.push((due, message.to_vec()));
        }
    }

    fn arrivals(&mut self, now: u32) -> impl Iterator<Item = Vec<u8>> {
        self.queue.extract_if(.., move |(due, _)| *due <= now).map(|(_, message)| message)
    }
}

pub struct Player<C, P> {
    pub world: C,
    pub client: Client<C, P>,
    pub up: Wire,
    pub down: Wire,
    /// What the server sent it in the last tick.
    pub sent: Vec<Vec<u8>>,
}

pub struct Network<S, C, P> {
    pub world: S,
    pub server: Server<S, P>,
    pub players: BTreeMap<u64, Player<C, P>>,
    pub weather: Weather,
    pub rng: Rng,
    pub now: u32,
}

impl<S, C, P> Network<S, C, P>
where
    S: Includes<Networking> + Default,
    C: Includes<Networking> + Default,
    P: ServerOf<S> + ClientOf<C, Input: Default>,
{
    /// The clients are numbered from 1, and have joined.
    pub fn new(clients: u64) -> Self {
        let world = S::default();
        let (server, players) = (Server::new(&world), BTreeMap::new());
        let mut network =
            Self { world, server, players, weather: Weather::CALM, rng: Rng::with_seed(1), now: 0 };
        (1..=clients).for_each(|id| network.join(id, C::default()));
        network.run(2);
        network
    }

    pub fn join(&mut self, id: u64, world: C) {
        self.server.connect(ClientId(id));
        let (up, down, sent) = Default::default();
        self.players.insert(id, Player { client: Client::new(&world), world, up, down, sent });
    }

    pub fn player(&mut self, id: u64) -> &mut Player<C, P> {
        self.players.get_mut(&id).unwrap()
    }

    /// A client's entity for one of the server's.
    pub fn local(&self, id: u64, remote: Entity) -> Option<Entity> {
        self.players[&id]
            .client
            .local(remote)
            .filter(|&local| self.players[&id].world.contains(local))
    }

    pub fn get<T: In<C>>(&self, id: u64, remote: Entity) -> Option<&T> {
        self.players[&id].world.get(self.local(id, remote)?)
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| {
            self.tick(|_| {}, |_, it| it.client.tick(&mut it.world, Default::default).unwrap())
        });
    }

    /// One tick of the server, and then one of each client.
    pub fn tick(
        &mut self,
        simulate: impl FnOnce(&mut S),
        mut play: impl FnMut(u64, &mut Player<C, P>),
    ) {
        let Self { world, server, players, weather, rng, now } = self;
        *now += 1;
        for (&id, player) in &mut *players {
            player
                .client
                .flush(|channel, message| player.up.send(channel, message, *now, *weather, rng));
            player.up.arrivals(*now).for_each(|message| server.receive(ClientId(id), &message));
            player.sent.clear();
        }
        server.tick(world, simulate).unwrap();
        server.flush(|id, channel, message| {
            if let Some(player) = players.get_mut(&id.0) {
                player.sent.push(message.to_vec());
                player.down.send(channel, message, *now, *weather, rng);
            }
        });
        for (&id, player) in players {
            player.down.arrivals(*now).for_each(|message| player.client.receive(&message));
            play(id, player);
        }
    }
}
