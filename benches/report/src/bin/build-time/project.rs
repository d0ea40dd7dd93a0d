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
    fn source(&self, revision: Revision) -> String;
}

/// A change to a program.
#[derive(Clone, Copy)]
pub enum Edit {
    /// Changes a constant in the first system.
    System,
    /// Adds a component after all others.
    Append,
    /// Adds a component in the middle of the others.
    Insert,
}

/// How many edits of each kind a program has had.
#[derive(Clone, Copy, Default)]
pub struct Revision {
    pub constant: usize,
    pub appended: usize,
    pub inserted: usize,
}

pub struct Project<P> {
    program: P,
    revision: Revision,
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

        let mut project = Self { program, revision: Revision::default(), directory, target };
        project.edit(Edit::System)?;
        project.cargo("fetch")?;
        Ok(project)
    }

    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        match edit {
            Edit::System => self.revision.constant += 1,
            Edit::Append => self.revision.appended += 1,
            Edit::Insert => self.revision.inserted += 1,
        }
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
