//! The index from a component's value to the entities that have it.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, btree_set};
use core::any::Any;
use core::fmt;
use core::iter::FusedIterator;

use crate::component::Indexed;
use crate::entity::Entity;
use crate::util::guard::{finish_despite_panic, run_destructor};

/// The upkeep of a [`ValueIndex`] whose type is not known.
pub(crate) trait Index: Any {
    /// Moves `entity` from under `old` to under `new`, which are values of the indexed component.
    fn update(&mut self, entity: Entity, old: Option<&dyn Any>, new: Option<&dyn Any>);
}

/// Ordered throughout, so that a lookup does not depend on the order of insertion.
pub(crate) struct ValueIndex<T>(BTreeMap<T, BTreeSet<Entity>>);

impl<T: Indexed> ValueIndex<T> {
    pub(crate) fn boxed() -> Box<dyn Index> {
        Box::new(Self(BTreeMap::new()))
    }

    pub(crate) fn get<'a>(index: Option<&'a Self>, value: &T) -> LookupIter<'a> {
        let entities = index.and_then(|index| index.0.get(value));
        LookupIter(entities.map(BTreeSet::iter).unwrap_or_default())
    }
}

impl<T: Indexed> Index for ValueIndex<T> {
    fn update(&mut self, entity: Entity, old: Option<&dyn Any>, new: Option<&dyn Any>) {
        let [old, new] = [old, new].map(|value| value.map(typed::<T>));
        if old == new {
            return;
        }
        // Adding comes first: if `clone` panics, nothing has changed.
        if let Some(new) = new {
            match self.0.get_mut(new) {
                Some(entities) => entities.insert(entity),
                None => self.0.entry(new.clone()).or_default().insert(entity),
            };
        }
        if let Some(old) = old
            && let Some(entities) = self.0.get_mut(old)
            && entities.remove(&entity)
            && entities.is_empty()
        {
            drop(self.0.remove_entry(old));
        }
    }
}

impl<T> Drop for ValueIndex<T> {
    fn drop(&mut self) {
        // The map itself would abort if two keys panic.
        let mut entries = core::mem::take(&mut self.0).into_iter();
        finish_despite_panic(&mut entries, |entries| {
            entries.for_each(|entry| run_destructor(|| drop(entry)));
        });
    }
}

pub(crate) fn typed<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a component's wiring gets only values of its own")
}

/// The entities that have one value of an indexed component, in order of index.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct LookupIter<'w>(btree_set::Iter<'w, Entity>);

impl Iterator for LookupIter<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for LookupIter<'_> {}
impl FusedIterator for LookupIter<'_> {}

impl fmt::Debug for LookupIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
