//! Loads a template file or folder, spawns every template in it, and prints the entities.
//!
//! ```text
//! cargo run --example templates -- examples/templates/files/turrets.xml
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use ecs::prelude::*;
use ecs::template::Templates;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug, Default)]
struct Position {
    x: f32,
    y: f32,
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Hitbox {
    Circle { radius: f32 },
    Box { width: f32, height: f32 },
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug, Default)]
struct Look {
    image: String,
    pivot: Pivot,
}

#[derive(Serialize, Deserialize, Clone, Debug, Default)]
struct Pivot {
    anchor: Anchor,
    x: f32,
    y: f32,
}

#[derive(Serialize, Deserialize, Clone, Debug, Default)]
#[serde(rename_all = "lowercase")]
enum Anchor {
    Top,
    Bottom,
    Left,
    Right,
    #[default]
    Center,
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug)]
struct Hostile;

world! {
    struct Game {
        components: [Name, Position, Hitbox, Look, Hostile, ChildOf],
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("usage: templates FILE (ending in .xml, .json or .ron, or a folder of them)");
        return ExitCode::from(2);
    };
    match Templates::load(path)
        .map_err(Box::from)
        .and_then(|templates| spawn_all(&templates, &mut io::stdout().lock()))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn spawn_all(templates: &Templates<Game>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut game = Game::new();
    for template in templates.iter() {
        let entity = template.spawn(&mut game)?;
        writeln!(out, "{}", template.name())?;
        for asset in template.assets() {
            writeln!(out, "  needs {asset}")?;
        }
        print_family(out, &game, entity, 2)?;
    }
    Ok(())
}

fn print_family(
    out: &mut impl Write,
    game: &Game,
    entity: Entity,
    indent: usize,
) -> io::Result<()> {
    writeln!(out, "{:indent$}{:?}", "", game.debug(entity))?;
    game.related::<ChildOf>(entity).try_for_each(|child| print_family(out, game, child, indent + 2))
}

#[test]
fn the_sample_files_spawn_what_they_say() {
    let templates =
        Templates::load(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/files")).unwrap();
    let mut out = Vec::new();
    spawn_all(&templates, &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    for expected in [
        "{Position { x: 4.0, y: 0.0 }, Circle { radius: 12.5 }, Look { image: \"turret.png\", \
         pivot: Pivot { anchor: Bottom, x: 0.0, y: -2.0 } }, Hostile}",
        "\"Crate?\" {Position { x: 2.5, y: 1.0 }, Box { width: 16.0, height: 20.0 }",
        "{Position { x: 8.0, y: 30.0 }, Circle { radius: 3.0 }",
    ] {
        assert!(out.contains(expected), "{expected} is not in\n{out}");
    }
}
