//! The checks that make a save a possible world. Each takes time in proportion to the file.

use std::collections::BTreeSet;
use std::vec::Vec;
use std::{mem, vec};

use super::contents::Contents;
use super::error::LoadErrorKind;
use super::roster::Roster;
use super::sections::Column;
use crate::Entity;
use crate::data::DataWorld;
use crate::entity::BLOCK;
use crate::storage::{ExportedAllocator, ExportedBlock, ExportedPacking, RelationInfo, Run};

/// Kinds are taken for hashes, so a file could choose them to collide. This bounds the steps that
/// it takes to find a place for all of them, which real kinds stay far below.
const MAX_KIND_PROBES: usize = 1 << 29;

impl<W: DataWorld> Contents<W> {
    pub(super) fn validate(&mut self) -> Result<(), LoadErrorKind> {
        check_blocks(self.roster.blocks())?;
        if let Some(allocator) = &self.allocator {
            check_allocator(self.roster.blocks(), allocator)?;
        }
        let mut seen = vec![0; self.roster.blocks().len()];
        for (&index, column) in &mut self.sections.columns {
            check_runs(&self.roster, column.component.ty.name, &column.runs, &mut seen)?;
            let (info, is_whole) = (&W::INFO.components[index], self.allocator.is_some());
            if let Some((relation, targets)) = info.relation().zip(column.targets(index)) {
                Self::check_links(column, relation, &targets, &self.roster, is_whole)?;
            }
            if let Some(links) = info.links().filter(|_| is_whole) {
                for (position, (_, source)) in self.roster.members(&column.runs).enumerate() {
                    let mut missing = None;
                    (links.view)(column.values.get(position)).each(&mut |target, _| {
                        missing = missing.or(self.roster.rank(target).is_none().then_some(target));
                    });
                    missing.map_or(Ok(()), |target| {
                        Err(not_saved(column.component.ty.name, source, target))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn check_links(
        column: &Column<W>,
        relation: RelationInfo,
        targets: &[Entity],
        roster: &Roster,
        is_whole: bool,
    ) -> Result<(), LoadErrorKind> {
        let name = column.component.ty.name;
        let mut links = vec![None; roster.len()];
        for ((rank, source), &target) in roster.members(&column.runs).zip(targets) {
            links[rank] = roster.rank(target).map(|target| target as u32);
            // A part of a world may point out of itself.
            if links[rank].is_none() && is_whole {
                return Err(not_saved(name, source, target));
            }
        }
        let mut taken = BTreeSet::new();
        let is_taken = |&&target: &&Entity| target != Entity::PLACEHOLDER && !taken.insert(target);
        if relation.is_one_to_one
            && let Some(target) = targets.iter().find(is_taken)
        {
            return Err(LoadErrorKind::malformed(format_args!(
                "`{name}` is one-to-one, but links two entities to {target}"
            )));
        }
        match rank_on_cycle(&links)
            .filter(|_| !relation.allows_cycles)
            .and_then(|rank| roster.entities().nth(rank))
        {
            Some(entity) => Err(LoadErrorKind::Cycle { name, entity }),
            None => Ok(()),
        }
    }
}

fn not_saved(name: &str, source: Entity, target: Entity) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!(
        "`{name}` links entity {source} to {target}, which is not in the save"
    ))
}

fn check_blocks(blocks: &[ExportedBlock]) -> Result<(), LoadErrorKind> {
    for pair in blocks.windows(2) {
        if pair[0].index >= pair[1].index {
            return Err(LoadErrorKind::malformed("the blocks are repeated or out of order"));
        }
    }
    for block in blocks {
        let fault = if block.index >= u32::MAX / BLOCK as u32 {
            "lies beyond the last slot that a handle can have"
        } else if block.alive & block.retired() != 0 {
            "has an entity of generation 0"
        } else if block.disabled & !block.alive != 0 {
            "has a disabled entity that is not alive"
        } else {
            continue;
        };
        return Err(LoadErrorKind::malformed(format_args!("block {} {fault}", block.index)));
    }
    Ok(())
}

fn check_allocator(
    blocks: &[ExportedBlock],
    allocator: &ExportedAllocator,
) -> Result<(), LoadErrorKind> {
    let count = blocks.len();
    if allocator.kinds.len() != count
        || blocks.last().is_some_and(|last| last.index as usize >= count)
    {
        return Err(LoadErrorKind::malformed(
            "a whole world must list every block, and a kind for each",
        ));
    }
    if let Some(block) = allocator.order.iter().find(|&&block| block as usize >= count) {
        return Err(LoadErrorKind::malformed(format_args!(
            "block {block} has room, but the save has only {count}"
        )));
    }
    if let Some(packing) = &allocator.packing {
        check_packing(packing, count * BLOCK)?;
    }
    let blocks = allocator.by_slot(blocks);
    let open = blocks
        .iter()
        .zip(&allocator.kinds)
        .filter(|(block, _)| !matches!(block.alive, 0 | u64::MAX));
    let mut kinds: Vec<u64> = open.map(|(_, &kind)| kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    // In a table with half its places free, each kind takes the first from its own on.
    let wrap = (kinds.len() * 2).next_power_of_two() - 1;
    let mut homes: Vec<usize> = kinds.iter().map(|&kind| kind as usize & wrap).collect();
    homes.sort_unstable();
    let (mut free, mut probes) = (0, 0_usize);
    for home in homes {
        (probes, free) = (probes.saturating_add(free.max(home) - home), free.max(home) + 1);
    }
    if probes > MAX_KIND_PROBES {
        return Err(LoadErrorKind::TooLarge {
            what: "collisions between kinds of entity",
            limit: MAX_KIND_PROBES,
        });
    }
    Ok(())
}

fn check_packing(packing: &ExportedPacking, slot_count: usize) -> Result<(), LoadErrorKind> {
    let ExportedPacking { slots, progress, waiting } = packing;
    let mut is_unused = vec![true; slots.len()];
    let fault =
        if !slots.iter().all(|&slot| is_unused.get_mut(slot as usize).is_some_and(mem::take)) {
            "`slots` must hold each number below its length once"
        } else if !matches!(progress.len(), 0 | 2) {
            "`progress` must hold two numbers, or none"
        } else if waiting.iter().flatten().any(|&slot| slot as usize >= slot_count) {
            "`waiting` names a slot beyond the blocks"
        } else {
            return Ok(());
        };
    Err(LoadErrorKind::malformed(fault))
}

/// `seen` has a zero for each block, before and after.
fn check_runs(
    roster: &Roster,
    name: &str,
    runs: &[Run],
    seen: &mut [u64],
) -> Result<(), LoadErrorKind> {
    for run in runs {
        let is_listed = |&at: &usize| run.slots != 0 && run.slots & !roster.blocks()[at].alive == 0;
        let Some(position) = roster.position(run.block).filter(is_listed) else {
            return Err(LoadErrorKind::malformed(format_args!(
                "`{name}` has a value in block {} for an entity that is not in the save",
                run.block
            )));
        };
        let repeated = seen[position] & run.slots;
        if repeated != 0 {
            let index = run.block * BLOCK as u32 + repeated.trailing_zeros();
            return Err(LoadErrorKind::RepeatedEntity { index });
        }
        seen[position] |= run.slots;
    }
    runs.iter()
        .filter_map(|run| roster.position(run.block))
        .for_each(|position| seen[position] = 0);
    Ok(())
}

/// Follows the links from each rank until they end, or meet a rank that some walk has passed.
fn rank_on_cycle(links: &[Option<u32>]) -> Option<usize> {
    const UNVISITED: u32 = u32::MAX;
    let mut walk_of = vec![UNVISITED; links.len()];
    for start in 0..links.len() as u32 {
        let mut next = Some(start);
        while let Some(rank) = next.map(|rank| rank as usize) {
            match walk_of[rank] {
                UNVISITED => (walk_of[rank], next) = (start, links[rank]),
                walk if walk == start => return Some(rank),
                _ => break,
            }
        }
    }
    None
}
