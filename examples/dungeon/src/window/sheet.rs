//! Loading the sprite sheet.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use dungeon::Result;
use dungeon::sprite::Sprite;
use egui::ColorImage;

/// Reads the sheet, which must have the layout of [`Sprite`].
pub fn load(path: &Path) -> Result<ColorImage> {
    let size = [Sprite::FRAMES, Sprite::ROWS].map(|count| count * Sprite::SIDE);
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let (width, height) = reader.info().size();
    if [width as usize, height as usize] != size
        || reader.output_color_type() != (png::ColorType::Rgba, png::BitDepth::Eight)
    {
        return Err(format!("expected {}×{} pixels of 8-bit RGBA", size[0], size[1]).into());
    }
    let mut pixels = vec![0; size[0] * size[1] * 4];
    reader.next_frame(&mut pixels)?;
    Ok(ColorImage::from_rgba_unmultiplied(size, &pixels))
}
