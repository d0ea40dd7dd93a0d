//! Hooks and requirements, for entities that come from an export or make way for one.
//!
//! An export holds whatever the commands of hooks once did, so here they are dropped.

use alloc::vec::Vec;
use core::mem;

use super::callbacks::RawWorld;
use crate::access::Access;
use crate::entity::Located;
use crate::storage::export::Run;
use crate::util::guard::Guard;

impl RawWorld<'_> {
    /// Despawns every entity, and drops the work that was pending for them, whose handles are about
    /// to name others. [`Core::rebuild`] must follow, to take back what hooks reserve.
    pub(crate) fn clear_for_load(&mut self, wired: bool) {
        self.abandon_pending_work();
        self.without_hook_commands(|world| world.clear(wired));
    }

    /// Does for the `filled` components what inserting them would have done, but supplies no
    /// component that is `withheld`, and calls only the hooks that are `wanted`.
    pub(crate) fn after_load(
        &mut self,
        filled: &[(usize, Vec<Run>)],
        withheld: &[bool],
        wanted: &dyn Fn(&Access) -> bool,
    ) {
        let components = self.info.components;
        let supply = |component: usize| components[component].wiring?.requirements;
        let is_hooked = |component: usize| {
            components[component]
                .wiring
                .and_then(|wiring| wiring.hook)
                .is_some_and(|hook| wanted(hook.access))
        };
        if !filled.iter().any(|&(component, _)| supply(component).is_some() || is_hooked(component))
        {
            return;
        }
        self.without_hook_commands(|world| {
            let mut supplied = Vec::new();
            for (component, runs) in filled.iter().filter(|(c, _)| supply(*c).is_some()) {
                for index in Run::indices(runs) {
                    let mut next = Some((*component, world.occupant(index).entity));
                    while let Some((component, entity)) = next {
                        world.insert_requirements(component, entity, withheld);
                        next = world.reactions.inserted.pop_front();
                        supplied.extend(next);
                    }
                }
            }
            let loaded = filled.iter().filter(|(component, _)| is_hooked(*component));
            let loaded = loaded.flat_map(|(c, runs)| Run::indices(runs).map(|index| (*c, index)));
            let supplied = supplied.into_iter().filter(|&(component, _)| is_hooked(component));
            for (component, index) in loaded.chain(supplied.map(|(c, e)| (c, e.index() as usize))) {
                let at = world.occupant(index);
                world.on_insert(component, at);
            }
        });
    }

    fn occupant(&self, index: usize) -> Located {
        let slot = self.entities.slot_of(index as u32);
        assert!(self.entities.alive(slot.block()) & slot.bit() != 0);
        self.entities.occupant(slot)
    }

    /// Drops the commands that hooks queue during `work`. The ids that they reserve stay taken,
    /// unless it panics. This may itself be running as a command, so what was pending before is
    /// left alone.
    fn without_hook_commands(&mut self, work: impl FnOnce(&mut Self)) {
        let reserved = self.reservations();
        let (here, reactions) = (self.core.addr(), &mut self.reactions);
        let mut pending = (mem::take(&mut reactions.commands), mem::take(&mut reactions.inserted));
        let was_applying = reactions.applying_at.replace(here);
        self.drops_commands = true;
        let mut world = Guard::new(self, |world| {
            world.drops_commands = false;
            world.reactions.applying_at = was_applying;
            mem::swap(&mut world.reactions.commands, &mut pending.0);
            mem::swap(&mut world.reactions.inserted, &mut pending.1);
        });
        let mut unfinished =
            Guard::new(&mut **world, |world| world.cancel_reservations_since(&reserved));
        work(&mut unfinished);
        unfinished.dismiss();
    }
}
