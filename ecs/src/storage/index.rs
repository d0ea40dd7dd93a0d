//! The index from a component's value to the entities that have it.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, btree_set};
use core::iter::FusedIterator;

use crate::component::Indexed;
use crate::entity::Entity;

/// The upkeep of a [`ValueIndex`] whose type is not known.
pub(crate) trait Index {
    /// Moves `entity` from under `old` to under `new`.
    ///
    /// # Safety
    ///
    /// Both point at values of the indexed component.
    unsafe fn update(&mut self, entity: Entity, old: Option<*const u8>, new: Option<*const u8>);
}

/// Ordered throughout, so that a lookup does not depend on the order of insertion.
pub(crate) struct ValueIndex<T>(BTreeMap<T, BTreeSet<Entity>>);

impl<T: Indexed> ValueIndex<T> {
    pub(crate) fn boxed() -> Box<dyn Index> {
        Box::new(Self(BTreeMap::new()))
    }

    pub(crate) fn get<'a>(index: Option<&'a Self>, value: &T) -> Matches<'a> {
        let entities = index.and_then(|index| index.0.get(value));
        Matches(entities.map(BTreeSet::iter).unwrap_or_default())
    }
}

impl<T: Indexed> Index for ValueIndex<T> {
    unsafe fn update(&mut self, entity: Entity, old: Option<*const u8>, new: Option<*const u8>) {
        // SAFETY: the caller's promise.
        let [old, new] = [old, new].map(|value| value.map(|value| unsafe { &*value.cast::<T>() }));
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
            self.0.remove(old);
        }
    }
}

/// The entities that have one value of an indexed component, in slot order.
#[derive(Clone, Debug)]
pub struct Matches<'w>(btree_set::Iter<'w, Entity>);

impl Iterator for Matches<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        self.0.next().copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Matches<'_> {}
impl FusedIterator for Matches<'_> {}
