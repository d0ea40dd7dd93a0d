//! Colliding circles, which end in the same state on any number of threads.
#![forbid(unsafe_code)]

mod grid;
mod picture;
mod simulation;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use ecs::prelude::*;
use ecs_examples::{PngFile, count_up_to, exit_code, time_frames};
use rayon::ThreadPoolBuilder;

use simulation::{Frame, KineticEnergy, Tank};

/// Simulates circles that swirl and collide in a tank.
#[derive(Parser)]
#[command(name = "collisions", allow_negative_numbers = true)]
struct Flags {
    /// How many circles there are
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = count_up_to(10_000_000))]
    entities: usize,
    /// How many frames to run
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count_up_to(1_000_000))]
    frames: usize,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count_up_to(256))]
    threads: Option<usize>,
    /// Save a picture of the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

fn main() -> ExitCode {
    exit_code(run(Flags::parse()))
}

fn run(Flags { entities, frames, threads, png }: Flags) -> io::Result<()> {
    let png = png.as_deref().map(PngFile::open).transpose()?;
    // Rayon takes 0 to mean its default.
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    let pool = pool.build().map_err(io::Error::other)?;

    let mut tank = Tank::with_circles(entities);
    let mut frame = Frame::new();
    let frame_time = pool.install(|| time_frames(frames, || frame.run_parallel(&mut tank)));

    if let Some(png) = png {
        png.save(&picture::draw(&tank))?;
    }
    println!("circles         {}", tank.len());
    println!("threads         {}", pool.current_num_threads());
    println!("frame time      {frame_time:.2?}");
    println!("kinetic energy  {}", tank.resource::<KineticEnergy>().0);
    println!("checksum        {}", tank.checksum());
    Ok(())
}
