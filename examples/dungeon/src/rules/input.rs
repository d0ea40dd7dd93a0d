//! From the player's commands to the hero's intents.

use ecs::event::EventDrain;
use ecs::prelude::*;

use super::turn::WithHero;
use crate::components::Quarry;
use crate::events::{Action, Command, Intent, News, Refusal};

/// Takes one command on the hero's turn. The others wait until their turn comes.
pub fn interpret(
    (actor, target): (Entity, Option<&Quarry>),
    _: WithHero,
    mut commands: EventDrain<Command>,
    mut intents: EventWriter<Intent>,
    mut news: EventWriter<News>,
) {
    let action = match (commands.drain().next(), target) {
        (None, _) => return,
        (Some(Command::Go(direction)), _) => Action::Go(direction),
        (Some(Command::Wait), _) => Action::Wait,
        (Some(Command::Drink), _) => Action::Drink,
        (Some(Command::Fireball), Some(&Quarry(tile))) => Action::Fireball(tile),
        (Some(Command::Fireball), None) => {
            return news.send(News::Refused { actor, reason: Refusal::NoTarget });
        }
    };
    intents.send(Intent { actor, action });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::components::{Acting, Hero};
    use crate::rules::testing::{CENTRE, assert_sent};

    #[test]
    fn one_command_is_taken_and_only_in_turn() {
        let mut game = Game::new();
        let actor = game.spawn((Hero, Quarry(CENTRE)));
        game.send(Command::Fireball);
        game.send(Command::Wait);
        game.run(interpret);
        assert_sent::<Intent>(&game, &[]);

        game.insert(actor, Acting).unwrap();
        game.run(interpret);
        assert_sent(&game, &[Intent { actor, action: Action::Fireball(CENTRE) }]);
    }

    #[test]
    fn a_fireball_needs_a_target() {
        let mut game = Game::new();
        let actor = game.spawn((Hero, Acting));
        game.send(Command::Fireball);
        game.run(interpret);
        assert_sent(&game, &[News::Refused { actor, reason: Refusal::NoTarget }]);
    }
}
