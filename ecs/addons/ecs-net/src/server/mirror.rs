//! Bringing the server's copy of the replicated values up to date with its world.

use ecs::inspect::Watch;
use ecs::prelude::*;

use super::block::Block;
use crate::error::Fault;
use crate::protocol::{Column, DISABLED, Encoding, Tables};
use crate::wire::{BLOCK, RESOURCES, id_of};
use crate::{Error, Networking, Owner, Priority, Replicated, Zone};

pub struct Mirror<W> {
    /// It counts from 1.
    pub tick: u32,
    pub blocks: Blocks,
    /// The blocks that have `moved` slots.
    pub moved: Vec<usize>,
    marks: Watch<W>,
    /// On what [`Block::place`] takes.
    places: [Watch<W>; 3],
    /// By column.
    values: Vec<Option<Watch<W>>>,
    scratch: Vec<u8>,
}

/// By id, where there has been a replicated entity.
pub struct Blocks(pub Vec<Option<Box<Block>>>);

/// An entity's block and slot.
pub fn address(entity: Entity) -> (usize, usize) {
    (id_of(entity) as usize / BLOCK, id_of(entity) as usize % BLOCK)
}

impl Blocks {
    #[inline]
    pub fn get(&self, block: usize) -> Option<&Block> {
        self.0.get(block)?.as_deref()
    }

    #[inline]
    fn holding(&mut self, entity: Entity) -> Option<(&mut Block, usize)> {
        let (block, slot) = address(entity);
        self.0
            .get_mut(block)?
            .as_deref_mut()
            .filter(|block| block.holds(slot, entity))
            .zip(Some(slot))
    }
}

impl<W> Mirror<W> {
    pub fn has(&self, entity: Entity) -> bool {
        let (block, slot) = address(entity);
        self.blocks.get(block).is_some_and(|block| block.holds(slot, entity))
    }
}

impl<W: Includes<Networking>> Mirror<W> {
    pub fn new(tables: &Tables<W>) -> Self {
        let mut first = Block::new();
        first.present =
            u64::from(tables.columns.iter().any(|column| column.is_resource)) << RESOURCES;
        first.place(RESOURCES as usize, None, None, u8::MAX);
        Self {
            tick: 0,
            blocks: Blocks(vec![Some(first)]),
            moved: Vec::new(),
            marks: Watch::of::<Replicated>(),
            places: [Watch::of::<Zone>(), Watch::of::<Owner>(), Watch::of::<Priority>()],
            values: tables.columns.iter().map(Column::watch).collect(),
            scratch: Vec::new(),
        }
    }

    /// Begins the next tick. A value that cannot be written stays as it was, and the first is the error.
    pub fn update(&mut self, world: &mut W, tables: &Tables<W>) -> Result<(), Error> {
        self.tick = self.tick.checked_add(1).expect("a server lasts for 2³² ticks");
        for block in self.blocks.0.iter_mut().flatten() {
            (block.moved, block.reborn) = (0, 0);
        }
        let marked = self.marks.poll(world);
        let mut fresh: Vec<_> = marked
            .iter()
            .copied()
            .filter(|&entity| admit(&mut self.blocks, world, entity))
            .collect();
        let mut places = fresh.clone();
        self.places.iter_mut().for_each(|watch| places.extend(watch.poll(world)));
        // Whether values are rounded depends on the owner.
        fresh.extend(places.into_iter().filter(|&entity| place(&mut self.blocks, world, entity)));
        let has_moved =
            |&block: &usize| self.blocks.get(block).is_some_and(|block| block.moved != 0);
        self.moved = (0..self.blocks.0.len()).filter(has_moved).collect();

        let mut outcome = Ok(());
        for ((number, column), watch) in tables.numbered().zip(&mut self.values) {
            let written = watch
                .as_mut()
                .map_or(if number == DISABLED { marked } else { &[] }, |watch| watch.poll(world));
            let mut copy = |block: &mut Block, slot| {
                if let Err(fault) =
                    copy(block, slot, (number, column), world, self.tick, &mut self.scratch)
                {
                    outcome = outcome.clone().and(Err(fault.unsendable(column.codec.name)));
                }
            };
            if column.is_resource {
                self.blocks.0[0].iter_mut().for_each(|block| copy(block, RESOURCES as usize));
                continue;
            }
            for &entity in written.iter().chain(&fresh) {
                if let Some((block, slot)) = self.blocks.holding(entity) {
                    copy(block, slot);
                }
            }
        }
        outcome
    }
}

/// Follows an entity's mark, and says whether the entity is new.
fn admit<W: Includes<Networking>>(blocks: &mut Blocks, world: &W, entity: Entity) -> bool {
    let is_marked = world.has::<Replicated>(entity);
    if let Some((block, slot)) = blocks.holding(entity) {
        if !is_marked {
            block.vacate(slot);
            block.dead |= u64::from(!world.contains(entity)) << slot;
        }
        return false;
    }
    if is_marked {
        let (block, slot) = address(entity);
        blocks.0.resize_with(blocks.0.len().max(block + 1), || None);
        let (block, bit) = (blocks.0[block].get_or_insert_with(Block::new), 1 << slot);
        block.vacate(slot);
        block.entities[slot] = entity;
        (block.present, block.reborn, block.dead) =
            (block.present | bit, block.reborn | bit, block.dead & !bit);
    }
    is_marked
}

/// Says whether the entity's owner has changed.
fn place<W: Includes<Networking>>(blocks: &mut Blocks, world: &W, entity: Entity) -> bool {
    blocks.holding(entity).is_some_and(|(block, slot)| {
        let owner = world.get::<Owner>(entity).map(|owner| owner.0);
        let priority = world.get::<Priority>(entity).map_or(1, |priority| priority.0);
        block.place(slot, world.get(entity).copied(), owner, priority)
    })
}

#[inline]
fn copy<W: World>(
    block: &mut Block,
    slot: usize,
    (number, column): (u16, &Column<W>),
    world: &W,
    tick: u32,
    scratch: &mut Vec<u8>,
) -> Result<(), Fault> {
    // Nobody gets it, and a new owner has all values copied.
    if column.is_private && block.owners[slot].is_none() {
        return Ok(());
    }
    let known = block.value(number, slot);
    // An owner predicts from what it gets, so that must be exact.
    let mut encoding =
        Encoding { may_round: block.owners[slot].is_none(), known, scratch, new: None };
    let is_present = column.encode(world, block.entities[slot], &mut encoding)?;
    if let Some(blob) = encoding.new {
        let blob = column.codec.sendable(blob)?;
        let handles = column.handles(&blob)?;
        block.set(number, column.is_private, slot, Some((blob, handles)), tick);
    } else if !is_present && known.is_some() {
        block.set(number, column.is_private, slot, None, tick);
    }
    Ok(())
}
