//! The latest word of the server on each entity, as bytes with the server's handles.

use std::collections::BTreeSet;
use std::ops::Range;

use ecs::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::records::{Memory, Position, Record, Records, Status};
use crate::error::{Fault, ensure};
use crate::limits::VALUE_BYTES;
use crate::protocol::{OWNER, Tables};
use crate::value::Blob;
use crate::wire::{BLOCK, Id, LAST, MAX_SAME_OPS, Op, RESOURCES, Reader, SAME, id_of};

#[derive(Default)]
pub struct Mirror {
    pub records: Records,
    /// The records that the world is behind.
    pub dirty: Vec<Id>,
    /// The local entities that have to go, and whether the server's have died.
    pub departed: Vec<(Entity, bool)>,
    /// The live records that have an `Owner`.
    pub own: BTreeSet<Id>,
    /// What records wait for, before they may be shown.
    pub needs: HashMap<Id, Vec<Need>>,
    /// Whether the handles of any record have changed.
    pub is_relinked: bool,
    pub memory: Memory,
    /// Those of the packet that is being read.
    entries: Vec<Entry>,
    ops: Vec<Op>,
}

struct Entry {
    id: Id,
    position: Position,
    ops: Range<usize>,
    /// How far from the packet's end its data starts.
    data: usize,
}

/// An entity that was on its way at some tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub remote: Entity,
    pub tick: u32,
}

impl Mirror {
    pub fn local(&self, remote: Entity) -> Option<Entity> {
        self.record_of(remote).filter(|record| record.status == Status::Live)?.local
    }

    /// The same, even if it has gone since.
    pub fn last_local(&self, remote: Entity) -> Option<Entity> {
        self.record_of(remote)?.local
    }

    fn record_of(&self, remote: Entity) -> Option<&Record> {
        self.records.get(id_of(remote)).filter(|record| record.remote == remote)
    }

    /// Whether the entity has arrived, or the word that it will not.
    pub fn has_heard_of(&self, need: &Need) -> bool {
        let record = self.records.get(id_of(need.remote));
        record.is_some_and(|record| {
            record.tick >= need.tick
                || record.remote == need.remote && record.status == Status::Live
        })
    }

    /// The same, and it is not waiting to be spawned.
    pub fn has_projected(&self, need: &Need) -> bool {
        self.has_heard_of(need)
            && self
                .record_of(need.remote)
                .is_none_or(|record| record.status != Status::Live || record.local.is_some())
    }

    pub fn mark_dirty(&mut self, id: Id) {
        let record = self.records.get_mut(id).filter(|record| !record.is_dirty);
        self.dirty.extend(record.map(|record| record.is_dirty = true).map(|()| id));
    }

    /// Reads the rest of a packet.
    pub fn read_entries<W>(
        &mut self,
        reader: Reader<'_>,
        tick: u32,
        tables: &Tables<W>,
    ) -> Result<(), Fault> {
        let (bytes, mut entries) = (reader.0, std::mem::take(&mut self.entries));
        self.list_entries(reader, &mut entries)?;
        // In a loop of its own, the records' cache misses overlap.
        entries.retain(|entry| self.records.at(entry.position).tick < tick);
        for entry in entries.drain(..) {
            let data = Reader(&bytes[bytes.len() - entry.data..]);
            self.apply_entry(entry, tick, data, tables)?;
        }
        self.entries = entries;
        Ok(())
    }

