//! Smooth motion. The rules move things from tile to tile at once, and poses catch up together.

use std::f32::consts::PI;

use ecs::prelude::*;
use egui::{Pos2, Vec2, vec2};

use super::{Clock, centre};
use crate::components::{Hero, Look};
use crate::events::{News, Strike};
use crate::grid::Tile;
use crate::sprite::Sprite;

/// In tiles a second.
const SPEED: f32 = 7.0;
const LUNGE: f32 = 0.2;
const FLINCH: f32 = 0.3;
/// How long after the hero's blow the monsters' answer is shown.
pub const RIPOSTE: f32 = 0.12;

/// How a thing is shown at this moment.
#[derive(Component, Default)]
pub struct Pose {
    pub at: Pos2,
    pub faces_west: bool,
    pub is_walking: bool,
    /// The direction of its last blow.
    thrust: Vec2,
    /// The time until that blow is over.
    lunge: f32,
    /// The time until it stops flashing from a wound.
    flinch: f32,
}

impl Pose {
    /// The sprite to show and, unless that simply loops, the frame.
    pub fn sprite(&self, look: &Look) -> (Sprite, Option<usize>) {
        match (look.striking.zip(self.swing()), look.walking) {
            (Some((sprite, swing)), _) => (sprite, Some((swing * Sprite::FRAMES as f32) as usize)),
            (_, Some(sprite)) if self.is_walking => (sprite, None),
            _ => (look.idle, None),
        }
    }

    /// How far a hop or a lunge displaces it.
    pub fn displacement(&self) -> Vec2 {
        let hop = ((self.at.x + self.at.y) * PI).sin().abs();
        vec2(0.0, -0.1 * hop) + self.thrust * 0.4 * self.swing().map_or(0.0, |it| (it * PI).sin())
    }

    /// How brightly it flashes, from 0 to 1.
    pub fn flash(&self) -> f32 {
        if self.flinch <= FLINCH { self.flinch / FLINCH } else { 0.0 }
    }

    /// Whether a blow that the rules have dealt has yet to be seen.
    pub fn is_reeling(&self) -> bool {
        self.flinch > FLINCH / 2.0
    }

    /// How far along its blow is, from 0 to 1.
    fn swing(&self) -> Option<f32> {
        (self.lunge > 0.0 && self.lunge <= LUNGE).then(|| (1.0 - self.lunge / LUNGE).min(0.99))
    }

    fn face(&mut self, direction: Vec2) {
        if direction.x != 0.0 {
            self.faces_west = direction.x < 0.0;
        }
    }
}

/// Gives a pose to whatever lacks one, because it is new, was loaded or is back after an undo.
pub fn enter(things: Query<(Entity, &Tile), With<Look>>, mut poses: ViewMut<Pose>) {
    for (thing, &tile) in &things {
        if !poses.contains(thing) {
            let pose = Pose { at: centre(tile), ..Pose::default() };
            poses.insert(thing, pose).expect("a query yields live entities");
        }
    }
}

/// Makes attackers lunge and victims flinch.
pub fn react(
    mut strikes: EventReader<Strike>,
    mut news: EventReader<News>,
    mut poses: Query<(&mut Pose, &Tile)>,
    hero: Query<(), With<Hero>>,
) {
    let delay = |attacker| if hero.contains(attacker) { 0.0 } else { RIPOSTE };
    for &Strike { attacker, victim } in strikes.read() {
        if let Ok([(pose, &from), (_, &to)]) = poses.get_disjoint_mut([attacker, victim]) {
            pose.thrust = (centre(to) - centre(from)).normalized();
            pose.lunge = LUNGE + delay(attacker);
            pose.face(pose.thrust);
        }
    }
    for news in news.read() {
        if let News::Hurt { attacker, victim, .. } = *news
            && let Some((pose, _)) = poses.get_mut(victim)
        {
            pose.flinch = FLINCH + LUNGE / 2.0 + delay(attacker);
        }
    }
}

/// Moves a pose towards its tile, faster if it has fallen behind.
pub fn advance(pose: &mut Pose, &tile: &Tile, clock: Res<Clock>) {
    let gap = centre(tile) - pose.at;
    let stride = SPEED * gap.length().max(1.0) * clock.delta;
    pose.at =
        if stride < gap.length() { pose.at + gap.normalized() * stride } else { centre(tile) };
    pose.is_walking = gap != Vec2::ZERO;
    pose.face(gap);
    pose.lunge = (pose.lunge - clock.delta).max(0.0);
    pose.flinch = (pose.flinch - clock.delta).max(0.0);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::rules::testing::{CENTRE, HERO_LOOK};

    #[test]
    fn entering_adds_a_pose_and_keeps_an_old_one() {
        let mut game = Game::new();
        let new = game.spawn((CENTRE, HERO_LOOK));
        let old = game.spawn((CENTRE, HERO_LOOK, Pose::default()));
        game.run(enter);
        let places = [new, old].map(|thing| game.get::<Pose>(thing).unwrap().at);
        assert_eq!(places, [centre(CENTRE), Pos2::ZERO]);
    }

    #[test]
    fn a_pose_walks_to_its_tile_and_stops_there() {
        let mut pose = Pose { at: centre(CENTRE), ..Pose::default() };
        let (goal, clock) = (CENTRE.offset(-1, 0), Clock { now: 0.0, delta: 0.4 / SPEED });
        let steps = [(); 4].map(|()| {
            advance(&mut pose, &goal, Res::from(&clock));
            ((pose.at.x * 10.0).round(), pose.sprite(&HERO_LOOK).0)
        });
        let (walking, idle) = (Sprite::HeroWalking, Sprite::Hero);
        assert_eq!(steps, [(51.0, walking), (47.0, walking), (45.0, walking), (45.0, idle)]);
        assert!(pose.faces_west);
    }

    #[test]
    fn the_hero_swings_before_the_monster_answers() {
        let mut game = Game::new();
        let hero = game.spawn((Hero, CENTRE, Pose::default()));
        let rat = game.spawn((CENTRE.offset(1, 0), Pose::default()));
        game.send(Strike { attacker: hero, victim: rat });
        game.send(Strike { attacker: rat, victim: hero });
        game.run(react);
        let [hero, rat] = [hero, rat].map(|it| game.get::<Pose>(it).unwrap());
        assert_eq!(hero.sprite(&HERO_LOOK), (Sprite::HeroStriking, Some(0)));
        assert_eq!((rat.swing(), rat.faces_west), (None, true));
    }
}
