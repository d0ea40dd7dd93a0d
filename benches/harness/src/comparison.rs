//! Runs workloads on several libraries, and checks that they agree.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::{fmt, fs};

use crate::options::Options;
use crate::standings::{self, Cell};
use crate::{Contender, Row, Workload, chart, interleaved_medians};

/// Two libraries ended a workload in different states, so their times cannot be compared.
#[derive(Debug)]
pub struct Disagreement {
    workload: Workload,
    libraries: [&'static str; 2],
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.libraries;
        write!(f, "{first} and {second} end `{}` in different states", self.workload.name())
    }
}

impl Error for Disagreement {}

/// Times one workload on every contender that can run it.
///
/// # Errors
/// If they do not all end in the same state.
pub fn compare(
    workload: Workload,
    contenders: &[Contender],
    rounds: usize,
) -> Result<Row, Disagreement> {
    let spec = workload.spec();
    let (entrants, mut trials): (Vec<&Contender>, Vec<_>) =
        contenders.iter().filter_map(|each| Some((each, each.set_up(workload)?))).unzip();

    let medians = interleaved_medians(rounds, &mut trials, |trial| {
        // The previous library has just had the caches to itself.
        trial.run(1);
        trial.run(spec.steps)
    });

    let checksums: Vec<u64> = trials.into_iter().map(|trial| trial.checksum()).collect();
    if let Some(odd) = checksums.iter().position(|&checksum| checksum != checksums[0]) {
        return Err(Disagreement { workload, libraries: [entrants[0].name, entrants[odd].name] });
    }

    let handled = spec.handled as f64 * f64::from(spec.steps);
    let cells = entrants.iter().zip(medians).map(|(contender, nanoseconds)| Cell {
        library: contender.name,
        role: contender.role,
        nanoseconds: nanoseconds / handled,
    });
    Ok(Row { workload, cells: cells.collect() })
}

/// Runs a comparison as the command line asks, and prints its tables.
pub fn main(workloads: &[Workload], contenders: Vec<Contender>) -> ExitCode {
    match run(workloads, contenders) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(workloads: &[Workload], contenders: Vec<Contender>) -> Result<(), Box<dyn Error>> {
    let Some(options) = Options::from_env(workloads, contenders)? else { return Ok(()) };
    settle_allocator();

    let mut rows = Vec::new();
    for &workload in &options.workloads {
        eprintln!("timing {}", workload.name());
        rows.push(compare(workload, &options.contenders, options.rounds)?);
    }

    print!("{}", standings::markdown(&rows, &options.contenders));
    if let Some(path) = &options.chart {
        fs::write(path, chart::svg(&rows))
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(())
}

/// glibc returns freed memory to the kernel eagerly until it has seen a large block freed. Free
/// one now, or a row's page faults would depend on which rows ran before it.
fn settle_allocator() {
    drop(black_box(Vec::<u8>::with_capacity(31 << 20)));
}
