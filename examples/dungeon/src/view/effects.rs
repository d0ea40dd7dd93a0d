//! Flames, slashes and floating numbers.
//!
//! They are not entities: spawning them would change the ids that the rules get later, and so make
//! the game depend on how it is drawn.

use ecs::prelude::*;
use egui::{Color32, Pos2};

use super::animation::RIPOSTE;
use super::{Clock, centre};
use crate::components::Hero;
use crate::events::News;
use crate::grid::Tile;

/// How long a fireball flies.
const FLIGHT: f32 = 0.22;

#[derive(Debug, PartialEq)]
pub enum Kind {
    Text(String, Color32),
    Slash,
    Missile { from: Pos2 },
    Flame,
}

pub struct Effect {
    pub kind: Kind,
    pub at: Pos2,
    /// Negative until it starts.
    age: f32,
}

impl Effect {
    /// How far along it is: below 0 before it starts, and 1 at its end.
    fn progress(&self) -> f32 {
        self.age
            / match self.kind {
                Kind::Text(..) => 0.9,
                Kind::Slash => 0.2,
                Kind::Missile { .. } => FLIGHT,
                Kind::Flame => 0.7,
            }
    }
}

#[derive(Default)]
pub struct Effects(Vec<Effect>);

impl Effects {
    /// Those that have started, and how far along each is.
    pub fn running(&self) -> impl Iterator<Item = (&Effect, f32)> {
        self.0.iter().filter(|effect| effect.age >= 0.0).map(|effect| (effect, effect.progress()))
    }
}

/// Starts the effects that go with the news.
pub fn start(
    mut news: EventReader<News>,
    tiles: Query<&Tile>,
    hero: Query<(), With<Hero>>,
    mut effects: ResMut<Effects>,
) {
    let place = |thing| tiles.get(thing).copied().map(centre);
    let mut add = |kind, at: Option<Pos2>, delay: f32| {
        effects.0.extend(at.map(|at| Effect { kind, at, age: -delay }));
    };
    let mut last_caster = None;
    for news in news.read() {
        match *news {
            News::Noticed { monster } => {
                add(Kind::Text("!".into(), Color32::GOLD), place(monster), 0.0);
            }
            News::Healed { actor, amount } => {
                add(Kind::Text(format!("+{amount}"), Color32::LIGHT_GREEN), place(actor), 0.0);
            }
            News::Took { actor, ref item } => {
                add(Kind::Text(item.clone(), Color32::GOLD), place(actor), 0.0);
            }
            News::Blast { caster, centre: target } => {
                last_caster = Some(caster);
                let from = place(caster).unwrap_or(centre(target));
                add(Kind::Missile { from }, Some(centre(target)), 0.0);
                for tile in target.square(1) {
                    let spread = 0.05 * centre(tile).distance(centre(target));
                    add(Kind::Flame, Some(centre(tile)), FLIGHT + spread);
                }
            }
            News::Hurt { attacker, victim, damage } => {
                let (colour, mut delay) = match hero.contains(victim) {
                    true => (Color32::from_rgb(255, 90, 80), RIPOSTE),
                    false => (Color32::WHITE, 0.0),
                };
                if last_caster == Some(attacker) {
                    delay = FLIGHT;
                } else {
                    add(Kind::Slash, place(victim), delay);
                }
                add(Kind::Text(damage.to_string(), colour), place(victim), delay);
            }
            _ => {}
        }
    }
}

/// Lets time pass for the effects, and drops those that are over.
pub fn age(mut effects: ResMut<Effects>, clock: Res<Clock>) {
    effects.0.retain_mut(|effect| {
        effect.age += clock.delta;
        effect.progress() < 1.0
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::rules::testing::CENTRE;

    #[test]
    fn a_fireball_flies_then_burns_nine_tiles_then_is_gone() {
        let mut game = Game::new();
        let caster = game.spawn(CENTRE);
        game.send(News::Blast { caster, centre: CENTRE.offset(3, 0) });
        game.run(start);
        let counts = [0.1, 0.3, 1.0].map(|delta| {
            game.resource_mut::<Clock>().tick(delta);
            game.run(age);
            let running = || game.resource::<Effects>().running();
            (running().count(), running().filter(|(it, _)| it.kind == Kind::Flame).count())
        });
        assert_eq!(counts, [(1, 0), (9, 9), (0, 0)]);
    }
}
