//! A player for the tests. It knows the map, and presses only keys that a person could.

use dungeon::Game;
use dungeon::components::{Closed, Health, Hero, Item, Pack, Quarry, Solid, Wounds};
use dungeon::grid::{Direction, Tile};
use dungeon::resources::Map;
use ecs::prelude::*;

/// Heals when low, burns strong monsters, and otherwise heads for the nearest thing to bump.
pub fn careful(game: &Game) -> char {
    let heroes =
        game.query_filtered_ref::<(&Health, &Wounds, &Pack, Option<&Quarry>), With<Hero>>();
    let (health, wounds, pack, target) = heroes.single().unwrap();
    let is_strong = |it| game.get::<Health>(it).is_some_and(|health| health.0 >= 13);
    if pack.potions > 0 && health.0 - wounds.0 <= 16 {
        'q'
    } else if pack.scrolls > 0 && target.is_some_and(|it| game.lookup(&it.0).any(is_strong)) {
        'f'
    } else {
        towards(game, |thing| {
            let opens = game.get::<Closed>(thing).is_some_and(|it| !it.locked || pack.keys > 0);
            opens || game.has::<Item>(thing) || game.has::<Health>(thing)
        })
    }
}

/// Opens doors until a monster is after it, and then just stands there.
pub fn reckless(game: &Game) -> char {
    match game.query_filtered_ref::<&Quarry, (With<Health>, Without<Hero>)>().is_empty() {
        true => towards(game, |thing| game.has::<Health>(thing)),
        false => '.',
    }
}

fn towards(game: &Game, wanted: impl Fn(Entity) -> bool) -> char {
    let here = *game.query_filtered_ref::<&Tile, With<Hero>>().single().unwrap();
    let is_free = |tile| {
        game.resource::<Map>().is_open(tile) && !game.lookup(&tile).any(|it| game.has::<Solid>(it))
    };
    let is_goal = |tile| game.lookup(&tile).any(&wanted);
    match here.route(is_goal, is_free) {
        Some(Direction::North) => 'w',
        Some(Direction::West) => 'a',
        Some(Direction::South) => 's',
        Some(Direction::East) => 'd',
        None => '.',
    }
}
