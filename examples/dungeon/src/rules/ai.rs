//! What monsters decide to do.

use ecs::prelude::*;

use super::space::Space;
use crate::components::{Acting, Brain, Quarry};
use crate::events::{Action, Intent};
use crate::grid::{Direction, Tile};
use crate::resources::Dice;

/// How far from itself a monster looks for a way round.
const DETOUR: u32 = 12;

/// Sends the acting monster after its quarry. To step into the hero is to attack.
pub fn decide(
    (actor, &here, brain, quarry): (Entity, &Tile, &Brain, Option<&Quarry>),
    _: With<Acting>,
    space: Space,
    mut dice: ResMut<Dice>,
    mut intents: EventWriter<Intent>,
) {
    let direction = if dice.roll(1, 100) <= brain.whim {
        Some(Direction::ALL[usize::from(dice.roll(0, 3))])
    } else {
        let is_free = |tile| here.distance(tile) <= DETOUR && space.is_free(tile);
        quarry.and_then(|quarry| here.route(|tile| tile == quarry.0, is_free))
    };
    intents.send(Intent { actor, action: direction.map_or(Action::Wait, Action::Go) });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::Solid;
    use crate::rules::testing::{CENTRE, assert_sent, room};

    #[test]
    fn the_acting_monster_chases_round_obstacles() {
        let mut game = room();
        let chaser = (Brain { whim: 0 }, CENTRE, Quarry(CENTRE.offset(2, 0)));
        game.spawn(chaser.clone());
        let actor = game.spawn((chaser, Acting));
        game.spawn_batch([-1, 0].map(|y| (Solid, CENTRE.offset(1, y))));
        game.run(decide);
        assert_sent(&game, &[Intent { actor, action: Action::Go(Direction::South) }]);
    }

    #[test]
    fn without_a_quarry_only_a_whim_moves_it() {
        for (whim, waits) in [(0, true), (100, false)] {
            let mut game = room();
            game.spawn((Brain { whim }, CENTRE, Acting));
            game.run(decide);
            assert_eq!(game.events::<Intent>().next().unwrap().action == Action::Wait, waits);
        }
    }
}
