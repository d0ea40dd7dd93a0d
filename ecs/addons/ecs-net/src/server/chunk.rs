//! The entries of one block, which are written once in a tick for all clients that need the same.

use std::ops::Range;

use ecs::Entity;

use super::block::{Block, Cell};
use crate::wire::{LAST, MAX_SAME_OPS, Op, SAME, granules, ones};

/// So many answers are kept for each block. Clients with views of their own would only fill the list.
const KEPT: usize = 12;

/// What a client lacks of a block. The masks lie within `slots`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Request {
    pub since: u32,
    pub slots: u64,
    pub visible: u64,
    pub owned: u64,
}

#[derive(Clone)]
pub struct Chunk {
    /// The slots that there was room for.
    pub slots: u64,
    pub bytes: Range<usize>,
}

/// What has been worked out in this tick.
#[derive(Default)]
pub struct Chunks {
    pub bytes: Vec<u8>,
    blocks: Vec<Answers>,
    /// The blocks that have answers.
    used: Vec<usize>,
    ops: Vec<Op>,
    earlier_ops: Vec<Op>,
    data: Vec<u8>,
}

#[derive(Default)]
struct Answers {
    changes: Vec<(u32, [u64; 2])>,
    chunks: Vec<(Request, Chunk)>,
}

impl Chunks {
    pub fn clear(&mut self) {
        self.bytes.clear();
        for block in self.used.drain(..) {
            self.blocks[block].changes.clear();
            self.blocks[block].chunks.clear();
        }
    }

    #[inline]
    fn answers(&mut self, block: usize) -> &mut Answers {
        if block >= self.blocks.len() {
            self.blocks.resize_with(block + 1, Answers::default);
        }
        let answers = &mut self.blocks[block];
        if answers.changes.is_empty() && answers.chunks.is_empty() {
            self.used.push(block);
        }
        answers
    }

    /// See [`Block::changed_since`].
    #[inline]
    pub fn changed_since(&mut self, number: usize, block: &Block, tick: u32) -> [u64; 2] {
        let changes = &mut self.answers(number).changes;
        let known = changes.iter().find(|&&(since, _)| since == tick).copied();
        known.unwrap_or_else(|| *changes.push_mut((tick, block.changed_since(tick)))).1
    }

    /// The first entries that fit in `room` bytes, and at least one. `awaits` says whether the client
    /// has yet to get an entity that a value names.
    #[inline]
    pub fn get(
        &mut self,
        number: usize,
        block: &Block,
        request: Request,
        room: usize,
        awaits: &dyn Fn(Entity) -> bool,
    ) -> Chunk {
        let mut known = self.answers(number).chunks.iter();
        if let Some((_, chunk)) =
            known.find(|(known, chunk)| *known == request && chunk.bytes.len() <= room)
        {
            return chunk.clone();
        }
        let (chunk, is_personal) = self.write(block, request, room, awaits);
        let chunks = &mut self.blocks[number].chunks;
        chunks.extend((!is_personal && chunks.len() < KEPT).then(|| (request, chunk.clone())));
        chunk
    }

    /// Also says whether `awaits` was asked.
    fn write(
        &mut self,
        block: &Block,
        request: Request,
        room: usize,
        awaits: &dyn Fn(Entity) -> bool,
    ) -> (Chunk, bool) {
        let (start, mut head, mut slots, mut is_personal) = (self.bytes.len(), 0, 0, false);
        self.earlier_ops.clear();
        for slot in ones(request.slots) {
            self.describe(block, slot, request, &mut |entity| {
                is_personal = true;
                awaits(entity)
            });
            let (entry, is_same) =
                (self.bytes.len(), self.ops.len() <= MAX_SAME_OPS && self.ops == self.earlier_ops);
            self.bytes.push(slot as u8 | if is_same { SAME } else { 0 });
            if !is_same {
                for (position, op) in self.ops.iter().enumerate() {
                    op.write(position + 1 == self.ops.len(), &mut self.bytes);
                }
                std::mem::swap(&mut self.ops, &mut self.earlier_ops);
            }
            self.bytes.extend_from_slice(&self.data);
            if slots != 0 && self.bytes.len() - start > room {
                self.bytes.truncate(entry);
                break;
            }
            (head, slots) = (entry, slots | 1 << slot);
        }
        self.bytes[head] |= LAST;
        (Chunk { slots, bytes: start..self.bytes.len() }, is_personal)
    }

    /// Fills `ops` and `data` for one entity.
    fn describe(
        &mut self,
        block: &Block,
        slot: usize,
        request: Request,
        awaits: &mut dyn FnMut(Entity) -> bool,
    ) {
        let (Self { ops, data, .. }, Request { since, .. }, bit) = (self, request, 1 << slot);
        ops.clear();
        data.clear();
        if request.visible & bit == 0 {
            return ops.push(Op::Gone { is_dead: block.dead & bit != 0 });
        }
        ops.extend((since == 0).then(|| Op::Whole(block.entities[slot])));
        for cells in
            block.columns.iter().filter(|cells| !cells.is_private || request.owned & bit != 0)
        {
            let (column, changed) = (cells.column, cells.ticks[slot]);
            if changed <= since {
                continue;
            }
            if cells.present & bit == 0 {
                ops.extend((since != 0).then_some(Op::Remove { column }));
                continue;
            }
            let cell @ Cell { blob, .. } = &cells.cells[slot];
            let bytes = &*blob.bytes;
            if cell.shaped > since {
                ops.push(Op::Set {
                    column,
                    len: bytes.len() as u32,
                    form: blob.form,
                    has_handles: blob.has_handles,
                });
                data.extend_from_slice(bytes);
            } else {
                let (mask, start) = (cell.changed_within(changed - since), data.len());
                granules(mask, bytes.len()).flatten().for_each(|byte| data.push(bytes[byte]));
                ops.push(Op::Patch { column, mask, len: (data.len() - start) as u32 });
            }
            ops.extend(
                cell.handles
                    .iter()
                    .filter(|&&entity| awaits(entity))
                    .map(|&entity| Op::Needs(entity)),
            );
        }
    }
}
