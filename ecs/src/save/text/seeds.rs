//! Small readers for the levels of a text save that lie around its values.

use std::fmt;
use std::string::String;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

/// RON gives the name of a field only to those who ask for an identifier.
pub(super) struct FieldName;

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<String, D::Error> {
        text.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E>(self, name: &str) -> Result<String, E> {
        Ok(name.into())
    }
}

/// What is done with the entries of a map.
pub(super) trait Entries {
    type Value;

    fn read<'de, A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error>;
}

/// Reads a map by its [`Entries`].
pub(super) struct AsMap<T>(pub(super) T);

impl<'de, T: Entries> DeserializeSeed<'de> for AsMap<T> {
    type Value = T::Value;

    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<T::Value, D::Error> {
        text.deserialize_map(self)
    }
}

impl<'de, T: Entries> Visitor<'de> for AsMap<T> {
    type Value = T::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<T::Value, A::Error> {
        self.0.read(entries)
    }
}

/// Skips a map, and says whether it was empty.
pub(super) struct IsEmpty;

impl Entries for IsEmpty {
    type Value = bool;

    fn read<'de, A: MapAccess<'de>>(self, mut map: A) -> Result<bool, A::Error> {
        let mut is_empty = true;
        while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {
            is_empty = false;
        }
        Ok(is_empty)
    }
}
