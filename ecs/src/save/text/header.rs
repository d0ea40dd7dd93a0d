//! The fields of a text save that say which entities there are.

use std::collections::BTreeMap;
use std::string::String;
use std::vec::Vec;

use crate::Entity;
use crate::entity::BLOCK;
use crate::save::error::LoadErrorKind;
use crate::save::roster::Roster;
use crate::save::rules::Rules;
use crate::storage::{ExportedAllocator, ExportedBlock, ExportedPacking};
use crate::value::Excerpt;

#[derive(Default)]
pub(super) struct Header {
    pub(super) entities: Vec<Entity>,
    pub(super) disabled: Vec<Entity>,
    /// Only a whole world has it.
    pub(super) kinds: Option<Vec<String>>,
    pub(super) order: Vec<u32>,
    pub(super) next: Vec<Entity>,
    pub(super) retired: Vec<u32>,
    pub(super) packing: Option<ExportedPacking>,
    pub(super) external: BTreeMap<Entity, String>,
}

impl Header {
    pub(super) fn roster(&mut self, rules: &Rules) -> Result<Roster, LoadErrorKind> {
        self.check_distinct()?;
        self.entities.sort_unstable();
        let used = || self.entities.chunk_by(|a, b| a.home().block() == b.home().block()).count();
        rules.check_blocks(self.kinds.as_ref().map_or_else(used, Vec::len))?;
        let mut blocks = match &self.kinds {
            Some(kinds) => self.every_block(kinds.len())?,
            None => Roster::blocks_of(&self.entities),
        };
        for &entity in &self.disabled {
            let position =
                blocks.binary_search_by_key(&entity.home().block(), |block| block.index as usize);
            let position = position.ok().filter(|_| self.entities.binary_search(&entity).is_ok());
            blocks[position.ok_or_else(|| unlisted("disabled", entity))?].disabled |=
                entity.home().bit();
        }
        Ok(Roster::new(blocks))
    }

    fn check_distinct(&self) -> Result<(), LoadErrorKind> {
        let handles = self.entities.iter().chain(&self.next).map(|entity| entity.index());
        let mut indices: Vec<u32> = handles.chain(self.retired.iter().copied()).collect();
        indices.sort_unstable();
        match indices.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(LoadErrorKind::RepeatedEntity { index: pair[0] }),
            None => Ok(()),
        }
    }

    fn every_block(&self, count: usize) -> Result<Vec<ExportedBlock>, LoadErrorKind> {
        let mut blocks: Vec<_> = (0..count as u32).map(ExportedBlock::unused).collect();
        let live = self.entities.iter().map(|entity| (entity.index(), entity.generation(), true));
        let free = self.next.iter().map(|entity| (entity.index(), entity.generation(), false));
        let retired = self.retired.iter().map(|&index| (index, 0, false));
        for (index, generation, is_alive) in live.chain(free).chain(retired) {
            let slot = index as usize % BLOCK;
            let block = blocks.get_mut(index as usize / BLOCK).ok_or_else(|| {
                LoadErrorKind::malformed(format_args!(
                    "slot {index} lies beyond the {count} blocks that `kinds` lists"
                ))
            })?;
            block.generations[slot] = generation;
            block.alive |= u64::from(is_alive) << slot;
        }
        Ok(blocks)
    }

    pub(super) fn allocator(&mut self) -> Result<Option<ExportedAllocator>, LoadErrorKind> {
        let Some(kinds) = &self.kinds else { return Ok(None) };
        let kind = |text: &String| u64::from_str_radix(text, 16).map_err(|_| not_a("kind", text));
        let kinds = kinds.iter().map(kind).collect::<Result<_, _>>()?;
        Ok(Some(ExportedAllocator {
            kinds,
            order: self.order.clone(),
            packing: self.packing.take(),
        }))
    }

    pub(super) fn external(&self) -> Result<BTreeMap<Entity, u128>, LoadErrorKind> {
        let uuid = |text: &str| {
            u128::from_str_radix(&text.replace('-', ""), 16).map_err(|_| not_a("UUID", text))
        };
        self.external.iter().map(|(&entity, text)| Ok((entity, uuid(text)?))).collect()
    }
}

pub(super) fn unlisted(place: &str, entity: Entity) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!(
        "`{place}` names entity {entity}, which is not among `entities`"
    ))
}

fn not_a(what: &str, text: &str) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!("`{}` is not a {what}", Excerpt(text)))
}
