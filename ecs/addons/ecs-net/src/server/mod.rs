//! The side that has the truth.
//!
//! [`mirror`] keeps every replicated value as bytes, with the tick at which each byte last changed.
//! What a client lacks of a [`block`] of 64 entities then follows from the tick that it has
//! acknowledged, which its [`view`] has. So clients that are equally far share one [`chunk`], and
//! [`packets`] only copies.

mod block;
mod chunk;
mod mirror;
mod packets;
mod peer;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;

use ecs::prelude::*;

use self::chunk::Chunks;
use self::mirror::Mirror;
use self::peer::Peer;
use crate::protocol::{Outgoing, Tables};
use crate::wire::{Kind, Outbox, put, put_bytes};
use crate::{Channel, ClientId, Error, Networking, ServerOf, Zone};

/// A client's coming or going.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// It has the same protocol, and gets the world from the next tick on.
    Joined(ClientId),
    /// It has gone or was dropped, whether it had joined or not. Its entities stay.
    Left(ClientId, Error),
}

/// Sends the world `W` to clients, by the protocol `P`.
///
/// ```
/// use ecs::prelude::*;
/// use ecs_net::{Client, ClientId, Networking, Replicated, Server, protocol};
///
/// protocol! { struct Net { components: [Name] } }
/// world! { struct Game { components: [Name], groups: [Networking] } }
///
/// let (mut truth, mut copy) = (Game::new(), Game::new());
/// let (mut server, mut client) = (Server::<_, Net>::new(&truth), Client::<_, Net>::new(&copy));
/// server.connect(ClientId(1));
/// client.flush(|_, bytes| server.receive(ClientId(1), bytes));
///
/// server.tick(&mut truth, |truth| _ = truth.spawn((Replicated, Name::new("rat"))))?;
/// server.flush(|_, _, bytes| client.receive(bytes));
/// client.tick(&mut copy, || ())?;
/// assert_eq!(copy.query::<&Name>().single().unwrap().as_str(), "rat");
/// # Ok::<(), ecs_net::Error>(())
/// ```
pub struct Server<W, P> {
    tables: Tables<W>,
    mirror: Mirror<W>,
    chunks: Chunks,
    peers: BTreeMap<ClientId, Peer>,
    /// The last words to clients that were dropped.
    farewells: Vec<(ClientId, Outbox)>,
    notices: Vec<Notice>,
    protocol: PhantomData<fn() -> P>,
}

impl<W: Includes<Networking>, P: ServerOf<W>> Server<W, P> {
    /// A server without clients. The events that the world has now are never sent.
    pub fn new(world: &W) -> Self {
        let tables = Tables::of::<P, true>(world);
        let (chunks, peers, farewells, notices, protocol) = Default::default();
        Self { mirror: Mirror::new(&tables), tables, chunks, peers, farewells, notices, protocol }
    }

    /// Takes note of a new connection. It ends an earlier one of that client.
    pub fn connect(&mut self, client: ClientId) {
        self.disconnect(client, "it has connected again");
        self.farewells.retain(|&(dropped, _)| dropped != client);
        self.peers.insert(client, Peer::new(client));
    }

    /// Ends a connection, or takes note that it has ended.
    pub fn disconnect(&mut self, client: ClientId, reason: &str) {
        self.drop_peer(client, Error::Disconnected(reason.into()));
    }

    /// Takes a message of either channel. A bad one drops the client.
    pub fn receive(&mut self, client: ClientId, message: &[u8]) {
        let Some(peer) = self.peers.get_mut(&client) else { return };
        let had_joined = peer.has_joined;
        match peer.receive(message, &self.tables) {
            Ok(()) => self.notices.extend((!had_joined).then_some(Notice::Joined(client))),
            Err(error) => self.drop_peer(client, error),
        }
    }

    /// Gives the world the clients' events and next inputs, lets `simulate` run, and makes the messages
    /// that [`flush`](Self::flush) hands out.
    ///
    /// # Errors
    ///
    /// [`Error::Unsendable`] for the first value that was left out. The tick is complete otherwise.
    ///
    /// # Panics
    ///
    /// After 2³² ticks.
    pub fn tick(&mut self, world: &mut W, simulate: impl FnOnce(&mut W)) -> Result<(), Error> {
        self.deliver(world);
        simulate(world);

        let (mut events, mut handles) = (Vec::new(), Vec::new());
        let gathered = self
            .tables
            .gather(world, &mut events, |event, entity| handles.push_mut((event, entity)).1);
        // An event may name an entity that has just come, or one that has just gone.
        let before: Vec<_> = handles.iter().map(|&(_, entity)| self.viewers(entity)).collect();
        let updated = self.mirror.update(world, &self.tables);
        self.peers
            .values_mut()
            .filter(|peer| peer.has_joined)
            .for_each(|peer| peer.view.refresh(&self.mirror, world));
        let mut named = handles.into_iter().zip(before).peekable();
        for (position, event) in events.iter().enumerate() {
            let own = std::iter::from_fn(|| named.next_if(|&((event, _), _)| event == position));
            self.post(event, own.map(|((_, entity), before)| (entity, before)).collect());
        }

        self.chunks.clear();
        let mut sent = Ok(());
        for peer in self.peers.values_mut().filter(|peer| peer.has_joined) {
            sent = sent.and(packets::write(peer, &self.mirror, &mut self.chunks));
        }
        updated.and(gathered).and(sent)
    }

