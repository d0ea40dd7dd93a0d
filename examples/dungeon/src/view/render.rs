//! Drawing, one system to a layer, back to front.

use ecs::prelude::*;
use egui::{Color32, Pos2, Rect, Vec2, vec2};

use super::animation::Pose;
use super::effects::{Effects, Kind};
use super::lighting::{self, Lightmap};
use super::{Canvas, Clock, Label, centre, scatter, tile_at, uv};
use crate::components::{
    Actor, Health, Hero, Item, Light, Look, Pack, Quarry, Solid, Spent, Wounds,
};
use crate::grid::Tile;
use crate::resources::{Map, Seen, Terrain, Vision};
use crate::sprite::Sprite;

/// A pixel of the sheet.
const PIXEL: f32 = 1.0 / Sprite::SIDE as f32;
const WALL_TOP: Color32 = Color32::from_rgb(30, 27, 42);
const WALL_RIM: Color32 = Color32::from_rgb(150, 144, 166);
const TRIM: Color32 = Color32::from_rgb(226, 170, 72);
const EMBER: Color32 = Color32::from_rgb(255, 140, 40);
const SIDES: [(i16, i16); 4] = [(0, -1), (-1, 0), (0, 1), (1, 0)];

fn cell(at: Pos2) -> Rect {
    Rect::from_center_size(at, Vec2::splat(1.0))
}

/// The strip of a tile that borders on a neighbour, which may be a diagonal one.
fn border(tile: Tile, (x, y): (i16, i16), width: f32) -> Rect {
    let area = cell(centre(tile));
    area.intersect(area.translate(vec2(x.into(), y.into()) * (1.0 - width)))
}

/// Draws floors and walls. A wall shows its face where there is floor in front, or else its top.
pub fn terrain(
    (map, vision): (Res<Map>, Res<Vision>),
    light: Res<Lightmap>,
    clock: Res<Clock>,
    mut canvas: RunContext<Canvas>,
) {
    let light = &*light;
    let lit = |colour: Color32| move |corner| colour * light.at(corner);
    let is_top = |tile: Tile| !map.is_open(tile) && !map.is_open(tile.offset(0, 1));
    let view = canvas.view.expand(1.0);
    let known =
        vision.0.iter().filter(|&(tile, seen)| seen > Seen::Never && view.contains(centre(tile)));
    for (tile, _) in known {
        let (area, terrain, luck) = (cell(centre(tile)), map.0.get(tile), scatter(tile));
        let beside = |(x, y)| tile.offset(x, y);
        if is_top(tile) {
            canvas.fill(area, lit(WALL_TOP));
            let around = Tile::default().square(1).map(|side| (side.x, side.y));
            for side in around.filter(|&side| !is_top(beside(side))) {
                if vision.0.get(beside(side)) > Seen::Never {
                    canvas.fill(border(tile, side, 3.0 * PIXEL), lit(WALL_RIM));
                }
            }
            continue;
        }
        let frame = match terrain {
            Terrain::Wall => uv(Sprite::Wall, luck),
            Terrain::Floor if luck < 36 => uv(Sprite::Rubble, luck),
            Terrain::Floor => uv(Sprite::Floor, luck),
            Terrain::Carpet => uv(Sprite::Carpet, 0),
            Terrain::Water => uv(Sprite::Water, clock.frame(3.0, luck)),
        };
        canvas.quad(area, frame, lit(Color32::WHITE));
        if terrain == Terrain::Wall {
            canvas.fill(border(tile, (0, -1), 2.0 * PIXEL), lit(WALL_RIM));
            continue;
        }
        for side in SIDES.into_iter().filter(|&side| map.0.get(beside(side)) != terrain) {
            match terrain {
                Terrain::Carpet => canvas.fill(border(tile, side, PIXEL), lit(TRIM)),
                Terrain::Water => canvas.fill(border(tile, side, PIXEL), lit(WALL_RIM)),
                _ => {}
            }
            if !map.is_open(beside(side)) {
                let shadow = border(tile, side, if side.1 < 0 { 0.5 } else { 0.25 });
                let wall = cell(centre(beside(side))).expand(PIXEL);
                let depth = |corner| if wall.contains(corner) { 120 } else { 0 };
                canvas.fill(shadow, |corner| Color32::from_black_alpha(depth(corner)));
            }
        }
    }
}

