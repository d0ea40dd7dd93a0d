//! What a step runs into.

use ecs::prelude::*;

use super::space::Space;
use crate::components::{Closed, Health, Hero, Speech};
use crate::events::{Act, Action, News, Refusal, Step, Strike, Touch};
use crate::grid::Tile;

type Responsive = Or<(With<Closed>, With<Speech>)>;

/// The ways in which a step can turn out.
#[derive(SystemParam)]
pub struct Outcomes<'w> {
    steps: EventWriter<'w, Step>,
    strikes: EventWriter<'w, Strike>,
    touches: EventWriter<'w, Touch>,
    news: EventWriter<'w, News>,
}

/// Turns each attempt to go somewhere into a step, a blow, a touch or a refusal.
pub fn resolve(
    mut acts: EventReader<Act>,
    tiles: Query<&Tile>,
    space: Space,
    hero: Query<(), With<Hero>>,
    mortal: Query<(), With<Health>>,
    responsive: Query<(), Responsive>,
    mut outcomes: Outcomes,
) {
    for &Act { actor, action } in acts.read() {
        let (Action::Go(direction), Some(from)) = (action, tiles.get(actor)) else { continue };
        let (to, is_hero) = (from.step(direction), hero.contains(actor));
        match space.obstacle(to) {
            None if space.is_free(to) => outcomes.steps.send(Step { actor, to }),
            Some(victim) if mortal.contains(victim) && is_hero != hero.contains(victim) => {
                outcomes.strikes.send(Strike { attacker: actor, victim });
            }
            Some(thing) if is_hero && responsive.contains(thing) => {
                outcomes.touches.send(Touch { actor, thing });
            }
            _ => outcomes.news.send(News::Refused { actor, reason: Refusal::Blocked }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::components::Solid;
    use crate::grid::Direction;
    use crate::rules::testing::{assert_sent, room};

    const BY_THE_WALL: Tile = Tile::new(1, 5);

    /// Goes each way from between a wall, a rat, a door and a free tile.
    fn go_each_way(game: &mut Game, actor: Entity) -> [Entity; 2] {
        let rat = game.spawn((Solid, Health(1), BY_THE_WALL.offset(0, -1)));
        let door = game.spawn((Solid, Closed::default(), BY_THE_WALL.offset(0, 1)));
        for direction in Direction::ALL {
            game.send(Act { actor, action: Action::Go(direction) });
        }
        game.run(resolve);
        [rat, door]
    }

    #[test]
    fn the_hero_steps_strikes_touches_or_is_blocked() {
        let mut game = room();
        let actor = game.spawn((Hero, BY_THE_WALL));
        let [victim, thing] = go_each_way(&mut game, actor);
        assert_sent(&game, &[Step { actor, to: BY_THE_WALL.offset(1, 0) }]);
        assert_sent(&game, &[Strike { attacker: actor, victim }]);
        assert_sent(&game, &[Touch { actor, thing }]);
        assert_sent(&game, &[News::Refused { actor, reason: Refusal::Blocked }]);
    }

    #[test]
    fn monsters_spare_each_other_and_open_nothing() {
        let mut game = room();
        let actor = game.spawn(BY_THE_WALL);
        go_each_way(&mut game, actor);
        assert_sent(&game, &vec![News::Refused { actor, reason: Refusal::Blocked }; 3]);
    }
}
