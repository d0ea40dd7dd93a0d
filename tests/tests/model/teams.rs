//! A component with an index and hooks, behind an interface that a world without it leaves empty.

use std::collections::BTreeMap;

use ecs::{Includes, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(
    Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Rollback, Data, Serialize, Deserialize,
)]
#[component(index(hash), hooks)]
pub struct Team(u8);

pub const TEAMS: u8 = 3;

/// Each entity's team, as the hooks have seen it.
#[derive(Default, Rollback)]
pub struct Census(BTreeMap<Entity, u8>);

impl Hooks for Team {
    type Param<'w> = ResMut<'w, Census>;

    fn on_insert(&self, entity: Entity, census: &mut ResMut<Census>) {
        assert_eq!(census.0.insert(entity, self.0), None);
    }

    fn on_remove(&self, entity: Entity, census: &mut ResMut<Census>) {
        assert_eq!(census.0.remove(&entity), Some(self.0));
    }
}

group! { #[rollback] pub struct League { components: [Team], resources: [Census] } }

/// The operations on the teams of `W`. `set` is for all entities that are enabled.
pub struct Teams<W> {
    pub join: fn(&mut W, Entity, u8),
    pub set: fn(&mut W, Option<u8>) -> usize,
    pub members: fn(&W, u8) -> Vec<Entity>,
    pub census: fn(&W) -> &BTreeMap<Entity, u8>,
}

impl<W: Includes<League>> Teams<W> {
    pub const ALL: Self = Self {
        join: |world, entity, team| _ = world.insert(entity, Team(team)),
        set: |world, team| match team {
            Some(team) => world.insert_where::<()>(Team(team)),
            None => world.remove_where::<Team, ()>(),
        },
        members: |world, team| world.lookup(&Team(team)).collect(),
        census: |world| &world.resource::<Census>().0,
    };
}
