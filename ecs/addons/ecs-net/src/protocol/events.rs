//! Events in both directions.

use ecs::EventIn;
use ecs::data::events_since;
use ecs::prelude::*;

use super::tables::Tables;
use crate::error::Fault;
use crate::limits::{CLIENT_EVENT_BYTES, VALUE_BYTES};
use crate::value::{Blob, Codec};
use crate::{ClientId, Error};

/// An event of a client, as the server's world gets it. A handle that the client may not see has become
/// `Entity::PLACEHOLDER`.
#[derive(Rollback, Clone, Copy, Debug, PartialEq, Eq)]
pub struct FromClient<E> {
    /// Who sent it, by the transport's word.
    pub client: ClientId,
    /// What it sent.
    pub event: E,
}

/// An event of the server's world for one client, whose world gets the bare `E`.
#[derive(Rollback, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToClient<E> {
    /// Who gets it.
    pub client: ClientId,
    /// What it gets.
    pub event: E,
}

type Map<'a> = &'a mut dyn FnMut(Entity) -> Entity;
type Each<'a> = &'a mut dyn FnMut(Option<ClientId>, Result<Blob, Fault>);

/// Whose event it is.
#[derive(Clone, Copy)]
struct Role {
    name: &'static str,
    limit: usize,
}

const SERVER: Role = Role { name: "server event", limit: VALUE_BYTES };
const CLIENT: Role = Role { name: "client event", limit: CLIENT_EVENT_BYTES };

/// An event that is about to be sent.
pub struct Outgoing {
    /// Its type's number.
    pub row: usize,
    pub to: Option<ClientId>,
    pub blob: Blob,
}

/// A type of event that this side sends.
pub struct Outbound<W> {
    codec: Codec,
    /// The first that was not looked at.
    mark: u64,
    /// Shows those from a mark on, and returns the number of the first and the next mark.
    read: fn(&W, &Codec, u64, Each<'_>) -> [u64; 2],
    remap: fn(&Codec, &Blob, Map<'_>) -> Result<Blob, Fault>,
}

/// A type of event that this side gets.
pub struct Inbound<W> {
    codec: Codec,
    send: fn(&mut W, &Codec, ClientId, &Blob, Map<'_>) -> Result<(), Fault>,
}

impl<W> Inbound<W> {
    pub fn deliver(
        &self,
        world: &mut W,
        client: ClientId,
        blob: &Blob,
        map: Map<'_>,
    ) -> Result<(), Fault> {
        (self.send)(world, &self.codec, client, blob, map)
    }
}

impl<W: World> Tables<W> {
    /// Takes the world's events since the last time, with their handles passed through `map`, which
    /// is told the position of each. Those that cannot be sent are left out, and the first is the error.
    pub(crate) fn gather(
        &mut self,
        world: &W,
        events: &mut Vec<Outgoing>,
        mut map: impl FnMut(usize, Entity) -> Entity,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        for (row, Outbound { codec, mark, read, remap }) in self.outbound.iter_mut().enumerate() {
            let mut fault = None;
            let [first, end] = read(world, codec, *mark, &mut |to, blob| {
                let mut map = |entity| map(events.len(), entity);
                let blob = blob.and_then(|blob| {
                    if blob.has_handles { remap(codec, &blob, &mut map) } else { Ok(blob) }
                });
                match blob.and_then(|blob| codec.sendable(blob)) {
                    Ok(blob) => events.push(Outgoing { row, to, blob }),
                    Err(cause) => _ = fault.get_or_insert(cause),
                }
            });
            if first > std::mem::replace(mark, end) {
                fault = Some(Fault::new(
                    "the world has dropped it: list the event with a larger `#[keep]`",
                ));
            }
            outcome = outcome.and(fault.map_or(Ok(()), |fault| Err(fault.unsendable(codec.name))));
        }
        outcome
    }

    /// Makes sure that the events which the world has now are never sent.
    pub(crate) fn pass_over_events(&mut self, world: &W) {
        for Outbound { codec, mark, read, .. } in &mut self.outbound {
            *mark = read(world, codec, *mark, &mut |_, _| {})[1];
        }
    }

    fn codec<E: Data>(&mut self, role: Role) -> Codec {
        let codec = Codec::of::<E>(E::NAME, None, role.limit);
        self.listings.push(codec.listing(role.name, E::VERSION));
        codec
    }

    /// The world has it as an `S`.
    fn sends<S: Holds<E> + EventIn<W>, E: Data>(&mut self, role: Role) {
        let read = |world: &W, codec: &Codec, mark, each: Each<'_>| {
            let (events, end) = events_since::<W, S>(world, mark);
            let first = end - events.len() as u64;
            // A restore has gone back to events that were sent before.
            events
                .filter(|_| end >= mark)
                .for_each(|held| each(held.addressee(), codec.encode(held.event())));
            [first, end]
        };
        let codec = self.codec::<E>(role);
        self.outbound.push(Outbound { codec, mark: 0, read, remap: Codec::remap::<E> });
    }

    fn gets<S: Holds<E> + EventIn<W>, E: Data>(&mut self, role: Role) {
        let send = |world: &mut W, codec: &Codec, client, blob: &Blob, map: Map<'_>| {
            codec.decode_mapped(blob, map).map(|event| world.send(S::new(client, event)))
        };
        let codec = self.codec::<E>(role);
        self.inbound.push(Inbound { codec, send });
    }
}

/// An event `E` as a world has it.
trait Holds<E> {
    fn new(client: ClientId, event: E) -> Self;

