//! What is shown around and above the dungeon.

use dungeon::components::{Health, Hero, Pack, Wounds};
use dungeon::grid::Tile;
use dungeon::resources::{Fate, Log, Map, Round, Seen, Tone, Vision};
use dungeon::sprite::Sprite;
use dungeon::view::uv;
use dungeon::{Game, Result};
use ecs::prelude::*;
use ecs::state::State;
use egui::{
    Align2, Color32, FontId, Frame, Grid, Margin, Mesh, Painter, Panel, Pos2, Rect, RichText,
    ScrollArea, Stroke, StrokeKind, TextureId, Ui, Vec2, vec2,
};

const INK: Color32 = Color32::from_rgb(222, 216, 228);
const FAINT: Color32 = Color32::from_rgb(132, 126, 152);
const GOLD: Color32 = Color32::from_rgb(250, 200, 96);
const RED: Color32 = Color32::from_rgb(244, 104, 96);
const GREEN: Color32 = Color32::from_rgb(144, 216, 128);
const SLATE: Color32 = Color32::from_rgb(58, 53, 80);
const NIGHT: Color32 = Color32::from_rgb(17, 15, 26);

/// The frame of the journal.
pub const PANEL: Frame =
    Frame { fill: NIGHT, inner_margin: Margin::symmetric(18, 12), ..Frame::NONE };

const KEYS: [[(&str, &str); 2]; 5] = [
    [("Arrows", "move, bump  "), ("U", "undo")],
    [("Space", "wait"), ("F5", "save")],
    [("F", "fireball"), ("F9", "load")],
    [("Q", "drink"), ("F2", "new game")],
    [("", ""), ("F1", "inspector")],
];

fn text(text: &str, colour: Color32) -> RichText {
    RichText::new(text).font(FontId::monospace(14.0)).color(colour)
}

/// Text that can be read on any background.
pub fn outlined(painter: &Painter, at: Pos2, text: &str, size: f32, colour: Color32) {
    let shade = Color32::from_black_alpha(colour.a());
    let outline = [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT].map(|way| (way * 2.0, shade));
    for (shift, colour) in outline.into_iter().chain([(Vec2::ZERO, colour), (Vec2::X, colour)]) {
        painter.text(at + shift, Align2::CENTER_CENTER, text, FontId::monospace(size), colour);
    }
}

/// The log, and beside it the keys.
pub fn journal(ui: &mut Ui, game: &Game) {
    Panel::right("keys").exact_size(350.0).resizable(false).frame(PANEL).show(ui, |ui| {
        Grid::new("keys").spacing([12.0, 5.0]).min_col_width(0.0).show(ui, |ui| {
            for row in KEYS {
                for (key, meaning) in row {
                    ui.label(text(key, GOLD));
                    ui.label(text(meaning, FAINT));
                }
                ui.end_row();
            }
        });
    });
    let lines = &game.resource::<Log>().0;
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for (age, (tone, line)) in lines.iter().rev().take(60).enumerate().rev() {
            let colour = match tone {
                Tone::Plain => INK,
                Tone::Good => GREEN,
                Tone::Bad => RED,
                Tone::Speech => GOLD,
            };
            ui.label(text(line, colour.gamma_multiply((1.0 - 0.09 * age as f32).max(0.5))));
        }
    });
}

/// The hero's state, the map so far and, at the end, the verdict.
pub fn overlay(ui: &Ui, game: &Game, sheet: TextureId) {
    let (painter, area) = (ui.painter(), ui.max_rect());
    status(painter, area.min + Vec2::splat(14.0), game, sheet);
    minimap(painter, area.right_top() + vec2(-14.0, 14.0), game);

    let (headline, colour, advice) = match game.resource::<State<Fate>>().get() {
        None | Some(Fate::Open) => return,
        Some(Fate::Won) => ("THE CROWN IS YOURS", GOLD, "F2 starts a new game"),
        Some(Fate::Lost) => ("YOU HAVE FALLEN", RED, "U takes back a turn, F2 starts a new game"),
    };
    let band = Rect::from_center_size(area.lerp_inside(vec2(0.5, 0.78)), vec2(area.width(), 116.0));
    painter.rect_filled(band, 0.0, NIGHT.gamma_multiply(0.9));
    for edge in [band.top(), band.bottom()] {
        painter.hline(band.x_range(), edge, Stroke::new(2.0, colour));
    }
    outlined(painter, band.center() - vec2(0.0, 16.0), headline, 40.0, colour);
    let footnote = format!("{} turns. {advice}.", game.resource::<Round>().0);
    let at = band.center() + vec2(0.0, 28.0);
    painter.text(at, Align2::CENTER_CENTER, footnote, FontId::monospace(15.0), INK);
}

