//! How serde writes and reads an entity handle.

use std::fmt;

use serde::de::value::U64Deserializer;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Excerpt;
use crate::Entity;

/// The newtype around a handle's bits, by which a serializer can tell it from other numbers.
pub(crate) const ENTITY_NEWTYPE: &str = "EntityBits";

/// What that newtype holds.
pub(super) fn entity_contents<E>(entity: Entity) -> U64Deserializer<E> {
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
