//! The fireball.

use std::cmp::Reverse;

use ecs::param::Single;
use ecs::prelude::*;

use crate::Game;
use crate::components::{Health, Hero, Pack, Quarry};
use crate::events::{Act, Action, Harm, News, Refusal};
use crate::grid::Tile;
use crate::resources::{Dice, Seen, Vision};

const RANGE: u32 = 7;

/// Marks the monster in view whose square holds the most of them, and of those the nearest.
pub fn aim(
    hero: Single<(Entity, &Tile), With<Hero>>,
    monsters: Query<&Tile, (With<Health>, Without<Hero>)>,
    vision: Res<Vision>,
    mut quarries: ViewMut<Quarry>,
) {
    let (hero, &here) = *hero;
    let in_view = || monsters.iter().copied().filter(|&tile| vision.0.get(tile) == Seen::Now);
    let caught = |centre: Tile| in_view().filter(|&tile| centre.distance(tile) <= 1).count();
    let in_range = in_view().filter(|&tile| here.distance(tile) <= RANGE);
    match in_range.min_by_key(|&tile| (Reverse(caught(tile)), here.distance(tile))) {
        Some(tile) => quarries.insert(hero, Quarry(tile)).expect("a query yields live entities"),
        None => quarries.remove(hero),
    };
}

/// Burns everyone in a square of 3×3 tiles, except the caster.
pub fn cast(
    mut acts: EventReader<Act>,
    mut packs: Query<&mut Pack>,
    tiles: Lookup<Tile>,
    mortal: Query<(), With<Health>>,
    mut dice: ResMut<Dice>,
    mut commands: ParCommands<Game>,
    mut news: EventWriter<News>,
) {
    for &Act { actor, action } in acts.read() {
        let Action::Fireball(centre) = action else { continue };
        let Some(pack) = packs.get_mut(actor).filter(|pack| pack.scrolls > 0) else {
            news.send(News::Refused { actor, reason: Refusal::NoScroll });
            continue;
        };
        pack.scrolls -= 1;
        news.send(News::Blast { caster: actor, centre });
        let caught = centre.square(1).flat_map(|tile| tiles.get(&tile));
        for victim in caught.filter(|&thing| thing != actor && mortal.contains(thing)) {
            commands.trigger_at(victim, Harm { attacker: actor, power: dice.roll(7, 10) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::CENTRE;

    #[test]
    fn the_aim_is_on_the_thickest_group_in_view() {
        let mut game = Game::new();
        let hero = game.spawn((Hero, CENTRE));
        let places = [-1, 3, 4].map(|x| CENTRE.offset(x, 0));
        game.spawn_batch(places.map(|tile| (Health(1), tile)));
        for (seen, expected) in [(Seen::Now, Some(&Quarry(places[1]))), (Seen::Before, None)] {
            places.into_iter().for_each(|tile| game.resource_mut::<Vision>().0.set(tile, seen));
            game.run(aim);
            assert_eq!(game.get(hero), expected);
        }
    }

    #[test]
    fn a_scroll_burns_three_by_three_once_and_spares_the_caster() {
        let mut game = Game::new();
        let actor = game.spawn((Pack { scrolls: 1, ..Pack::default() }, Health(1), CENTRE));
        game.spawn_batch(CENTRE.square(2).map(|tile| (Health(99), tile)));
        (0..2).for_each(|_| game.send(Act { actor, action: Action::Fireball(CENTRE) }));
        game.run(cast);
        let refused = News::Refused { actor, reason: Refusal::NoScroll };
        assert!(
            game.events::<News>()
                .take(2)
                .eq(&[News::Blast { caster: actor, centre: CENTRE }, refused])
        );
        let burnt = game.events::<News>().skip(2).map(|news| match *news {
            News::Hurt { victim, .. } => game.get::<Tile>(victim).copied(),
            _ => None,
        });
        assert!(burnt.eq(CENTRE.square(1).map(Some)));
    }
}
