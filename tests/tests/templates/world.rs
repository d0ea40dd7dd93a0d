//! The world that the tests load templates for.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs::template::{Loader, TemplateError, Templates};
use serde::{Deserialize, Serialize};

/// Gives each type the derives that a template needs, and those that an assertion needs.
macro_rules! components {
    ($($item:item)+) => {$(
        #[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
        $item
    )+};
}
pub(crate) use components;

components! {
    #[derive(Default, Clone)]
    pub struct Position { pub x: f32, pub y: f32 }

    #[serde(tag = "type", rename_all = "lowercase")]
    pub enum Hitbox {
        Circle { radius: f32, #[serde(default)] sensor: bool },
        Box { width: u32, height: u32, #[serde(default)] label: String },
        Polygon { points: Vec<Position> },
        Point,
    }

    #[derive(Default, Clone)]
    pub struct Look { pub image: String, pub pivot: Pivot }

    pub struct Hostile;

    #[data(alias = "Life")]
    pub struct Health { #[serde(alias = "hp")] pub current: u32, pub max: u32, pub regen: Option<f32> }

    pub struct Speed(pub f32);

    pub struct Glyph { pub symbol: char }

    #[derive(Default)]
    pub struct Loot { pub items: Vec<String>, pub odds: BTreeMap<u8, f64>, pub tint: [u8; 3] }

    pub enum Brain { Idle, Flee(f32), Chase { range: u8, speed: u8 }, Patrol(Vec<Position>) }

    pub struct Plan(pub Vec<Brain>);

    pub struct Größe { pub höhe: u64 }

    pub struct Target(pub Option<Entity>);
}

impl Default for Health {
    fn default() -> Self {
        Self { current: 10, max: 10, regen: Some(0.5) }
    }
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Clone)]
pub struct Pivot {
    pub anchor: Anchor,
    pub x: f32,
    pub y: f32,
}

impl Default for Pivot {
    fn default() -> Self {
        Self { anchor: Anchor::Centre, x: 0.1, y: 0.2 }
    }
}

#[derive(Serialize, Deserialize, Debug, PartialEq, Clone)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    Centre,
    Bottom,
}

/// Has not opted in.
#[derive(Component, Debug, PartialEq)]
pub struct Secret(pub u8);

world! {
    pub struct Game {
        components: [
            Position, Hitbox, Look, Hostile, Health, Speed, Glyph, Loot, Brain, Plan, Größe, Target,
            Secret, ChildOf, Name,
        ],
    }
}

pub fn load(file: &str, contents: impl AsRef<[u8]>) -> Result<Templates<Game>, TemplateError> {
    Loader::new().parse([(file, contents)])
}

/// A world with one `name` in it.
#[track_caller]
pub fn spawn(file: &str, contents: impl AsRef<[u8]>, name: &str) -> (Game, Entity) {
    let mut game = Game::new();
    let entity = load(file, contents).unwrap().spawn(name, &mut game).unwrap();
    (game, entity)
}

/// A file whose one template, `T`, has `components`. Their first character tells the format.
pub fn file_with(components: &str) -> (&'static str, String) {
    match components.as_bytes()[0] {
        b'<' => {
            ("t.xml", format!("<entity ref='T'><components>{components}</components></entity>"))
        }
        b'"' => ("t.json", format!(r#"{{"ref": "T", "components": {{{components}}}}}"#)),
        _ => ("t.ron", format!(r#"(ref: "T", components: [{components}])"#)),
    }
}

/// Asserts that each way of writing a component gives the expected value.
macro_rules! assert_reads {
    ($expected:expr, $($written:expr),+ $(,)?) => {$({
        let (file, contents) = $crate::world::file_with($written);
        let (mut game, entity) = $crate::world::spawn(file, contents, "T");
        assert_eq!(game.remove(entity), Some($expected), "{}", $written);
    })+};
}
pub(crate) use assert_reads;

/// The message for `components`, without the file and line.
#[track_caller]
pub fn mistake(components: &str) -> String {
    let (file, contents) = file_with(components);
    let message = load(file, contents).expect_err(components).to_string();
    message.strip_prefix(&format!("{file}:1: ")).expect(&message).to_owned()
}
