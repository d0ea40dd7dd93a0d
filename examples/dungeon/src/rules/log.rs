//! Putting the news into words.

use ecs::prelude::*;

use crate::components::Hero;
use crate::events::{News, Refusal};
use crate::resources::{Log, Tone};

/// Writes a line for whatever the player should hear of.
pub fn narrate(
    mut news: EventReader<News>,
    names: Query<&Name>,
    hero: Query<(), With<Hero>>,
    mut log: ResMut<Log>,
) {
    let name = |entity| names.get(entity).map_or("thing", Name::as_str);
    let is_hero = |entity| hero.contains(entity);
    for news in news.read() {
        log.0.push(match *news {
            News::Noticed { monster } => (Tone::Plain, format!("The {} sees you.", name(monster))),
            News::Hurt { attacker, victim, damage } if is_hero(victim) => {
                (Tone::Bad, format!("The {} hits you for {damage}.", name(attacker)))
            }
            News::Hurt { attacker, victim, damage } if is_hero(attacker) => {
                (Tone::Plain, format!("You hit the {} for {damage}.", name(victim)))
            }
            News::Hurt { victim, damage, .. } => {
                (Tone::Plain, format!("The {} is hit for {damage}.", name(victim)))
            }
            News::Slain { victim } if is_hero(victim) => continue,
            News::Slain { victim } => (Tone::Good, format!("The {} is slain.", name(victim))),
            News::Blast { caster, .. } if is_hero(caster) => {
                (Tone::Good, "You hurl a fireball!".into())
            }
            News::Blast { caster, .. } => {
                (Tone::Bad, format!("The {} hurls a fireball!", name(caster)))
            }
            News::Healed { actor, amount } if is_hero(actor) => {
                (Tone::Good, format!("You drink a potion and heal {amount}."))
            }
            News::Healed { actor, amount } => {
                (Tone::Bad, format!("The {} drinks a potion and heals {amount}.", name(actor)))
            }
            News::Opened { thing, .. } => (Tone::Plain, format!("You open the {}.", name(thing))),
            News::Said { speaker, ref line } => {
                (Tone::Speech, format!("The {} says: \"{line}\"", name(speaker)))
            }
            News::Took { ref item, .. } => (Tone::Good, format!("You take the {item}.")),
            News::Refused { actor, reason } => match explain(reason) {
                Some(text) if is_hero(actor) => (Tone::Plain, text.into()),
                _ => continue,
            },
            News::ScriptFailed(ref error) => (Tone::Bad, error.clone()),
            News::Won => (Tone::Good, "The crypt falls silent. You have won!".into()),
            News::Lost => (Tone::Bad, "You fall, and the crypt keeps its crown.".into()),
        });
    }
}

fn explain(reason: Refusal) -> Option<&'static str> {
    Some(match reason {
        Refusal::Blocked => return None,
        Refusal::Locked => "It is locked, and you have no key.",
        Refusal::NoPotion => "You have no potion.",
        Refusal::Unhurt => "You are not hurt.",
        Refusal::NoScroll => "You have no scroll of fire.",
        Refusal::NoTarget => "No monster is in range.",
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn the_story_is_told_from_the_heros_side() {
        let mut game = Game::new();
        let (hero, rat) = (game.spawn(Hero), game.spawn(Name::new("rat")));
        game.send(News::Hurt { attacker: hero, victim: rat, damage: 2 });
        game.send(News::Refused { actor: rat, reason: Refusal::NoPotion });
        game.send(News::Hurt { attacker: rat, victim: hero, damage: 1 });
        game.run(narrate);
        let expected =
            [(Tone::Plain, "You hit the rat for 2."), (Tone::Bad, "The rat hits you for 1.")];
        assert_eq!(game.resource::<Log>().0, expected.map(|(tone, text)| (tone, text.into())));
    }
}
