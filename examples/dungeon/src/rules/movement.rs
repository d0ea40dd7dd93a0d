//! Changing tiles.

use ecs::event::EventDrain;
use ecs::prelude::*;

use crate::Game;
use crate::events::Step;

/// Carries out the steps. A tile changes by insertion, which keeps its index true.
pub fn walk(mut steps: EventDrain<Step>, mut commands: ParCommands<Game>) {
    for step in steps.drain() {
        commands.insert(step.actor, step.to);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::CENTRE;

    #[test]
    fn a_walker_is_found_on_its_new_tile_alone() {
        let mut game = Game::new();
        let (actor, to) = (game.spawn(CENTRE), CENTRE.offset(1, 0));
        game.send(Step { actor, to });
        game.run(walk);
        assert!(game.lookup(&to).eq([actor]));
        assert_eq!(game.lookup(&CENTRE).len(), 0);
    }
}
