//! Packing a little at a time.
//!
//! A slot that is edited waits in the backlog for a few steps. If its entity then differs from the
//! kind of its block, it moves to a block of its own kind. If it is free, it is filled from another
//! block of that kind.

use alloc::vec::Vec;
use core::mem;

use super::{COMMON, Kinds, Mover};
use crate::entity::{BLOCK, Slot};
use crate::storage::core::Core;
use crate::storage::entities::{Progress, Wait};
use crate::storage::memory::Table;

/// The most blocks that one step looks at.
const VISITS: usize = 1024;
/// The most entities that one step moves.
const MOVES: usize = 1024;

/// The ranks of movers: whether one had strayed before.
const NEW: u32 = 0;
const STRAYED: u32 = 1;

/// In place of the slot of a mover that is done.
const MOVED: u32 = u32::MAX;

pub(super) fn step(core: &mut Core) {
    let Some(progress) = core.entities.backlog.progress else { return start(core) };
    if core.entities.backlog.next_pending(0).is_none() {
        return;
    }
    // A block that has only reserved slots may be new to the entities.
    core.entities.cover(core.allocator.block_count());
    let (movers, visited) =
        (mem::replace(&mut core.movers, Table::new()), mem::take(&mut core.batch));
    let mut step = Step { core, progress, movers, visited, moves_left: MOVES };
    step.visit_blocks();
    step.move_misfits();
    for position in 0..step.visited.len() {
        step.close_holes(step.visited[position].0);
    }
    if step.progress.strays_until_review == 0 {
        step.review_strays();
    }
    let Step { core, progress, movers, visited, .. } = step;
    (core.entities.backlog.progress, core.movers, core.batch) = (Some(progress), movers, visited);
}

/// Edits were not recorded so far, so any slot may have just had one.
#[cold]
fn start(core: &mut Core) {
    let (entities, blocks) = (&mut core.entities, core.allocator.block_count());
    entities.backlog.progress =
        Some(Progress { next_block: 0, strays_until_review: COMMON as u32 });
    entities.cover(blocks);
    entities.backlog.cover(blocks);
    for block in 0..blocks {
        entities.backlog.note_all(block, entities.alive(block));
    }
}

struct Step<'c> {
    core: &'c mut Core,
    progress: Progress,
    /// The slots of entities that differ from the kind of their block.
    movers: Table<Mover>,
    /// The blocks in which slots were due.
    visited: Vec<(usize, u64)>,
    moves_left: usize,
}

