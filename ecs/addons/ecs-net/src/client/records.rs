//! What the client keeps of each of the server's entities.

use std::ops::{Index, IndexMut};

use ecs::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;

use crate::error::{Fault, ensure};
use crate::limits::CLIENT_MEMORY;
use crate::value::Blob;
use crate::wire::{BLOCK, Id, Reader, granule, granules, ones};

/// A record outlasts its entity, so that a late packet cannot bring that back.
#[derive(Default)]
pub struct Records {
    /// In the order of their arrival, which is mostly that of later packets.
    all: Vec<Record>,
    /// By block and slot: a position in `all`, or `NONE`. It is small enough to stay in the cache.
    positions: HashMap<u32, Box<[u32; BLOCK]>>,
}

const NONE: u32 = u32::MAX;

/// Where a record lies, which never changes.
#[derive(Clone, Copy)]
pub struct Position(u32);

impl Records {
    #[inline]
    fn position(&self, id: Id) -> Option<usize> {
        self.positions.get(&(id / BLOCK as u32)).map(|slots| slots[id as usize % BLOCK] as usize)
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Record> {
        self.all.get(self.position(id)?)
    }

    #[inline]
    pub fn get_mut(&mut self, id: Id) -> Option<&mut Record> {
        self.position(id).and_then(|position| self.all.get_mut(position))
    }

    /// Makes the record if there is none.
    #[inline]
    pub fn find(&mut self, id: Id, memory: &mut Memory) -> Result<Position, Fault> {
        let slots = self.positions.entry(id / BLOCK as u32).or_insert_with(|| {
            memory.0 += size_of::<[u32; BLOCK]>();
            Box::new([NONE; BLOCK])
        });
        let position = &mut slots[id as usize % BLOCK];
        if *position == NONE {
            memory.take(2 * size_of::<Record>())?;
            *position = self.all.len() as u32;
            self.all.push(Record {
                remote: Entity::PLACEHOLDER,
                local: None,
                tick: 0,
                status: Status::Hidden,
                is_dirty: false,
                is_relinked: false,
                values: SmallVec::new(),
            });
        }
        Ok(Position(*position))
    }

    #[inline]
    pub fn at(&mut self, position: Position) -> &mut Record {
        &mut self.all[position.0 as usize]
    }
}

impl Index<Id> for Records {
    type Output = Record;

    #[inline]
    fn index(&self, id: Id) -> &Record {
        self.get(id).expect("records are never removed")
    }
}

impl IndexMut<Id> for Records {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Record {
        self.get_mut(id).expect("records are never removed")
    }
}

/// Processors fetch cache lines in aligned pairs.
#[repr(align(128))]
pub struct Record {
    pub remote: Entity,
    /// It may have died, by a cascade or a prediction.
    pub local: Option<Entity>,
    /// The tick of its last entry.
    pub tick: u32,
    pub status: Status,
    /// Whether it is in the mirror's `dirty`.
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
    /// Whether the world has yet to get the component.
    pub is_new: bool,
    /// It is `None` until a removal is carried out.
    pub blob: Option<Blob>,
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
            is_new: true,
            blob: None,
        }));
        let last = self.values.len() - 1;
        &mut self.values[known.unwrap_or(last)]
    }

    /// Packets repeat what is not yet acknowledged, and that must not look like a change.
    pub fn set(
        &mut self,
        column: u16,
        blob: Option<Blob>,
        memory: &mut Memory,
    ) -> Result<(), Fault> {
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
    pub fn patch(&mut self, column: u16, mask: u32, data: &[u8]) -> Result<(), Fault> {
        let value = self.values.iter_mut().find(|value| value.column == column);
        let Some(Value { blob: Some(blob), is_dirty, .. }) = value else {
            return Err(Fault::new("it changes a value that the client lacks"));
        };
        let (bytes, mut data, mut differs) = (&mut *blob.bytes, Reader(data), false);
        let mut put = |old: &mut u8, new| differs |= std::mem::replace(old, new) != new;
        if granule(bytes.len()) == 1 {
            for piece in ones(mask.into()) {
                let old = bytes.get_mut(piece).ok_or_else(|| Fault::new("a patch is too long"))?;
                put(old, data.byte()?);
            }
        } else {
            for range in granules(mask, bytes.len()) {
                let new = data.take(range.len())?;
                bytes[range].iter_mut().zip(new).for_each(|(old, &new)| put(old, new));
            }
        }
        *is_dirty |= differs;
        self.is_relinked |= differs && blob.has_handles;
        data.finish()
    }

    /// Forgets the entity that it had.
    pub fn vacate(
        &mut self,
        status: Status,
        departed: &mut Vec<(Entity, bool)>,
        memory: &mut Memory,
    ) {
        if std::mem::replace(&mut self.status, status) == Status::Live {
            departed.extend(self.local.map(|local| (local, status == Status::Dead)));
        }
        for Value { blob, .. } in std::mem::take(&mut self.values) {
            memory.give_back(size(blob.as_ref()));
            self.is_relinked |= blob.is_some_and(|blob| blob.has_handles);
        }
    }
}
