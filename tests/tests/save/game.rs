//! A world with every way of storing a component, and a description of it that no save makes.

use std::fmt::Write;

use ecs::data::{EntityUuid, with_component};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
#[component(track)]
pub struct Health(pub u32);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
#[component(sparse)]
pub struct Bag {
    pub label: String,
    pub items: Vec<Entity>,
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
pub struct Team(pub u8);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
#[component(relation)]
pub struct Follows(pub Entity);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
pub struct Frozen;

/// Not data, so never saved.
#[derive(Component)]
pub struct Sparkle;

#[derive(Data, Serialize, Deserialize, Debug, Default, PartialEq)]
pub struct Turn(pub u64);

#[derive(Data, Serialize, Deserialize, Debug, PartialEq)]
pub struct Leader(pub Entity);

world! {
    pub struct Game {
        components: [Position, Health, Bag, Team, Follows, ChildOf, Frozen, Sparkle, EntityUuid],
        resources: [#[data] Turn, #[data] Option<Leader>],
    }
}

pub fn bag(items: impl IntoIterator<Item = Entity>) -> Bag {
    Bag { label: "a \"bag\"".into(), items: items.into_iter().collect() }
}

pub fn everyone(game: &Game) -> Vec<Entity> {
    game.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
}

pub fn describe(game: &Game) -> String {
    let mut text =
        format!("{:?} {:?}\n", game.resource::<Turn>(), game.resource::<Option<Leader>>());
    for entity in everyone(game) {
        let position = with_component(game, entity, |position: &Position| *position);
        let values =
            (game.get::<Health>(entity), game.get::<Bag>(entity), game.get::<Team>(entity));
        let links = (game.get::<Follows>(entity), game.get::<ChildOf>(entity));
        let flags =
            (game.has::<Frozen>(entity), game.is_disabled(entity), game.get::<EntityUuid>(entity));
        let followers: Vec<_> = game.related::<Follows>(entity).collect();
        let children: Vec<_> = game.related::<ChildOf>(entity).collect();
        writeln!(
            text,
            "{entity} {position:?} {values:?} {links:?} {flags:?} {followers:?} {children:?}"
        )
        .unwrap();
    }
    for team in 0..4 {
        writeln!(text, "{:?}", game.lookup(&Team(team)).collect::<Vec<_>>()).unwrap();
    }
    text
}

/// A small world with a reused slot, a free one, a disabled entity, and links out of slot order.
pub fn village() -> Game {
    let mut game = Game::new();
    let [first, second, third] = [1, 2, 3].map(|health| game.spawn((Health(health), Team(1))));
    game.despawn(first).unwrap();
    game.despawn(third).unwrap();
    let chief = game.spawn((Health(40), Team(2)));
    let huts = [0.5, -1.5].map(|x| game.spawn(Position { x, y: f32::INFINITY }));
    game.insert(huts[1], (ChildOf(chief), Frozen)).unwrap();
    game.insert(huts[0], ChildOf(chief)).unwrap();
    game.insert(second, (Follows(chief), bag([huts[0], third]))).unwrap();
    game.insert(chief, EntityUuid(ecs::data::Uuid::from_u128(0xc_41ef << 100 | 7))).unwrap();
    game.disable(huts[1]).unwrap();
    *game.resource_mut() = Turn(u64::MAX);
    *game.resource_mut() = Some(Leader(chief));
    game
}
