//! A world's checksum, part by part.

use core::{fmt, iter};

use super::digest::{Digest, Scope};
use super::members::{ColumnRow, WorldMembers};
use super::value::Rollback;
use crate::bits::Ones;
use crate::entity::BLOCK;
use crate::storage::{Channel, Column, Core};
use crate::store::Store;

/// A part of a world that has a checksum of its own. Types are named as they were listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// Which entities are alive or disabled, and which ids the next spawns get.
    Entities,
    /// Which entities have a component, its values, its removals, and the order of its links.
    Component(&'static str),
    /// A resource.
    Resource(&'static str),
    /// The events of one type that the world still holds.
    Event(&'static str),
    /// The restored `Local`s, and the events and changes that each system has yet to see.
    Schedules,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entities => f.write_str("the entities"),
            Self::Component(name) => write!(f, "the component `{name}`"),
            Self::Resource(name) => write!(f, "the resource `{name}`"),
            Self::Event(name) => write!(f, "the event `{name}`"),
            Self::Schedules => f.write_str("the schedules"),
        }
    }
}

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
        // SAFETY: it is the row's column.
        (Part::Component(column.info().name), hash(&|d| unsafe { add_column(column, row, d) }))
    });
    let shared = W::MEMBERS.iter().flat_map(|members| members.shared).map(move |row| {
        // SAFETY: the world has the row's type at its offset, and is borrowed.
        let hash =
            hash(&|d| unsafe { (row.ops.digest)(store.env().shared(row.offset).as_ptr(), d) });
        ((row.part)(W::INFO.shared[row.index].name), hash)
    });
    let schedules = iter::once_with(move || (Part::Schedules, hash(&|d| schedules.digest(d))));
    entities.chain(columns).chain(shared).chain(schedules)
}

fn add_entities(core: &Core, digest: &mut Digest<'_>) {
    core.slots.describe(|word| digest.word(word));
    digest.unordered(0..core.entities.block_count(), |block, digest| {
        digest.word(block as u64);
        core.entities.describe(block, |word| digest.word(word));
    });
}

/// # Safety
///
/// It is the row's column.
unsafe fn add_column(column: &Column, row: &ColumnRow, digest: &mut Digest<'_>) {
    let relations = column.info().relation().and(column.relations());
    for (block, entry) in column.occupied_blocks() {
        digest.word(block as u64);
        // SAFETY: the caller's promise.
        unsafe { (row.digest)(entry, digest) };
        if let Some(relations) = relations {
            Ones(entry.mask).for_each(|s| relations.next_source(block * BLOCK + s).digest(digest));
        }
    }
    column.removals().unwrap_or(&Channel::new(0)).digest(digest);
}
