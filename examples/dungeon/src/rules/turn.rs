//! Who acts, and that each acts once.

use ecs::event::EventDrain;
use ecs::prelude::*;

use crate::components::{Acting, Actor, Hero};
use crate::events::{Act, Intent, News};
use crate::resources::Round;

/// The hero, while it is the hero's turn.
pub type WithHero = (With<Hero>, With<Acting>);

/// Grants the first intent of the actor whose turn it is, and drops all others. So a script
/// overrules a brain by running before it, and cannot act twice or out of turn.
pub fn grant(
    mut intents: EventDrain<Intent>,
    acting: Query<(), With<Acting>>,
    mut acts: EventWriter<Act>,
) {
    let first = intents.drain().find(|intent| acting.contains(intent.actor));
    acts.extend(first.map(|Intent { actor, action }| Act { actor, action }));
    intents.clear();
}

/// Hands the turn on, round the actors by index, which packing keeps. The hero keeps it until an action succeeds.
pub fn pass(
    mut acts: EventReader<Act>,
    mut news: EventReader<News>,
    actors: Query<Entity, With<Actor>>,
    hero: Query<(), With<Hero>>,
    mut acting: ViewMut<Acting>,
    mut round: ResMut<Round>,
) {
    let refusals = news.read().filter(|news| matches!(news, News::Refused { .. })).count();
    let succeeded = acts.read().count() > refusals;
    let current = acting.iter().next().map(|(actor, _)| actor);
    if current.is_some_and(|actor| hero.contains(actor)) {
        if !succeeded {
            return;
        }
        round.0 = round.0.saturating_add(1);
    }

    let later = actors.iter().filter(|&actor| Some(actor) > current).min();
    acting.clear();
    if let Some(next) = later.or_else(|| actors.iter().min()) {
        acting.insert(next, Acting).expect("a query yields live entities");
    }
}

#[cfg(test)]
mod tests {
    use ecs::condition::any_match;

    use super::*;
    use crate::Game;
    use crate::events::{Action, Refusal};
    use crate::rules::testing::assert_sent;

    schedule! { struct Passing for Game { pass } }

    fn acting(game: &Game) -> Entity {
        game.query_filtered_ref::<Entity, With<Acting>>().single().unwrap()
    }

    #[test]
    fn only_the_first_intent_in_turn_is_granted() {
        let mut game = Game::new();
        let (actor, other) = (game.spawn(Acting), game.spawn(()));
        game.send(Intent { actor: other, action: Action::Wait });
        game.send(Intent { actor, action: Action::Drink });
        game.send(Intent { actor, action: Action::Wait });
        game.run(grant);
        assert_sent(&game, &[Act { actor, action: Action::Drink }]);
    }

    #[test]
    fn everyone_acts_once_a_round_while_actors_leave() {
        let mut game = Game::new();
        let [a, b, c] = [Actor, Actor, Actor].map(|actor| game.spawn(actor));
        let next = |game: &mut Game| {
            game.run(pass);
            acting(game)
        };
        assert_eq!([(); 5].map(|()| next(&mut game)), [a, b, c, a, b]);
        game.remove::<Actor>(b);
        assert_eq!([(); 4].map(|()| next(&mut game)), [c, a, c, a]);
    }

    #[test]
    fn the_hero_keeps_the_turn_until_an_action_succeeds() {
        let (mut game, mut passing) = (Game::new(), Passing::new());
        let (actor, rat) = (game.spawn((Hero, Actor, Acting)), game.spawn(Actor));
        passing.run(&mut game);
        game.send(Act { actor, action: Action::Drink });
        game.send(News::Refused { actor, reason: Refusal::NoPotion });
        passing.run(&mut game);
        assert!(game.run(any_match::<WithHero>));

        game.send(Act { actor, action: Action::Wait });
        passing.run(&mut game);
        assert_eq!((acting(&game), game.resource::<Round>().0), (rat, 1));
        assert!(!game.run(any_match::<WithHero>));
    }
}
