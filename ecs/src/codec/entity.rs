//! How serde writes and reads an entity handle.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Entity;
use crate::value::Excerpt;

/// The newtype around a handle's bits, by which a serializer can tell it from other numbers.
pub(super) const ENTITY_NEWTYPE: &str = "EntityBits";

/// Reads a handle as it is displayed.
pub(crate) fn parse(text: &str) -> Option<Entity> {
    let (index, generation) = text.split_once('v')?;
    Some(Entity::new(index.parse().ok()?, generation.parse().ok()?))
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
        parse(text).ok_or_else(|| {
            Error::custom(format_args!("`{}` is not an entity such as `7v1`", Excerpt(text)))
        })
    }

    /// Lua has only signed integers.
    fn visit_i64<E: Error>(self, bits: i64) -> Result<Entity, E> {
        self.visit_u64(bits.cast_unsigned())
    }

    #[inline]
    fn visit_u64<E: Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits)
            .ok_or_else(|| Error::custom(format_args!("{bits} is not an entity")))
    }
}
