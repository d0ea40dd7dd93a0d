//! A world's checksum, part by part.

use core::iter;

use super::members::{self, ColumnRow, WorldMembers};
use super::part::Part;
use crate::entity::BLOCK;
use crate::rollback::value::{Digest, Rollback, Scope};
use crate::storage::{Channel, Column, Core};
use crate::util::bits::Ones;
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
        (Part::Component(column.info().name), hash(&|d| add_column(column, row, d)))
    });
    let shared =
        members::shared(store).map(move |(part, value)| (part, hash(&|d| value.add_to(d))));
    let schedules = iter::once_with(move || (Part::Schedules, hash(&|d| schedules.digest(d))));
    entities.chain(columns).chain(shared).chain(schedules)
}

fn add_entities(core: &Core, digest: &mut Digest<'_>) {
    core.allocator.describe(|word| digest.write_u64(word));
    digest.write_unordered(0..core.entities.block_count(), |block, digest| {
        digest.write_u64(block as u64);
        core.entities.describe(block, |word| digest.write_u64(word));
    });
}

fn add_column(column: &Column, row: &ColumnRow, digest: &mut Digest<'_>) {
    let relations = column.info().relation().and(column.relations());
    for block in column.occupied_blocks() {
        digest.write_u64(block as u64);
        (row.digest)(column, block, digest);
        if let Some(relations) = relations {
            Ones(column.mask(block))
                .for_each(|s| relations.next_source(block * BLOCK + s).digest(digest));
        }
    }
    column.removals().unwrap_or(&Channel::new(0)).digest(digest);
}
