//! Plays the dungeon, in a window or from a string of keys.

#![forbid(unsafe_code)]

mod window;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use dungeon::resources::Log;
use dungeon::{Control, Result, Session};
use ecs::World;

/// A small dungeon crawler. Slay the lich and take its crown.
#[derive(Parser)]
struct Flags {
    /// Play the keys without a window, then print the log and a checksum
    #[arg(long)]
    headless: bool,
    /// The seed of the dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Keys to play first: wasd move, . waits, q drinks, f throws a fireball, u undoes, S saves,
    /// L loads, R restarts
    #[arg(long, default_value = "", hide_default_value = true)]
    keys: String,
    /// The folder with the level, templates, scripts and sprites
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/assets"))]
    assets: PathBuf,
    /// The file to save to and load from
    #[arg(long, default_value = "dungeon-save.json")]
    save: PathBuf,
}

fn main() -> ExitCode {
    match play(Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn play(flags: Flags) -> Result<()> {
    let controls: Vec<_> = flags.keys.chars().map(Control::try_from).collect::<Result<_, _>>()?;
    let mut session = Session::new(&flags.assets, flags.seed)?;
    for control in controls {
        session.control(control, &flags.save)?;
        session.advance()?;
    }
    if !flags.headless {
        return window::open(session, &flags.assets, flags.save);
    }

    let mut out = io::stdout().lock();
    for (_, line) in &session.game.resource::<Log>().0 {
        writeln!(out, "{line}")?;
    }
    Ok(writeln!(out, "checksum {:016x}", session.checksum())?)
}
