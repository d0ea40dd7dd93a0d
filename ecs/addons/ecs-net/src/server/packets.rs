//! Filling one client's packets for a tick, the most important first.

use std::cmp::Reverse;

use super::chunk::{Chunks, Request};
use super::mirror::Mirror;
use super::peer::Peer;
use super::view::View;
use crate::limits::{HISTORY_TICKS, MESSAGE_BYTES};
use crate::wire::{Kind, PACKET_BYTES, StateHeader, put};
use crate::{Channel, Error};

/// The most that says which block a chunk is of.
const BLOCK_NUMBER_BYTES: usize = 4;
/// The largest chunk that fits a packet.
const CHUNK_BYTES: usize = PACKET_BYTES - StateHeader::MAX_BYTES - BLOCK_NUMBER_BYTES;
/// The most that may be on its way over the reliable channel, which has to keep all of it.
const LARGE_BYTES: u64 = 1 << 20;
/// The weight of a client's own entities, which is above any `Priority`.
const URGENT: u16 = 1024;

/// Slots of one block that are due, and alike in importance.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// It grows while they wait, so all get their turn.
    score: u32,
    block: u32,
    since: u32,
    slots: u64,
    /// Unchanged slots, which the same acknowledgement brings up to date.
    spare: u64,
}

/// Lists what is due, and returns the number of urgent entities among it.
fn collect<W>(
    view: &mut View,
    mirror: &Mirror<W>,
    chunks: &mut Chunks,
    due: &mut Vec<Candidate>,
) -> u32 {
    let mut urgent_count = 0;
    for (number, (view, block)) in view.blocks.iter_mut().zip(&mirror.blocks.0).enumerate() {
        let Some(block) = block.as_deref() else { continue };
        if view.groups.len() <= 1 && view.groups.iter().all(|group| group.since >= block.changed) {
            continue;
        }
        for group in &mut view.groups {
            let mut slots = group.slots;
            if group.since != 0 {
                let [public, private] = chunks.changed_since(number, block, group.since);
                slots &= public | private & view.owned;
            }
            if slots == 0 {
                (group.since, group.wait) = (mirror.tick, 0);
                continue;
            }
            if view.urgent != 0 {
                urgent_count += (slots & view.urgent).count_ones();
            }
            group.wait = group.wait.saturating_add(1);
            let Ok(wait @ 1..) = u32::try_from(group.wait) else { continue };
            let mut spare = group.slots & !slots;
            let mut add = |weight: u16, class: u64| {
                if slots & class != 0 {
                    let (score, spare) =
                        (wait.saturating_mul(weight.into()), std::mem::take(&mut spare));
                    due.push(Candidate {
                        score,
                        block: number as u32,
                        since: group.since,
                        slots: slots & class,
                        spare,
                    });
                    slots &= !class;
                }
            };
            add(URGENT, view.urgent);
            block.priorities.iter().for_each(|&(priority, class)| add(priority.into(), class));
            add(1, !0);
        }
        view.merge();
    }
    due.sort_by_key(|candidate| Reverse(candidate.score));
    urgent_count
}

/// The packet that is being filled.
struct Packet {
    len: usize,
    block: u32,
}

/// There is always a packet, since the client needs to hear of the tick.
pub fn write<W>(peer: &mut Peer, mirror: &Mirror<W>, chunks: &mut Chunks) -> Result<(), Error> {
    let mut due = std::mem::take(&mut peer.due);
    let own_total = collect(&mut peer.view, mirror, chunks, &mut due);
    peer.begin_tick(mirror.tick);
    let begin = |peer: &mut Peer, channel, kind| {
        let header = StateHeader { own_total, ..peer.begin_packet(mirror.tick) };
        let start = peer.outbox.bytes.len();
        header.write(peer.outbox.begin(channel, kind));
        let len = peer.outbox.bytes.len() - start;
        peer.credit -= len as i64;
        Packet { len, block: 0 }
    };
    // The first entity may be larger than the budget, or it would never be sent.
    let mut may_borrow = peer.credit >= peer.budget.into();
    let (mut packet, mut outcome) = (begin(peer, Channel::Unreliable, Kind::State), Ok(()));
    'budget: for Candidate { block: number, since, mut slots, mut spare, .. } in due.drain(..) {
        let index = number as usize;
        let Some(block) = mirror.blocks.get(index) else { continue };
        while slots != 0 {
            let view = &peer.view.blocks[index];
            let request =
                Request { since, slots, visible: view.visible & slots, owned: view.owned & slots };
            let credit = usize::try_from(peer.credit).unwrap_or(0);
            let room = credit.saturating_sub(BLOCK_NUMBER_BYTES + StateHeader::MAX_BYTES);
            let chunk = chunks.get(index, block, request, room.min(CHUNK_BYTES), &|entity| {
                peer.view.awaits(mirror, entity)
            });
            let (len, own) = (chunk.bytes.len(), chunk.slots & view.urgent);
            let is_large = len > CHUNK_BYTES;
            let is_clogged = is_large && peer.large_sent - peer.large_received > LARGE_BYTES;
            if len > room && !may_borrow || is_clogged {
                break 'budget;
            }
            slots &= !chunk.slots;
            // The transport sends a large one until it arrives, so it is not repeated for a while.
            let wait = if is_large { -(HISTORY_TICKS as i32) / 2 } else { 0 };
            let covered = chunk.slots | if is_large { 0 } else { std::mem::take(&mut spare) };
            peer.view.blocks[index].change(covered, |group| group.wait = wait);
            if len > MESSAGE_BYTES - PACKET_BYTES {
                let cause = format!(
                    "its values come to {len} bytes, and a message has at most {MESSAGE_BYTES}"
                );
                outcome = Err(Error::Unsendable { name: "Entity", cause });
                continue;
            }
            if is_large {
                packet = begin(peer, Channel::Reliable, Kind::LargeState);
            } else if packet.len + BLOCK_NUMBER_BYTES + len > PACKET_BYTES {
                packet = begin(peer, Channel::Unreliable, Kind::State);
            }
            may_borrow = false;

            let (out, step) =
                (&mut peer.outbox.bytes, number.wrapping_sub(packet.block).cast_signed());
            let start = out.len();
            put(out, (step << 1 ^ step >> 31).cast_unsigned());
            out.extend_from_slice(&chunks.bytes[chunk.bytes]);
            let written = out.len() - start;
            (packet.len, packet.block) = (packet.len + written, number);
            peer.credit -= written as i64;
            peer.record(number, covered);
            if is_large {
                // Nothing is added to it.
                peer.large_sent += std::mem::replace(&mut packet.len, PACKET_BYTES) as u64;
            }
            if own != 0 {
                let count = &mut peer.outbox.last()[StateHeader::OWN_HERE];
                let sum = u16::from_le_bytes([count[0], count[1]]) + own.count_ones() as u16;
                count.copy_from_slice(&sum.to_le_bytes());
            }
        }
    }
    peer.due = due;
    outcome
}
