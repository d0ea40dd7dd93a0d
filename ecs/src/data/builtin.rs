//! The built-in components are data.

use std::fmt;
use std::string::String;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::probe::Share;
use super::{Data, EntityFields};
use crate::schema::Probe;
use crate::{ChildOf, Entity, Name};

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_str().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_string(NameVisitor)
    }
}

/// Makes a name at once, which tells a save that it need not read each one back.
struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        Ok(Name::new(String::from(text)))
    }
}

impl EntityFields for Name {}

impl Data for Name {
    const NAME: &'static str = "Name";
    const DEFAULT: Option<fn() -> Self> = Probe::<Self>::DEFAULT;
    const PROTOTYPE: Option<Share<Self>> = Probe::<Self>::PROTOTYPE;
}

impl Serialize for ChildOf {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ChildOf {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Entity::deserialize(deserializer).map(Self)
    }
}

impl EntityFields for ChildOf {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.visit_entities(visit);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.0.map_entities(map);
    }
}

impl Data for ChildOf {
    const NAME: &'static str = "ChildOf";
}
