//! Packing all of a world at once.

use core::mem;

use super::{COMMON, Kinds, Mover};
use crate::entity::{BLOCK, Slot};
use crate::storage::core::Core;
use crate::storage::entities::MIXED;
use crate::storage::memory::Table;

/// Gives each common kind consecutive blocks, and lets the rare ones share those after them. Kinds
/// keep the order in which they first appear, and entities their order within a kind.
pub(super) fn pack(core: &mut Core) {
    core.entities.cover(core.allocator.block_count());
    core.entities.reset_backlog();
    let mut movers = mem::replace(&mut core.movers, Table::new());
    sort(core, &mut movers);
    assign_slots(core, &mut movers);
    for &Mover { rank, id, .. } in movers.iter() {
        let (from, to) = (core.entities.slot_of(id), Slot(rank));
        if from != to {
            if core.entities.alive(to.block()) & to.bit() == 0 {
                core.allocator.transfer(from, to);
            }
            core.swap(from, to, |_| true);
        }
    }
    core.allocator.relist((0..core.allocator.block_count()).rev());
    if core.is_fixed() {
        core.movers = movers;
    } else {
        drop(movers);
        core.columns.iter_mut().for_each(|column| column.compact());
    }
}

/// Lists the indices of all live entities in their new order, each with the kind of its block.
fn sort(core: &Core, movers: &mut Table<Mover>) {
    let entities = &core.entities;
    movers.truncate(0);
    movers.reserve(entities.len());
    for block in (0..entities.block_count()).filter(|&block| entities.alive(block) != 0) {
        let kinds = Kinds::of(core, block, entities.alive(block));
        for slot in Slot::each(block, entities.alive(block)) {
            movers.push(Mover { kind: kinds.at(slot.offset()), rank: 0, id: slot.0 });
        }
    }
    movers.sort_unstable();
    for kind in movers.chunk_by_mut(|a, b| a.kind == b.kind) {
        let (first, block_kind) =
            (kind[0].id, if kind.len() < COMMON { MIXED } else { kind[0].kind });
        kind.iter_mut().for_each(|mover| (mover.kind, mover.rank) = (block_kind, first));
    }
    // Most queries skip disabled entities, which would be holes among the others.
    movers.sort_unstable_by_key(|mover| {
        (mover.kind == MIXED, mover.rank, entities.is_disabled(Slot(mover.id)), mover.id)
    });
    movers.iter_mut().for_each(|mover| mover.id = entities.handle(Slot(mover.id)).index());
}

/// Makes each rank a slot, and gives the blocks their kinds.
fn assign_slots(core: &mut Core, movers: &mut [Mover]) {
    let blocks = core.allocator.block_count();
    let pinned: usize = (0..blocks).map(|block| core.unoccupied(block).count_ones() as usize).sum();
    // Where a fixed capacity has no room for a kind to start a block, it fills up the last one.
    let mut spare = core.allocator.limit() - pinned - movers.len();
    let (mut next_block, mut room) = (0, 0_u64);
    for kind in movers.chunk_by_mut(|a, b| a.kind == b.kind) {
        if let Some(left) = spare.checked_sub(room.count_ones() as usize) {
            (spare, room) = (left, 0);
        }
        for mover in kind {
            while room == 0 {
                if next_block == core.allocator.block_count() {
                    core.allocator.add_block().expect("the room was counted");
                    core.entities.cover(next_block + 1);
                }
                room = core.allocator.free(next_block) | core.entities.alive(next_block);
                core.allocator.set_kind(next_block, mover.kind);
                next_block += 1;
            }
            mover.rank = ((next_block - 1) * BLOCK) as u32 + room.trailing_zeros();
            room &= room - 1;
        }
    }
}
