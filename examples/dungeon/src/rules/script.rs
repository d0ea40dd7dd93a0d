//! Monsters that think in Lua.

use ecs::prelude::*;
use ecs::template::Templates;
use ecs_lua::{Script, Scripts};

use crate::Game;
use crate::components::Acting;
use crate::events::News;

/// Runs the script of the actor whose turn it is. An error goes to the log, and the game goes on.
pub fn consult(mut game: Exclusive<Game>, mut scripts: RunContext<Scripts<Game>>) {
    let Ok(actor) = game.query_filtered::<Entity, (With<Acting>, With<Script>)>().single() else {
        return;
    };
    let templates = game.resource::<Templates<Game>>().clone();
    for error in scripts.run_entities(&mut game, &templates, [actor]) {
        game.send(News::ScriptFailed(error.to_string()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::{Charge, Health, Pack, Quarry, Wounds};
    use crate::events::{Action, Intent};
    use crate::rules::testing::{CENTRE, assert_sent};

    #[test]
    fn the_lich_charges_a_fireball_in_its_own_turns_and_drinks_when_hurt() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scripts");
        let mut scripts = Scripts::open(folder).unwrap().with_event::<Intent>();
        let mut run = |game: &mut Game| game.run_with(consult, &mut scripts);
        let (mut game, target) = (Game::new(), CENTRE.offset(3, 0));
        let pack = Pack { potions: 1, scrolls: 1, ..Pack::default() };
        let lich = (Script::new("lich.lua"), CENTRE, Health(8), Charge(0), pack, Quarry(target));
        game.spawn(lich.clone());
        let actor = game.spawn((lich, Acting));

        (0..3).for_each(|_| run(&mut game));
        game.insert(actor, Wounds(6)).unwrap();
        run(&mut game);
        assert_sent::<News>(&game, &[]);
        let actions = [Action::Fireball(target), Action::Drink];
        assert_sent(&game, &actions.map(|action| Intent { actor, action }));
    }
}
