//! Runs benchmarks, and rewrites their tables and charts in `docs/performance.md`.

mod criterion;
mod manual;
mod section;

use std::fs;

use anyhow::{Context, Result, bail};
use ecs_bench_report::workspace;

use crate::section::Section;

const USAGE: &str = "\
Usage: cargo run -p ecs-bench-report -- [--build-only] <SECTION>...

  SECTION        `all`, or one of the names below
  --build-only   compile the benchmarks, and measure nothing";

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    let wants_help = arguments.contains(["-h", "--help"]);
    let build_only = arguments.contains("--build-only");
    let wanted = arguments.finish();

    let names = Section::ALL.map(Section::name).join(", ");
    if wants_help || wanted.is_empty() {
        println!("{USAGE}\n\nSections: {names}");
        return Ok(());
    }

    let mut sections = Vec::new();
    for word in wanted {
        match Section::ALL.into_iter().find(|section| word == section.name()) {
            Some(section) => sections.push(section),
            None if word == "all" => sections.extend(Section::ALL),
            None => bail!("`{}` is not a section; choose from: all, {names}", word.display()),
        }
    }

    let path = workspace().join("docs/performance.md");
    let read =
        || fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()));
    for section in &sections {
        // Find a missing marker now, and not after minutes of measuring.
        manual::replace(&read()?, section.name(), "")?;
        section.build()?;
    }
    if build_only {
        return Ok(());
    }

    for section in sections {
        let tables = format!("{}\n{}\n", section.measure()?, manual::conditions()?);
        println!("## {}\n\n{tables}", section.name());
        fs::write(&path, manual::replace(&read()?, section.name(), &tables)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
