//! Announcing entities that were loaded, copied or moved, and so bring the past work of hooks.
//!
//! The commands of hooks may attach and detach components that the entities do not cover. All
//! other commands are dropped.

use alloc::vec::Vec;

use super::callbacks::RawWorld;
use super::pending::EntitySet;
use crate::access::{Access, Target, Traits, Use};
use crate::entity::Located;
use crate::storage::core::Core;
use crate::storage::info::WorldInfo;
use crate::util::guard::Guard;

/// What came with the entities that are being announced.
#[derive(Default)]
pub(crate) struct Arrival {
    /// `None` if they are all that the world has.
    pub(crate) entities: Option<EntitySet>,
    /// By component: whether they have it exactly as they should.
    pub(crate) covered: Vec<bool>,
    /// What is complete as it is, so that a hook which writes nothing else has no work.
    pub(crate) complete: Vec<Target>,
}

impl Arrival {
    /// Whether a hook or observer with this access is to be called.
    pub(crate) fn wants(&self, access: &Access) -> bool {
        // Events are not saved, but sending them is no reason to run.
        let written =
            access.uses().filter(|what| !matches!(what, Use::Send(_))).filter_map(Use::written);
        access.has(Traits::QUEUES)
            || written.map(|target| self.complete.contains(&target)).min() != Some(true)
    }
}

impl Core {
    /// Whether the entity is arriving, and the component is not for hooks to add or remove.
    #[inline]
    pub(crate) fn is_covered(&self, component: usize, at: Located) -> bool {
        self.reactions.arrival.as_ref().is_some_and(|Arrival { entities, covered, .. }| {
            covered[component]
                && entities.as_ref().is_none_or(|entities| entities.contains(at.slot))
        })
    }

    /// Notes a value that has arrived. Those of one component are announced in this order.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn note_arrival(&mut self, component: usize, at: Located) {
        let rank = self.reactions.changes.len() as u32;
        self.reactions.changes.push(super::pending::Change::gain(at, component, rank));
    }

    /// Whether an arrival of the component has consequences.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn awaits(&self, component: usize) -> bool {
        let info = &self.info.components[component];
        info.is_watched() || info.wiring.is_some_and(|wiring| wiring.requirements.is_some())
    }
}

impl WorldInfo {
    /// The components and resources that hooks and observers write, as far as `wanted`.
    pub(crate) fn written_by_reactions(&self, wanted: impl Fn(&Access) -> bool) -> Vec<Target> {
        let hooks = self.components.iter().filter_map(|info| Some(info.wiring?.hook?.access));
        let observers = self.components.iter().flat_map(|info| info.observers);
        let all = hooks.chain(observers.map(|observer| observer.access));
        all.filter(|access| wanted(access))
            .flat_map(Access::uses)
            .filter_map(Use::written)
            .collect()
    }
}

impl RawWorld<'_> {
    /// Runs an edit for which hooks get only a say in what `arrival` leaves open. This may itself be
    /// running as a command, so what was pending before is left alone.
    pub(crate) fn arrive(&mut self, arrival: Arrival, edit: impl FnOnce(&mut Self)) {
        let generation = self.reactions.applying.map_or(0, |applying| applying.generation);
        self.reactions.commands.seal(generation);
        // With a fresh count, no command waits for an outer call.
        let outer = self.reactions.applying.take();
        self.reactions.arrival = Some(arrival);
        let mut world = Guard::new(self, |world| {
            (world.reactions.arrival, world.reactions.applying) = (None, outer);
        });
        world.react(edit);
    }
}