/// Marks the corners of the square that a fireball would burn.
pub fn target(quarry: &Quarry, pack: &Pack, _: With<Hero>, mut canvas: RunContext<Canvas>) {
    if pack.scrolls == 0 {
        return;
    }
    let area = cell(centre(quarry.0)).expand(1.0);
    canvas.fill(area, |_| EMBER.gamma_multiply(0.1));
    for corner in [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()] {
        for arm in [vec2(5.0, 1.0), vec2(1.0, 5.0)] {
            let end = corner + (area.center() - corner) / 1.5 * arm * PIXEL;
            canvas.fill(Rect::from_two_pos(corner, end), |_| Color32::LIGHT_YELLOW);
        }
    }
}

/// What the picture of a thing depends on.
#[derive(QueryData)]
pub struct Figure<'w> {
    entity: Entity,
    tile: &'w Tile,
    look: &'w Look,
    pose: &'w Pose,
    life: Option<(&'w Health, &'w Wounds, Option<&'w Hero>)>,
    actor: Option<&'w Actor>,
    item: Option<&'w Item>,
    glow: Option<&'w Light>,
    solid: Option<&'w Solid>,
    spent: Option<&'w Spent>,
}

/// Draws what stands on the map. Furniture is remembered, but actors show only while in view.
pub fn things(
    figures: Query<Figure>,
    vision: Res<Vision>,
    light: Res<Lightmap>,
    clock: Res<Clock>,
    mut canvas: RunContext<Canvas>,
) {
    let shown = figures.iter().filter(|figure| {
        vision.0.get(*figure.tile) >= if figure.actor.is_some() { Seen::Now } else { Seen::Before }
    });
    let mut shown: Vec<_> = shown.collect();
    shown.sort_by_key(|it| (it.solid.is_some(), it.item.is_some(), it.tile.y, it.actor.is_some()));

    for Figure { entity, tile: _, look, pose, life, actor, item, glow, solid, spent } in shown {
        let phase = entity.index() as usize;
        let (sprite, frame) = match spent.and(look.spent) {
            Some(sprite) if !pose.is_reeling() => (sprite, Some(phase)),
            _ => pose.sprite(look),
        };
        let rate = if pose.is_walking { 14.0 } else { 5.0 };
        let mut frame = uv(sprite, frame.unwrap_or(clock.frame(rate, phase)));
        if pose.faces_west {
            std::mem::swap(&mut frame.min.x, &mut frame.max.x);
        }

        let mut area = cell(pose.at + pose.displacement());
        let mut tint = light.at(pose.at);
        if solid.is_some() || item.is_some() {
            let shadow = Color32::from_black_alpha(210);
            canvas.blob(pose.at + vec2(0.0, 0.3), vec2(0.65, 0.28), shadow);
        }
        if actor.is_some() || item.is_some() {
            let bob = if item.is_some() { (clock.now * 3.0).sin() as f32 } else { 0.0 };
            area = area.translate(vec2(0.0, (bob - 3.0) * PIXEL));
            tint = tint.lerp_to_gamma(Color32::WHITE, 0.6);
        }
        if glow.is_some() && actor.is_none() {
            tint = tint.lerp_to_gamma(Color32::WHITE, 0.6);
        }
        canvas.quad(area, frame, |_| tint);
        if pose.flash() > 0.0 {
            canvas.quad(area, frame, |_| Color32::WHITE.gamma_multiply(pose.flash()).additive());
        }
        // The hero's bar is in the corner of the window.
        if let Some((health, wounds @ Wounds(1..), None)) = life {
            let above = area.center_top() - vec2(0.0, PIXEL);
            let mut bar = Rect::from_center_size(above, vec2(12.0, 1.0) * PIXEL);
            canvas.fill(bar.expand(PIXEL / 2.0), |_| Color32::from_black_alpha(220));
            bar.set_width(bar.width() * (1.0 - f32::from(wounds.0) / f32::from(health.0)).max(0.0));
            canvas.fill(bar, |_| Color32::from_rgb(232, 72, 72));
        }
    }
}

/// Draws the halo of a light that is in view.
pub fn glows(
    light: &Light,
    pose: &Pose,
    _: Without<Hero>,
    vision: Res<Vision>,
    clock: Res<Clock>,
    mut canvas: RunContext<Canvas>,
) {
    let tile = tile_at(pose.at);
    if vision.0.get(tile) == Seen::Now {
        let size = f32::from(light.radius) * 0.3 * lighting::flicker(&clock, tile);
        let colour = lighting::tint(lighting::colour(light) * 0.3).additive();
        canvas.blob(pose.at - vec2(0.0, 0.2), Vec2::splat(size), colour);
    }
}

