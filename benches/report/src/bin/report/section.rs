//! The generated parts of the page, and the commands behind each.

use std::fs;
use std::process::Command;

use anyhow::Result;
use ecs_bench_report::{cargo, output_of, target_dir, workspace};

use crate::criterion::{self, Estimates};

#[derive(Clone, Copy)]
pub enum Section {
    Peers,
    PeersNative,
    Features,
    Edits,
    Dispatch,
    /// Only on x86-64.
    DispatchV3,
    DispatchMany,
    Schedules,
    Variations,
    Memory,
    Scale,
    Rollback,
    Save,
    Replication,
    Arena,
    Inspector,
    Debug,
    BuildTime,
    DataBuildTime,
}

impl Section {
    pub const ALL: [Self; 19] = [
        Self::Peers,
        Self::PeersNative,
        Self::Features,
        Self::Edits,
        Self::Dispatch,
        Self::DispatchV3,
        Self::DispatchMany,
        Self::Schedules,
        Self::Variations,
        Self::Memory,
        Self::Scale,
        Self::Rollback,
        Self::Save,
        Self::Replication,
        Self::Arena,
        Self::Inspector,
        Self::Debug,
        Self::BuildTime,
        Self::DataBuildTime,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Peers => "peers",
            Self::PeersNative => "peers-native",
            Self::Features => "features",
            Self::Edits => "edits",
            Self::Dispatch => "dispatch",
            Self::DispatchV3 => "dispatch-v3",
            Self::DispatchMany => "dispatch-many",
            Self::Schedules => "schedules",
            Self::Variations => "variations",
            Self::Memory => "memory",
            Self::Scale => "scale",
            Self::Rollback => "rollback",
            Self::Save => "save",
            Self::Replication => "replication",
            Self::Arena => "arena",
            Self::Inspector => "inspector",
            Self::Debug => "debug",
            Self::BuildTime => "build-time",
            Self::DataBuildTime => "data-build-time",
        }
    }

    pub fn build(self) -> Result<()> {
        let mut command = cargo(workspace(), &target_dir()?);
        match (self, self.program()) {
            // Building is what it measures.
            (Self::BuildTime | Self::DataBuildTime, _) => Ok(()),
            (_, Some(program)) => {
                output_of(command.arg("build").args(program.split(' '))).map(drop)
            }
            _ => output_of(self.command()?.arg("--no-run")).map(drop),
        }
    }

    /// The arguments of `cargo run`, for a benchmark that is a program of another package.
    fn program(self) -> Option<&'static str> {
        match self {
            Self::Replication => Some("--release --package ecs-bench-replication --features peers"),
            Self::Arena => Some("--release --package arena --no-default-features --example step"),
            Self::Inspector => Some("--release --package ecs-egui --example million"),
            _ => None,
        }
    }

    /// Runs the benchmark, and returns its results as Markdown.
    pub fn measure(self) -> Result<String> {
        let mut command = self.command()?;
        match self {
            Self::Peers | Self::PeersNative => self.with_chart(command.arg("--")),
            Self::Dispatch | Self::DispatchV3 => criterion::dispatch(&Estimates::of(command)?),
            Self::Schedules => criterion::schedules(&Estimates::of(command)?),
            Self::Debug => {
                command.args(["--", "--rounds", "3", "--library", "ecs,hecs,bevy_ecs"]);
                output_of(command.args(["iter 10k", "frame 10k"]))
            }
            Self::Features
            | Self::Edits
            | Self::DispatchMany
            | Self::Variations
            | Self::Memory
            | Self::Scale
            | Self::Rollback
            | Self::Save
            | Self::Replication
            | Self::Arena
            | Self::Inspector
            | Self::BuildTime
            | Self::DataBuildTime => output_of(&mut command),
        }
    }

    fn with_chart(self, command: &mut Command) -> Result<String> {
        let link = format!("images/{}.svg", self.name());
        let docs = workspace().join("docs");
        fs::create_dir_all(docs.join("images"))?;
        let tables = output_of(command.arg("--chart").arg(docs.join(&link)))?;
        Ok(format!("![The lead over the fastest peer in each workload]({link})\n\n{tables}"))
    }

    fn command(self) -> Result<Command> {
        let arguments = match self {
            Self::Peers | Self::PeersNative => "bench --bench peers --features peers",
            Self::Dispatch | Self::DispatchV3 => "bench --bench dispatch",
            Self::Features => "bench --bench features --features peers",
            Self::Edits => "bench --bench edits",
            Self::DispatchMany => "bench --bench dispatch-many",
            Self::Schedules => "bench --bench schedules --features peers",
            Self::Variations => "bench --bench variations",
            Self::Memory => "bench --bench memory",
            Self::Scale => "bench --bench scale",
            Self::Rollback => "bench --bench rollback",
            Self::Save => "bench --bench save",
            Self::Replication | Self::Arena | Self::Inspector => {
                let mut command = cargo(workspace(), &target_dir()?);
                command.arg("run").args(self.program().iter().flat_map(|it| it.split(' ')));
                return Ok(command);
            }
            Self::Debug => "bench --bench peers --features peers --profile dev",
            Self::BuildTime => "run --bin build-time",
            Self::DataBuildTime => "run --bin build-time -- --data",
        };
        let package = if matches!(self, Self::BuildTime | Self::DataBuildTime) {
            "ecs-bench-report"
        } else {
            "ecs-benches"
        };

        let mut command = match self {
            Self::PeersNative => cargo_for("native")?,
            Self::DispatchV3 => cargo_for("x86-64-v3")?,
            _ => cargo(workspace(), &target_dir()?),
        };
        let mut arguments = arguments.split(' ');
        command.args(arguments.next()).args(["--package", package]).args(arguments);
        Ok(command)
    }
}

/// Cargo for another instruction set, with a directory of its own so that both builds are kept.
fn cargo_for(cpu: &str) -> Result<Command> {
    let mut command = cargo(workspace(), &target_dir()?.join(cpu));
    command.env("RUSTFLAGS", format!("-Ctarget-cpu={cpu}"));
    // flecs is written in C.
    command.env("CFLAGS", format!("-march={cpu}"));
    Ok(command)
}
