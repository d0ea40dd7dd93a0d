//! One entity's part of a packet: a byte with its place in the block, its operations, and their data.

use std::ops::Range;

use ecs::Entity;

use super::ones;
use super::reader::{Reader, put};
use crate::error::Fault;
use crate::value::Form;

/// In an entry's first byte: its operations are those of the entry before, and are left out.
pub const SAME: u8 = 1 << 6;
/// In an entry's first byte: it is the last of its block.
pub const LAST: u8 = 1 << 7;
/// Only so many operations can be left out, so that a byte cannot stand for much work.
pub const MAX_SAME_OPS: usize = 8;

/// One thing that has happened to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// These [`granules`] of a value have changed. They come to `len` bytes.
    Patch {
        column: u16,
        mask: u32,
        len: u32,
    },
    Set {
        column: u16,
        len: u32,
        form: Form,
        has_handles: bool,
    },
    Remove {
        column: u16,
    },
    /// The entry has all of this entity's values, and owes nothing to what was sent before.
    Whole(Entity),
    /// The entity has died, or else is hidden from now on.
    Gone {
        is_dead: bool,
    },
    /// A value names this entity, which is on its way.
    Needs(Entity),
}

impl Op {
    #[inline]
    pub fn write(self, is_last: bool, out: &mut Vec<u8>) {
        let (kind, argument, extra) = match self {
            // Granules are mostly single bytes, and then the length is not written.
            Self::Patch { column, mask, len } => {
                (0, column, Some(u64::from(len - mask.count_ones()) << 32 | u64::from(mask)))
            }
            Self::Set { column, len, form, has_handles } => {
                (1, column, Some(u64::from(len) << 3 | u64::from(has_handles) << 2 | form as u64))
            }
            Self::Remove { column } => (2, column, None),
            Self::Gone { is_dead } => (3, is_dead.into(), None),
            Self::Whole(entity) => (3, 2, Some(entity.to_bits())),
            Self::Needs(entity) => (3, 3, Some(entity.to_bits())),
        };
        put(out, u32::from(argument) << 3 | kind << 1 | u32::from(is_last));
        extra.into_iter().for_each(|extra| put(out, extra));
    }

    /// How many of the entry's bytes of data are its own.
    pub fn data_len(self) -> usize {
        if let Self::Patch { len, .. } | Self::Set { len, .. } = self { len as usize } else { 0 }
    }

    /// Returns it, and whether it is the last.
    #[inline]
    pub fn read(reader: &mut Reader<'_>) -> Result<(Self, bool), Fault> {
        let code: u32 = reader.number()?;
        let op = match (code >> 1 & 3, u16::try_from(code >> 3).map_err(Fault::new)?) {
            (0, column) => {
                let word: u64 = reader.number()?;
                let mask = word as u32;
                Self::Patch {
                    column,
                    mask,
                    len: mask.count_ones().saturating_add((word >> 32) as u32),
                }
            }
            (1, column) => {
                let word: u32 = reader.number()?;
                Self::Set {
                    column,
                    len: word >> 3,
                    form: Form::of(word as u8 & 3)?,
                    has_handles: word & 4 != 0,
                }
            }
            (2, column) => Self::Remove { column },
            (_, is_dead @ (0 | 1)) => Self::Gone { is_dead: is_dead == 1 },
            (_, 2) => Self::Whole(reader.entity()?),
            (_, 3) => Self::Needs(reader.entity()?),
            _ => return Err(Fault::new("an operation is of no known kind")),
        };
        Ok((op, code & 1 != 0))
    }
}

/// The size of the pieces in which a value is compared. There are at most 32.
#[inline]
pub fn granule(len: usize) -> usize {
    len.div_ceil(32).max(1)
}

/// The bytes that a mask stands for, in a value of this length. A piece past its end is empty.
#[inline]
pub fn granules(mask: u32, len: usize) -> impl Iterator<Item = Range<usize>> {
    let size = granule(len);
    ones(mask.into()).map(move |piece| (piece * size).min(len)..(piece * size + size).min(len))
}
