//! An identity that outlasts a handle.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use uuid::Uuid;

use super::probe::Share;
use super::{Data, EntityFields};
use crate::rollback::value::{Bitwise, Digest, Rollback};
use crate::schema::Probe;
use crate::{Component, Entity, In, World};

/// Identifies an entity across files and machines. Its name in files is `Uuid`.
///
/// A saved reference to an entity with one is found again in whichever world has that UUID, even
/// if the entity is not in the file. Make UUIDs with the `uuid` crate. Nothing makes them unique
/// for you: [`World::clone_entity`] copies this component like any other.
///
/// ```
/// use ecs::data::{EntityUuid, Uuid};
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [EntityUuid] } }
///
/// let id = EntityUuid(Uuid::from_u128(0x5eed));
/// let mut game = Game::new();
/// let king = game.spawn(id);
/// assert_eq!(game.lookup(&id).next(), Some(king));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(index)]
pub struct EntityUuid(pub Uuid);

impl Serialize for EntityUuid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityUuid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Uuid::deserialize(deserializer).map(Self)
    }
}

impl Rollback for EntityUuid {
    const BITWISE: Bitwise<Self> = Bitwise::YES;

    fn duplicate(&self) -> Self {
        *self
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.0.as_u128().digest(digest);
    }
}

impl EntityFields for Uuid {}

impl EntityFields for EntityUuid {}

impl Data for EntityUuid {
    const NAME: &'static str = "Uuid";
    const PROTOTYPE: Option<Share<Self>> = Probe::<Self>::PROTOTYPE;
    const UUID: Option<fn(&Self) -> u128> = Some(|id| id.0.as_u128());

    fn find_uuid<W: World>(world: &W, uuid: u128) -> Option<Entity>
    where
        Self: In<W>,
    {
        world.lookup(&Self(Uuid::from_u128(uuid))).next()
    }
}
