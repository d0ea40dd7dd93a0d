//! The table of a world's observers, and finding those that are due.

use super::callbacks::{Observe, RawWorld};
use super::pending::Change;
use crate::access::{Access, Subject};
use crate::storage::info::{ComponentInfo, Wiring, WorldInfo};
use crate::util::span::ProfilerSpan;

/// A system that is called for an event, or for what happens to a component.
#[derive(Clone, Copy)]
pub struct Observer {
    pub(crate) name: &'static str,
    pub(crate) access: &'static Access,
    /// `None` if it has no trigger, which does not compile.
    pub(crate) subject: Option<Subject>,
    /// Its place among all of the world's, in written order.
    pub(crate) position: usize,
    pub(crate) call: Observe,
    pub(crate) span: ProfilerSpan,
}

impl Observer {
    /// Runs within this span.
    pub const fn profiled(self, span: ProfilerSpan) -> Self {
        Self { span, ..self }
    }
}

/// An event that bubbles along a relation. Both go by index.
#[derive(Clone, Copy)]
pub struct Route {
    pub(crate) event: usize,
    pub(crate) relation: usize,
}

/// What the table is sorted by.
const fn key(subject: Option<Subject>) -> usize {
    match subject {
        None => 0,
        Some(Subject::Event(event)) => 2 * event + 1,
        Some(Subject::Component(component, _)) => 2 * component + 2,
    }
}

/// The number of observers in some lists.
pub const fn observer_count(mut lists: &[&[Observer]]) -> usize {
    let mut count = 0;
    while let [list, rest @ ..] = lists {
        (count, lists) = (count + list.len(), rest);
    }
    count
}

/// The `N` observers of some lists, as [`WorldInfo`] has them.
pub const fn sorted_observers<const N: usize>(mut lists: &[&[Observer]]) -> [Observer; N] {
    let blank = Observer {
        name: "",
        access: &Access::NONE,
        subject: None,
        position: 0,
        call: |_, _| {},
        span: ProfilerSpan::NONE,
    };
    let (mut table, mut position) = ([blank; N], 0);
    while let [first, later @ ..] = lists {
        let mut list = *first;
        while let [observer, rest @ ..] = list {
            let mut row = position;
            while row > 0 && key(table[row - 1].subject) > key(observer.subject) {
                table[row] = table[row - 1];
                row -= 1;
            }
            table[row] = Observer { position, ..*observer };
            (position, list) = (position + 1, rest);
        }
        lists = later;
    }
    table
}

/// The rows of a sorted table that have this key, and those after them.
const fn split(mut table: &[Observer], wanted: usize) -> (&[Observer], &[Observer]) {
    while let [first, rest @ ..] = table
        && key(first.subject) < wanted
    {
        table = rest;
    }
    let mut count = 0;
    while count < table.len() && key(table[count].subject) == wanted {
        count += 1;
    }
    table.split_at(count)
}

/// Gives each of `N` components its observers.
pub const fn observed<const N: usize>(
    components: &[ComponentInfo],
    mut table: &'static [Observer],
) -> [ComponentInfo; N] {
    let (mut rows, mut component) = (*components.first_chunk::<N>().unwrap(), 0);
    while component < N && !table.is_empty() {
        let row = &mut rows[component];
        (row.observers, table) = split(table, 2 * component + 2);
        if row.wiring.is_none() && !row.observers.is_empty() {
            row.wiring = Some(&Wiring::NONE);
        }
        component += 1;
    }
    rows
}

impl WorldInfo {
    pub(crate) const fn observers_of(&self, event: usize) -> &'static [Observer] {
        split(self.observers, key(Some(Subject::Event(event)))).0
    }

    /// The relation along which the event bubbles.
    pub(crate) const fn route_of(&self, event: usize) -> Option<usize> {
        let mut lists = self.routes;
        while let [first, later @ ..] = lists {
            let mut routes = *first;
            while let [route, rest @ ..] = routes {
                if route.event == event {
                    return Some(route.relation);
                }
                routes = rest;
            }
            lists = later;
        }
        None
    }
}

impl Route {
    pub(crate) const fn new(event: usize, relation: usize) -> Self {
        Self { event, relation }
    }
}

impl RawWorld<'_> {
    /// Calls the observers of the changes from `start` on, which are sorted by component.
    #[inline]
    pub(super) fn run_observers(&mut self, start: usize) {
        let is_observed =
            |change: &Change| !self.info.components[change.component].observers.is_empty();
        if self.reactions.changes[start..].iter().any(is_observed) {
            self.run_observers_in_order(start);
        }
    }

    fn run_observers_in_order(&mut self, start: usize) {
        let mut first = 0;
        while let Some((observer, component)) = self.next_observer(start, first)
            && let Some(Subject::Component(_, phases)) = observer.subject
        {
            let changes = &self.reactions.changes[start..];
            let skipped = changes.partition_point(|change| change.component < component);
            for position in start + skipped..self.reactions.changes.len() {
                match self.reactions.changes[position] {
                    change if change.component != component => break,
                    change if change.phases.has(phases) => self.observe(observer, change.at.entity),
                    _ => {}
                }
            }
            first = observer.position + 1;
        }
    }

    /// The earliest observer of a changed component, from the position `first` on.
    fn next_observer(&self, start: usize, first: usize) -> Option<(&'static Observer, usize)> {
        let (mut changes, mut earliest) =
            (&self.reactions.changes[start..], None::<(&Observer, _)>);
        while let Some(component) = changes.first().map(|change| change.component) {
            let observers = self.info.components[component].observers;
            if let Some(observer) = observers.iter().find(|observer| observer.position >= first)
                && earliest.is_none_or(|(other, _)| observer.position < other.position)
            {
                earliest = Some((observer, component));
            }
            changes = &changes[changes.partition_point(|change| change.component == component)..];
        }
        earliest
    }
}
