//! The index from a component's value to the entities that have it.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, btree_set};
use core::any::Any;
use core::iter::FusedIterator;
use core::ops::Bound::{Excluded, Included};
use core::ops::RangeBounds;
use core::{fmt, mem, slice};

#[cfg(feature = "hash-index")]
use {
    core::hash::{BuildHasher, Hasher},
    hashbrown::{DefaultHashBuilder, HashTable},
};

use crate::component::Indexed;
use crate::entity::Entity;
use crate::util::guard::{finish_despite_panic, run_destructor};

/// The upkeep of a [`ValueIndex`] whose type is not known.
pub(crate) trait Index: Any {
    /// Moves `entity` from under `old` to under `new`, which are values of the indexed component.
    fn update(&mut self, entity: Entity, old: Option<&dyn Any>, new: Option<&dyn Any>);

    /// Follows the updates of a restore.
    fn finish_restore(&mut self) {}
}

/// The values are in one of its two maps, as [`Indexed`] says.
pub(crate) struct ValueIndex<T> {
    ordered: BTreeMap<T, Holders>,
    #[cfg(feature = "hash-index")]
    hashed: HashTable<(T, Holders)>,
    /// Random, so that no file can choose keys that collide. No result depends on it.
    #[cfg(feature = "hash-index")]
    seed: DefaultHashBuilder,
}

impl<T: Indexed> ValueIndex<T> {
    pub(crate) fn boxed() -> Box<dyn Index> {
        Box::new(Self {
            ordered: BTreeMap::new(),
            #[cfg(feature = "hash-index")]
            hashed: HashTable::new(),
            #[cfg(feature = "hash-index")]
            seed: DefaultHashBuilder::default(),
        })
    }

    #[inline]
    pub(crate) fn get<'a>(index: Option<&'a Self>, value: &T) -> LookupIter<'a> {
        Holders::iter(index.and_then(|index| index.find(value)))
    }

    /// It must not be hashed.
    pub(crate) fn range(
        index: Option<&Self>,
        range: impl RangeBounds<T>,
    ) -> impl Iterator<Item = (&T, Entity)> {
        // A map panics at these.
        let is_empty = match (range.start_bound(), range.end_bound()) {
            (Excluded(start), Excluded(end)) => start >= end,
            (Included(start) | Excluded(start), Included(end) | Excluded(end)) => start > end,
            _ => false,
        };
        let values = index.filter(|_| !is_empty).map(|index| index.ordered.range(range));
        values.into_iter().flatten().flat_map(|(value, holders)| {
            Holders::iter(Some(holders)).map(move |entity| (value, entity))
        })
    }

    #[inline]
    fn find(&self, value: &T) -> Option<&Holders> {
        #[cfg(feature = "hash-index")]
        if let Some(hash) = hash(&self.seed, value) {
            return Some(&self.hashed.find(hash, |(key, _)| key == value)?.1);
        }
        self.ordered.get(value)
    }

    fn insert(&mut self, value: &T, entity: Entity) {
        #[cfg(feature = "hash-index")]
        if let Some(hashed) = hash(&self.seed, value) {
            let rehash = |(key, _): &(T, _)| hash(&self.seed, key).unwrap_or_default();
            let entry = self.hashed.entry(hashed, |(key, _)| key == value, rehash);
            return entry
                .or_insert_with(|| (value.clone(), Holders::NONE))
                .get_mut()
                .1
                .insert(entity);
        }
        match self.ordered.get_mut(value) {
            Some(holders) => holders.insert(entity),
            None => self.ordered.entry(value.clone()).or_insert(Holders::NONE).insert(entity),
        }
    }

    fn remove(&mut self, value: &T, entity: Entity) {
        #[cfg(feature = "hash-index")]
        if let Some(hash) = hash(&self.seed, value) {
            if let Ok(mut entry) = self.hashed.find_entry(hash, |(key, _)| key == value)
                && entry.get_mut().1.remove(entity) == 0
            {
                drop(entry.remove().0);
            }
            return;
        }
        if self.ordered.get_mut(value).is_some_and(|holders| holders.remove(entity) == 0) {
            drop(self.ordered.remove_entry(value));
        }
    }
}

