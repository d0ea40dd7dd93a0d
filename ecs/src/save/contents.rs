//! A save in memory, whichever encoding it came in.

use std::collections::BTreeMap;

use super::roster::Roster;
use super::sections::Sections;
use crate::Entity;
use crate::storage::ExportedAllocator;

pub(super) struct Contents<W> {
    pub(super) roster: Roster,
    /// Only a whole world has it.
    pub(super) allocator: Option<ExportedAllocator>,
    /// The UUIDs of entities that are referred to but not saved.
    pub(super) external: BTreeMap<Entity, u128>,
    pub(super) sections: Sections<W>,
}
