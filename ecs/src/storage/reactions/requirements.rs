//! Choosing the values of the components that an edit's own require.

use super::callbacks::{RawWorld, Supply};
use super::edit::Insertion;
use super::pending::Change;
use crate::access::Phases;
use crate::entity::Located;
use crate::storage::core::Core;

/// One entry of `requires(..)`.
#[derive(Clone, Copy)]
pub struct Requirement {
    /// The index of the component that is required.
    pub component: usize,
    /// Whether it is written with a value.
    pub has_value: bool,
}

/// What one component requires.
#[derive(Clone, Copy)]
pub(crate) struct Requirements {
    pub(crate) list: &'static [Requirement],
    /// Inserts the value of the entry at a position. The world must be the one that it was made for.
    pub(crate) supply: Supply,
}

/// The entry that supplies a component, unless a better one is found.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    requirement: Requirement,
    requirer: usize,
    position: usize,
}

impl Core {
    fn requirements_of(&self, component: usize) -> &'static [Requirement] {
        let wiring = self.info.components[component].wiring;
        wiring.and_then(|wiring| wiring.requirements).map_or(&[], |requirements| requirements.list)
    }

    /// Offers what `requirer` has for the components that the entity lacks.
    fn offer(&mut self, requirer: usize, at: Located) {
        for (position, &requirement) in self.requirements_of(requirer).iter().enumerate() {
            let (component, offer) =
                (requirement.component, Offer { requirement, requirer, position });
            if self.columns[component].has(at.slot) || self.is_covered(component, at) {
                continue;
            }
            match self
                .reactions
                .offers
                .iter()
                .position(|own| own.requirement.component == component)
            {
                None => self.reactions.offers.push(offer),
                Some(rival) if self.beats(offer, self.reactions.offers[rival]) => {
                    self.reactions.offers[rival] = offer;
                }
                Some(_) => {}
            }
        }
    }

    /// A written value beats a default, and one of a component beats that of what it requires.
    fn beats(&mut self, offer: Offer, earlier: Offer) -> bool {
        let (own, other) = (offer.requirer, earlier.requirer);
        offer.requirement.has_value
            && (!earlier.requirement.has_value
                || self.requires(own, other) && !self.requires(other, own))
    }

    /// Whether one component requires another, at any depth.
    fn requires(&mut self, requirer: usize, required: usize) -> bool {
        self.reactions.reached.clear();
        self.reactions.reached.push(requirer);
        let mut position = 0;
        while let Some(&next) = self.reactions.reached.get(position) {
            for requirement in self.requirements_of(next) {
                if !self.reactions.reached.contains(&requirement.component) {
                    self.reactions.reached.push(requirement.component);
                }
            }
            position += 1;
        }
        self.reactions.reached.contains(&required)
    }
}

impl RawWorld<'_> {
    /// Gives the entities of the pending changes all that their new components require.
    #[inline]
    pub(super) fn supply_requirements(&mut self) {
        if !self
            .reactions
            .changes
            .iter()
            .all(|change| self.requirements_of(change.component).is_empty())
        {
            self.supply_all();
        }
    }

    fn supply_all(&mut self) {
        let changes = &mut self.reactions.changes;
        changes.sort_unstable_by_key(|change| (change.at.entity, change.component));
        let (mut next, end) = (0, changes.len());
        while next < end {
            let Change { at, rank, .. } = self.reactions.changes[next];
            self.reactions.offers.clear();
            while next < end && self.reactions.changes[next].at.entity == at.entity {
                let Change { component, phases, .. } = self.reactions.changes[next];
                if phases.has(Phases::ADD) {
                    self.offer(component, at);
                }
                next += 1;
            }
            let mut position = 0;
            while let Some(&Offer { requirement, .. }) = self.reactions.offers.get(position) {
                self.offer(requirement.component, at);
                position += 1;
            }
            for offer in 0..position {
                let Offer { requirer, position, .. } = self.reactions.offers[offer];
                self.supply(requirer, Insertion { at, is_new: false, rank }, position);
            }
        }
        self.settle_links();
    }
}