fn card(painter: &Painter, area: Rect) {
    let fill = NIGHT.gamma_multiply(0.92);
    painter.rect(area, 6.0, fill, Stroke::new(1.0, SLATE), StrokeKind::Inside);
}

fn status(painter: &Painter, corner: Pos2, game: &Game, sheet: TextureId) {
    let heroes = game.query_filtered_ref::<(Option<&Health>, &Wounds, &Pack), With<Hero>>();
    let Ok((Some(&Health(health)), wounds, pack)) = heroes.single() else { return };
    let icon = |sprite, at: Pos2, tint| {
        painter.image(sheet, Rect::from_min_size(at, Vec2::splat(32.0)), uv(sprite, 0), tint);
    };
    card(painter, Rect::from_min_size(corner, vec2(300.0, 88.0)));

    let life = health.saturating_sub(wounds.0);
    let bar = Rect::from_min_size(corner + vec2(46.0, 14.0), vec2(240.0, 20.0));
    let share = f32::from(life) / f32::from(health.max(1));
    icon(Sprite::Heart, corner + vec2(8.0, 8.0), Color32::WHITE);
    painter.rect_filled(bar, 3.0, SLATE);
    painter.rect_filled(
        bar.split_left_right_at_fraction(share).0,
        3.0,
        Color32::from_rgb(196, 52, 64),
    );
    let font = FontId::monospace(15.0);
    painter.text(
        bar.center(),
        Align2::CENTER_CENTER,
        format!("{life} / {health}"),
        font.clone(),
        INK,
    );

    let slots = [
        (Sprite::Potion, pack.potions),
        (Sprite::Scroll, pack.scrolls),
        (Sprite::Key, pack.keys),
        (Sprite::Sword, pack.might),
        (Sprite::Shield, pack.armour),
    ];
    for (slot, (sprite, count)) in slots.into_iter().enumerate() {
        let at = corner + vec2(8.0 + 57.0 * slot as f32, 46.0);
        let tint = Color32::WHITE.gamma_multiply(if count > 0 { 1.0 } else { 0.3 });
        icon(sprite, at, tint);
        painter.text(at + vec2(34.0, 17.0), Align2::LEFT_CENTER, count, font.clone(), INK * tint);
    }
}

fn minimap(painter: &Painter, corner: Pos2, game: &Game) {
    const DOT: f32 = 4.0;
    let (map, vision) = (game.resource::<Map>(), game.resource::<Vision>());
    let dot = |tile: Tile| {
        Rect::from_min_size(Pos2::new(tile.x.into(), tile.y.into()) * DOT, Vec2::splat(DOT))
    };
    let mut dots = Mesh::default();
    for (tile, seen) in
        vision.0.iter().filter(|&(tile, seen)| seen > Seen::Never && map.is_open(tile))
    {
        dots.add_colored_rect(dot(tile), if seen == Seen::Now { FAINT } else { SLATE });
    }
    for (&tile, hero) in game.query_filtered_ref::<(&Tile, Option<&Hero>), With<Health>>() {
        if vision.0.get(tile) == Seen::Now {
            dots.add_colored_rect(dot(tile), if hero.is_some() { GOLD } else { RED });
        }
    }
    let bounds =
        map.0.iter().fold(dot(Tile::default()), |bounds, (tile, _)| bounds | dot(tile)).expand(4.0);
    let shift = corner - bounds.right_top();
    card(painter, bounds.translate(shift));
    dots.translate(shift);
    painter.add(dots);
}

/// A passing word on a save, a reload or an error.
pub struct Notice {
    text: String,
    colour: Color32,
    until: f64,
}

impl Notice {
    pub fn new(outcome: Result<&str>, now: f64) -> Self {
        match outcome {
            Ok(word) => Self { text: word.into(), colour: GREEN, until: now + 2.0 },
            Err(error) => Self { text: error.to_string(), colour: RED, until: now + 12.0 },
        }
    }

    pub fn show(&self, ui: &Ui, now: f64) {
        if now < self.until {
            let (painter, area) = (ui.painter(), ui.max_rect().shrink(26.0));
            let words = painter.layout(
                self.text.clone(),
                FontId::monospace(14.0),
                self.colour,
                area.width(),
            );
            let place = Align2::CENTER_BOTTOM.align_size_within_rect(words.size(), area);
            card(painter, place.expand(10.0));
            painter.galley(place.min, words, self.colour);
        }
    }
}
