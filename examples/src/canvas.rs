//! Drawing with light, and saving it as a PNG.

use std::f32::consts::TAU;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

const BACKGROUND: Vec3 = Vec3::new(0.002, 0.003, 0.008);

/// A colour from a cycle of hues, which repeats whenever `turns` grows by 1.
pub fn rainbow(turns: f32) -> Vec3 {
    let wave = Vec3::new(0.0, 1.0, 2.0).map(|third| ((turns - third / 3.0) * TAU).cos());
    (0.55 + 0.45 * wave).powf(2.2)
}

/// A picture of a scene whose origin is at the bottom left. Light that falls on a pixel adds up.
#[derive(Debug)]
pub struct Canvas {
    width: usize,
    height: usize,
    pixels_per_unit: f32,
    /// Linear RGB, from the bottom row up.
    light: Vec<Vec3>,
}

impl Canvas {
    /// A dark picture, `width` pixels wide, of a scene of this size.
    pub fn new(scene: Vec2, width: usize) -> Self {
        let pixels_per_unit = width as f32 / scene.x;
        let height = (scene.y * pixels_per_unit).round() as usize;
        Self { width, height, pixels_per_unit, light: vec![BACKGROUND; width * height] }
    }

    /// Adds a disc with a smooth edge. What lies outside the scene is cut off.
    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Vec3) {
        let (centre, reach) = (centre * self.pixels_per_unit, radius * self.pixels_per_unit + 0.5);
        let (low, high) = (centre - reach, (centre + reach).ceil());
        for y in low.y as usize..self.height.min(high.y as usize) {
            for x in low.x as usize..self.width.min(high.x as usize) {
                let distance = centre.distance(Vec2::new(x as f32, y as f32) + 0.5);
                self.light[y * self.width + x] += colour * (reach - distance).clamp(0.0, 1.0);
            }
        }
    }

    fn encode(&self, output: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(output, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let from_top = self.light.chunks(self.width).rev().flatten();
        let bytes: Vec<u8> = from_top.flat_map(|light| light.to_array().map(expose)).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()
    }
}

/// Bright light fades into white, as on film, instead of clipping.
fn expose(light: f32) -> u8 {
    ((1.0 - (-light).exp()).powf(1.0 / 2.2) * 255.0).round() as u8
}

/// Where a picture will go. It is opened first, so that a bad path is reported before a long run.
#[derive(Debug)]
pub struct PngFile {
    path: PathBuf,
    file: File,
}

impl PngFile {
    /// Opens or creates the file. What it holds stays until [`save`](Self::save).
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(path);
        Ok(Self { path: path.to_owned(), file: file.map_err(|error| cannot_write(path, error))? })
    }

    /// Replaces what the file holds with the picture.
    pub fn save(self, canvas: &Canvas) -> io::Result<()> {
        let write = || {
            if self.file.metadata()?.is_file() {
                self.file.set_len(0)?;
            }
            Ok(canvas.encode(&self.file)?)
        };
        write().map_err(|error| cannot_write(&self.path, error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_at_the_origin_lights_the_bottom_left() {
        let mut canvas = Canvas::new(Vec2::new(8.0, 4.0), 8);
        canvas.disc(Vec2::ZERO, 1.5, Vec3::X * 100.0);
        canvas.disc(Vec2::splat(50.0), 1.5, Vec3::ONE);
        let mut file = Vec::new();
        canvas.encode(&mut file).unwrap();

        let mut pixels = [0; 8 * 4 * 3];
        let mut reader = png::Decoder::new(io::Cursor::new(file)).read_info().unwrap();
        reader.next_frame(&mut pixels).unwrap();
        let red = |column: usize, row: usize| pixels[(row * 8 + column) * 3];
        assert_eq!(red(0, 3), 255);
        assert_eq!([red(0, 0), red(7, 0), red(7, 3)], [expose(BACKGROUND.x); 3]);
    }

    #[test]
    fn a_bad_path_is_named() {
        let error = PngFile::open(Path::new("no/such/folder.png")).unwrap_err();
        assert!(error.to_string().starts_with("cannot write no/such/folder.png: "));
    }
}
