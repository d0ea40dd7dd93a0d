//! A generated crate on disk, and timed cargo commands in it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use ecs_bench_report::{cargo, output_of, target_dir, workspace};

/// What a project holds.
pub trait Program {
    /// The name of the package, and of a target folder that others can share.
    fn names(&self) -> (String, &'static str);
    fn dependencies(&self) -> String;
    /// `revision` is a constant in the first system, and so stands for an edit to it.
    fn source(&self, revision: usize) -> String;
}

pub struct Project<P> {
    program: P,
    revision: usize,
    directory: PathBuf,
    /// Shared between projects, so that dependencies are built once.
    target: PathBuf,
}

impl<P: Program> Project<P> {
    pub fn create(program: P) -> Result<Self> {
        let root = target_dir()?.join("build-time");
        let (package, target) = program.names();
        let (directory, target) = (root.join(&package), root.join(target));
        let manifest = format!(
            "[package]\nname = \"{package}\"\nedition = \"2024\"\n\n\
             [dependencies]\n{}\n\n[workspace]\n",
            program.dependencies()
        );

        fs::create_dir_all(directory.join("src"))?;
        fs::write(directory.join("Cargo.toml"), manifest)?;
        // Pins the versions that the other benchmarks use.
        fs::copy(workspace().join("Cargo.lock"), directory.join("Cargo.lock"))?;

        let mut project = Self { program, revision: 0, directory, target };
        project.edit()?;
        project.cargo("fetch")?;
        Ok(project)
    }

    /// Changes one constant in one system.
    pub fn edit(&mut self) -> Result<()> {
        self.revision += 1;
        let source = self.program.source(self.revision);
        Ok(fs::write(self.directory.join("src/main.rs"), source)?)
    }

    /// Times the first build of the package alone, with dependencies built and `flags` given.
    pub fn time_first_build(&self, flags: &str) -> Result<Duration> {
        self.cargo(&format!("build {flags}"))?;
        self.cargo(&format!("clean -p {} {flags}", self.program.names().0))?;
        self.time(&format!("build -j1 {flags}"))
    }

    /// Runs a cargo command, and returns what it printed.
    pub fn cargo(&self, subcommand: &str) -> Result<String> {
        output_of(
            cargo(&self.directory, &self.target).args(subcommand.split_whitespace()).arg("--quiet"),
        )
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