/// Draws flames, slashes and floating text.
pub fn effects(effects: Res<Effects>, mut canvas: RunContext<Canvas>) {
    for (effect, progress) in effects.running() {
        let frame = |sprite| uv(sprite, (progress * Sprite::FRAMES as f32) as usize);
        match effect.kind {
            Kind::Text(ref text, colour) => canvas.labels.push(Label {
                at: effect.at - vec2(0.0, 0.7 + 0.6 * progress.sqrt()),
                text: text.clone(),
                colour: colour.gamma_multiply(1.0 - progress.powi(4)),
            }),
            Kind::Slash => canvas.quad(cell(effect.at), frame(Sprite::Slash), |_| Color32::WHITE),
            Kind::Missile { from } => {
                let at = from.lerp(effect.at, progress);
                canvas.blob(at, Vec2::splat(1.2), EMBER.gamma_multiply(0.6).additive());
                canvas.quad(cell(at), uv(Sprite::Flame, 0), |_| Color32::WHITE);
            }
            Kind::Flame => {
                let glow = EMBER.gamma_multiply(0.4 * (1.0 - progress)).additive();
                canvas.blob(effect.at, Vec2::splat(1.3), glow);
                canvas.quad(cell(effect.at), frame(Sprite::Flame), |_| Color32::WHITE);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::TextureId;

    use super::*;
    use crate::Game;
    use crate::events::News;
    use crate::rules::testing::{CENTRE, HERO_LOOK, room};

    /// What one system draws.
    macro_rules! drawn {
        ($system:ident, $game:expr) => {{
            let mut canvas = Canvas::new(Vec2::ZERO, TextureId::default());
            canvas.view = Rect::EVERYTHING;
            Game::run_with($game, $system, &mut canvas);
            canvas
        }};
    }

    fn shows(canvas: &Canvas, sprite: Sprite) -> bool {
        let row = uv(sprite, 0).y_range();
        canvas.mesh.vertices.iter().any(|vertex| row.contains(vertex.uv.y))
    }

    #[test]
    fn only_known_terrain_is_drawn() {
        let mut game = room();
        let wall = CENTRE.offset(0, -5);
        game.resource_mut::<Vision>().0.set(wall, Seen::Before);
        let canvas = drawn!(terrain, &mut game);
        assert!(shows(&canvas, Sprite::Wall));
        assert_eq!(canvas.mesh.calc_bounds(), cell(centre(wall)));
    }

    #[test]
    fn the_target_shows_while_there_is_a_scroll() {
        for (scrolls, area) in [(1, cell(centre(CENTRE)).expand(1.0)), (0, Rect::NOTHING)] {
            let mut game = Game::new();
            game.spawn((Hero, Quarry(CENTRE), Pack { scrolls, ..Pack::default() }));
            assert_eq!(drawn!(target, &mut game).mesh.calc_bounds(), area);
        }
    }

    #[test]
    fn furniture_is_remembered_but_actors_and_glows_are_not() {
        let mut game = Game::new();
        let look = Look { idle: Sprite::Brazier, ..HERO_LOOK };
        game.spawn((Tile::default(), Pose::default(), look, Light::default()));
        game.spawn((Tile::default(), Pose::default(), HERO_LOOK, Actor));
        let cases = [
            (Seen::Never, [false; 3]),
            (Seen::Before, [true, false, false]),
            (Seen::Now, [true; 3]),
        ];
        for (seen, expected) in cases {
            game.resource_mut::<Vision>().0.set(Tile::default(), seen);
            let (canvas, halos) = (drawn!(things, &mut game), drawn!(glows, &mut game).mesh);
            let found =
                [shows(&canvas, Sprite::Brazier), shows(&canvas, Sprite::Hero), !halos.is_empty()];
            assert_eq!(found, expected, "{seen:?}");
        }
    }

    #[test]
    fn a_blow_shows_a_slash_and_its_damage() {
        let mut game = Game::new();
        let victim = game.spawn(CENTRE);
        game.send(News::Hurt { attacker: victim, victim, damage: 7 });
        game.run(crate::view::effects::start);
        let canvas = drawn!(effects, &mut game);
        assert!(shows(&canvas, Sprite::Slash));
        assert!(canvas.labels.iter().map(|label| &label.text).eq(["7"]));
    }
}
