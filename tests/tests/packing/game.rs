//! A world with every way of storing a component, and a game that scatters it.

use std::collections::BTreeMap;

use ecs::data::with_component;
use ecs::prelude::*;
use ecs::{Capacity, QueryFilter, SystemParamIn};
use serde::{Deserialize, Serialize};

/// Declares components that are rolled back and saved.
macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Component, Rollback, Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
        $item
    )*};
}

components! {
    pub struct Position(pub u32);
    pub struct Boost(pub u32);
    pub struct Frozen;
    #[component(track)]
    pub struct Health(pub u32);
    #[component(sparse)]
    pub struct Bag(pub Vec<u32>);
    #[derive(Copy)]
    #[component(soa)]
    pub struct Body { pub mass: u8, pub speed: u64 }
    #[derive(Eq, PartialOrd, Ord)]
    #[component(index)]
    pub struct Team(pub u32);
    #[component(hooks)]
    pub struct Lit;
}

/// Neither rolled back nor saved.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Sprite(pub u32);

/// Each call of a hook: whether it was for an insertion, and for which entity.
#[derive(Rollback, Data, Serialize, Deserialize, Default, Debug, PartialEq)]
pub struct Journal(pub Vec<(bool, Entity)>);

impl Hooks for Lit {
    type Param<'w> = ResMut<'w, Journal>;

    fn on_insert(&self, entity: Entity, journal: &mut ResMut<Journal>) {
        journal.0.push((true, entity));
    }

    fn on_remove(&self, entity: Entity, journal: &mut ResMut<Journal>) {
        journal.0.push((false, entity));
    }
}

world! {
    #[rollback]
    pub struct Game {
        components: [
            Position, Boost, Frozen, Health, Bag, Body, Team, Lit, ChildOf,
            #[rollback(skip)] Sprite,
        ],
        resources: [#[data] Journal],
    }
}

pub fn fixed(entities: usize) -> Game {
    Game::with_fixed_capacity(Capacity::new(entities).events(entities))
}

/// A number that looks random.
pub fn roll(a: u32, b: u32) -> u32 {
    let product = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

pub fn crowd(game: &mut Game, count: u32) -> Vec<Entity> {
    game.spawn_batch((0..count).map(Position)).collect()
}

pub fn steps(game: &mut impl World, count: usize) {
    (0..count).for_each(|_| game.pack_step());
}

pub fn order(game: &impl World) -> Vec<Entity> {
    game.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
}

/// How many more runs of slots the matches take than they must.
pub fn extra_runs<F: QueryFilter + SystemParamIn<Game>>(game: &Game) -> usize {
    let query = game.query_filtered_ref::<&Position, F>();
    query.slices().count() - query.count().div_ceil(64)
}

/// All that can be asked about each entity by its handle.
pub fn contents(game: &Game) -> BTreeMap<Entity, String> {
    let describe = |entity| {
        let body = with_component(game, entity, |body: &Body| *body);
        let children: Vec<_> = game.related::<ChildOf>(entity).collect();
        let is_filed = game.get::<Team>(entity).map(|t| game.lookup(t).position(|e| e == entity));
        let rest = (body, children, is_filed, game.is_disabled(entity));
        (entity, format!("{:?} {rest:?}", game.debug(entity)))
    };
    order(game).into_iter().map(describe).collect()
}

/// Makes edits that depend on the order of iteration, and returns the new entities.
pub fn play(game: &mut Game, frame: u32) -> Vec<Entity> {
    let everyone = order(game);
    for (n, &entity) in (0..).zip(&everyone) {
        match roll(frame, n) % 200 {
            0..6 => _ = game.despawn(entity),
            6..16 => _ = game.insert(entity, Boost(n)),
            16..19 => _ = game.remove::<Boost>(entity),
            19..23 => _ = game.remove::<Health>(entity),
            23 => _ = game.insert(entity, (Bag(vec![n]), Lit)),
            24 => _ = game.insert(entity, (Team(n % 3), Frozen)),
            25 => _ = game.insert(entity, ChildOf(everyone[n as usize % 5])),
            26 => _ = game.disable(entity),
            27 => _ = game.enable(entity),
            _ => {}
        }
    }
    (0..12).map(|n| spawn(game, frame * 12 + n)).collect()
}

fn spawn(game: &mut Game, n: u32) -> Entity {
    match n % 3 {
        0 => game.spawn(Position(n)),
        1 => game.spawn((Position(n), Health(n))),
        _ => game.spawn((Position(n), Body { mass: n as u8, speed: n.into() })),
    }
}

/// Fills a world and plays in it, without packing.
pub fn scattered(mut game: Game) -> Game {
    (0..500).for_each(|n| _ = spawn(&mut game, n));
    (100..110).for_each(|frame| _ = play(&mut game, frame));
    game
}

/// Plays and packs, and returns all by which two runs could differ.
pub fn future(game: &mut Game, frames: u32) -> Vec<(Vec<Entity>, Vec<Entity>, u64)> {
    let frame = |frame| {
        let born = play(game, frame);
        if frame == 14 {
            game.pack()
        } else {
            game.pack_step()
        }
        (born, order(game), game.checksums(&()).next().unwrap().1)
    };
    (0..frames).map(frame).collect()
}

pub const PACKERS: [fn(&mut Game); 2] = [Game::pack, |game| steps(game, 12)];

/// The entities that have lost their `Health`, in order.
pub fn removals(game: &mut Game) -> Vec<Entity> {
    let mut entities = Vec::new();
    game.run(|mut removed: RemovedComponents<Health>| entities.extend(removed.read()));
    entities
}
