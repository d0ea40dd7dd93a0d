//! The comparison's command line.

use std::error::Error;
use std::path::PathBuf;

use crate::standings::distinct;
use crate::{Contender, Workload};

const USAGE: &str = "\
Usage: cargo bench --bench NAME --features peers -- [OPTIONS] [WORKLOAD]...

  WORKLOAD        run only the rows whose name contains this
  --library A,B   run only these libraries
  --rounds N      samples of each cell, from 1 to 200 [default: 15]
  --chart FILE    draw the leads as SVG";

/// The frame is a damped spring. Run for much longer, it would time arithmetic on subnormals.
const MAX_ROUNDS: usize = 200;

pub(crate) struct Options {
    pub workloads: Vec<Workload>,
    pub contenders: Vec<Contender>,
    pub rounds: usize,
    pub chart: Option<PathBuf>,
}

impl Options {
    /// Returns `None` after printing the help.
    pub fn from_env(
        workloads: &[Workload],
        mut contenders: Vec<Contender>,
    ) -> Result<Option<Self>, Box<dyn Error>> {
        let mut arguments = pico_args::Arguments::from_env();
        if arguments.contains(["-h", "--help"]) {
            println!("{USAGE}");
            return Ok(None);
        }
        // Cargo passes this to every benchmark.
        arguments.contains("--bench");

        let chart = arguments.opt_value_from_str("--chart")?;
        let rounds = arguments.opt_value_from_str("--rounds")?.unwrap_or(15);
        if !(1..=MAX_ROUNDS).contains(&rounds) {
            return Err(format!("--rounds must be from 1 to {MAX_ROUNDS}").into());
        }
        if let Some(list) = arguments.opt_value_from_str::<_, String>("--library")? {
            let wanted: Vec<_> = list.split(',').collect();
            // `hecs` also selects `hecs (for loop)`.
            let is_called = |name: &str, wanted: &str| name.split(' ').next() == Some(wanted);
            contenders = select("library", &contenders, |each| each.name, &wanted, is_called)?;
        }

        let rest = arguments.finish();
        let wanted: Vec<_> = rest.iter().map(|word| word.to_string_lossy()).collect();
        let wanted: Vec<&str> = wanted.iter().map(AsRef::as_ref).collect();
        if let Some(option) = wanted.iter().find(|word| word.starts_with('-')) {
            return Err(format!("unknown option `{option}`\n\n{USAGE}").into());
        }
        let contains = |name: &str, wanted: &str| name.contains(wanted);
        let workloads = select("workload", workloads, Workload::name, &wanted, contains)?;

        Ok(Some(Self { workloads, contenders, rounds, chart }))
    }
}

/// Keeps the items that some pattern matches, or all of them if there are no patterns.
fn select<T: Copy>(
    noun: &str,
    items: &[T],
    name: impl Fn(T) -> &'static str,
    patterns: &[&str],
    matches: impl Fn(&str, &str) -> bool,
) -> Result<Vec<T>, String> {
    let names = distinct(items.iter().copied().map(&name));
    for pattern in patterns {
        if !names.iter().any(|name| matches(name, pattern)) {
            return Err(format!(
                "no {noun} matches `{pattern}`; this build has: {}",
                names.join(", ")
            ));
        }
    }
    let is_wanted =
        |&item: &T| patterns.is_empty() || patterns.iter().any(|each| matches(name(item), each));
    Ok(items.iter().copied().filter(is_wanted).collect())
}
