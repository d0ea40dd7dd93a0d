//! Times the compiler on the same generated program, written for `ecs` and for bevy_ecs.

mod data;
mod program;
mod project;

use anyhow::{Result, ensure};
use ecs_bench_harness::{Table, figure, median};

use crate::program::{Dialect, Systems};
use crate::project::{Edit, Project};

const USAGE: &str = "\
Usage: cargo run -p ecs-bench-report --bin build-time -- [--no-clean] [--data] [SYSTEMS]...

  SYSTEMS      sizes of program, with two components for each system [default: 32 128 512]
  --no-clean   skip the clean builds
  --data       time what saves and templates add to a build instead";

const EDITS: usize = 3;
const SUBCOMMANDS: [&str; 2] = ["check", "build"];
const KINDS_OF_EDIT: [(Edit, &str); 3] = [
    (Edit::System, "system edited"),
    (Edit::Append, "component appended"),
    (Edit::Insert, "component inserted"),
];
/// The size of the program that is built from nothing.
const SMALL: usize = 4;
/// The size of the largest program that gains components, which takes minutes in a larger one.
const LARGE: usize = 128;

/// Returns the name of each step, with our seconds and bevy_ecs's.
fn time_edits(systems: usize) -> Result<Vec<(String, [f64; 2])>> {
    let mut projects = [
        Project::create(Systems(Dialect::Ecs, systems))?,
        Project::create(Systems(Dialect::Bevy, systems))?,
    ];
    let mut medians = Vec::new();
    for subcommand in SUBCOMMANDS {
        eprintln!("timing cargo {subcommand} with {systems} systems");
        projects.iter().try_for_each(|project| project.cargo(subcommand).map(drop))?;

        for (edit, name) in KINDS_OF_EDIT {
            if systems > LARGE && !matches!(edit, Edit::System) {
                continue;
            }
            let mut samples = [Vec::new(), Vec::new()];
            for _ in 0..EDITS {
                for (project, samples) in projects.iter_mut().zip(&mut samples) {
                    project.edit(edit)?;
                    samples.push(project.time(subcommand)?);
                }
            }
            let seconds = samples.map(|samples| median(samples).as_secs_f64());
            medians.push((format!("`cargo {subcommand}`, {name}"), seconds));
        }
    }

    let (ours, theirs) = (projects[0].cargo("run")?, projects[1].cargo("run")?);
    ensure!(ours == theirs, "the programs disagree: {} and {}", ours.trim(), theirs.trim());
    Ok(medians)
}

fn cells(step: String, systems: usize, [ours, theirs]: [f64; 2]) -> [String; 6] {
    [
        step,
        format!("{}/{systems}", 2 * systems),
        figure(ours),
        figure(theirs),
        figure(theirs / ours),
        figure(ours * 1e3 / systems as f64),
    ]
}

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    if arguments.contains("--data") {
        print!("{}", data::table()?);
        return Ok(());
    }
    let skip_clean = arguments.contains("--no-clean");
    let mut sizes = Vec::new();
    while let Some(systems) = arguments.opt_free_from_str::<usize>()? {
        ensure!(systems >= 2, "a program needs at least 2 systems");
        sizes.push(systems);
    }
    if sizes.is_empty() {
        sizes = vec![32, 128, 512];
    }

    let mut table = Table::new([
        "Step",
        "Components/systems",
        "ecs, s",
        "bevy_ecs, s",
        "Lead",
        "ecs, ms a system",
    ]);
    for systems in sizes {
        for (step, seconds) in time_edits(systems)? {
            table.row(cells(step, systems, seconds));
        }
    }
    if !skip_clean {
        eprintln!("timing clean builds");
        let [ours, theirs] =
            Dialect::BOTH.map(|each| Project::create(Systems(each, SMALL))?.time_clean_build());
        let seconds = [ours?.as_secs_f64(), theirs?.as_secs_f64()];
        let mut row = cells("Clean `cargo build`".into(), SMALL, seconds);
        row[5] = "-".into();
        table.row(row);
    }
    print!("{table}");
    Ok(())
}
