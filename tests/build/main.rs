//! Writes the test code that is too repetitive to keep.

mod large_world;
mod schedules;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("large_world.rs"), large_world::code()?)?;
    fs::write(folder.join("schedules.rs"), schedules::code()?)?;
    println!("cargo::rerun-if-changed=build");
    Ok(())
}
