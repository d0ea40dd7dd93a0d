//! Winning and losing.

use ecs::prelude::*;

use crate::components::{Actor, Hero, Pack};
use crate::events::News;
use crate::resources::Fate;

/// Whether the game goes on.
pub fn is_open(fate: Res<Fate>) -> bool {
    *fate == Fate::Open
}

/// Ends the game when the hero has the crown, or can act no more.
pub fn judge(
    hero: Query<Option<&Pack>, (With<Hero>, With<Actor>)>,
    mut fate: ResMut<Fate>,
    mut news: EventWriter<News>,
) {
    let (ending, report) = match hero.iter().next() {
        None => (Fate::Lost, News::Lost),
        Some(Some(Pack { crowns: 1.., .. })) => (Fate::Won, News::Won),
        Some(_) => return,
    };
    *fate = ending;
    news.send(report);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn a_crown_wins_and_death_loses() {
        for (crowns, lives, fate) in
            [(0, true, Fate::Open), (1, true, Fate::Won), (0, false, Fate::Lost)]
        {
            let mut game = Game::new();
            game.spawn((Hero, Pack { crowns, ..Pack::default() }, lives.then_some(Actor)));
            game.run(judge);
            assert_eq!((*game.resource::<Fate>(), game.run(is_open)), (fate, fate == Fate::Open));
        }
    }
}
