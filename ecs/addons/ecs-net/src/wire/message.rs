//! The kinds of message, and where they wait for the transport.

use super::reader::{Reader, put};
use crate::error::Fault;

/// The size of a message that fits one datagram, with the transport's headers.
pub const PACKET_BYTES: usize = 1150;

/// The most ranges of packets that a client acknowledges at once.
pub const MAX_RANGES: usize = 24;

/// What the transport must promise for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// It arrives once, and in order with the others of this channel.
    Reliable,
    /// It may be lost, repeated or late. It fits one datagram.
    Unreliable,
}

/// The first byte of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Hello,
    Welcome,
    Mismatch,
    Dropped,
    State,
    Report,
    Event,
    /// State that does not fit a datagram.
    LargeState,
}

impl Kind {
    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        use Kind::*;
        let kind = [Hello, Welcome, Mismatch, Dropped, State, Report, Event, LargeState]
            .get(usize::from(reader.byte()?))
            .copied();
        kind.ok_or_else(|| Fault::new("it is of no known kind"))
    }
}

/// What a packet of state says before its entries.
#[derive(Clone, Copy, Debug, Default)]
pub struct StateHeader {
    /// How many of its entries are about the client's own entities.
    pub own_here: u16,
    /// How many of those there are in this tick, whether they were sent or not.
    pub own_total: u32,
    pub sequence: u64,
    pub tick: u32,
    /// The last input that the tick has used.
    pub input: u32,
    /// The inputs that wait behind that.
    pub backlog: u8,
}

impl StateHeader {
    /// The most that it takes, with the kind.
    pub const MAX_BYTES: usize = 29;
    /// Where `own_here` lies in a message. It is known only once that is full.
    pub const OWN_HERE: std::ops::Range<usize> = 1..3;

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.own_here.to_le_bytes());
        for number in [self.own_total.into(), self.sequence, self.tick.into(), self.input.into()] {
            put(out, number);
        }
        out.push(self.backlog);
    }

    pub fn read(reader: &mut Reader<'_>) -> Result<Self, Fault> {
        Ok(Self {
            own_here: u16::from_le_bytes(reader.array()?),
            own_total: reader.number()?,
            sequence: reader.number()?,
            tick: reader.number()?,
            input: reader.number()?,
            backlog: reader.byte()?,
        })
    }
}

/// Messages to one peer, end to end in one buffer.
#[derive(Default)]
pub struct Outbox {
    pub bytes: Vec<u8>,
    /// Where each starts.
    starts: Vec<(Channel, usize)>,
}

impl Outbox {
    /// Begins a message, which is whatever is appended to the result until the next.
    pub fn begin(&mut self, channel: Channel, kind: Kind) -> &mut Vec<u8> {
        self.starts.push((channel, self.bytes.len()));
        self.bytes.push(kind as u8);
        &mut self.bytes
    }

    /// The message that was begun last.
    pub fn last(&mut self) -> &mut [u8] {
        &mut self.bytes[self.starts.last().map_or(0, |&(_, start)| start)..]
    }

    pub fn flush(&mut self, mut send: impl FnMut(Channel, &[u8])) {
        let ends = self.starts.iter().skip(1).map(|&(_, start)| start).chain([self.bytes.len()]);
        for (&(channel, start), end) in self.starts.iter().zip(ends) {
            send(channel, &self.bytes[start..end]);
        }
        // A client that joins gets far more than it will again.
        let needed = self.bytes.len().max(PACKET_BYTES);
        self.bytes.clear();
        if self.bytes.capacity() > 8 * needed {
            self.bytes.shrink_to(2 * needed);
        }
        self.starts.clear();
    }
}
