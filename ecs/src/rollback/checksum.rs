//! A world's checksum, part by part.

use core::iter;

use super::members::{self, ColumnRow, WorldMembers};
use super::part::Part;
use crate::entity::Slot;
use crate::rollback::value::{Digest, Rollback, Scope};
use crate::storage::{Channel, Core};
use crate::world::Store;

pub(super) fn parts<W: WorldMembers>(
    world: &W,
    schedules: &impl Rollback,
) -> impl Iterator<Item = (Part, u64)> {
    let store = Store::of(world);
    let core = store.core();
    let scope = Scope { columns: &core.columns, copiers: W::COPIERS, tick: core.clock.tick };
    let hash = move |add: &dyn Fn(&mut Digest<'_>)| Digest::new(scope).apart(add);

    let entities = iter::once_with(move || (Part::Entities, hash(&|d| add_entities(core, d))));
    let columns = W::MEMBERS.iter().flat_map(|members| members.columns).map(move |row| {
        let column = &core.columns[row.index];
        (Part::Component(column.info().name), hash(&|d| add_column(core, row, d)))
    });
    let shared =
        members::shared(store).map(move |(part, value)| (part, hash(&|d| value.add_to(d))));
    let schedules = iter::once_with(move || (Part::Schedules, hash(&|d| schedules.digest(d))));
    entities.chain(columns).chain(shared).chain(schedules)
}

fn add_entities(core: &Core, digest: &mut Digest<'_>) {
    core.allocator.describe(|word| digest.write_u64(word));
    let entities = &core.entities;
    entities.backlog.progress.map(|at| (at.next_block, at.strays_until_review)).digest(digest);
    for block in 0..entities.block_count() {
        let handles = entities
            .hash_block(block, |words| digest.apart(|d| words.for_each(|word| d.write_u64(word))));
        [entities.alive(block), entities.disabled(block), handles].digest(digest);
    }
}

fn add_column(core: &Core, row: &ColumnRow, digest: &mut Digest<'_>) {
    let column = &core.columns[row.index];
    let relations = column.info().relation().and(column.relations());
    for block in column.occupied_blocks() {
        let compute = || (row.digest)(column, block, digest);
        // A value that owns memory could share it, and then change without a write.
        let values =
            if row.copier.is_bitwise() { column.cached_hash(block, compute) } else { compute() };
        digest.write_u64(block as u64);
        digest.write_u64(values);
        if let Some(relations) = relations {
            for slot in Slot::each(block, column.mask(block)) {
                relations.next_source(core.entities.handle(slot).index() as usize).digest(digest);
            }
        }
    }
    column.removals().unwrap_or(&Channel::new(0)).digest(digest);
}
