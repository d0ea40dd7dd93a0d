//! Following the hero.

use ecs::prelude::*;
use egui::{Pos2, Rect};

use super::animation::Pose;
use super::{Canvas, Clock};
use crate::components::Hero;

/// The centre of the picture, once there has been one.
#[derive(Default)]
pub struct Camera(Option<Pos2>);

/// Eases towards the hero, and tells the canvas what it shows.
pub fn follow(
    pose: &Pose,
    _: With<Hero>,
    clock: Res<Clock>,
    mut camera: ResMut<Camera>,
    mut canvas: RunContext<Canvas>,
) {
    let centre = camera.0.map_or(pose.at, |last| last.lerp(pose.at, clock.ease(6.0)));
    camera.0 = Some(centre);
    canvas.view = Rect::from_center_size(centre, canvas.size);
}

#[cfg(test)]
mod tests {
    use egui::{TextureId, pos2, vec2};

    use super::*;
    use crate::Game;

    #[test]
    fn it_starts_on_the_hero_then_trails_and_catches_up() {
        let mut game = Game::new();
        let mut canvas = Canvas::new(vec2(4.0, 2.0), TextureId::default());
        let hero = game.spawn((Hero, Pose::default()));
        let mut centre_after = |game: &mut Game, delta| {
            game.resource_mut::<Clock>().tick(delta);
            game.run_with(follow, &mut canvas);
            canvas.view.center()
        };
        assert_eq!(centre_after(&mut game, 0.0), Pos2::ZERO);
        game.get_mut::<Pose>(hero).unwrap().at = pos2(8.0, 0.0);
        assert!((1.0..7.0).contains(&centre_after(&mut game, 0.1).x));
        assert_eq!(centre_after(&mut game, 10.0), pos2(8.0, 0.0));
    }
}