impl Step<'_> {
    fn visit_blocks(&mut self) {
        self.movers.truncate(0);
        self.visited.clear();
        let (first, mut visits) = (self.progress.next_block as usize, 0);
        for mut blocks in [first..usize::MAX, 0..first] {
            while visits < VISITS
                && self.movers.len() + BLOCK <= MOVES
                && let Some(block) = self.core.entities.backlog.next_pending(blocks.start)
                && block < blocks.end
            {
                blocks.start = block + 1;
                self.core.entities.touch(block);
                let Some(visit) = self.core.entities.backlog.visit(block) else { continue };
                (self.progress.next_block, visits) = (blocks.start as u32, visits + 1);
                if visit.due != 0 {
                    self.visited.push((block, visit.due));
                    self.find_misfits(block, visit.due, visit.strays);
                }
            }
        }
    }

    fn find_misfits(&mut self, block: usize, due: u64, strays: u64) {
        let alive = self.core.entities.alive(block);
        let slots = due & alive;
        if slots == 0 {
            return;
        }
        let kinds = Kinds::of(self.core, block, slots);
        let with_kind = |kind| kinds.with_kind(kind, slots);
        let mut misfits = slots & !with_kind(self.core.allocator.kind(block));
        if misfits.count_ones() as usize > COMMON {
            let kind = kinds.at(misfits.trailing_zeros() as usize);
            let majority = with_kind(kind);
            // It is less work for the block to change its kind, and for the others to leave.
            if majority.count_ones() as usize > COMMON {
                self.core.allocator.give_to(block, kind);
                let backlog = &mut self.core.entities.backlog;
                let resting = alive & !slots & !backlog.fresh(block);
                backlog.set_all(block, resting, Wait::DUE);
                misfits = slots & !majority;
            }
        }
        for slot in Slot::each(block, misfits) {
            let rank = if strays & slot.bit() == 0 { NEW } else { STRAYED };
            self.movers.push(Mover { kind: kinds.at(slot.offset()), rank, id: slot.0 });
            // One move would wait for memory in each column in turn.
            self.core.entities.prefetch(slot);
            let mut components = self.core.entities.components_in(block);
            while let Some(component) = components.next(&self.core.entities) {
                self.core.columns[component].prefetch(slot);
            }
        }
    }

    fn move_misfits(&mut self) {
        let mut movers = mem::replace(&mut self.movers, Table::new());
        movers.sort_unstable();
        for kind in movers.chunk_by_mut(|a, b| a.kind == b.kind) {
            if kind.len() >= COMMON || self.core.allocator.has_open_block(kind[0].kind) {
                self.move_kind(kind);
            }
        }
        // The blocks of a kind may all be full, and then no list has them.
        let is_left = |mover: &Mover| mover.id != MOVED;
        if movers.iter().any(is_left) {
            let mut last = None;
            for block in 0..self.core.allocator.block_count() {
                let kind = self.core.allocator.kind(block);
                if self.core.allocator.taken(block) != 0 && last.replace(kind) != Some(kind) {
                    let start = movers.partition_point(|mover| mover.kind < kind);
                    let len = movers[start..].partition_point(|mover| mover.kind == kind);
                    self.move_kind(&mut movers[start..][..len]);
                }
            }
        }
        for mover in movers.iter().filter(|mover| is_left(mover)) {
            self.core.entities.backlog.set(Slot(mover.id), Wait::STRAY);
            let new = u32::from(mover.rank == NEW);
            self.progress.strays_until_review =
                self.progress.strays_until_review.saturating_sub(new);
        }
        self.movers = movers;
    }

    /// Moves entities of one kind to its blocks, for as long as a fixed capacity has room.
    fn move_kind(&mut self, movers: &mut [Mover]) {
        for mover in movers.iter_mut().take_while(|mover| mover.id != MOVED) {
            let Some(to) = self.core.allocator.take_among_own(mover.kind) else { return };
            self.core.entities.cover(to.block() + 1);
            self.relocate(Slot(mem::replace(&mut mover.id, MOVED)), to);
        }
    }

    /// Merges the block with others of its kind that have room, the emptier into the fuller. The last
    /// one is left with its entities in a row.
    fn close_holes(&mut self, block: usize) {
        while self.core.allocator.free(block) != 0 && self.core.allocator.taken(block) != 0 {
            let allocator = &self.core.allocator;
            let other = allocator.last_open_beside(block).unwrap_or(block);
            let fullness = |block| (allocator.taken(block), usize::MAX - block);
            let (from, to) =
                if fullness(other) < fullness(block) { (other, block) } else { (block, other) };
            let has_moved = self.pour(from, to);
            if other == block && self.moves_left != 0 {
                return;
            }
            if !has_moved {
                // Entities that keep changing must not hold up their whole kind.
                if self.moves_left != 0 {
                    self.core.allocator.give_to(other, self.core.allocator.kind(other));
                }
                let backlog = &mut self.core.entities.backlog;
                let holes = self.core.allocator.free(block) & !backlog.fresh(block);
                return backlog.set_all(block, holes & holes.wrapping_neg(), Wait::DUE);
            }
        }
    }

    /// Moves the last entities of one block to the first holes of another, or of the same.
    fn pour(&mut self, from: usize, to: usize) -> bool {
        let Core { entities, allocator, .. } = &mut *self.core;
        let mut leaving = entities.alive(from) & !entities.backlog.fresh(from);
        let mut holes = allocator.free(to) & !entities.backlog.fresh(to);
        let moves_left = self.moves_left;
        while leaving != 0 && holes != 0 && self.moves_left != 0 {
            let source = Slot::new(from, leaving.ilog2() as usize);
            let target = Slot::new(to, holes.trailing_zeros() as usize);
            if from == to && source < target {
                break;
            }
            self.core.allocator.claim(to, target.bit(), 1);
            self.relocate(source, target);
            (leaving, holes) = (leaving & !source.bit(), holes & !target.bit());
        }
        self.moves_left != moves_left
    }

    /// Moves an entity to a slot that has been taken for it.
    fn relocate(&mut self, from: Slot, to: Slot) {
        self.core.swap(from, to, |_| true);
        self.core.allocator.release(from.block(), from.bit(), 1);
        let backlog = &self.core.entities.backlog;
        backlog.set(to, backlog.get(from));
        backlog.set(from, Wait::NONE);
        self.moves_left -= 1;
    }

    /// The more strays there are, the longer until next time, so that each costs a constant.
    fn review_strays(&mut self) {
        let strays = self.core.entities.backlog.review();
        self.progress.strays_until_review = (strays / 4).max(COMMON as u32);
    }
}
