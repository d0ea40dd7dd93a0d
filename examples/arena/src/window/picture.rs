//! Draws the arena. Nearly all of it is one mesh of glowing spots.

use ecs::prelude::*;
use ecs::time::FixedTime;
use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind,
    TextureHandle, TextureOptions, pos2,
};
use glam::Vec2;

use crate::game::*;
use crate::online::SIGHT;
use crate::ships::{BLAST_RADIUS, BLAST_STEPS};

pub const OWN: Color32 = Color32::from_rgb(90, 230, 255);
const ALLY: Color32 = Color32::from_rgb(130, 255, 150);
pub const NIGHT: Color32 = Color32::from_rgb(7, 8, 20);
pub const LINES: Color32 = Color32::from_rgb(20, 25, 52);

pub struct Camera {
    glow: TextureHandle,
    /// What is in the middle of the screen.
    focus: Vec2,
}

impl Camera {
    pub fn new(context: &Context) -> Self {
        let pixel = |number: usize| {
            let from_middle = (Vec2::new((number % 64) as f32, (number / 64) as f32) - 31.5) / 32.0;
            let light = (1.0 - from_middle.length()).max(0.0).powi(2) * 2.5;
            Color32::from_white_alpha((light * 255.0) as u8)
        };
        let image = ColorImage::new([64, 64], (0..64 * 64).map(pixel).collect());
        let glow = context.load_texture("glow", image, TextureOptions::LINEAR);
        Self { glow, focus: Vec2::splat(SIDE / 2.0) }
    }

    pub fn draw(&mut self, painter: &Painter, area: Rect, arena: &Arena, own: Option<Entity>) {
        // Each thing is drawn between its last two positions. Online, what belongs to others comes
        // without a velocity, and the client has interpolated it.
        let lag = 1.0 - arena.resource::<FixedTime>().fraction();
        let pace = |velocity: Option<&Velocity>| velocity.map_or(Vec2::ZERO, |it| it.0);
        let place = |at: &Position, velocity: Option<&Velocity>| at.0 - pace(velocity) * lag;
        let followed = own.and_then(|ship| Some(place(arena.get(ship)?, arena.get(ship))));
        self.focus = followed.unwrap_or(self.focus);
        let zoom = (Vec2::new(area.width(), area.height()) / 2.0 / SIGHT).max_element();
        let screen =
            |at: Vec2| area.center() + egui::Vec2::from(((at - self.focus) * zoom).to_array());

        painter.rect_filled(area, 0, NIGHT);
        let field = Rect::from_min_max(screen(Vec2::ZERO), screen(Vec2::splat(SIDE)));
        for line in (0..=32).map(|line| screen(Vec2::splat(line as f32 * SIDE / 32.0))) {
            painter.vline(line.x, field.y_range(), Stroke::new(1.0, LINES));
            painter.hline(field.x_range(), line.y, Stroke::new(1.0, LINES));
        }
        painter.rect_stroke(field, 0, Stroke::new(3.0, OWN), StrokeKind::Outside);

        let mut mesh = Mesh::with_texture(self.glow.id());
        // A spot is drawn out along `streak`, and its light adds to what is there.
        let mut spot = |at: Vec2, radius: f32, streak: Vec2, colour: Color32| {
            if !area.expand(radius * zoom).contains(screen(at)) {
                return;
            }
            let ahead = streak.normalize_or(Vec2::X) * radius;
            let (first, color) = (mesh.vertices.len() as u32, colour.additive());
            mesh.vertices.extend([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(u, v)| {
                let corner = (ahead + streak) * (2.0 * u - 1.0) + ahead.perp() * (2.0 * v - 1.0);
                Vertex { pos: screen(at + corner), uv: pos2(u, v), color }
            }));
            mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        };
        arena.query_ref::<(&Position, Option<&Velocity>, &Look)>().for_each(
            |(at, velocity, look)| {
                let [red, green, blue] = look.colour;
                let colour = Color32::from_rgb(red, green, blue);
                spot(place(at, velocity), look.radius.into(), pace(velocity) * 3.0, colour);
            },
        );
        for (at, velocity, _) in arena.query_ref::<(&Position, Option<&Velocity>, &Shell)>().iter()
        {
            spot(place(at, velocity), 7.0, pace(velocity) * 1.4, Color32::from_rgb(170, 240, 255));
        }
        for (at, blast) in arena.query_ref::<(&Position, &Blast)>().iter() {
            let left = (1.0 - f32::from(blast.age) / f32::from(BLAST_STEPS)).max(0.0);
            let radius = BLAST_RADIUS * (1.0 - 0.7 * left * left);
            spot(
                at.0,
                radius * 1.7,
                Vec2::ZERO,
                Color32::from_rgb(255, 190, 120).gamma_multiply(left * left),
            );
            painter.circle_stroke(
                screen(at.0),
                radius * zoom,
                Stroke::new(2.0, OWN.gamma_multiply(left * 0.6)),
            );
        }
        let ships = arena.query_ref::<(Entity, &Position, Option<&Velocity>, &Ship)>();
        for (_, at, velocity, _) in ships.iter() {
            spot(place(at, velocity), 90.0, Vec2::ZERO, OWN.gamma_multiply(0.15));
            spot(place(at, velocity) - pace(velocity) * 7.0, 10.0, pace(velocity) * 7.0, OWN);
        }
        painter.add(mesh);

        for (entity, at, velocity, ship) in ships.iter() {
            let stroke = Stroke::new(2.0, if Some(entity) == own { OWN } else { ALLY });
            let corner = |(x, y)| screen(place(at, velocity) + ship.aim.rotate(Vec2::new(x, y)));
            let hull = [(20.0, 0.0), (-8.0, 19.0), (-15.0, 0.0), (-8.0, -19.0)].map(corner);
            painter.add(Shape::convex_polygon(hull.into(), LINES, stroke));
            for turret in arena.related::<ChildOf>(entity) {
                let Some(at) = arena.get(turret).map(|at| place(at, arena.get(turret))) else {
                    continue;
                };
                let barrel: [Pos2; 2] = [at, at + ship.aim * 13.0].map(screen);
                painter.line_segment(barrel, Stroke::new(3.0, Color32::WHITE));
                painter.circle(barrel[0], 5.0 * zoom, NIGHT, stroke);
            }
        }
    }
}
