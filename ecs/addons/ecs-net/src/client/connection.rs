//! The client's messages: the handshake, acknowledgements, inputs and events.

use std::collections::VecDeque;
use std::ops::Range;

use ecs::prelude::*;

use super::mirror::{Mirror, Need};
use super::projection::Projection;
use crate::error::{Fault, ensure};
use crate::limits::{
    INPUT_BYTES, INPUTS_AHEAD, MESSAGE_BURST, MESSAGE_BYTES, MESSAGES_PER_TICK, VALUE_BYTES,
};
use crate::protocol::{Outgoing, Tables};
use crate::value::{Blob, Payload};
use crate::wire::{
    Kind, Listing, MAX_RANGES, Outbox, PACKET_BYTES, Reader, StateHeader, hello, put,
};
use crate::{Channel, ClientId, Error};

/// The inputs that should wait on the server at the least, against jitter.
const RESERVE: u8 = 1;
/// Over so many ticks the least backlog is taken.
const WINDOW: u8 = 60;
/// Events take at most half of the messages that a client may send, and reports the rest.
const EVENTS_PER_INPUT: u32 = MESSAGES_PER_TICK / 2;
const EVENT_BURST: u32 = MESSAGE_BURST / 2;

pub struct Connection {
    pub id: Option<ClientId>,
    pub end: Option<Error>,
    pub outbox: Outbox,
    pub latest: Latest,
    /// The latest packets that have arrived, in order.
    received: VecDeque<Range<u64>>,
    /// The first of those that has arrived since the last report.
    unreported: u64,
    /// The bytes of all `LargeState` messages.
    large_received: u64,
    /// The reports since the last new packet.
    unanswered: u32,
    /// The inputs after the last that the server has used, with its handles.
    pub inputs: VecDeque<Blob>,
    /// The number of the last input that was made.
    pub input: u32,
    pace: Pace,
    events: VecDeque<Event>,
    /// Its own events that wait, and how many it may send before the server uses another input.
    unsent: VecDeque<Outgoing>,
    allowance: u32,
}

/// The latest tick that the client has a packet of.
#[derive(Default)]
pub struct Latest {
    pub header: StateHeader,
    own_seen: u32,
}

impl Latest {
    /// Whether the mirror has the client's own entities exactly as they were in this tick.
    pub fn is_complete(&self) -> bool {
        self.own_seen == self.header.own_total
    }
}

/// Sits out ticks while inputs wait on the server for longer than jitter needs.
#[derive(Default)]
struct Pace {
    ticks: u8,
    least_backlog: u8,
    to_skip: u8,
}

/// An event of the server that waits for the entities which it names.
struct Event {
    row: usize,
    blob: Blob,
    tick: u32,
    needs: Vec<Need>,
}

impl Event {
    fn size(&self) -> usize {
        size_of::<Self>() + self.blob.bytes.len() + size_of_val(&*self.needs)
    }
}

impl Connection {
    pub fn new(listings: &[Listing]) -> Self {
        let mut outbox = Outbox::default();
        hello(listings, outbox.begin(Channel::Reliable, Kind::Hello));
        let (latest, received, inputs, pace, events) = Default::default();
        Self {
            id: None,
            end: None,
            outbox,
            latest,
            received,
            unreported: 0,
            large_received: 0,
            unanswered: 0,
            inputs,
            input: 0,
            pace,
            events,
            unsent: VecDeque::new(),
            allowance: EVENT_BURST,
        }
    }

    pub fn receive<W: World>(
        &mut self,
        message: &[u8],
        tables: &Tables<W>,
        mirror: &mut Mirror,
    ) -> Result<(), Error> {
        ensure!(
            message.len() <= MESSAGE_BYTES,
            "it has {} bytes, and the limit is {MESSAGE_BYTES}",
            message.len()
        );
        let mut reader = Reader(message);
        match (Kind::read(&mut reader)?, self.id) {
            (Kind::Welcome, None) => self.id = Some(ClientId(reader.number()?)),
            (Kind::Mismatch, None) => {
                return Err(Error::Mismatch(Fault::new(reader.text()?).to_string()));
            }
            (Kind::Dropped, _) => {
                return Err(Error::Dropped(Fault::new(reader.text()?).to_string()));
            }
            // It has overtaken the welcome, and will be sent again.
            (Kind::State, None) => {}
            (Kind::State, Some(_)) => self.read_state(reader, tables, mirror)?,
            (Kind::LargeState, Some(_)) => {
                self.large_received += message.len() as u64;
                self.read_state(reader, tables, mirror)?;
            }
            (Kind::Event, Some(_)) => {
                let (row, blob, tick) =
                    (reader.number()?, Blob::read(&mut reader, VALUE_BYTES)?, reader.number()?);
                ensure!(row < tables.inbound.len(), "its event is not in the protocol");
                let mut event = Event { row, blob, tick, needs: Vec::new() };
                while !reader.is_empty() {
                    event.needs.push(Need { remote: reader.entity()?, tick });
                }
                mirror.memory.take(event.size())?;
                self.events.push_back(event);
            }
            (kind, _) => {
                return Err(Fault::new(format_args!("a `{kind:?}` is out of place")).into());
            }
        }
        Ok(())
    }

