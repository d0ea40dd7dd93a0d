//! Copies the slot allocator out to an image and back.

use alloc::vec::Vec;
use core::{iter, mem};

use super::{Block, Slots};
use crate::entity::BLOCK;
use crate::storage::link::Link;
use crate::storage::{AllocatorImage, BlockImage};

impl Slots {
    pub(in crate::storage) fn image(&self) -> AllocatorImage {
        let list = |head| iter::successors(head, |&block: &usize| self.blocks[block].next.get());
        let is_head = |&index: &usize| {
            let block = &self.blocks[index];
            block.free != 0 && self.kinds.head(block.kind) == Link::to(index)
        };
        let heads = (0..self.blocks.len()).filter(is_head).map(Some);
        let order = iter::once(self.spare.get()).chain(heads).flat_map(list);
        let kind = |block: &Block| if block.taken == 0 { 0 } else { block.kind };
        AllocatorImage {
            kinds: self.blocks.iter().map(kind).collect(),
            order: order.map(|block| block as u32).collect(),
        }
    }

    /// Starts over with these blocks, whose live slots lie below the limit.
    ///
    /// What is free follows from the blocks alone, so no order can make the lists inconsistent.
    /// A block with room that the order leaves out is filled last.
    pub(in crate::storage) fn rebuild(&mut self, blocks: &[BlockImage], image: &AllocatorImage) {
        for block in 0..self.blocks.len() {
            let kind = self.blocks[block].kind;
            if self.kinds.head(kind) != Link::NONE {
                self.kinds.set_head(kind, Link::NONE);
            }
        }
        self.spare = Link::NONE;
        self.blocks.truncate(0);
        self.blocks.reserve(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            assert!(block.alive & !self.existing(index) == 0);
            let state = Block {
                free: self.existing(index) & !block.alive & !block.retired(),
                kind: image.kinds[index],
                taken: block.alive.count_ones(),
                previous: Link::NONE,
                next: Link::NONE,
            };
            self.blocks.grow(index + 1, || state);
        }

        let mut unlisted: Vec<bool> = self.blocks.iter().map(|block| block.free != 0).collect();
        let order = image.order.iter().map(|&block| block as usize).chain(0..blocks.len());
        let order: Vec<usize> =
            order.filter(|&block| unlisted.get_mut(block).is_some_and(mem::take)).collect();
        for block in order.into_iter().rev() {
            if self.blocks[block].taken == 0 {
                self.blocks[block].next = mem::replace(&mut self.spare, Link::to(block));
            } else {
                self.link(block);
            }
        }
    }

    /// Whether `count` more slots can be taken.
    pub(crate) fn has_room_for(&self, count: usize) -> bool {
        let untouched = self.limit.saturating_sub(self.blocks.len() * BLOCK);
        let free = || self.blocks.iter().map(|block| block.free.count_ones() as usize).sum();
        count <= untouched || count - untouched <= free()
    }
}
