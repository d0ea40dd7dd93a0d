//! The fields of a text save that say which entities there are.

use std::collections::BTreeMap;
use std::vec::Vec;

use crate::Entity;
use crate::entity::Slot;
use crate::save::allocator::{AllocatorLists, beyond};
use crate::save::error::LoadErrorKind;
use crate::save::numbers::{Numbers, Span};
use crate::save::roster::Roster;
use crate::save::rules::Rules;
use crate::storage::ExportedAllocator;
use crate::value::Excerpt;

#[derive(Default)]
pub(super) struct Header {
    pub(super) entities: Vec<Entity>,
    pub(super) disabled: Vec<Entity>,
    pub(super) is_whole: bool,
    pub(super) allocator: AllocatorLists,
    pub(super) generations: Option<Numbers>,
    /// Format 1 has these two in place of the generations.
    pub(super) next: Vec<Entity>,
    pub(super) retired: Vec<u32>,
    pub(super) external: BTreeMap<Entity, u128>,
}

impl Header {
    pub(super) fn slots(
        &mut self,
        rules: &Rules,
    ) -> Result<(Roster, Option<ExportedAllocator>), LoadErrorKind> {
        self.check_distinct()?;
        self.entities.sort_unstable();
        rules.check_blocks(
            self.entities.chunk_by(|a, b| a.home().block() == b.home().block()).count(),
        )?;
        let mut used = Roster::blocks_of(&self.entities);
        for &entity in &self.disabled {
            let position =
                used.binary_search_by_key(&entity.home().block(), |block| block.index as usize);
            let position = position.ok().filter(|_| self.entities.binary_search(&entity).is_ok());
            used[position.ok_or_else(|| unlisted("disabled", entity))?].disabled |=
                entity.home().bit();
        }
        if !self.is_whole {
            return Ok((Roster::new(used), None));
        }
        let (mut blocks, allocator) =
            self.allocator.expand(&used, self.generations.as_ref(), rules)?;
        let handles = self
            .entities
            .iter()
            .chain(&self.next)
            .map(|entity| (entity.index(), entity.generation()));
        let count = blocks.len();
        for (index, generation) in handles.chain(self.retired.iter().map(|&index| (index, 0))) {
            let slot = Slot(index);
            let block =
                blocks.get_mut(slot.block()).ok_or_else(|| beyond(index as usize, count))?;
            block.generations[slot.offset()] = generation;
        }
        Ok((Roster::new(blocks), Some(allocator)))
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
}

/// Reads `7`, `7*3` or `7..9`.
pub(super) fn span(word: &str, radix: u32) -> Option<Span> {
    let number = |digits| u64::from_str_radix(digits, radix).ok();
    if let Some((first, count)) = word.split_once('*') {
        return Some(Span { first: number(first)?, count: count.parse().ok()?, step: 0 });
    }
    let (first, last) = word.split_once("..").unwrap_or((word, word));
    let (first, last) = (number(first)?, number(last)?);
    Some(Span { first, count: first.abs_diff(last).checked_add(1)?, step: last.cmp(&first) as i8 })
}

pub(super) fn unlisted(place: &str, entity: Entity) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!(
        "`{place}` names entity {entity}, which is not among `entities`"
    ))
}

pub(super) fn not_a(what: &str, text: &str) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!("`{}` is not {what}", Excerpt(text)))
}