#[cfg(feature = "hash-index")]
#[inline(always)]
fn hash<T: Indexed>(seed: &DefaultHashBuilder, value: &T) -> Option<u64> {
    let mut hasher = seed.build_hasher();
    T::__HASH?(value, &mut hasher);
    Some(hasher.finish())
}

impl<T: Indexed> Index for ValueIndex<T> {
    fn update(&mut self, entity: Entity, old: Option<&dyn Any>, new: Option<&dyn Any>) {
        let [old, new] = [old, new].map(|value| value.map(typed::<T>));
        if old == new {
            return;
        }
        // Adding comes first: if `clone` panics, nothing has changed.
        if let Some(new) = new {
            self.insert(new, entity);
        }
        if let Some(old) = old {
            self.remove(old, entity);
        }
    }
}

impl<T> Drop for ValueIndex<T> {
    fn drop(&mut self) {
        // The map itself would abort if two keys panic.
        let entries = mem::take(&mut self.ordered).into_iter();
        #[cfg(feature = "hash-index")]
        let entries = entries.chain(mem::take(&mut self.hashed));
        finish_despite_panic(&mut { entries }, |entries| {
            entries.for_each(|entry| run_destructor(|| drop(entry)));
        });
    }
}

pub(crate) fn typed<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a component's wiring gets only values of its own")
}

/// So many holders of one value need no allocation.
const FEW: usize = 3;

/// The entities that have one value. They are sorted, so that the order of insertion does not show.
enum Holders {
    Few { len: u8, entities: [Entity; FEW] },
    Many(BTreeSet<Entity>),
}

impl Holders {
    const NONE: Self = Self::Few { len: 0, entities: [Entity::PLACEHOLDER; FEW] };

    #[inline]
    fn iter(holders: Option<&Self>) -> LookupIter<'_> {
        let (few, many) = match holders {
            None => (&[][..], None),
            Some(Self::Few { len, entities }) => (&entities[..usize::from(*len)], None),
            Some(Self::Many(entities)) => (&[][..], Some(entities.iter())),
        };
        LookupIter { few: few.iter(), many }
    }

    fn insert(&mut self, entity: Entity) {
        match self {
            Self::Few { len, entities } if usize::from(*len) < FEW => {
                let held = &mut entities[..usize::from(*len)];
                if !held.contains(&entity) {
                    let keep_least = |carried: Entity, holder: &mut Entity| {
                        carried.max(mem::replace(holder, carried.min(*holder)))
                    };
                    entities[usize::from(*len)] = held.iter_mut().fold(entity, keep_least);
                    *len += 1;
                }
            }
            Self::Few { entities, .. } => {
                *self = Self::Many(entities.iter().copied().chain([entity]).collect());
            }
            Self::Many(entities) => _ = entities.insert(entity),
        }
    }

    /// Returns how many are left.
    fn remove(&mut self, entity: Entity) -> usize {
        match self {
            Self::Few { len, entities } => {
                let held = &mut entities[..usize::from(*len)];
                if let Some(position) = held.iter().position(|&holder| holder == entity) {
                    (position + 1..held.len()).for_each(|later| held[later - 1] = held[later]);
                    *len -= 1;
                }
                usize::from(*len)
            }
            Self::Many(entities) => {
                entities.remove(&entity);
                entities.len()
            }
        }
    }
}

/// The entities that have one value of an indexed component, in order of index.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct LookupIter<'w> {
    few: slice::Iter<'w, Entity>,
    many: Option<btree_set::Iter<'w, Entity>>,
}

impl Iterator for LookupIter<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.few.next().or_else(|| self.many.as_mut()?.next()).copied()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.few.len() + self.many.as_ref().map_or(0, ExactSizeIterator::len);
        (len, Some(len))
    }
}

impl ExactSizeIterator for LookupIter<'_> {}
impl FusedIterator for LookupIter<'_> {}

impl fmt::Debug for LookupIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
