//! A world whose hooks and observers keep totals.

use ecs::observer::{Insert, On, Replace};
use ecs::prelude::*;
use ecs::relation::Links;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(hooks, immutable, sparse)]
pub struct Weight(pub u32);

/// The weight of its entity's tree.
#[derive(Component, Clone, Default, Rollback, Data, Serialize, Deserialize)]
pub struct Total(pub u32);

/// Comes and goes with a weight, and is not saved.
#[derive(Component, Clone, Rollback)]
pub struct Body;

/// Differs after each write.
#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(track)]
pub struct Version(pub u32);

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(relation, cycles, one_to_one)]
pub struct Duels(pub Entity);

#[derive(Clone, Rollback, Data, Serialize, Deserialize)]
pub struct Owes(pub u32);

/// The numbers of duels and of debts.
#[derive(Default, Rollback, Debug, PartialEq)]
pub struct Census(pub isize, pub isize);

/// Gathers the entities that it passes.
#[derive(Rollback)]
pub struct Shout(pub Vec<Entity>);

#[derive(Default)]
pub struct News(pub Vec<Entity>);

impl Weight {
    fn add(me: Entity, amount: u32, (tree, totals, _): &mut <Self as Hooks>::Param<'_>) {
        for entity in [me].into_iter().chain(tree.ancestors(me)) {
            let total = totals.get_mut(entity).unwrap();
            total.0 = total.0.wrapping_add(amount);
        }
    }
}

impl Hooks for Weight {
    type Param<'w> =
        (Related<'w, ChildOf>, Query<'w, &'w mut Total, IncludeDisabled>, Commands<'w, Forest>);

    fn on_insert(&self, me: Entity, param: &mut Self::Param<'_>) {
        Self::add(me, self.0, param);
        param.2.insert(me, Body);
    }

    fn on_remove(&self, me: Entity, param: &mut Self::Param<'_>) {
        Self::add(me, self.0.wrapping_neg(), param);
        param.2.remove::<Body>(me);
    }
}

fn duels<E: 'static, const SIGN: isize>(_: On<E, Duels>, mut census: ResMut<Census>) {
    census.0 += SIGN;
}

fn debts<E: 'static, const SIGN: isize>(
    _: On<E, Links<Owes>>,
    debts: &Links<Owes>,
    mut census: ResMut<Census>,
) {
    census.1 += SIGN * debts.len() as isize;
}

fn hear(mut shout: On<Shout>, me: Entity) {
    shout.0.push(me);
}

world! {
    #[rollback]
    pub struct Forest {
        components: [Weight, Total, Body, Version, ChildOf, Duels],
        links: [Owes],
        resources: [Census, #[rollback(skip)] News],
        events: [#[bubble(ChildOf)] Shout],
        observers: [duels::<Insert, 1>, duels::<Replace, -1>, debts::<Insert, 1>, debts::<Replace, -1>, hear],
    }
}

fn watch(changed: Query<Entity, Changed<Version>>, mut news: ResMut<News>) {
    news.0 = changed.iter().collect();
}

fn watch_alone(mut world: Exclusive<Forest>) {
    world.pack_step();
    let changed = world.query_filtered::<Entity, Changed<Version>>().iter().collect();
    world.resource_mut::<News>().0 = changed;
}

schedule! { #[rollback] pub struct Watch for Forest { watch } }
schedule! { #[rollback] pub struct WatchAlone for Forest { watch_alone } }