    fn read_state<W: World>(
        &mut self,
        mut reader: Reader<'_>,
        tables: &Tables<W>,
        mirror: &mut Mirror,
    ) -> Result<(), Fault> {
        let header = StateHeader::read(&mut reader)?;
        let received = u64::from(header.input) + u64::from(header.backlog);
        ensure!(received <= self.input.into(), "it speaks of an input that was not sent");
        ensure!(header.sequence < u64::MAX, "its number is out of range");
        if !self.note_arrival(header.sequence) {
            return Ok(());
        }
        if header.tick > self.latest.header.tick {
            ensure!(header.input >= self.latest.header.input, "it goes back to an earlier input");
            let used = header.input - self.latest.header.input;
            self.inputs.drain(..used as usize);
            self.allowance = EVENT_BURST.min(self.allowance + used * EVENTS_PER_INPUT);
            self.latest = Latest { header, own_seen: 0 };
        }
        if header.tick == self.latest.header.tick {
            self.latest.own_seen = self.latest.own_seen.saturating_add(header.own_here.into());
        }
        mirror.read_entries(reader, header.tick, tables)
    }

    /// Says whether the packet is new.
    fn note_arrival(&mut self, packet: u64) -> bool {
        let ranges = &mut self.received;
        let next = ranges.partition_point(|range| range.end <= packet);
        if ranges.get(next).is_some_and(|range| range.contains(&packet)) {
            return false;
        }
        let mut range = packet..packet + 1;
        if ranges.get(next).is_some_and(|later| later.start == range.end) {
            range.end = ranges.remove(next).map_or(range.end, |later| later.end);
        }
        match next
            .checked_sub(1)
            .map(|before| &mut ranges[before])
            .filter(|before| before.end == packet)
        {
            Some(before) => before.end = range.end,
            None => ranges.insert(next, range),
        }
        if ranges.len() > 64 * MAX_RANGES {
            ranges.pop_front();
        }
        (self.unreported, self.unanswered) = (self.unreported.min(packet), 0);
        true
    }

    pub fn takes_input(&mut self) -> bool {
        let Self { pace, latest, .. } = self;
        pace.least_backlog = pace.least_backlog.min(latest.header.backlog);
        pace.ticks += 1;
        if pace.ticks == WINDOW {
            *pace = Pace {
                ticks: 0,
                least_backlog: u8::MAX,
                to_skip: pace.least_backlog.saturating_sub(RESERVE),
            };
        }
        let skips = pace.to_skip > 0 && pace.ticks.is_multiple_of(3);
        pace.to_skip -= u8::from(skips);
        !skips && self.inputs.len() < INPUTS_AHEAD
    }

    pub fn push_input<W: World, I: Payload>(
        &mut self,
        input: &I,
        projection: &Projection<W>,
    ) -> Result<(), Error> {
        let codec = &projection.tables.input;
        let blob = codec
            .encode(input)
            .and_then(|blob| codec.remap::<I>(&blob, &mut |local| projection.remote(local)))
            .and_then(|blob| codec.sendable(blob));
        self.inputs.push_back(blob.map_err(|fault| fault.unsendable(codec.name))?);
        self.input += 1;
        Ok(())
    }

    /// Says which packets have arrived, and repeats the inputs that the server may lack.
    pub fn report(&mut self) {
        // A server that has stalled would find them all at once.
        if self.unanswered == MESSAGE_BURST / 4 {
            return;
        }
        self.unanswered += 1;
        // Each range is repeated while it is among the latest, and sent at least once if it can be.
        let new = self.received.len()
            - self.received.partition_point(|range| range.end <= self.unreported);
        let count = new.next_multiple_of(MAX_RANGES).clamp(MAX_RANGES, 8 * MAX_RANGES);
        let ranges: Vec<_> = self.received.iter().rev().take(count).collect();
        self.unreported = u64::MAX;
        let StateHeader { input, backlog, .. } = self.latest.header;
        for part in 0..ranges.len().div_ceil(MAX_RANGES).max(1) {
            let ranges = ranges.chunks(MAX_RANGES).nth(part).unwrap_or_default();
            let start = self.outbox.bytes.len();
            let out = self.outbox.begin(Channel::Unreliable, Kind::Report);
            put(out, ranges.len() as u64);
            for range in ranges {
                put(out, range.start);
                put(out, range.end - range.start);
            }
            put(out, self.large_received);
            put(out, input + u32::from(backlog) + 1);
            for blob in self.inputs.iter().skip(backlog.into()).filter(|_| part == 0) {
                if out.len() - start + INPUT_BYTES + 3 > PACKET_BYTES {
                    break;
                }
                blob.write(out);
            }
        }
    }

    pub fn send_events<W: World>(
        &mut self,
        world: &W,
        projection: &mut Projection<W>,
    ) -> Result<(), Error> {
        let (mut events, Projection { tables, remotes, .. }) = (Vec::new(), projection);
        let outcome = tables.gather(world, &mut events, |_, local| {
            remotes.get(&local).copied().unwrap_or(Entity::PLACEHOLDER)
        });
        self.unsent.extend(events);
        while let Some(event) = self.unsent.pop_front_if(|_| self.allowance > 0) {
            self.allowance -= 1;
            let out = self.outbox.begin(Channel::Reliable, Kind::Event);
            put(out, event.row as u64);
            event.blob.write(out);
        }
        outcome
    }

    /// Sends the server's events into the world, in order, up to the first that has to wait.
    pub fn deliver_events<W: World>(
        &mut self,
        world: &mut W,
        projection: &mut Projection<W>,
    ) -> Result<(), Fault> {
        let Projection { tables, mirror, .. } = projection;
        while let Some(event) = self.events.pop_front_if(|event| {
            event.tick <= self.latest.header.tick
                && event.needs.iter().all(|need| mirror.has_projected(need))
        }) {
            mirror.memory.give_back(event.size());
            let mut map = |remote| mirror.last_local(remote).unwrap_or(Entity::PLACEHOLDER);
            tables.inbound[event.row].deliver(world, ClientId(0), &event.blob, &mut map)?;
        }
        Ok(())
    }
}
