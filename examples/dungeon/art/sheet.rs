//! Draws `assets/sprites.png` from `art/sprites.txt`: `cargo run -p dungeon --example sheet`.

use std::collections::BTreeMap;

use dungeon::Result;
use dungeon::sprite::Sprite;
use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/art/sprites.txt");
const SHEET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/sprites.png");
const SIDE: usize = Sprite::SIDE;
const CLEAR: Pixel = [0; 4];
const OUTLINE: Pixel = [22, 16, 30, 255];

type Pixel = [u8; 4];
type Frame = [[Pixel; SIDE]; SIDE];

#[derive(Default)]
struct Artist<'a> {
    palette: BTreeMap<char, Pixel>,
    parts: BTreeMap<&'a str, Vec<&'a str>>,
    rows: Vec<Vec<Frame>>,
}

impl<'a> Artist<'a> {
    /// Follows the first line of a paragraph of the source.
    fn read(&mut self, paragraph: &'a str) -> Result<()> {
        let (head, body) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
        match head.split_once(' ').unwrap_or((head, "")) {
            ("#", _) => {}
            ("palette", "") => {
                for entry in body.split_whitespace() {
                    let (key, hex) = entry.split_once('=').ok_or("expected `letter=rrggbb`")?;
                    let colour = u32::from_str_radix(hex, 16)? << 8 | 0xff;
                    self.palette.insert(key.parse()?, colour.to_be_bytes());
                }
            }
            ("part", name) => _ = self.parts.insert(name, body.lines().collect()),
            ("rows", "") => body.lines().try_for_each(|line| self.row(line))?,
            _ => return Err(format!("unknown paragraph `{head}`").into()),
        }
        Ok(())
    }

    fn row(&mut self, line: &str) -> Result<()> {
        let (name, frames) = line.split_once(':').ok_or("expected `Sprite: frames`")?;
        if Sprite::deserialize(StrDeserializer::<value::Error>::new(name))? as usize
            != self.rows.len()
        {
            return Err(format!("`{name}` is not in the order of `Sprite`").into());
        }
        self.rows.push(frames.split('|').map(|layers| self.frame(layers)).collect::<Result<_>>()?);
        Ok(())
    }

    fn frame(&self, layers: &str) -> Result<Frame> {
        let mut frame = [[CLEAR; SIDE]; SIDE];
        for layer in layers.split_whitespace() {
            if layer == "outline" {
                frame = outlined(&frame);
                continue;
            }
            let (name, place) = layer.split_once('@').unwrap_or((layer, "0,0"));
            let (left, top) = place.split_once(',').ok_or("expected `part@x,y`")?;
            let lines = self.parts.get(name).ok_or(format!("unknown part `{name}`"))?;
            for (y, line) in (top.parse()?..SIDE).zip(lines) {
                for (x, key) in
                    (left.parse()?..SIDE).zip(line.chars()).filter(|&(_, key)| key != '.')
                {
                    frame[y][x] =
                        *self.palette.get(&key).ok_or(format!("unknown colour `{key}`"))?;
                }
            }
        }
        Ok(frame)
    }
}

fn outlined(frame: &Frame) -> Frame {
    let is_drawn = |(x, y): (usize, usize)| x < SIDE && y < SIDE && frame[y][x] != CLEAR;
    std::array::from_fn(|y| {
        std::array::from_fn(|x| {
            let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
            if !is_drawn((x, y)) && around.into_iter().any(is_drawn) {
                OUTLINE
            } else {
                frame[y][x]
            }
        })
    })
}

/// The sheet's pixels. A row with too few frames repeats them.
fn pixels() -> Result<Vec<u8>> {
    let source = std::fs::read_to_string(SOURCE)?.replace('\r', "");
    let mut artist = Artist::default();
    source.split("\n\n").try_for_each(|paragraph| artist.read(paragraph))?;
    let lines = artist.rows.iter().flat_map(|frames| (0..SIDE).map(move |y| (frames, y)));
    let pixels = lines.flat_map(|(frames, y)| {
        frames.iter().cycle().take(Sprite::FRAMES).flat_map(move |frame| frame[y])
    });
    Ok(pixels.flatten().collect())
}

fn main() -> Result<()> {
    let mut bytes = Vec::new();
    let [width, height] = [Sprite::FRAMES, Sprite::ROWS].map(|count| (count * SIDE) as u32);
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels()?)?;
    Ok(std::fs::write(SHEET, bytes)?)
}

#[test]
fn the_sheet_is_as_its_source_says() -> Result<()> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(SHEET)?)).read_info()?;
    let mut committed = vec![0; reader.output_buffer_size().ok_or("too large")?];
    reader.next_frame(&mut committed)?;
    assert!(committed == pixels()?, "run `cargo run -p dungeon --example sheet`");
    Ok(())
}