    fn list_entries(
        &mut self,
        mut reader: Reader<'_>,
        entries: &mut Vec<Entry>,
    ) -> Result<(), Fault> {
        self.ops.clear();
        let mut block = 0_u32;
        while !reader.is_empty() {
            let step: u32 = reader.number()?;
            block = block.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
            let first = block
                .checked_mul(BLOCK as u32)
                .ok_or_else(|| Fault::new("a block is out of range"))?;
            let (mut ops, mut data_len) = (0..0, 0);
            loop {
                let head = reader.byte()?;
                if head & SAME == 0 {
                    ops.start = self.ops.len();
                    data_len = self.read_ops(&mut reader)?;
                    ops.end = self.ops.len();
                } else {
                    ensure!(
                        (1..=MAX_SAME_OPS).contains(&ops.len()),
                        "an entry repeats what it cannot"
                    );
                }
                let id = first + u32::from(head) % BLOCK as u32;
                let position = self.records.find(id, &mut self.memory)?;
                entries.push(Entry { id, position, ops: ops.clone(), data: reader.0.len() });
                reader.take(data_len)?;
                if head & LAST != 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns the length of their data.
    #[inline]
    fn read_ops(&mut self, reader: &mut Reader<'_>) -> Result<usize, Fault> {
        let mut data_len = 0_usize;
        loop {
            let (op, is_last) = Op::read(reader)?;
            self.ops.push(op);
            data_len = data_len.saturating_add(op.data_len());
            if is_last {
                return Ok(data_len);
            }
        }
    }

    #[inline]
    fn apply_entry<W>(
        &mut self,
        Entry { id, position, ops, .. }: Entry,
        tick: u32,
        mut reader: Reader<'_>,
        tables: &Tables<W>,
    ) -> Result<(), Fault> {
        let Self { dirty, departed, own, needs, is_relinked, memory, .. } = self;
        let (record, ops) = (self.records.at(position), &self.ops[ops]);
        record.tick = tick;
        let (rest, is_resources) = (
            &ops[usize::from(matches!(ops[0], Op::Whole(_) | Op::Gone { .. }))..],
            id == RESOURCES,
        );
        match ops[0] {
            Op::Gone { is_dead } => {
                ensure!(rest.is_empty() && !is_resources, "it says more of what is gone");
                record.vacate(
                    if is_dead { Status::Dead } else { Status::Hidden },
                    departed,
                    memory,
                );
            }
            Op::Whole(remote) => {
                ensure!(
                    if is_resources {
                        remote == Entity::PLACEHOLDER
                    } else {
                        id_of(remote) == id && remote != Entity::PLACEHOLDER
                    },
                    "an entity is out of place"
                );
                if record.status != Status::Live || record.remote != remote {
                    record.vacate(Status::Dead, departed, memory);
                    (record.remote, record.status, record.local) =
                        (remote, Status::Live, is_resources.then_some(remote));
                }
                for position in 0..record.values.len() {
                    let known = record.values[position].column;
                    if !rest
                        .iter()
                        .any(|op| matches!(*op, Op::Set { column, .. } if column == known))
                    {
                        record.set(known, None, memory)?;
                    }
                }
            }
            _ => {
                ensure!(
                    record.status == Status::Live,
                    "it changes an entity that the client lacks"
                );
            }
        }
        let mut may_change_owner = rest.len() < ops.len();
        for &op in rest {
            if let Op::Set { column, .. } | Op::Remove { column } = op {
                let fits = tables
                    .columns
                    .get(usize::from(column))
                    .is_some_and(|column| column.is_resource == is_resources);
                ensure!(fits, "a value is not in the protocol");
                may_change_owner |= column == OWNER;
            }
            match op {
                Op::Patch { column, mask, len } => {
                    record.patch(column, mask, reader.take(len as usize)?)?
                }
                Op::Set { column, len, form, has_handles } => {
                    ensure!(
                        len as usize <= VALUE_BYTES,
                        "a value has {len} bytes, and the limit is {VALUE_BYTES}"
                    );
                    let bytes = SmallVec::from_slice(reader.take(len as usize)?);
                    record.set(column, Some(Blob { bytes, form, has_handles }), memory)?;
                }
                Op::Remove { column } => record.set(column, None, memory)?,
                Op::Needs(remote) => {
                    memory.take(size_of::<Need>())?;
                    needs.entry(id).or_default().push(Need { remote, tick });
                }
                Op::Whole(_) | Op::Gone { .. } => {
                    return Err(Fault::new("an operation is out of place"));
                }
            }
        }
        *is_relinked |= record.is_relinked;
        if may_change_owner {
            _ = if record.blob(OWNER).is_some() { own.insert(id) } else { own.remove(&id) };
        }
        if !std::mem::replace(&mut record.is_dirty, true) {
            dirty.push(id);
        }
        Ok(())
    }
}
