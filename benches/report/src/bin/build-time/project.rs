//! A generated crate on disk, and timed cargo commands in it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use ecs_bench_report::{cargo, output_of, target_dir, workspace};

use crate::program::Dialect;

pub struct Project {
    dialect: Dialect,
    systems: usize,
    revision: usize,
    directory: PathBuf,
    /// Shared by the projects of one dialect, so that dependencies are built once.
    target: PathBuf,
}

impl Project {
    pub fn create(dialect: Dialect, systems: usize) -> Result<Self> {
        let root = target_dir()?.join("build-time");
        let package = format!("{}_{systems}", dialect.library());
        let (directory, target) = (root.join(&package), root.join(dialect.library()));

        fs::create_dir_all(directory.join("src"))?;
        fs::write(directory.join("Cargo.toml"), dialect.manifest(&package))?;
        // Pins the versions that the other benchmarks use.
        fs::copy(workspace().join("Cargo.lock"), directory.join("Cargo.lock"))?;

        let mut project = Self { dialect, systems, revision: 0, directory, target };
        project.edit()?;
        project.cargo("fetch")?;
        Ok(project)
    }

    /// Changes one constant in one system.
    pub fn edit(&mut self) -> Result<()> {
        self.revision += 1;
        let source = self.dialect.source(self.systems, self.revision);
        Ok(fs::write(self.directory.join("src/main.rs"), source)?)
    }

    /// Runs a cargo command, and returns what it printed.
    pub fn cargo(&self, subcommand: &str) -> Result<String> {
        output_of(cargo(&self.directory, &self.target).args([subcommand, "--quiet"]))
    }

    pub fn time(&self, subcommand: &str) -> Result<Duration> {
        let start = Instant::now();
        self.cargo(subcommand)?;
        Ok(start.elapsed())
    }

    /// Times a debug build from nothing, dependencies included.
    pub fn time_clean_build(mut self) -> Result<Duration> {
        self.target = self.directory.join("target");
        self.cargo("clean")?;
        let elapsed = self.time("build")?;
        self.cargo("clean")?;
        Ok(elapsed)
    }
}
