//! The values of one component, addressed by slot.

#[expect(unsafe_code)]
mod access;
mod directory;
#[expect(unsafe_code)]
mod edit;
#[expect(unsafe_code)]
mod entry;
#[expect(unsafe_code)]
mod mirror;
mod pool;
mod wiring;

use alloc::boxed::Box;

pub(crate) use self::access::{ColumnView, WrittenView};
use self::directory::Directory;
pub(super) use self::entry::Destructor;
pub use self::entry::Entry;
pub use self::mirror::Copier;
use self::pool::Pool;
use super::channel::Channel;
use super::clock::Clock;
use super::entities::Entities;
use super::index::Index;
use super::info::{ComponentInfo, WorldInfo};
use super::memory::Carver;
use super::relations::Relations;
use super::written::Written;
use crate::component::Form;
use crate::entity::{BLOCK, Entity};

/// What a column needs from its world to insert or remove a value.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'w> {
    pub(crate) entities: &'w Entities,
    pub(crate) clock: &'w Clock,
}

/// The parts that only some columns need.
struct Extras {
    sparse_values: Pool,
    removals: Channel<Entity>,
    relations: Relations,
    index: Option<Box<dyn Index>>,
}

/// A type-erased column. Only live entities have values in it, and a value never moves.
///
/// Methods that take a `Placement` must be given the column's own.
pub struct Column {
    directory: Directory,
    blocks: Pool,
    written: Written,
    extras: Option<Box<Extras>>,
    info: &'static ComponentInfo,
    component: usize,
    /// Whether removing a value is no more than clearing its bit.
    is_inert: bool,
    /// Whether it has been empty since the last [`sweep`](Self::sweep).
    is_idle: bool,
}

impl Column {
    pub(crate) fn new(component: usize, world: &'static WorldInfo) -> Self {
        let (info, written) = (&world.components[component], Written::new(world.rollback));
        let is_inert = info.destructor.is_none()
            && info.placement.marks_offset.is_none()
            && !matches!(info.placement.form, Form::Sparse);
        let (directory, blocks) = (Directory::new(), Pool::new());
        Self { directory, blocks, written, extras: None, info, component, is_inert, is_idle: false }
    }

    /// Gives a column that was never used room for a value in every slot, from the carver's region.
    pub(super) fn fix(&mut self, slots: usize, clock: &Clock, carver: &mut Carver) {
        let (placement, blocks) = (&self.info.placement, slots.div_ceil(BLOCK));
        self.directory.fix(placement, blocks, carver);
        self.written.fix(blocks, carver);
        self.blocks.fix(placement.block, blocks, carver);
        if let Form::Sparse = placement.form {
            self.extras_mut().sparse_values.fix(placement.value, slots, carver);
        }
        if self.info.relation().is_some() {
            self.extras_mut().relations.fix(slots, carver);
        }
        if placement.marks_offset.is_some() {
            self.extras_mut().removals.outbox(clock);
        }
    }

    #[inline(always)]
    pub(crate) fn info(&self) -> &'static ComponentInfo {
        self.info
    }

    /// Records that the block's mask or values may have changed.
    #[inline(always)]
    pub(crate) fn touch(&self, block: usize) {
        self.written.touch(block);
    }

    #[inline(always)]
    pub(crate) fn mask(&self, block: usize) -> u64 {
        self.directory.masks().get(block).copied().unwrap_or(0)
    }

    /// Whether the entity's slot has a value. The generation is not looked at.
    #[inline(always)]
    pub(crate) fn has(&self, entity: Entity) -> bool {
        self.mask(entity.block()) & entity.bit() != 0
    }

    /// The blocks that have values, in order.
    pub(crate) fn occupied_blocks(&self) -> impl Iterator<Item = usize> {
        let masks = self.directory.masks().iter().enumerate();
        masks.filter(|&(_, &mask)| mask != 0).map(|(block, _)| block)
    }

    /// The number of values.
    pub(crate) fn len(&self) -> usize {
        self.directory.masks().iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// The memory held for values, masks and links.
    pub(crate) fn bytes(&self) -> usize {
        let extras =
            self.extras.as_ref().map_or(0, |e| e.sparse_values.bytes() + e.relations.bytes());
        self.directory.bytes() + self.blocks.bytes() + extras
    }

    fn extras_mut(&mut self) -> &mut Extras {
        let new_index = self.info.wiring.and_then(|wiring| wiring.new_index);
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                sparse_values: Pool::new(),
                removals: Channel::new(Channel::<Entity>::DEFAULT_KEEP),
                relations: Relations::new(),
                index: new_index.map(|new_index| new_index()),
            })
        })
    }

    pub(crate) fn removals(&self) -> Option<&Channel<Entity>> {
        Some(&self.extras.as_ref()?.removals)
    }

    pub(crate) fn relations(&self) -> Option<&Relations> {
        Some(&self.extras.as_ref()?.relations)
    }
}
