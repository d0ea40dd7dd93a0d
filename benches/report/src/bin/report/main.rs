//! Runs benchmarks, and rewrites their tables and charts in `docs/performance.md`, and the
//! leads in the README.

mod criterion;
mod manual;
mod readme;
mod section;

use std::fs;

use anyhow::{Context, Result, bail};
use ecs_bench_report::workspace;

use crate::section::Section;

const PAGE: &str = "docs/performance.md";
const README: &str = "README.md";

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

    // Find a missing marker now, and not after minutes of measuring.
    readme::with_leads(&read(README)?, &read(PAGE)?)?;
    for section in &sections {
        manual::split(&read(PAGE)?, section.name())?;
        section.build()?;
    }
    if build_only {
        return Ok(());
    }

    for section in sections {
        let tables = format!("{}\n{}\n", section.measure()?, manual::conditions()?);
        println!("## {}\n\n{tables}", section.name());
        let page = manual::replace(&read(PAGE)?, section.name(), &tables)?;
        write(PAGE, &page)?;
        write(README, &readme::with_leads(&read(README)?, &page)?)?;
    }
    Ok(())
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(workspace().join(path)).with_context(|| format!("cannot read {path}"))
}

fn write(path: &str, text: &str) -> Result<()> {
    fs::write(workspace().join(path), text).with_context(|| format!("cannot write {path}"))
}
