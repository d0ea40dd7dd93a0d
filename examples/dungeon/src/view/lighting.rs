//! Torchlight, shadow and the fog of memory.

use ecs::prelude::*;
use egui::{Color32, Pos2, Rgba, Vec2, vec2};

use super::animation::Pose;
use super::effects::{Effects, Kind};
use super::{Canvas, Clock, centre, scatter, tile_at};
use crate::components::Light;
use crate::grid::{Grid, Tile};
use crate::resources::{Map, Seen, Vision};

const REMEMBERED: Rgba = Rgba::from_rgb(0.20, 0.22, 0.36);
const AMBIENT: Rgba = Rgba::from_rgb(0.38, 0.40, 0.54);
const FIRE: Light = Light { colour: [0.9, 0.45, 0.1], radius: 4 };

/// The light on each tile, as a factor for the colours of the sheet.
#[derive(Default)]
pub struct Lightmap(Grid<Rgba>);

impl Lightmap {
    /// The light at any point, blended from the four nearest tiles.
    pub fn at(&self, place: Pos2) -> Color32 {
        let first = tile_at(place - Vec2::splat(0.5));
        let blend = place - centre(first);
        let row = |y| {
            egui::lerp(self.0.get(first.offset(0, y))..=self.0.get(first.offset(1, y)), blend.x)
        };
        tint(egui::lerp(row(0)..=row(1), blend.y))
    }
}

/// A colour of these very factors, without the gamma curve of `Color32::from`. Too bright a light
/// keeps its hue.
pub fn tint(light: Rgba) -> Color32 {
    let peak = light.r().max(light.g()).max(light.b()).max(1.0);
    let [red, green, blue, _] = light.to_array().map(|factor| (factor / peak * 255.0) as u8);
    Color32::from_rgb(red, green, blue)
}

/// The colour of a light.
pub fn colour(&Light { colour: [red, green, blue], .. }: &Light) -> Rgba {
    Rgba::from_rgb(red, green, blue)
}

/// A factor near 1 that wavers like a flame, differently on each tile.
pub fn flicker(clock: &Clock, tile: Tile) -> f32 {
    let time = clock.now + scatter(tile) as f64;
    (1.0 + 0.05 * (time * 9.0).sin() + 0.04 * (time * 23.0).sin()) as f32
}

/// Eases the light on each tile towards what falls on it now.
pub fn shine(
    lights: Query<(&Light, &Pose, &Tile)>,
    effects: Res<Effects>,
    (map, vision): (Res<Map>, Res<Vision>),
    clock: Res<Clock>,
    canvas: RunContext<Canvas>,
    mut lightmap: ResMut<Lightmap>,
) {
    let lamps = lights.iter().map(|(light, pose, &tile)| {
        // A torch on a wall burns in front of it.
        let at = if map.is_open(tile) { pose.at } else { pose.at + vec2(0.0, 0.6) };
        (light, at, flicker(&clock, tile))
    });
    let flames = effects.running().filter(|(effect, _)| effect.kind == Kind::Flame);
    let flames = flames.map(|(effect, progress)| (&FIRE, effect.at, 0.4 * (1.0 - progress)));
    let sources = lamps.chain(flames).filter(|(_, at, _)| canvas.view.expand(6.0).contains(*at));
    let sources: Vec<_> = sources.collect();

    for (tile, seen) in vision.0.iter() {
        let goal = match seen {
            Seen::Never => Rgba::BLACK,
            Seen::Before => REMEMBERED,
            Seen::Now => sources.iter().fold(AMBIENT, |sum, &(light, at, strength)| {
                let nearness = 1.0 - at.distance(centre(tile)) / f32::from(light.radius);
                let reaches = nearness > 0.0 && tile_at(at).sees(tile, |it| map.is_open(it));
                if reaches { sum + colour(light) * (strength * nearness.powf(1.4)) } else { sum }
            }),
        };
        let eased = egui::lerp(lightmap.0.get(tile)..=goal, clock.ease(14.0));
        lightmap.0.set(tile, eased);
    }
}

#[cfg(test)]
mod tests {
    use egui::{Rect, TextureId};

    use super::*;
    use crate::resources::Terrain;
    use crate::rules::testing::{CENTRE, room};

    #[test]
    fn light_fades_with_distance_and_stops_at_walls() {
        let mut game = room();
        game.resource_mut::<Map>().0.set(CENTRE.offset(-1, 0), Terrain::Wall);
        for x in -2..=2 {
            game.resource_mut::<Vision>().0.set(CENTRE.offset(x, 0), Seen::Now);
        }
        let mut pose = Pose::default();
        pose.at = centre(CENTRE);
        game.spawn((FIRE, pose, CENTRE));
        game.resource_mut::<Clock>().tick(10.0);
        let canvas = Canvas::new(Vec2::ZERO, TextureId::default());
        game.run_with(shine, &mut Canvas { view: Rect::EVERYTHING, ..canvas });

        let red = |x| game.resource::<Lightmap>().at(centre(CENTRE.offset(x, 0))).r();
        assert!(red(1) > red(2) && red(2) > red(-2));
        assert_eq!((red(-2), red(3)), (tint(AMBIENT).r(), 0));
    }
}
