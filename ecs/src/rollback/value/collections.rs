//! [`Rollback`] for what holds values on the heap.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::digest::Digest;
use super::rollback::Rollback;
use crate::component::{Link, Links};
use crate::error::SkippedCommand;
use crate::storage::Channel;
use alloc::string::ToString;

/// Assigns as many items as both have.
pub(super) fn assign_each<T: Rollback>(targets: &mut [T], sources: &[T]) {
    targets.iter_mut().zip(sources).for_each(|(target, source)| target.assign(source));
}

impl<T: Rollback> Rollback for Vec<T> {
    fn duplicate(&self) -> Self {
        self.iter().map(T::duplicate).collect()
    }

    fn assign(&mut self, source: &Self) {
        self.truncate(source.len());
        assign_each(self, source);
        self.extend(source[self.len()..].iter().map(T::duplicate));
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.iter());
    }
}

impl<T: Rollback> Rollback for VecDeque<T> {
    fn duplicate(&self) -> Self {
        self.iter().map(T::duplicate).collect()
    }

    fn assign(&mut self, source: &Self) {
        self.truncate(source.len());
        self.iter_mut().zip(source).for_each(|(target, source)| target.assign(source));
        self.extend(source.range(self.len()..).map(T::duplicate));
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.iter());
    }
}

impl<T: Rollback> Rollback for Box<T> {
    fn duplicate(&self) -> Self {
        Self::new(T::duplicate(self))
    }

    fn assign(&mut self, source: &Self) {
        T::assign(self, source);
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        T::digest(self, digest);
    }
}

impl<T: Rollback> Rollback for Box<[T]> {
    fn duplicate(&self) -> Self {
        self.iter().map(T::duplicate).collect()
    }

    fn assign(&mut self, source: &Self) {
        if self.len() == source.len() {
            assign_each(self, source);
        } else {
            *self = source.duplicate();
        }
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.iter());
    }
}

/// Implements it by `Clone`, given what to feed the digest.
macro_rules! cloned {
    ($([$($generics:tt)*] $ty:ty),* => |$value:ident, $digest:ident| $add:expr) => {$(
        impl<$($generics)*> Rollback for $ty {
            fn duplicate(&self) -> Self {
                self.clone()
            }

            fn assign(&mut self, source: &Self) {
                self.clone_from(source);
            }

            fn digest(&self, $digest: &mut Digest<'_>) {
                let $value = self;
                $add
            }
        }
    )*};
}

cloned!([] String, [] Box<str>, [] Rc<str>, [] Arc<str>, [] Cow<'_, str>
    => |text, digest| digest.write_bytes(text.as_bytes()));
// What is shared cannot change, so a copy shares it too.
cloned!([T: Rollback] Rc<T>, [T: Rollback] Arc<T> => |value, digest| T::digest(value, digest));
cloned!([T: Rollback] Rc<[T]>, [T: Rollback] Arc<[T]>
    => |items, digest| digest.write_sequence(items.iter()));

impl<T: Rollback + Ord> Rollback for BTreeSet<T> {
    fn duplicate(&self) -> Self {
        self.iter().map(T::duplicate).collect()
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.iter());
    }
}

impl<K: Rollback + Ord, V: Rollback> Rollback for BTreeMap<K, V> {
    fn duplicate(&self) -> Self {
        self.iter().map(|(key, value)| (key.duplicate(), value.duplicate())).collect()
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.keys());
        digest.write_sequence(self.values());
    }
}

/// Hash tables are copied by `Clone`, since only that keeps the order in which they iterate.
#[cfg(feature = "std")]
mod hashed {
    use std::collections::{HashMap, HashSet};

    use super::{Digest, Rollback};

    cloned!([T: Rollback + Clone, S: Clone] HashSet<T, S>
        => |set, digest| digest.write_unordered(set.iter(), T::digest));
    cloned!([K: Rollback + Clone, V: Rollback + Clone, S: Clone] HashMap<K, V, S>
    => |map, digest| digest.write_unordered(map.iter(), |(key, value), digest| {
        key.digest(digest);
        value.digest(digest);
    }));
}

impl<E: Rollback> Rollback for Channel<E> {
    fn duplicate(&self) -> Self {
        let mut copy = Self::new(0);
        copy.assign(self);
        copy
    }

    fn assign(&mut self, source: &Self) {
        self.copy_from(source, |events, source| {
            // `truncate` would abort if two of them panic as they are dropped.
            while events.len() > source.len() {
                events.pop_back();
            }
            events.assign(source);
        });
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        let (first, events) = self.unread(0);
        digest.write_u64(first);
        digest.write_sequence(events);
    }
}

impl<T: Rollback> Rollback for Links<T> {
    fn duplicate(&self) -> Self {
        let mut copy = Self::new();
        self.entries().for_each(|link| copy.push(Link { data: link.data.duplicate(), ..*link }));
        copy
    }

    fn assign(&mut self, source: &Self) {
        let ends = |link: &Link<T>| (link.target, link.order);
        if self.entries().map(ends).eq(source.entries().map(ends)) {
            self.entries_mut()
                .zip(source.entries())
                .for_each(|(ours, theirs)| ours.data.assign(&theirs.data));
        } else {
            *self = source.duplicate();
        }
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.len().digest(digest);
        for link in self.entries() {
            (link.target, link.order).digest(digest);
            link.data.digest(digest);
        }
    }
}

impl Rollback for SkippedCommand {
    fn duplicate(&self) -> Self {
        *self
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.to_string().digest(digest);
    }
}
