//! What lies over the picture: figures, the hull, a map and banners.

use ecs::prelude::*;
use egui::{Align2, Color32, FontId, Mesh, Painter, Rect, Stroke, StrokeKind, vec2};

use super::picture::{LINES, NIGHT, OWN};
use crate::game::*;
use crate::ships::HULL;

fn plate(painter: &Painter, area: Rect) {
    painter.rect(area, 6, NIGHT.gamma_multiply(0.88), Stroke::new(1.5, LINES), StrokeKind::Outside);
}

pub fn status(painter: &Painter, area: Rect, arena: &Arena, hull: Option<u16>, frame_time: f32) {
    let area = area.shrink(16.0);
    let enemies = arena.query_ref::<(&Position, &Look)>();
    let (kills, milliseconds) = (arena.resource::<Kills>().0, frame_time * 1e3);
    let text =
        format!("{kills:>7} kills\n{:>7} enemies\n{milliseconds:>7.1} ms a frame", enemies.count());
    plate(painter, Rect::from_min_size(area.min, vec2(190.0, 74.0)));
    painter.text(
        area.min + vec2(10.0, 10.0),
        Align2::LEFT_TOP,
        text,
        FontId::monospace(15.0),
        Color32::WHITE,
    );

    if let Some(hull) = hull {
        let mut bar =
            Rect::from_center_size(area.center_bottom() - vec2(0.0, 6.0), vec2(320.0, 8.0));
        plate(painter, bar.expand(4.0));
        bar.set_width(bar.width() * f32::from(hull) / f32::from(HULL));
        painter.rect_filled(bar, 3, if hull > HULL / 4 { OWN } else { Color32::RED });
    }

    let map = Rect::from_min_size(area.right_top() - vec2(150.0, 0.0), vec2(150.0, 150.0));
    let on_map = |at: &Position| map.lerp_inside((at.0 / SIDE).to_array());
    plate(painter, map);
    let mut dots = Mesh::default();
    for (at, &Look { colour: [red, green, blue], .. }) in enemies.iter().step_by(8) {
        let colour = Color32::from_rgb_additive(red / 3, green / 3, blue / 3);
        dots.add_colored_rect(Rect::from_center_size(on_map(at), vec2(1.5, 1.5)), colour);
    }
    painter.add(dots);
    for ship in arena.query_filtered_ref::<&Position, With<Ship>>().iter() {
        painter.circle_filled(on_map(ship), 2.5, OWN);
    }
}

pub fn banner(painter: &Painter, area: Rect, title: &str, text: &str) {
    let mut job = egui::text::LayoutJob::simple(
        text.into(),
        FontId::proportional(19.0),
        Color32::WHITE,
        460.0,
    );
    job.halign = egui::Align::Center;
    let text = painter.layout_job(job);
    let area = Rect::from_center_size(area.center(), vec2(520.0, 140.0 + text.size().y));
    plate(painter, area);
    painter.text(
        area.center_top() + vec2(0.0, 24.0),
        Align2::CENTER_TOP,
        title,
        FontId::monospace(64.0),
        OWN,
    );
    painter.galley(area.center_top() + vec2(0.0, 112.0), text, Color32::WHITE);
}
