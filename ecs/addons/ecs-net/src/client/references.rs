//! Which records name which entities.

use std::collections::BTreeSet;
use std::mem::take;

use ecs::prelude::*;
use foldhash::HashMap;

use super::mirror::Mirror;
use super::records::Value;
use crate::error::Fault;
use crate::protocol::Tables;
use crate::wire::{Id, id_of};

#[derive(Default)]
pub struct References {
    /// The handles in each record's values, each with its column.
    targets: HashMap<Id, Vec<(u16, Entity)>>,
    /// The same backwards: a target, and a record that names it.
    sources: BTreeSet<(Id, Id)>,
}

impl References {
    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// The server's handles in a record's values, each with its column.
    pub fn targets_of(&self, source: Id) -> &[(u16, Entity)] {
        self.targets.get(&source).map_or(&[], Vec::as_slice)
    }

    pub fn sources_of(&self, target: Id) -> Vec<Id> {
        self.sources.range((target, 0)..=(target, Id::MAX)).map(|&(_, source)| source).collect()
    }

    /// Follows the records whose handles have changed.
    pub fn update<W: World>(
        &mut self,
        mirror: &mut Mirror,
        tables: &Tables<W>,
    ) -> Result<(), Fault> {
        if !take(&mut mirror.is_relinked) {
            return Ok(());
        }
        for &id in &mirror.dirty {
            let Some(record) = mirror.records.get_mut(id).filter(|record| record.is_relinked)
            else {
                continue;
            };
            record.is_relinked = false;
            for (_, target) in self.targets.remove(&id).unwrap_or_default() {
                self.sources.remove(&(id_of(target), id));
            }
            for Value { column, blob, .. } in &record.values {
                let Some(blob) = blob else { continue };
                for target in tables.columns[usize::from(*column)].handles(blob)? {
                    self.sources.insert((id_of(target), id));
                    self.targets.entry(id).or_default().push((*column, target));
                }
            }
        }
        Ok(())
    }
}
