//! Winning and losing.

use ecs::prelude::*;
use ecs::state::State;

use crate::components::{Actor, Hero, Pack};
use crate::events::News;
use crate::resources::Fate;

/// Ends the game when the hero has the crown, or can act no more.
pub fn judge(hero: Query<Option<&Pack>, (With<Hero>, With<Actor>)>, mut fate: ResMut<State<Fate>>) {
    match hero.iter().next() {
        None => fate.set(Fate::Lost),
        Some(Some(Pack { crowns: 1.., .. })) => fate.set(Fate::Won),
        Some(_) => {}
    }
}

/// Tells of the victory.
pub fn celebrate(mut news: EventWriter<News>) {
    news.send(News::Won);
}

/// Tells of the defeat.
pub fn mourn(mut news: EventWriter<News>) {
    news.send(News::Lost);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    schedule! { struct Judging for Game { judge, transitions {} } }

    #[test]
    fn a_crown_wins_and_death_loses() {
        for (crowns, lives, fate) in
            [(0, true, Fate::Open), (1, true, Fate::Won), (0, false, Fate::Lost)]
        {
            let mut game = Game::new();
            game.spawn((Hero, Pack { crowns, ..Pack::default() }, lives.then_some(Actor)));
            Judging::new().run(&mut game);
            assert!(game.resource::<State<Fate>>().is(&fate));
        }
    }
}