    fn event(&self) -> &E;

    fn addressee(&self) -> Option<ClientId> {
        None
    }
}

impl<E> Holds<E> for E {
    fn new(_: ClientId, event: E) -> Self {
        event
    }

    fn event(&self) -> &E {
        self
    }
}

macro_rules! envelopes {
    ($($name:ident),+) => {$(
        impl<E> Holds<E> for $name<E> {
            fn new(client: ClientId, event: E) -> Self {
                Self { client, event }
            }

            fn event(&self) -> &E {
                &self.event
            }

            fn addressee(&self) -> Option<ClientId> {
                Some(self.client)
            }
        }
    )+};
}

envelopes!(FromClient, ToClient);

/// An entry under `server_events`.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot have the server event `{Self}`",
    note = "it must derive `Data` and be listed under `events`; for `ToClient<E>`, a client lists `E`"
)]
pub trait ServerEvent<W, const IS_SERVER: bool> {
    /// Adds it.
    fn declare(tables: &mut Tables<W>);
}

/// An entry under `client_events`.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot have the client event `{Self}`",
    note = "it must derive `Data`; a client lists it under `events`, and the server lists `FromClient<{Self}>`"
)]
pub trait ClientEvent<W, const IS_SERVER: bool> {
    /// Adds it.
    fn declare(tables: &mut Tables<W>);
}

macro_rules! entries {
    ($($list:ident<$is_server:literal> for $listed:ty => $method:ident($held:ty, $role:ident);)+) => {$(
        impl<W: World, E: Data> $list<W, $is_server> for $listed where $held: EventIn<W> {
            fn declare(tables: &mut Tables<W>) {
                if tables.is_new::<Self>($role.name) {
                    tables.$method::<$held, E>($role);
                }
            }
        }
    )+};
}

entries! {
    ServerEvent<true> for E => sends(E, SERVER);
    ServerEvent<true> for ToClient<E> => sends(ToClient<E>, SERVER);
    ServerEvent<false> for E => gets(E, SERVER);
    ServerEvent<false> for ToClient<E> => gets(E, SERVER);
    ClientEvent<true> for E => gets(FromClient<E>, CLIENT);
    ClientEvent<false> for E => sends(E, CLIENT);
}
