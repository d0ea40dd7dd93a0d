//! What the view draws on.

use egui::epaint::Vertex;
use egui::{Color32, Mesh, Pos2, Rect, TextureId, Vec2, pos2, vec2};

use crate::sprite::Sprite;

/// A picture in the making, in tiles. The window scales it and puts it on the screen.
pub struct Canvas {
    /// How much the window has room for.
    pub size: Vec2,
    /// The part of the dungeon that is shown.
    pub view: Rect,
    /// Triangles that are textured from the sprite sheet, back to front.
    pub mesh: Mesh,
    /// Text that floats above them.
    pub labels: Vec<Label>,
}

/// A floating word or number.
pub struct Label {
    /// Its centre.
    pub at: Pos2,
    /// What it says.
    pub text: String,
    /// Its colour.
    pub colour: Color32,
}

/// Where a frame is on the sheet. Frame numbers wrap round.
pub fn uv(sprite: Sprite, frame: usize) -> Rect {
    let size = vec2(1.0 / Sprite::FRAMES as f32, 1.0 / Sprite::ROWS as f32);
    let min = pos2((frame % Sprite::FRAMES) as f32 * size.x, f32::from(sprite as u8) * size.y);
    // Rounding must never reach into the next frame.
    Rect::from_min_size(min, size).shrink2(size / 1024.0)
}

impl Canvas {
    /// An empty picture of this size.
    pub fn new(size: Vec2, sheet: TextureId) -> Self {
        Self { size, view: Rect::ZERO, mesh: Mesh::with_texture(sheet), labels: Vec::new() }
    }

    /// Draws a part of the sheet, with a tint for each corner.
    pub(super) fn quad(&mut self, area: Rect, uv: Rect, tint: impl Fn(Pos2) -> Color32) {
        let first = self.mesh.vertices.len() as u32;
        for corner in [Rect::left_top, Rect::right_top, Rect::left_bottom, Rect::right_bottom] {
            let pos = corner(&area);
            self.mesh.vertices.push(Vertex { pos, uv: corner(&uv), color: tint(pos) });
        }
        self.mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|index| first + index));
    }

    /// Fills a rectangle, with a colour for each corner.
    pub(super) fn fill(&mut self, area: Rect, colour: impl Fn(Pos2) -> Color32) {
        self.quad(area, uv(Sprite::Blank, 0), colour);
    }

    /// Draws an ellipse that fades towards its rim.
    pub(super) fn blob(&mut self, at: Pos2, radius: Vec2, colour: Color32) {
        const SPOKES: u32 = 20;
        let (hub, uv) = (self.mesh.vertices.len() as u32, uv(Sprite::Blank, 0).center());
        self.mesh.vertices.push(Vertex { pos: at, uv, color: colour });
        for spoke in 0..SPOKES {
            let pos =
                at + radius * Vec2::angled(std::f32::consts::TAU * spoke as f32 / SPOKES as f32);
            self.mesh.vertices.push(Vertex { pos, uv, color: Color32::TRANSPARENT });
            self.mesh.add_triangle(hub, hub + 1 + spoke, hub + 1 + (spoke + 1) % SPOKES);
        }
    }
}
