//! Finding and replacing the entity handles inside a value.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::ffi::CString;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;
use core::num::NonZero;
use core::time::Duration;
#[cfg(feature = "std")]
use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, Hash},
    path::PathBuf,
    time::SystemTime,
};

use crate::entity::Entity;
use crate::util::tuples::for_tuples;

/// A type whose [`Entity`] handles can be found and replaced. [`#[derive(Data)]`](macro@crate::Data)
/// implements it.
///
/// Both methods do nothing by default, which is right for a type that holds no handles. Implement it
/// by hand only for a type that keeps handles where serde does not see them as such.
#[diagnostic::on_unimplemented(
    message = "the entity handles in `{Self}` cannot be found",
    note = "derive `Data` for it or implement `EntityFields`, or mark the field `#[data(no_entities)]`"
)]
pub trait EntityFields {
    /// Calls `visit` with each handle.
    #[inline]
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        let _ = visit;
    }

    /// Replaces each handle with what `map` returns for it. Keys that would all become
    /// [`Entity::PLACEHOLDER`] become different dead handles instead, so no entry is lost.
    #[inline]
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        let _ = map;
    }
}

impl EntityFields for Entity {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        visit(*self);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        *self = map(*self);
    }
}

macro_rules! without_entities {
    ($($type:ty),+) => {$(impl EntityFields for $type {})+};
}

macro_rules! integers {
    ($($type:ty),+) => { without_entities!($($type, NonZero<$type>),+); };
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
without_entities!(f32, f64, bool, char, Duration);
without_entities!(str, String, Cow<'_, str>, Rc<str>, Arc<str>, CString);
#[cfg(feature = "std")]
without_entities!(PathBuf, SystemTime);

impl<T: ?Sized> EntityFields for PhantomData<T> {}

impl<T: EntityFields, E: EntityFields> EntityFields for Result<T, E> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        match self {
            Ok(value) => value.visit_entities(visit),
            Err(error) => error.visit_entities(visit),
        }
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        match self {
            Ok(value) => value.map_entities(map),
            Err(error) => error.map_entities(map),
        }
    }
}

impl<T: EntityFields + ?Sized> EntityFields for Box<T> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        T::visit_entities(self, visit);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        T::map_entities(self, map);
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $type:ty;)+) => {$(
        impl<T: EntityFields, $($generics)*> EntityFields for $type {
            fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
                self.iter().for_each(|item| item.visit_entities(visit));
            }

            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                self.iter_mut().for_each(|item| item.map_entities(map));
            }
        }
    )+};
}

sequences! {
    [] Option<T>;
    [] [T];
    [const N: usize] [T; N];
    [] Vec<T>;
    [] VecDeque<T>;
    [] LinkedList<T>;
}

/// A handle in a key decides where its entry belongs, so these collections are built anew.
macro_rules! keyed {
    ($([$($generics:tt)*] $type:ty, $entry:pat => $key:ident $($value:ident)?, $contains:ident;)+) => {$(
        impl<$($generics)*> EntityFields for $type {
            fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
                for $entry in self {
                    $key.visit_entities(visit);
                    $($value.visit_entities(visit);)?
                }
            }

            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                let mut dead = DeadHandles::default();
                for mut entry in mem::take(self) {
                    entry.map_entities(map);
                    let $entry = &mut entry;
                    $(let _ = $value;)?
                    if self.$contains($key) {
                        $key.map_entities(&mut |entity| dead.distinct(entity));
                    }
                    self.extend([entry]);
                }
            }
        }
    )+};
}

keyed! {
    [K: EntityFields + Ord] BTreeSet<K>, key => key, contains;
    [K: EntityFields + Ord, V: EntityFields] BTreeMap<K, V>, (key, value) => key value, contains_key;
}

#[cfg(feature = "std")]
keyed! {
    [K: EntityFields + Hash + Eq, S: BuildHasher + Default] HashSet<K, S>, key => key, contains;
    [K: EntityFields + Hash + Eq, V: EntityFields, S: BuildHasher + Default]
        HashMap<K, V, S>, (key, value) => key value, contains_key;
}

impl<K: EntityFields + Ord> EntityFields for BinaryHeap<K> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        self.iter().for_each(|item| item.visit_entities(visit));
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        let mut items = mem::take(self).into_vec();
        items.map_entities(map);
        *self = items.into();
    }
}

/// Handles that are alive in no world, for keys that must not become one placeholder.
#[derive(Default)]
pub(crate) struct DeadHandles(u32);

impl DeadHandles {
    /// A new one in place of the placeholder. Any other handle stays.
    pub(crate) fn distinct(&mut self, entity: Entity) -> Entity {
        if entity != Entity::PLACEHOLDER {
            return entity;
        }
        self.0 += 1;
        Entity::from_bits(entity.to_bits() - (u64::from(self.0) << 32)).unwrap_or(entity)
    }
}

macro_rules! tuple {
    () => { without_entities!(()); };
    ($($type:ident $index:tt)+) => {
        impl<$($type: EntityFields),+> EntityFields for ($($type,)+) {
            fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
                $(self.$index.visit_entities(visit);)+
            }

            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                $(self.$index.map_entities(map);)+
            }
        }
    };
}

for_tuples!(tuple);
