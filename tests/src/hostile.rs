//! A value of any shape whose every trait can panic or lie, as its [`rig`] says.

use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::hint::black_box;

use ecs::data::EntityFields;
use ecs::rollback::Digest;
use ecs::{Entity, Rollback};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rig::{self, burn, lie};
use crate::shapes::Shape;

/// A [`Hostile`] of some shape, as one bound.
pub trait Payload:
    Clone
    + Debug
    + Default
    + Ord
    + Rollback
    + Serialize
    + DeserializeOwned
    + EntityFields
    + Send
    + Sync
    + 'static
{
    /// Numbers are below this, so that an index has keys in common.
    const NUMBERS: u32 = 3;

    /// A value that carries `number`, if it has room for one. This never panics.
    fn new(number: u32) -> Self;

    /// A value with some number.
    fn fresh() -> Self {
        Self::new(rig::ledger().issued() as u32)
    }

    /// The number that it carries.
    ///
    /// # Panics
    /// If the value is misaligned, damaged or already dropped.
    fn number(&self) -> u32;
}

/// Checks itself and calls [`burn`] in every method that the library can reach.
pub struct Hostile<S: Shape>(S);

impl<S: Shape> Payload for Hostile<S> {
    fn new(number: u32) -> Self {
        Self(S::new(rig::ledger().token(number % Self::NUMBERS)))
    }

    fn number(&self) -> u32 {
        assert!(black_box(&raw const *self).is_aligned(), "a value is misaligned");
        self.0.number()
    }
}

impl<S: Shape> Hostile<S> {
    fn answer(&self, site: &'static str) -> u32 {
        let number = self.number();
        burn(site);
        lie().map_or(number, |lie| lie % Self::NUMBERS)
    }
}

impl<S: Shape> Drop for Hostile<S> {
    fn drop(&mut self) {
        self.answer("Drop");
    }
}

impl<S: Shape> Clone for Hostile<S> {
    fn clone(&self) -> Self {
        Self::new(self.answer("Clone"))
    }
}

impl<S: Shape> Default for Hostile<S> {
    fn default() -> Self {
        burn("Default");
        Self::fresh()
    }
}

impl<S: Shape> Debug for Hostile<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.answer("Debug").fmt(f)
    }
}

impl<S: Shape> PartialEq for Hostile<S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S: Shape> Eq for Hostile<S> {}

impl<S: Shape> PartialOrd for Hostile<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Shape> Ord for Hostile<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.answer("Ord").cmp(&other.number())
    }
}

impl<S: Shape> Rollback for Hostile<S> {
    fn duplicate(&self) -> Self {
        Self::new(self.answer("Rollback"))
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.answer("Rollback").digest(digest);
    }
}

impl<S: Shape> Serialize for Hostile<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        self.answer("Serialize").serialize(serializer)
    }
}

impl<'de, S: Shape> Deserialize<'de> for Hostile<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        burn("Deserialize");
        u32::deserialize(deserializer).map(Self::new)
    }
}

impl<S: Shape> EntityFields for Hostile<S> {
    fn visit_entities(&self, visit: &mut dyn FnMut(Entity)) {
        self.answer("EntityFields");
        invented_entity().map(visit);
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.answer("EntityFields");
        invented_entity().map(map);
    }
}

fn invented_entity() -> Option<Entity> {
    Entity::from_bits((1 << 32) | u64::from(lie()? % 200))
}
