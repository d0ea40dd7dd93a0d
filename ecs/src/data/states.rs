//! A state is data if its type is, and goes by that type's name.

use std::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Data;
use super::nested::NestedTypes;
use super::version::Source;
use crate::codec::Fault;
use crate::component::EntityFields;
use crate::entity::Entity;
use crate::state::{DespawnOnExit, Phase, State};

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    current: S,
    next: Option<S>,
    exists: bool,
    is_entered: bool,
}

impl<S: Serialize> Serialize for State<S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        // A save that is made on the way out holds the state as it was.
        let next = self.next.as_ref().filter(|_| self.phase != Phase::Exiting);
        let (exists, is_entered) =
            (self.phase != Phase::Absent, matches!(self.phase, Phase::Active | Phase::Exiting));
        Saved { current: &self.current, next, exists, is_entered }.serialize(serializer)
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for State<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { current, next, exists, is_entered } = Saved::deserialize(deserializer)?;
        let phase = match (exists, is_entered) {
            (false, _) => Phase::Absent,
            (true, false) => Phase::Due,
            (true, true) => Phase::Active,
        };
        Ok(Self::new(current, next, phase))
    }
}

impl<S: EntityFields> EntityFields for State<S> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        self.current.visit_entities(visit);
        self.next.visit_entities(visit);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.current.map_entities(map);
        self.next.map_entities(map);
    }
}

impl<S: Serialize> Serialize for DespawnOnExit<S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for DespawnOnExit<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        S::deserialize(deserializer).map(Self)
    }
}

impl<S: EntityFields> EntityFields for DespawnOnExit<S> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.visit_entities(visit);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.0.map_entities(map);
    }
}

/// Version 1 is the bare value, so a resource can become a state and keep its saves.
impl<S: Data> Data for State<S> {
    const NAME: &'static str = S::NAME;
    const ALIASES: &'static [&'static str] = S::ALIASES;
    const VERSION: u32 = 2;

    fn nested(found: &mut NestedTypes) {
        found.add::<S>();
    }

    fn has_version(version: u32) -> bool {
        version == Self::VERSION || version == 1 && S::has_version(1)
    }

    fn read_version<R: Source>(version: u32, source: R) -> Result<Vec<Self>, Fault> {
        if version == Self::VERSION {
            return source.read(Self::nested);
        }
        let values = S::read_version(version, source)?.into_iter();
        Ok(values.map(|value| Self::new(value, None, Phase::Active)).collect())
    }
}

impl<S: Data> Data for DespawnOnExit<S> {
    const NAME: &'static str = S::NAME;
    const ALIASES: &'static [&'static str] = S::ALIASES;

    fn nested(found: &mut NestedTypes) {
        found.add::<S>();
    }
}