    /// Hands out the messages that wait.
    pub fn flush(&mut self, mut send: impl FnMut(ClientId, Channel, &[u8])) {
        let farewells = self.farewells.iter_mut().map(|(client, outbox)| (*client, outbox));
        for (client, outbox) in
            farewells.chain(self.peers.iter_mut().map(|(&client, peer)| (client, &mut peer.outbox)))
        {
            outbox.flush(|channel, message| send(client, channel, message));
        }
        self.farewells.clear();
    }

    /// Takes the notices since the last call.
    pub fn notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The clients that have joined.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.iter().filter(|(_, peer)| peer.has_joined).map(|(&client, _)| client)
    }

    /// Sets the zones whose entities a connected client sees. It starts with none.
    pub fn set_zones(&mut self, client: ClientId, zones: impl IntoIterator<Item = Zone>) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.view.set_zones(zones.into_iter().collect());
        }
    }

    /// Sets whether a connected client sees this entity in any zone.
    pub fn set_revealed(&mut self, client: ClientId, entity: Entity, is_revealed: bool) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.view.set_revealed(entity, is_revealed);
        }
    }

    /// Sets the bytes of state that a connected client gets in a tick. It starts with 16,384. An entity
    /// that is larger goes alone, and is made up for in the ticks after. Events do not count.
    pub fn set_budget(&mut self, client: ClientId, bytes: u32) {
        if let Some(peer) = self.peers.get_mut(&client) {
            peer.budget = bytes;
        }
    }

    /// Whether the client was allowed to see the entity in the last tick.
    pub fn sees(&self, client: ClientId, entity: Entity) -> bool {
        self.peers.get(&client).is_some_and(|peer| peer.view.sees(&self.mirror, entity))
    }

    fn drop_peer(&mut self, client: ClientId, error: Error) {
        if self.peers.remove(&client).is_none() {
            return;
        }
        let mut outbox = Outbox::default();
        let (kind, text) = match &error {
            Error::Mismatch(text) => (Kind::Mismatch, text),
            Error::BadMessage(text) | Error::Disconnected(text) => (Kind::Dropped, text),
            other => (Kind::Dropped, &other.to_string()),
        };
        put_bytes(outbox.begin(Channel::Reliable, kind), text.as_bytes());
        self.farewells.push((client, outbox));
        self.notices.push(Notice::Left(client, error));
    }

    fn deliver(&mut self, world: &mut W) {
        let (mut inputs, mut faults) = (BTreeMap::new(), Vec::new());
        for (&client, peer) in &mut self.peers {
            match peer.deliver(world, &self.tables, &self.mirror) {
                Ok(input) => inputs.extend(input.map(|input| (client, input))),
                Err(fault) => faults.push((client, fault)),
            }
        }
        faults.into_iter().for_each(|(client, fault)| self.drop_peer(client, fault.into()));
        if let Some(resource) = P::INPUTS {
            resource(world).current = inputs;
        }
    }

    /// Who sees an entity, if it is replicated.
    fn viewers(&self, entity: Entity) -> Option<BTreeSet<ClientId>> {
        self.mirror
            .has(entity)
            .then(|| self.clients().filter(|&client| self.sees(client, entity)).collect())
    }

    /// `named` has the event's handles, each with its viewers in the tick before.
    fn post(&mut self, event: &Outgoing, named: Vec<(Entity, Option<BTreeSet<ClientId>>)>) {
        for (&client, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.has_joined) {
            let may_know = |(entity, before): &(Entity, Option<BTreeSet<_>>)| {
                peer.view.sees(&self.mirror, *entity)
                    || before
                        .as_ref()
                        .map_or(!self.mirror.has(*entity), |viewers| viewers.contains(&client))
            };
            if event.to.map_or_else(|| named.iter().all(may_know), |to| to == client) {
                let out = peer.outbox.begin(Channel::Reliable, Kind::Event);
                put(out, event.row as u64);
                event.blob.write(out);
                put(out, self.mirror.tick);
                let needs =
                    named.iter().filter(|(entity, _)| peer.view.awaits(&self.mirror, *entity));
                needs.for_each(|(entity, _)| put(out, entity.to_bits()));
            }
        }
    }
}

impl<W, P> fmt::Debug for Server<W, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("tick", &self.mirror.tick)
            .field("clients", &self.peers.keys())
            .finish()
    }
}
