//! Entity handles inside data: how they are written, found and replaced.

use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::mem;
use std::string::String;
use std::vec::Vec;

use serde::de::value::U64Deserializer;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Entity;
use crate::value::Excerpt;

/// The newtype around a handle's bits, by which a serializer can tell it from other numbers.
pub(crate) const ENTITY_NEWTYPE: &str = "EntityBits";

/// What that newtype holds.
pub(crate) fn entity_contents<E>(entity: Entity) -> U64Deserializer<E> {
    U64Deserializer::new(entity.to_bits())
}

impl Serialize for Entity {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ENTITY_NEWTYPE, &self.to_bits())
    }
}

impl<'de> Deserialize<'de> for Entity {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ENTITY_NEWTYPE, EntityVisitor)
    }
}

struct EntityVisitor;

impl<'de> Visitor<'de> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity")
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, bits: D) -> Result<Entity, D::Error> {
        if bits.is_human_readable() {
            bits.deserialize_any(self)
        } else {
            bits.deserialize_u64(self)
        }
    }

    /// Saves write a handle as it is displayed.
    fn visit_str<E: Error>(self, text: &str) -> Result<Entity, E> {
        let parts = text.split_once('v');
        parts
            .and_then(|(index, generation)| {
                Some(Entity::new(index.parse().ok()?, generation.parse().ok()?))
            })
            .ok_or_else(|| {
                Error::custom(format_args!("`{}` is not an entity such as `7v1`", Excerpt(text)))
            })
    }

    fn visit_i64<E: Error>(self, bits: i64) -> Result<Entity, E> {
        self.visit_u64(u64::try_from(bits).map_err(Error::custom)?)
    }

    #[inline]
    fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits)
            .ok_or_else(|| Error::custom(format_args!("{bits} is not an entity")))
    }
}

/// A type whose [`Entity`] handles can be found and replaced. [`#[derive(Data)]`](macro@crate::Data)
/// implements it.
///
/// Both methods do nothing by default, which is right for a type that holds no handles.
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

    /// Replaces each handle with what `map` returns for it.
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

without_entities!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);
without_entities!((), bool, char, str, String, std::borrow::Cow<'_, str>, std::time::Duration);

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
    ($([$($generics:tt)*] $type:ty, $entry:pat => $($part:ident)+;)+) => {$(
        impl<$($generics)*> EntityFields for $type {
            fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
                for $entry in self {
                    $($part.visit_entities(visit);)+
                }
            }

            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                let entries = mem::take(self).into_iter().map(|mut entry| {
                    entry.map_entities(map);
                    entry
                });
                *self = entries.collect();
            }
        }
    )+};
}

keyed! {
    [K: EntityFields + Ord] BTreeSet<K>, key => key;
    [K: EntityFields + Ord] BinaryHeap<K>, key => key;
    [K: EntityFields + Ord, V: EntityFields] BTreeMap<K, V>, (key, value) => key value;
    [K: EntityFields + Hash + Eq, S: BuildHasher + Default] HashSet<K, S>, key => key;
    [K: EntityFields + Hash + Eq, V: EntityFields, S: BuildHasher + Default]
        HashMap<K, V, S>, (key, value) => key value;
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: EntityFields),+> EntityFields for ($($type,)+) {
            fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
                $(self.$index.visit_entities(visit);)+
            }

            fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
                $(self.$index.map_entities(map);)+
            }
        }
    )+};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// Reaches the handles in a field if its type has a way to, and else does nothing: an inherent
/// item is preferred to a trait's, but only where its bounds hold.
pub struct FieldProbe<T: ?Sized>(PhantomData<T>);

impl<T: EntityFields + ?Sized> FieldProbe<T> {
    /// See [`EntityFields::visit_entities`].
    #[inline]
    pub fn visit_entities(field: &T, visit: &mut dyn FnMut(Entity)) {
        field.visit_entities(visit);
    }

    /// See [`EntityFields::map_entities`].
    #[inline]
    pub fn map_entities(field: &mut T, map: &mut dyn FnMut(Entity) -> Entity) {
        field.map_entities(map);
    }
}

/// What [`FieldProbe`] falls back on.
pub trait OpaqueField<T: ?Sized> {
    /// Does nothing.
    #[inline]
    fn visit_entities(_: &T, _: &mut dyn FnMut(Entity)) {}

    /// Does nothing.
    #[inline]
    fn map_entities(_: &mut T, _: &mut dyn FnMut(Entity) -> Entity) {}
}

impl<T: ?Sized> OpaqueField<T> for FieldProbe<T> {}
