//! The latest word of the server on each entity, as bytes with the server's handles.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use ecs::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::error::{Fault, ensure};
use crate::limits::{CLIENT_MEMORY, VALUE_BYTES};
use crate::protocol::{OWNER, Tables};
use crate::value::Blob;
use crate::wire::{BLOCK, Id, LAST, MAX_SAME_OPS, Op, RESOURCES, Reader, SAME, granules, id_of};

#[derive(Default)]
pub struct Mirror {
    /// A record outlasts its entity, so that a late packet cannot bring that back.
    pub records: HashMap<Id, Record>,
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
    ops: Vec<Op>,
}

pub struct Record {
    pub remote: Entity,
    /// It may have died, by a cascade or a prediction.
    pub local: Option<Entity>,
    /// The tick of its last entry.
    pub tick: u32,
    pub status: Status,
    /// Whether it is in [`Mirror::dirty`].
    pub is_dirty: bool,
    /// Whether the values with handles have changed.
    pub is_relinked: bool,
    pub values: SmallVec<[Value; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Live,
    Hidden,
    Dead,
}

pub struct Value {
    pub column: u16,
    /// Whether the world is behind.
    pub is_dirty: bool,
    /// It is `None` until a removal is carried out.
    pub blob: Option<Blob>,
}

/// An entity that was on its way at some tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub remote: Entity,
    pub tick: u32,
}

/// About how many bytes the server has made the client hold.
#[derive(Default)]
pub struct Memory(usize);

impl Memory {
    pub fn take(&mut self, bytes: usize) -> Result<(), Fault> {
        self.0 += bytes;
        ensure!(self.0 <= CLIENT_MEMORY, "its state takes more than {CLIENT_MEMORY} bytes");
        Ok(())
    }

    pub fn give_back(&mut self, bytes: usize) {
        self.0 -= bytes;
    }
}

fn size(blob: Option<&Blob>) -> usize {
    blob.map_or(0, |blob| size_of::<Value>() + blob.bytes.len())
}

impl Record {
    pub fn blob(&self, column: u16) -> Option<&Blob> {
        self.values.iter().find(|value| value.column == column)?.blob.as_ref()
    }

    /// The place of a column's value, which is made if need be.
    #[inline]
    pub fn value_mut(&mut self, column: u16) -> &mut Value {
        let known = self.values.iter().position(|value| value.column == column);
        self.values.extend(known.is_none().then_some(Value {
            column,
            is_dirty: false,
            blob: None,
        }));
        let last = self.values.len() - 1;
        &mut self.values[known.unwrap_or(last)]
    }

    /// Packets repeat what is not yet acknowledged, and that must not look like a change.
    fn set(&mut self, column: u16, blob: Option<Blob>, memory: &mut Memory) -> Result<(), Fault> {
        if self.blob(column) != blob.as_ref() {
            memory.take(size(blob.as_ref()))?;
            let (value, has_handles) =
                (self.value_mut(column), blob.as_ref().is_some_and(|blob| blob.has_handles));
            let old = std::mem::replace(&mut value.blob, blob);
            value.is_dirty = true;
            memory.give_back(size(old.as_ref()));
            self.is_relinked |= has_handles || old.is_some_and(|old| old.has_handles);
        }
        Ok(())
    }

    #[inline]
    fn patch(&mut self, column: u16, mask: u32, data: &[u8]) -> Result<(), Fault> {
        let value = self.values.iter_mut().find(|value| value.column == column);
        let Some(Value { blob: Some(blob), is_dirty, .. }) = value else {
            return Err(Fault::new("it changes a value that the client lacks"));
        };
        let (bytes, mut data) = (&mut *blob.bytes, Reader(data));
        for range in granules(mask, bytes.len()) {
            for (old, &new) in bytes[range.clone()].iter_mut().zip(data.take(range.len())?) {
                *is_dirty |= std::mem::replace(old, new) != new;
            }
        }
        self.is_relinked |= *is_dirty && blob.has_handles;
        data.finish()
    }

    /// Forgets the entity that it had.
    fn vacate(&mut self, status: Status, departed: &mut Vec<(Entity, bool)>, memory: &mut Memory) {
        if std::mem::replace(&mut self.status, status) == Status::Live {
            departed.extend(self.local.map(|local| (local, status == Status::Dead)));
        }
        for Value { blob, .. } in std::mem::take(&mut self.values) {
            memory.give_back(size(blob.as_ref()));
            self.is_relinked |= blob.is_some_and(|blob| blob.has_handles);
        }
    }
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
        self.records.get(&id_of(remote)).filter(|record| record.remote == remote)
    }

    /// Whether the entity has arrived, or the word that it will not.
    pub fn has_heard_of(&self, need: &Need) -> bool {
        let record = self.records.get(&id_of(need.remote));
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
        let record = self.records.get_mut(&id).filter(|record| !record.is_dirty);
        self.dirty.extend(record.map(|record| record.is_dirty = true).map(|()| id));
    }

    /// Reads the rest of a packet.
    pub fn read_entries<W>(
        &mut self,
        mut reader: Reader<'_>,
        tick: u32,
        tables: &Tables<W>,
    ) -> Result<(), Fault> {
        let mut block = 0_u32;
        while !reader.is_empty() {
            let step: u32 = reader.number()?;
            block = block.wrapping_add(step >> 1 ^ (step & 1).wrapping_neg());
            let first = block
                .checked_mul(BLOCK as u32)
                .ok_or_else(|| Fault::new("a block is out of range"))?;
            self.ops.clear();
            loop {
                let head = reader.byte()?;
                if head & SAME == 0 {
                    self.read_ops(&mut reader)?;
                } else {
                    ensure!(
                        (1..=MAX_SAME_OPS).contains(&self.ops.len()),
                        "an entry repeats what it cannot"
                    );
                }
                self.read_entry(first + u32::from(head) % BLOCK as u32, tick, &mut reader, tables)?;
                if head & LAST != 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn read_ops(&mut self, reader: &mut Reader<'_>) -> Result<(), Fault> {
        self.ops.clear();
        loop {
            let (op, is_last) = Op::read(reader)?;
            self.ops.push(op);
            if is_last {
                return Ok(());
            }
        }
    }

    #[inline]
    fn read_entry<W>(
        &mut self,
        id: Id,
        tick: u32,
        reader: &mut Reader<'_>,
        tables: &Tables<W>,
    ) -> Result<(), Fault> {
        let Self { records, dirty, departed, own, needs, is_relinked, memory, ops } = self;
        let record = match records.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                memory.take(2 * size_of::<Record>())?;
                let (remote, values) = (Entity::PLACEHOLDER, SmallVec::new());
                place.insert(Record {
                    remote,
                    local: None,
                    tick: 0,
                    status: Status::Hidden,
                    is_dirty: false,
                    is_relinked: false,
                    values,
                })
            }
        };
        if tick <= record.tick {
            return ops.iter().try_for_each(|op| reader.take(op.data_len()).map(drop));
        }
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
