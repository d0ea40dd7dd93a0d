//! One client, as the server knows it: what it has sent, and what it has yet to acknowledge.

use std::collections::VecDeque;
use std::ops::Range;

use ecs::prelude::*;

use super::mirror::Mirror;
use super::packets::Candidate;
use super::view::View;
use crate::error::{Fault, ensure};
use crate::limits::*;
use crate::protocol::Tables;
use crate::value::{Blob, Payload};
use crate::wire::{Kind, MAX_RANGES, Outbox, PACKET_BYTES, Reader, StateHeader, compare, put};
use crate::{Channel, ClientId, Error};

pub struct Peer {
    id: ClientId,
    pub has_joined: bool,
    pub view: View,
    pub outbox: Outbox,
    pub budget: u32,
    /// The bytes that it may still get in this tick.
    pub credit: i64,
    pub due: Vec<Candidate>,
    /// The bytes of all `LargeState` messages so far, and of those that have arrived.
    pub large_sent: u64,
    pub large_received: u64,
    /// The messages that it may still send.
    allowance: u32,
    /// The number of the last input that was used, and those after it.
    input: u32,
    inputs: VecDeque<Blob>,
    events: Vec<(usize, Blob)>,
    /// The recent packets, and the sequence number of the first.
    packets: VecDeque<Sent>,
    first_packet: u64,
    /// The blocks and slots that those covered, and the number of the first.
    parts: VecDeque<(u32, u64)>,
    first_part: u64,
}

struct Sent {
    tick: u32,
    /// It is empty once the packet is acknowledged.
    parts: Range<u64>,
}

impl Peer {
    pub fn new(id: ClientId) -> Self {
        Self {
            id,
            has_joined: false,
            view: View::new(id),
            outbox: Outbox::default(),
            budget: 16 << 10,
            credit: 0,
            due: Vec::new(),
            large_sent: 0,
            large_received: 0,
            allowance: MESSAGE_BURST,
            input: 0,
            inputs: VecDeque::new(),
            events: Vec::new(),
            packets: VecDeque::new(),
            first_packet: 0,
            parts: VecDeque::new(),
            first_part: 0,
        }
    }

    pub fn receive<W>(&mut self, message: &[u8], tables: &Tables<W>) -> Result<(), Error> {
        ensure!(self.allowance > 0, "it sends more than {MESSAGES_PER_TICK} messages in a tick");
        self.allowance -= 1;
        let limit = if self.has_joined { PACKET_BYTES } else { VALUE_BYTES };
        ensure!(message.len() <= limit, "it has {} bytes, and the limit is {limit}", message.len());
        let mut reader = Reader(message);
        match (Kind::read(&mut reader)?, self.has_joined) {
            (Kind::Hello, false) => {
                compare(&tables.listings, reader)?;
                put(self.outbox.begin(Channel::Reliable, Kind::Welcome), self.id.0);
                self.has_joined = true;
            }
            (Kind::Report, true) => self.read_report(reader)?,
            (Kind::Event, true) => {
                let (row, blob) = (reader.number()?, Blob::read(&mut reader, CLIENT_EVENT_BYTES)?);
                ensure!(row < tables.inbound.len(), "its event is not in the protocol");
                reader.finish()?;
                self.events.push((row, blob));
            }
            (kind, _) => {
                return Err(Fault::new(format_args!("a `{kind:?}` is out of place")).into());
            }
        }
        Ok(())
    }

    fn read_report(&mut self, mut reader: Reader<'_>) -> Result<(), Fault> {
        let (count, mut end) =
            (reader.number::<usize>()?, self.first_packet + self.packets.len() as u64);
        ensure!(count <= MAX_RANGES, "it has {count} ranges of packets");
        for _ in 0..count {
            let (start, len): (u64, u64) = (reader.number()?, reader.number()?);
            ensure!(
                start <= end && len <= end - start,
                "it acknowledges a packet that was not sent"
            );
            (start.max(self.first_packet)..start + len).for_each(|packet| self.acknowledge(packet));
            end = start;
        }
        self.large_received = self.large_received.max(reader.number()?);
        ensure!(self.large_received <= self.large_sent, "it counts bytes that were not sent");
        let mut number: u64 = reader.number::<u32>()?.into();
        while !reader.is_empty() {
            let blob = Blob::read(&mut reader, INPUT_BYTES)?;
            let next = u64::from(self.input) + self.inputs.len() as u64 + 1;
            ensure!(number <= next && number < u32::MAX.into(), "it has left out an input");
            self.inputs.extend((number == next).then_some(blob));
            ensure!(
                self.inputs.len() <= INPUTS_AHEAD,
                "it is more than {INPUTS_AHEAD} inputs ahead"
            );
            number += 1;
        }
        Ok(())
    }

    fn acknowledge(&mut self, packet: u64) {
        let Sent { tick, parts } = &mut self.packets[(packet - self.first_packet) as usize];
        for part in parts {
            let (block, slots) = self.parts[(part - self.first_part) as usize];
            self.view.blocks[block as usize].acknowledge(slots, *tick);
        }
    }

    /// Sends its events into the world, and takes its next input.
    pub fn deliver<W, I: Payload>(
        &mut self,
        world: &mut W,
        tables: &Tables<W>,
        mirror: &Mirror<W>,
    ) -> Result<Option<(u32, I)>, Fault> {
        self.allowance = MESSAGE_BURST.min(self.allowance + MESSAGES_PER_TICK);
        let mut map =
            |entity| if self.view.sees(mirror, entity) { entity } else { Entity::PLACEHOLDER };
        for (row, blob) in self.events.drain(..) {
            tables.inbound[row].deliver(world, self.id, &blob, &mut map)?;
        }
        let Some(blob) = self.inputs.pop_front() else { return Ok(None) };
        self.input += 1;
        Ok(Some((self.input, tables.input.decode_mapped(&blob, &mut map)?)))
    }

    /// Gives it its budget, and forgets the packets that are acknowledged or too old to be.
    pub fn begin_tick(&mut self, tick: u32) {
        self.credit = self.credit.min(0) + i64::from(self.budget);
        while let Some(sent) = self
            .packets
            .pop_front_if(|sent| sent.parts.is_empty() || tick - sent.tick > HISTORY_TICKS)
        {
            self.parts.drain(..(sent.parts.end - self.first_part) as usize);
            (self.first_packet, self.first_part) = (self.first_packet + 1, sent.parts.end);
        }
    }

    pub fn begin_packet(&mut self, tick: u32) -> StateHeader {
        let (sequence, part) = (
            self.first_packet + self.packets.len() as u64,
            self.first_part + self.parts.len() as u64,
        );
        self.packets.push_back(Sent { tick, parts: part..part });
        StateHeader {
            sequence,
            tick,
            input: self.input,
            backlog: self.inputs.len() as u8,
            ..StateHeader::default()
        }
    }

    /// Notes that the last packet covers these slots.
    #[inline]
    pub fn record(&mut self, block: u32, slots: u64) {
        self.parts.push_back((block, slots));
        self.packets.back_mut().expect("a packet was begun").parts.end += 1;
    }
}
