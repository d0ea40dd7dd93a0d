//! Finding, taking and using things.

use ecs::prelude::*;
use ecs::template::Templates;
use ecs::value::ValueError;

use crate::Game;
use crate::components::{Hero, Item, Loot, Pack, Wounds};
use crate::events::{Act, Action, News, Refusal};
use crate::grid::Tile;

const HEALING: u16 = 20;

/// Heals whoever drinks a potion.
pub fn drink(
    mut acts: EventReader<Act>,
    mut drinkers: Query<(&mut Pack, &mut Wounds)>,
    mut news: EventWriter<News>,
) {
    for &Act { actor, .. } in acts.read().filter(|act| act.action == Action::Drink) {
        news.send(match drinkers.get_mut(actor) {
            None | Some((Pack { potions: 0, .. }, _)) => {
                News::Refused { actor, reason: Refusal::NoPotion }
            }
            Some((_, Wounds(0))) => News::Refused { actor, reason: Refusal::Unhurt },
            Some((pack, wounds)) => {
                let amount = wounds.0.min(HEALING);
                pack.potions -= 1;
                wounds.0 -= amount;
                News::Healed { actor, amount }
            }
        });
    }
}

/// Spawns the loot of the slain where they fell, and that of a chest at its opener's feet.
pub fn drop_loot(
    mut news: EventReader<News>,
    holders: Query<&Loot>,
    tiles: Query<&Tile>,
    templates: Res<Templates<Game>>,
    mut commands: Commands<Game>,
) -> Result<(), ValueError> {
    for news in news.read() {
        let (holder, place) = match *news {
            News::Slain { victim } => (victim, victim),
            News::Opened { actor, thing } => (thing, actor),
            _ => continue,
        };
        let (Some(loot), Some(&tile)) = (holders.get(holder), tiles.get(place)) else { continue };
        for name in &loot.0 {
            templates.get(name)?.instance()?.with(tile).spawn(&mut commands);
        }
    }
    Ok(())
}

/// Puts what the hero stands on into the pack.
pub fn pick_up(
    (actor, here, pack): (Entity, &Tile, &mut Pack),
    _: With<Hero>,
    tiles: Lookup<Tile>,
    items: Query<(Entity, &Item, &Name)>,
    mut news: EventWriter<News>,
    mut commands: ParCommands<Game>,
) {
    for (item, Item(gain), name) in tiles.get(here).filter_map(|thing| items.get(thing)) {
        *pack = Pack {
            potions: pack.potions.saturating_add(gain.potions),
            scrolls: pack.scrolls.saturating_add(gain.scrolls),
            keys: pack.keys.saturating_add(gain.keys),
            might: pack.might.saturating_add(gain.might),
            armour: pack.armour.saturating_add(gain.armour),
            crowns: pack.crowns.saturating_add(gain.crowns),
        };
        news.send(News::Took { actor, item: name.to_string() });
        commands.despawn(item);
    }
}

#[cfg(test)]
mod tests {
    use ecs::template::Loader;

    use super::*;
    use crate::rules::testing::{CENTRE, assert_sent};

    #[test]
    fn a_potion_heals_no_more_than_the_wounds_and_is_not_wasted() {
        let mut game = Game::new();
        let actor = game.spawn((Pack { potions: 3, ..Pack::default() }, Wounds(HEALING + 2)));
        let pauper = game.spawn((Pack::default(), Wounds(1)));
        for actor in [actor, actor, actor, pauper] {
            game.send(Act { actor, action: Action::Drink });
        }
        game.run(drink);
        let expected = [
            News::Healed { actor, amount: HEALING },
            News::Healed { actor, amount: 2 },
            News::Refused { actor, reason: Refusal::Unhurt },
            News::Refused { actor: pauper, reason: Refusal::NoPotion },
        ];
        assert_sent(&game, &expected);
        assert_eq!(game.get::<Pack>(actor).unwrap().potions, 1);
    }

    #[test]
    fn loot_falls_by_the_slain_and_by_the_opener() {
        let mut game = Game::new();
        let xml = r#"<entity ref="Key"><components><item keys="1"/></components></entity>"#;
        *game.resource_mut() = Loader::<Game>::new().parse([("key.xml", xml)]).unwrap();
        let [actor, thing, victim] =
            [0, 1, 2].map(|x| game.spawn((CENTRE.offset(x, 0), Loot(vec!["Key".into()]))));
        game.send(News::Opened { actor, thing });
        game.send(News::Slain { victim });
        game.run(drop_loot).unwrap();
        let places = game.query_filtered::<&Tile, With<Item>>();
        assert!(places.iter().eq(&[CENTRE, CENTRE.offset(2, 0)]));
    }

    #[test]
    fn the_hero_takes_only_what_is_underfoot() {
        let mut game = Game::new();
        let key = Pack { keys: 1, ..Pack::default() };
        let actor = game.spawn((Hero, CENTRE, Pack::default()));
        let keys = [0, 1].map(|x| game.spawn((Item(key), Name::new("key"), CENTRE.offset(x, 0))));
        game.run(pick_up);
        assert_eq!(game.get(actor), Some(&key));
        assert_eq!(keys.map(|key| game.contains(key)), [false, true]);
    }
}
