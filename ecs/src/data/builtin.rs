//! The built-in components are data.

use std::string::String;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::probe::Prototype;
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
        String::deserialize(deserializer).map(Self::new)
    }
}

impl EntityFields for Name {}

impl Data for Name {
    const NAME: &'static str = "Name";
    const DEFAULT: Option<fn() -> Self> = Probe::<Self>::DEFAULT;
    const PROTOTYPE: Option<fn(Self) -> Prototype<Self>> = Probe::<Self>::PROTOTYPE;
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
