//! What one client may see, and how much of that it is known to have.

use std::collections::BTreeSet;

use ecs::prelude::*;
use smallvec::SmallVec;

use super::block::Block;
use super::mirror::{Mirror, address};
use crate::wire::ones;
use crate::{ClientId, Zone};

pub struct View {
    pub blocks: Vec<BlockView>,
    interest: Interest,
    /// Whether every entity has to be looked at anew, and else which.
    is_stale: bool,
    stale: Vec<Entity>,
}

struct Interest {
    client: ClientId,
    zones: BTreeSet<Zone>,
    revealed: BTreeSet<Entity>,
}

/// Masks have a bit for each slot of the block.
#[derive(Clone, Default)]
pub struct BlockView {
    pub visible: u64,
    pub owned: u64,
    /// What it owns, or has yet to learn that it has lost.
    pub urgent: u64,
    /// They share out the visible slots, and those whose going is not acknowledged. Usually there is one.
    pub groups: SmallVec<[Group; 1]>,
}

/// Slots about which a client is equally well informed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Group {
    pub slots: u64,
    /// It has their values of this tick or a later one. If this is 0, nothing is known.
    pub since: u32,
    /// Packets before this tick were about other entities, or under other rights.
    floor: u32,
    /// For how many ticks they were due and not sent. Below 0 they are on the reliable channel.
    pub wait: i32,
}

impl View {
    pub fn new(client: ClientId) -> Self {
        let interest = Interest { client, zones: BTreeSet::new(), revealed: BTreeSet::new() };
        Self { blocks: Vec::new(), interest, is_stale: true, stale: Vec::new() }
    }

    pub fn set_zones(&mut self, zones: BTreeSet<Zone>) {
        self.is_stale |= zones != self.interest.zones;
        self.interest.zones = zones;
    }

    pub fn set_revealed(&mut self, entity: Entity, is_revealed: bool) {
        let revealed = &mut self.interest.revealed;
        if if is_revealed { revealed.insert(entity) } else { revealed.remove(&entity) } {
            self.stale.push(entity);
        }
    }

    pub fn sees<W>(&self, mirror: &Mirror<W>, entity: Entity) -> bool {
        let (block, slot) = address(entity);
        mirror.has(entity)
            && self.blocks.get(block).is_some_and(|view| view.visible >> slot & 1 != 0)
    }

    /// Whether it sees the entity, but may not have it yet.
    pub fn awaits<W>(&self, mirror: &Mirror<W>, entity: Entity) -> bool {
        let (block, slot) = address(entity);
        self.sees(mirror, entity) && self.blocks[block].unknown() >> slot & 1 != 0
    }

    /// Follows the mirror's last update.
    pub fn refresh<W: World>(&mut self, mirror: &Mirror<W>, world: &W) {
        self.blocks.resize(mirror.blocks.0.len(), BlockView::default());
        let mut look = |block: usize, slots: fn(&Block, usize) -> u64, slot| {
            if let Some(source) = mirror.blocks.get(block) {
                self.blocks[block].refresh(
                    source,
                    slots(source, slot),
                    &self.interest,
                    mirror.tick,
                );
            }
        };
        if std::mem::take(&mut self.is_stale) {
            (0..mirror.blocks.0.len()).for_each(|block| look(block, |_, _| !0, 0));
        }
        mirror.moved.iter().for_each(|&block| look(block, |block, _| block.moved, 0));
        self.stale
            .drain(..)
            .map(address)
            .for_each(|(block, slot)| look(block, |_, slot| 1 << slot, slot));
        if mirror.tick.is_multiple_of(256) {
            self.interest.revealed.retain(|&entity| world.contains(entity));
        }
    }
}

impl BlockView {
    fn unknown(&self) -> u64 {
        self.groups
            .iter()
            .filter(|group| group.since == 0)
            .fold(0, |slots, group| slots | group.slots)
    }

    fn refresh(&mut self, block: &Block, slots: u64, interest: &Interest, tick: u32) {
        let mut visible = self.visible & !slots | block.present & !block.restricted & slots;
        let mut owned = self.owned & !slots;
        for slot in ones(block.restricted & slots) {
            let is_owned = block.owners[slot] == Some(interest.client);
            let is_visible = is_owned
                || block.zones[slot].is_none_or(|zone| interest.zones.contains(&zone))
                || interest.revealed.contains(&block.entities[slot]);
            visible |= u64::from(is_visible) << slot;
            owned |= u64::from(is_owned) << slot;
        }
        let reset =
            (visible ^ self.visible) | (owned ^ self.owned) | block.reborn & visible & slots;
        (self.visible, self.owned, self.urgent) = (visible, owned, self.urgent | owned);
        if reset != 0 {
            // They keep their turn, or an entity that comes and goes would never get it.
            let waited = self
                .groups
                .iter()
                .filter(|group| group.slots & reset != 0)
                .map(|group| group.wait)
                .max();
            self.groups.iter_mut().for_each(|group| group.slots &= !reset);
            self.groups.push(Group {
                slots: reset,
                since: 0,
                floor: tick,
                wait: waited.unwrap_or(0).max(0),
            });
            self.merge();
        }
    }

    /// The client has a packet of this tick, which covered these slots.
    #[inline]
    pub fn acknowledge(&mut self, slots: u64, tick: u32) {
        let (visible, mut known) = (self.visible, 0);
        self.change(slots, |group| {
            if group.floor <= tick && group.since < tick {
                known |= group.slots;
                *group = Group {
                    slots: group.slots & visible,
                    since: tick,
                    floor: 0,
                    wait: group.wait.max(0),
                };
            }
        });
        self.urgent &= self.owned | !known;
    }

    /// Changes the groups of these slots, and of no others.
    #[inline]
    pub fn change(&mut self, slots: u64, mut change: impl FnMut(&mut Group)) {
        for position in 0..self.groups.len() {
            let group = &mut self.groups[position];
            let rest = Group { slots: group.slots & !slots, ..*group };
            if group.slots & slots != 0 {
                group.slots &= slots;
                change(group);
                if rest.slots != 0 {
                    self.groups.push(rest);
                }
            }
        }
        self.merge();
    }

    /// Joins the groups that are alike, and drops the empty ones.
    #[inline]
    pub fn merge(&mut self) {
        if !matches!(*self.groups, [Group { slots: 1.., .. }]) {
            self.merge_several();
        }
    }

    fn merge_several(&mut self) {
        let key = |group: &Group| (group.since, group.floor, group.wait);
        self.groups.retain(|group| group.slots != 0);
        self.groups.sort_unstable_by_key(key);
        self.groups.dedup_by(|later, kept| {
            let is_alike = key(later) == key(kept);
            kept.slots |= if is_alike { later.slots } else { 0 };
            is_alike
        });
    }
}
