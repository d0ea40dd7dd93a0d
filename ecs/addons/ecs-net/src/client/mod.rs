//! The side that follows.
//!
//! Packets go into the [`mirror`] in any order, as bytes. In each tick, [`projection`] brings the world
//! in line with that, so far as it can without a link to nothing. [`prediction`] runs the client's own
//! entities ahead, and [`interpolation`] lets the others trail behind.

mod connection;
mod interpolation;
mod mirror;
mod prediction;
mod projection;
mod records;
mod references;

use std::fmt;
use std::marker::PhantomData;

use ecs::prelude::*;

use self::connection::Connection;
pub(crate) use self::interpolation::{Glides, Lerp, Tracks};
use self::prediction::Prediction;
use self::projection::Projection;
use crate::protocol::Tables;
use crate::{Channel, ClientId, ClientOf, Error, Networking};

/// Keeps the world `W` in line with a [`Server`](crate::Server)'s, by the protocol `P`.
///
/// Give it each message that arrives, and call [`tick`](Self::tick) or
/// [`tick_predicted`](Self::tick_predicted) as often as the server ticks. The page of
/// [`Server`](crate::Server) has an example with both.
pub struct Client<W, P> {
    connection: Connection,
    projection: Projection<W>,
    prediction: Prediction<W>,
    protocol: PhantomData<fn() -> P>,
}

impl<W: Includes<Networking>, P: ClientOf<W>> Client<W, P> {
    /// A client whose first message waits. The events that the world has now are never sent.
    pub fn new(world: &W) -> Self {
        let tables = Tables::of::<P, false>(world);
        Self {
            connection: Connection::new(&tables.listings),
            prediction: Prediction::new(&tables),
            projection: Projection::new(tables),
            protocol: PhantomData,
        }
    }

    /// Takes a message of either channel. A bad one ends the connection, which the next tick reports.
    pub fn receive(&mut self, message: &[u8]) {
        let Projection { tables, mirror, .. } = &mut self.projection;
        if self.connection.end.is_none() {
            self.connection.end = self.connection.receive(message, tables, mirror).err();
        }
    }

    /// Takes note that the connection has ended.
    pub fn disconnect(&mut self, reason: &str) {
        self.connection.end.get_or_insert_with(|| Error::Disconnected(reason.into()));
    }

    /// Sends the world's events and an input, and applies what has arrived.
    ///
    /// `input` is not called in a tick that the client sits out: before it has joined, and while it is
    /// too far ahead of the server.
    ///
    /// # Errors
    ///
    /// After [`Error::Unsendable`] the client goes on. Any other has ended the connection.
    pub fn tick(&mut self, world: &mut W, input: impl FnOnce() -> P::Input) -> Result<(), Error> {
        self.run_tick(world, input, None)
    }

    /// Like [`tick`](Self::tick), and then lets `simulate` take the client's own entities one tick on.
    ///
    /// If the server has come to another result, they are first set back to that, and `simulate` runs
    /// for each input since. Whatever it does to other replicated values is undone.
    ///
    /// # Errors
    ///
    /// As for `tick`.
    pub fn tick_predicted(
        &mut self,
        world: &mut W,
        input: impl FnOnce() -> P::Input,
        mut simulate: impl FnMut(&mut W),
    ) -> Result<(), Error> {
        self.run_tick(world, input, Some(&mut simulate))
    }

    /// Sets the interpolated values for a picture that is drawn this far, from 0 to 1, into the next tick.
    pub fn interpolate(&mut self, world: &mut W, fraction: f32) {
        self.projection.glide(world, fraction);
    }

    /// Sets by how many ticks interpolated values trail the server's latest. It starts with 4. More
    /// hides more loss and jitter.
    pub fn set_delay(&mut self, ticks: u32) {
        self.projection.clock.delay = ticks;
    }

    /// Hands out the messages that wait.
    pub fn flush(&mut self, send: impl FnMut(Channel, &[u8])) {
        self.connection.outbox.flush(send);
    }

    /// The server's number for this client, once it has joined.
    pub fn id(&self) -> Option<ClientId> {
        self.connection.id
    }

    /// The latest tick of the server that it has heard of.
    pub fn server_tick(&self) -> u32 {
        self.connection.latest.header.tick
    }

    /// How often a prediction had to be corrected.
    pub fn corrections(&self) -> u64 {
        self.prediction.corrections
    }

    /// The entity of this world that stands for one of the server's.
    pub fn local(&self, remote: Entity) -> Option<Entity> {
        self.projection.mirror.local(remote)
    }

    /// Despawns all that came from the server or was predicted, so that a new client can take over.
    pub fn leave(self, world: &mut W) {
        self.projection.clear(world);
    }

    fn run_tick(
        &mut self,
        world: &mut W,
        input: impl FnOnce() -> P::Input,
        simulate: Option<&mut dyn FnMut(&mut W)>,
    ) -> Result<(), Error> {
        if let Some(error) = &self.connection.end {
            return Err(error.clone());
        }
        let mut sent = self.connection.send_events(world, &mut self.projection);
        if self.connection.id.is_some() && self.connection.takes_input() {
            sent = sent.and(self.connection.push_input(&input(), &self.projection));
        }
        match self.follow(world, simulate) {
            Err(error) if !matches!(error, Error::Unsendable { .. }) => {
                Err(self.connection.end.insert(error).clone())
            }
            outcome => sent.and(outcome),
        }
    }

    fn follow(
        &mut self,
        world: &mut W,
        simulate: Option<&mut dyn FnMut(&mut W)>,
    ) -> Result<(), Error> {
        let Self { connection, projection, prediction, .. } = self;
        let Some(id) = connection.id else { return Ok(()) };
        connection.report();
        projection.clock.advance(connection.latest.header.tick);
        if std::mem::replace(&mut projection.is_predicting, simulate.is_some())
            && simulate.is_none()
        {
            prediction.set_back(world, projection)?;
        }
        projection.apply(world)?;
        // What hooks and observers have sent is the client's own, but what is delivered is not.
        let mut sent = connection.send_events(world, projection);
        connection.deliver_events(world, projection)?;
        projection.tables.pass_over_events(world);
        if let Some(simulate) = simulate {
            let set_input = |world: &mut W, input: Option<(u32, P::Input)>, is_replay| {
                if let Some(resource) = P::INPUTS {
                    let inputs = resource(world);
                    (inputs.current, inputs.is_replay) =
                        (input.map(|input| (id, input)).into_iter().collect(), is_replay);
                }
            };
            prediction.run(world, projection, connection, |world, input, is_replay| {
                set_input(world, Some(input), is_replay);
                simulate(world);
                set_input(world, None, false);
            })?;
            sent = sent.and(connection.send_events(world, projection));
        }
        projection.glide(world, 0.0);
        sent
    }
}

impl<W, P> fmt::Debug for Client<W, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("id", &self.connection.id)
            .field("end", &self.connection.end)
            .finish_non_exhaustive()
    }
}
