//! Each derive, with each of its attributes.

use core::net::Ipv4Addr;

use ecs::prelude::*;

#[derive(Component, Rollback, Clone, Debug, Default)]
#[component(track)]
pub struct Health(pub u64);

#[derive(Component, Rollback, Clone, Copy)]
#[component(soa, requires(Health, Tile = Tile(7)))]
pub struct Body {
    pub place: i64,
    pub speed: i8,
}

#[derive(Component, Rollback, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
pub struct Tile(pub u16);

#[derive(Component, Rollback)]
#[component(sparse)]
pub struct Player {
    #[rollback(digest = |address, digest| address.to_bits().digest(digest))]
    pub address: Ipv4Addr,
    #[rollback(no_digest)]
    pub is_local: bool,
}

#[derive(Component, Rollback)]
#[component(relation, cascade)]
pub struct CarriedBy {
    #[component(target)]
    pub carrier: Entity,
    pub pocket: u8,
}

#[derive(Component, Rollback)]
#[component(hooks, immutable)]
pub struct Weight(pub u32);

#[derive(Rollback, Default)]
pub struct Load(pub u32);

impl Hooks for Weight {
    type Param<'w> = ResMut<'w, Load>;

    fn on_insert(&self, _: Entity, load: &mut ResMut<Load>) {
        load.0 += self.0;
    }

    fn on_remove(&self, _: Entity, load: &mut ResMut<Load>) {
        load.0 -= self.0;
    }
}

#[derive(Component)]
#[ecs(crate = ecs)]
pub struct Wounded;

#[derive(Bundle)]
pub struct Creature {
    pub body: Body,
    pub name: Option<Name>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Patient<'w> {
    pub health: &'w mut Health,
    pub name: Option<&'w Name>,
}

#[derive(SystemParam)]
pub struct Ward<'w> {
    pub patients: Query<'w, Patient<'w>>,
}
