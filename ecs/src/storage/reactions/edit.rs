//! The rule that every edit keeps.
//!
//! 1. Values that will go are announced, to observers and then to hooks. Nothing has changed yet.
//! 2. The edit happens, and requirements are supplied.
//! 3. Values that came are announced, to hooks and then to observers.
//! 4. Their commands are applied.
//!
//! Hooks run in the order of their components, and observers in their own. Neither can change which
//! entities or components exist. A panic abandons whatever is still due.

use alloc::boxed::Box;
use core::any::Any;

use super::callbacks::RawWorld;
use super::pending::Change;
use crate::access::Phases;
use crate::component::ChildOf;
use crate::entity::{Entity, Located};
use crate::storage::core::Core;
use crate::util::guard::Guard;

/// Shows each wired value of a bundle, with its component.
type Values<'a> = &'a dyn Fn(&mut dyn FnMut(usize, &dyn Any));

/// A live entity that an edit gives values to.
#[derive(Clone, Copy)]
pub(crate) struct Insertion {
    pub(crate) at: Located,
    /// Whether the edit has spawned it.
    pub(crate) is_new: bool,
    /// Its turn among the edit's entities.
    pub(crate) rank: u32,
}

impl RawWorld<'_> {
    /// Runs an edit, and then all that follows from it.
    #[inline]
    pub(crate) fn react<R>(&mut self, edit: impl FnOnce(&mut Self) -> R) -> R {
        let result = self.guarded(edit);
        self.finish_edit();
        result
    }

    /// Runs a part of an edit.
    #[inline]
    pub(crate) fn guarded<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let mut world = Guard::new(self, |world| world.abandon_edit());
        let result = work(&mut world);
        world.dismiss();
        result
    }

    /// Announces what the values will replace, and takes one-to-one links from their holders.
    pub(crate) fn before_insert(&mut self, at: Located, keeps_old: bool, values: Values<'_>) {
        let is_skipped = |core: &Core, component: usize| {
            keeps_old && core.columns[component].has(at.slot) || core.is_covered(component, at)
        };
        let replaces = |core: &Core, component: usize, new: &dyn Any| {
            core.columns[component].has(at.slot)
                && !is_skipped(core, component)
                && core.check_link(component, Some(at.entity), new).is_ok()
        };
        let mut has_rivals = false;
        // A builder can bring a component a second time. For now, a rank counts those before the last.
        values(&mut |component, new| {
            let info = self.columns[component].info();
            has_rivals |= info.is_one_to_one();
            if info.is_watched() && replaces(self, component, new) {
                match self.reactions.changes.iter_mut().find(|change| change.component == component)
                {
                    Some(change) => change.rank += 1,
                    None => {
                        self.reactions.changes.push(Change::new(at, component, Phases::REPLACE))
                    }
                }
            }
        });
        self.sort_changes(0);
        self.run_observers(0);
        for position in 0..self.reactions.changes.len() {
            let (Change { component: replaced, rank: last, .. }, mut seen, mut needs_hook) =
                (self.reactions.changes[position], 0, false);
            values(&mut |component, new| {
                if component == replaced && replaces(self, component, new) {
                    needs_hook |= seen == last && self.on_replace(component, at, new);
                    seen += 1;
                }
            });
            self.reactions.changes[position] =
                Change { needs_hook, ..Change::new(at, replaced, Phases::INSERT) };
        }
        if has_rivals {
            values(&mut |component, new| {
                if let Ok(Some(target)) = self.check_link(component, Some(at.entity), new)
                    && !is_skipped(self, component)
                {
                    self.evict(component, target, at.entity);
                }
            });
        }
    }

    /// Readies the index and the links for the value `new`. If this returns true, the value must be
    /// inserted next.
    ///
    /// A link that cannot be made is left out. If it cascades, a new entity follows its dead target.
    pub(crate) fn prepare_insert(
        &mut self,
        component: usize,
        to: Insertion,
        new: &dyn Any,
    ) -> bool {
        let (info, at) = (self.columns[component].info(), to.at);
        let Some(wiring) = info.wiring else { return true };
        let target = match self.check_link(component, Some(at.entity), new) {
            Ok(target) => target,
            Err(error) => {
                self.report(info.name, at.entity, error);
                if to.is_new && wiring.relation.is_some_and(|relation| relation.cascades) {
                    self.reactions.doomed.insert(at);
                }
                return false;
            }
        };
        if let Some(target) = target {
            self.evict(component, target, at.entity);
        }
        let column = &mut self.columns[component];
        column.rewire(at, Some(new), target);
        if !column.has(at.slot) && (info.is_watched() || wiring.requirements.is_some()) {
            self.reactions.changes.push(Change::gain(at, component, to.rank));
        }
        true
    }

    /// Inserts a value of this component, unless its wiring refuses it.
    pub(crate) fn insert_boxed(&mut self, component: usize, to: Insertion, value: Box<dyn Any>) {
        if self.prepare_insert(component, to, &*value) {
            let (column, edit) = self.edit(component);
            if !column.has(to.at.slot) {
                edit.entities.backlog.note_edit(to.at.slot, column);
            }
            column.insert_boxed(to.at.slot, value, edit);
        }
    }

    /// The same for a new entity's `ChildOf`, which needs no box.
    pub(crate) fn insert_parent(&mut self, component: usize, to: Insertion, parent: ChildOf) {
        if self.prepare_insert(component, to, &parent) {
            let (column, edit) = self.edit(component);
            column.insert_checked(to.at.slot, parent, edit);
        }
    }

    /// Removes the link that an entity other than `source` has to `target`, if it must be the only one.
    #[inline]
    pub(crate) fn evict(&mut self, component: usize, target: Entity, source: Entity) {
        if self.columns[component].info().is_one_to_one()
            && let Some(holder) = self.forest(component).sources(target).find(|&it| it != source)
            && let Some(at) = self.entities.find(holder)
        {
            let changes = &mut self.reactions.changes;
            let is_holders =
                |change: &Change| (change.at.entity, change.component) == (holder, component);
            // A link that this edit made has not been announced, so neither is its end.
            match changes.iter().position(is_holders) {
                Some(position) => changes[position].phases = Phases::NONE,
                None => self.announce(at, [component].into_iter(), Phases::LOSS),
            }
            self.unwire_and_discard(component, at);
        }
    }

    /// Announces that the entity's values of these components are about to go.
    pub(crate) fn announce(
        &mut self,
        at: Located,
        components: impl Iterator<Item = usize>,
        phases: Phases,
    ) {
        let start = self.reactions.changes.len();
        for component in components {
            let column = &self.columns[component];
            if column.info().is_watched() && column.has(at.slot) && !self.is_covered(component, at)
            {
                self.reactions.changes.push(Change::new(at, component, phases));
            }
        }
        self.announce_losses(start);
    }

    /// Announces the changes from `start` on, and forgets them.
    #[inline]
    pub(super) fn announce_losses(&mut self, start: usize) {
        if start < self.reactions.changes.len() {
            self.sort_changes(start);
            self.run_observers(start);
            for position in start..self.reactions.changes.len() {
                let Change { at, component, .. } = self.reactions.changes[position];
                self.on_remove(component, at);
            }
            self.reactions.changes.truncate(start);
        }
    }

    /// Says that a value which changes in place counts as replaced by the edit.
    pub(crate) fn replace_in_place(&mut self, component: usize, at: Located) {
        if self.columns[component].info().is_watched() {
            self.announce(at, [component].into_iter(), Phases::REPLACE);
            let rank = self.reactions.changes.len() as u32;
            self.reactions
                .changes
                .push(Change { rank, ..Change::new(at, component, Phases::INSERT) });
        }
    }

    /// Does all that comes before values that the entity has are taken out. [`finish_edit`](Self::finish_edit) must follow.
    pub(crate) fn prepare_remove(
        &mut self,
        components: impl Iterator<Item = usize> + Clone,
        at: Located,
    ) {
        self.guarded(|world| {
            world.announce(at, components.clone(), Phases::LOSS);
            components.for_each(|component| world.columns[component].rewire(at, None, None));
        });
    }

    /// Drops whichever of these components a live entity has, as one edit.
    pub(crate) fn remove_all(
        &mut self,
        at: Located,
        components: impl Iterator<Item = usize> + Clone,
    ) {
        self.react(|world| {
            world.announce(at, components.clone(), Phases::LOSS);
            for component in components {
                if !world.is_covered(component, at) {
                    world.unwire_and_discard(component, at);
                }
            }
        });
    }

    #[inline]
    pub(crate) fn unwire_and_discard(&mut self, component: usize, at: Located) {
        let (column, edit) = self.edit(component);
        if column.info().wiring.is_some() && column.has(at.slot) {
            column.rewire(at, None, None);
        }
        column.discard_all(at.slot.block(), at.slot.bit(), edit);
    }

    /// Does what is due once an edit's own values are in place.
    pub(crate) fn finish_edit(&mut self) {
        self.settle_links();
        if !self.reactions.changes.is_empty() {
            self.guarded(Self::announce_gains);
        }
        if !self.reactions.doomed.is_empty() {
            self.despawn_doomed();
        } else if self.reactions.commands.has_new() {
            self.apply_hook_commands();
        }
    }

    pub(super) fn announce_gains(&mut self) {
        self.supply_requirements();
        self.sort_changes(0);
        for position in 0..self.reactions.changes.len() {
            if let Change { at, component, needs_hook: true, .. } = self.reactions.changes[position]
            {
                self.on_insert(component, at);
            }
        }
        self.run_observers(0);
        self.reactions.changes.clear();
    }

    #[inline]
    fn sort_changes(&mut self, start: usize) {
        self.reactions.changes[start..]
            .sort_unstable_by_key(|change| (change.component, change.rank));
    }

    #[cold]
    pub(crate) fn abandon_edit(&mut self) {
        self.reactions.changes.clear();
        self.reactions.doomed.clear();
        self.settle_links();
        if !self.reactions.commands.is_empty() {
            self.discard_hook_commands();
        }
    }
}
