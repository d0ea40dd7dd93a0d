//! Relations, behind an interface that a world without them can leave empty.

use ecs::{Error, In, Relation, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(relation)]
pub struct Follows(Entity);

/// One of the relations, as a value. It is its position in a world's `LINKS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    ChildOf,
    Follows,
}

impl Link {
    pub const ALL: [Self; 2] = [Self::ChildOf, Self::Follows];
}

pub trait LinkTo: Relation {
    fn to(target: Entity) -> Self;
}

impl LinkTo for ChildOf {
    fn to(target: Entity) -> Self {
        Self(target)
    }
}

impl LinkTo for Follows {
    fn to(target: Entity) -> Self {
        Self(target)
    }
}

/// The operations on one relation of `W`.
pub struct Links<W: World> {
    pub insert: fn(&mut W, Entity, Entity) -> Result<(), Error>,
    pub remove: fn(&mut W, Entity) -> Option<Entity>,
    pub queue_insert: fn(&mut Commands<W>, Entity, Entity),
    pub queue_remove: fn(&mut Commands<W>, Entity),
    pub target: fn(&W, Entity) -> Option<Entity>,
    pub sources: fn(&W, Entity) -> Vec<Entity>,
}

impl<W: World> Links<W> {
    pub const fn of<R: LinkTo + In<W> + Bundle<W>>() -> Self {
        Self {
            insert: |world, entity, target| Ok(world.insert(entity, R::to(target))?),
            remove: |world, entity| world.remove::<R>(entity).map(|link| link.target()),
            queue_insert: |commands, entity, target| commands.insert(entity, R::to(target)),
            queue_remove: |commands, entity| commands.remove::<R>(entity),
            target: |world, entity| world.get::<R>(entity).map(R::target),
            sources: |world, target| world.related::<R>(target).collect(),
        }
    }
}
