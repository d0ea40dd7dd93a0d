//! Fountains of particles that fall, bounce, come to rest, blow away, expire and respawn.
#![forbid(unsafe_code)]

mod picture;
mod simulation;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use ecs::prelude::*;
use ecs_examples::{PngFile, count_up_to, exit_code, time_frames};

use simulation::{Frame, Resting, Scene};

/// Simulates fountains of particles on one thread.
#[derive(Parser)]
#[command(name = "particles", allow_negative_numbers = true)]
struct Flags {
    /// How many particles there are
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = count_up_to(50_000_000))]
    entities: usize,
    /// How many frames to run, at 60 to a simulated second
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = count_up_to(1_000_000))]
    frames: usize,
    /// Save a picture of the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    exit_code(run(Flags::parse()))
}

fn run(Flags { entities, frames, png }: Flags) -> io::Result<()> {
    let png = png.as_deref().map(PngFile::open).transpose()?;

    let mut scene = Scene::with_particles(entities);
    let mut frame = Frame::new();
    let frame_time = time_frames(frames, || frame.run(&mut scene));

    if let Some(png) = png {
        png.save(&picture::draw(&scene))?;
    }
    println!("particles   {} ({} at rest)", scene.len(), scene.query_ref::<&Resting>().count());
    println!("frame time  {frame_time:.2?}");
    println!("checksum    {}", scene.checksum());
    Ok(())
}
