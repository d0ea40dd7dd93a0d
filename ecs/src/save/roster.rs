//! The entities of a save.

use std::vec::Vec;

use crate::Entity;
use crate::entity::BLOCK;
use crate::storage::{ExportedBlock, Run};

/// A set of entities, as blocks in rising order. An entity's rank is its position in slot order.
pub(super) struct Roster {
    blocks: Vec<ExportedBlock>,
    /// The rank of each block's first entity, and then the number of entities.
    ranks: Vec<usize>,
}

impl Roster {
    pub(super) fn new(blocks: Vec<ExportedBlock>) -> Self {
        let mut ranks = Vec::from([0]);
        ranks.extend(blocks.iter().scan(0, |rank, block| {
            *rank += block.alive.count_ones() as usize;
            Some(*rank)
        }));
        Self { blocks, ranks }
    }

    /// The blocks that hold these entities, which are sorted and have a slot each.
    pub(super) fn blocks_of(entities: &[Entity]) -> Vec<ExportedBlock> {
        let block = |entities: &[Entity]| {
            let mut block = ExportedBlock::unused(entities[0].home().block() as u32);
            for entity in entities {
                block.alive |= entity.home().bit();
                block.generations[entity.home().offset()] = entity.generation();
            }
            block
        };
        entities.chunk_by(|a, b| a.home().block() == b.home().block()).map(block).collect()
    }

    pub(super) fn blocks(&self) -> &[ExportedBlock] {
        &self.blocks
    }

    pub(super) fn len(&self) -> usize {
        self.ranks[self.blocks.len()]
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.blocks.iter().flat_map(|block| block.handles(block.alive))
    }

    pub(super) fn disabled(&self) -> impl Iterator<Item = Entity> {
        self.blocks.iter().flat_map(|block| block.handles(block.disabled))
    }

    /// Where among the blocks the one with this index is.
    pub(super) fn position(&self, index: u32) -> Option<usize> {
        match self.blocks.get(index as usize) {
            Some(block) if block.index == index => Some(index as usize),
            _ => self.blocks.binary_search_by_key(&index, |block| block.index).ok(),
        }
    }

    pub(super) fn rank(&self, entity: Entity) -> Option<usize> {
        let position = self.position(entity.index() / BLOCK as u32)?;
        let block = &self.blocks[position];
        let is_listed = block.alive & entity.home().bit() != 0
            && block.generations[entity.home().offset()] == entity.generation();
        is_listed.then(|| self.rank_within(position, entity))
    }

    fn rank_within(&self, position: usize, entity: Entity) -> usize {
        self.ranks[position]
            + (self.blocks[position].alive & (entity.home().bit() - 1)).count_ones() as usize
    }

    /// The entities in `runs`, which must all be listed, each with its rank.
    pub(super) fn members(&self, runs: &[Run]) -> impl Iterator<Item = (usize, Entity)> {
        runs.iter().flat_map(move |run| {
            let position = self.position(run.block).expect("runs have been validated");
            let entities = self.blocks[position].handles(run.slots);
            entities.map(move |entity| (self.rank_within(position, entity), entity))
        })
    }
}
