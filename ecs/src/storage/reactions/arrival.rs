//! Announcing entities that were loaded, copied or moved, and so bring the past work of hooks.
//!
//! The commands of hooks may attach and detach components that the entities do not cover. All
//! other commands are dropped.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::callbacks::RawWorld;
use crate::access::{Access, Target, Traits, Use};
use crate::entity::{Located, Slot};
use crate::storage::column::Column;
use crate::storage::core::Core;
use crate::storage::info::WorldInfo;
use crate::util::guard::Guard;

/// What came with the entities that are being announced.
pub(crate) struct Arrival {
    /// Whether the entity in a slot has a component exactly as it should, or rightly lacks it.
    pub(crate) covers: Box<dyn Fn(usize, Slot) -> bool>,
    /// What is complete as it is, so that a hook which writes nothing else has no work.
    pub(crate) complete: Vec<Target>,
}

/// Exchanges the fields that serde skips, between the value in a slot and another, at a tick.
pub(crate) type SwapSkipped = fn(&mut Column, Slot, u64, &mut dyn Any) -> Option<()>;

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
        self.reactions.arrival.as_ref().is_some_and(|arrival| (arrival.covers)(component, at.slot))
    }

    /// Undoes what hooks have written to a value, of which `spare` is a copy from before.
    pub(crate) fn undo_writes(
        &mut self,
        component: usize,
        slot: Slot,
        spare: &mut dyn Any,
        swap_skipped: Option<SwapSkipped>,
    ) {
        let (column, tick) = (&mut self.columns[component], self.clock.tick);
        column.exchange(slot, spare);
        if let Some(swap) = swap_skipped {
            swap(column, slot, tick, spare);
        }
        // The links have been filed under new numbers.
        if let Some(info) = column.info().links()
            && let Some(links) = (info.edit)(column, slot, tick)
        {
            (info.view)(spare).each(&mut |target, order| links.set_order(target, order));
        }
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
