//! The server's copy of 64 entities.

use ecs::Entity;

use crate::value::Blob;
use crate::wire::{BLOCK, granule};
use crate::{ClientId, Zone};

/// Masks have a bit for each of its slots.
pub struct Block {
    pub entities: [Entity; BLOCK],
    pub present: u64,
    /// The empty slots whose entities have died, rather than lost their mark.
    pub dead: u64,
    /// The slots that have got a new entity in this tick.
    pub reborn: u64,
    /// The slots whose viewers may have changed in this tick.
    pub moved: u64,
    /// The slots with a zone or an owner.
    pub restricted: u64,
    pub zones: [Option<Zone>; BLOCK],
    pub owners: [Option<ClientId>; BLOCK],
    /// The slots of each priority above 1.
    pub priorities: Vec<(u8, u64)>,
    /// In the order of their numbers.
    pub columns: Vec<Cells>,
    /// The last tick at which any value changed.
    pub changed: u32,
}

/// One column of a block.
pub struct Cells {
    pub column: u16,
    pub is_private: bool,
    pub present: u64,
    /// When each value last changed, came or went, and the latest of those.
    pub ticks: [u32; BLOCK],
    pub changed: u32,
    pub cells: Box<[Cell; BLOCK]>,
}

/// One value.
#[derive(Default)]
pub struct Cell {
    pub blob: Blob,
    pub handles: Box<[Entity]>,
    /// The tick at which it got its length and form.
    pub shaped: u32,
    /// For each granule, at most how long it had been unchanged at the value's last change.
    ages: [u8; 32],
}

impl Block {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            entities: [Entity::PLACEHOLDER; BLOCK],
            present: 0,
            dead: 0,
            reborn: 0,
            moved: 0,
            restricted: 0,
            zones: [None; BLOCK],
            owners: [None; BLOCK],
            priorities: Vec::new(),
            columns: Vec::new(),
            changed: 1,
        })
    }

    #[inline]
    pub fn holds(&self, slot: usize, entity: Entity) -> bool {
        self.present >> slot & 1 != 0 && self.entities[slot] == entity
    }

    /// Empties a slot.
    pub fn vacate(&mut self, slot: usize) {
        let bit = 1 << slot;
        for cells in self.columns.iter_mut().filter(|cells| cells.present & bit != 0) {
            cells.present &= !bit;
            cells.cells[slot] = Cell::default();
        }
        self.present &= !bit;
        self.moved |= bit;
        self.place(slot, None, None, 1);
        if self.present == 0 {
            self.columns.clear();
        }
    }

    /// Sets what decides who gets an entity, and how soon. Says whether its owner has changed.
    pub fn place(
        &mut self,
        slot: usize,
        zone: Option<Zone>,
        owner: Option<ClientId>,
        priority: u8,
    ) -> bool {
        let bit = 1 << slot;
        let has_new_owner = self.owners[slot] != owner;
        if has_new_owner || self.zones[slot] != zone {
            (self.zones[slot], self.owners[slot]) = (zone, owner);
            self.moved |= bit;
            self.restricted =
                self.restricted & !bit | u64::from(zone.is_some() || owner.is_some()) << slot;
        }
        self.priorities.iter_mut().for_each(|(_, slots)| *slots &= !bit);
        match self.priorities.iter_mut().find(|(known, _)| *known == priority) {
            Some((_, slots)) => *slots |= bit,
            None => self.priorities.extend((priority > 1).then_some((priority, bit))),
        }
        self.priorities.retain(|&(_, slots)| slots != 0);
        has_new_owner
    }

    #[inline]
    pub fn value(&self, column: u16, slot: usize) -> Option<&Blob> {
        let cells = self.columns.iter().find(|cells| cells.column == column)?;
        (cells.present >> slot & 1 != 0).then(|| &cells.cells[slot].blob)
    }

    /// Records that a value has changed, come or gone.
    #[inline]
    pub fn set(
        &mut self,
        column: u16,
        is_private: bool,
        slot: usize,
        value: Option<(Blob, Box<[Entity]>)>,
        tick: u32,
    ) {
        let position = self.columns.partition_point(|cells| cells.column < column);
        if self.columns.get(position).is_none_or(|cells| cells.column != column) {
            let cells = Box::new(std::array::from_fn(|_| Cell::default()));
            self.columns.insert(
                position,
                Cells { column, is_private, present: 0, ticks: [0; BLOCK], changed: 0, cells },
            );
        }
        let (cells, bit) = (&mut self.columns[position], 1 << slot);
        let (cell, was_present) = (&mut cells.cells[slot], cells.present & bit != 0);
        cells.present = cells.present & !bit | u64::from(value.is_some()) << slot;
        let (blob, handles) = value.unwrap_or_default();
        if was_present && cell.is_like(&blob) {
            cell.age(&blob.bytes, tick - cells.ticks[slot]);
        } else {
            cell.shaped = tick;
        }
        (cell.blob, cell.handles) = (blob, handles);
        (cells.ticks[slot], cells.changed, self.changed) = (tick, tick, tick);
    }

    /// The slots with a change after `tick`: one for all to see, and one for the owner.
    pub fn changed_since(&self, tick: u32) -> [u64; 2] {
        let mut slots = [0; 2];
        for cells in self.columns.iter().filter(|cells| cells.changed > tick) {
            let later = cells
                .ticks
                .iter()
                .enumerate()
                .map(|(slot, &changed)| u64::from(changed > tick) << slot);
            slots[usize::from(cells.is_private)] |= later.fold(0, |all, bit| all | bit);
        }
        slots
    }
}

impl Cell {
    fn is_like(&self, new: &Blob) -> bool {
        let key = |blob: &Blob| (blob.bytes.len(), blob.form, blob.has_handles);
        key(&self.blob) == key(new)
    }

    fn age(&mut self, new: &[u8], ticks: u32) {
        let (ticks, old) = (ticks.try_into().unwrap_or(u8::MAX), &*self.blob.bytes);
        self.ages = self.ages.map(|age| age.saturating_add(ticks));
        let size = granule(new.len());
        for (age, (old, new)) in self.ages.iter_mut().zip(old.chunks(size).zip(new.chunks(size))) {
            // Most granules are one byte, for which `!=` would be a call.
            if old.iter().zip(new).any(|(old, new)| old != new) {
                *age = 0;
            }
        }
    }

    /// The granules that may have changed in the last `ticks` up to the value's last change.
    #[inline]
    pub fn changed_within(&self, ticks: u32) -> u32 {
        let len = self.blob.bytes.len();
        let ages = self.ages[..len.div_ceil(granule(len))].iter().enumerate();
        ages.fold(0, |mask, (piece, &age)| mask | u32::from(u32::from(age) < ticks) << piece)
    }
}
