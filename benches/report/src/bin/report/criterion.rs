//! Turns criterion's saved estimates into tables.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use ecs_bench_harness::{Table, figure};
use ecs_bench_report::{output_of, target_dir};

/// Criterion times one version after another, so a busy spell of the machine can fall on one alone.
/// It is unlikely to do so in every run.
const RUNS: usize = 4;

/// The results of several runs.
pub struct Estimates {
    directories: Vec<PathBuf>,
}

impl Estimates {
    /// Runs a criterion benchmark in empty directories, so that no stale figure can be read.
    pub fn of(mut benchmark: Command) -> Result<Self> {
        let parent = target_dir()?.join("criterion-report");
        if parent.exists() {
            fs::remove_dir_all(&parent)?;
        }
        let directories: Vec<_> = (0..RUNS).map(|run| parent.join(run.to_string())).collect();
        for directory in &directories {
            output_of(benchmark.env("CRITERION_HOME", directory))?;
        }
        Ok(Self { directories })
    }

    /// The lowest of the runs' medians.
    fn microseconds(&self, id: &str) -> Result<f64> {
        self.directories.iter().try_fold(f64::INFINITY, |lowest, directory| {
            let path = directory.join(id).join("new/estimates.json");
            let text =
                fs::read_to_string(&path).with_context(|| format!("no result for `{id}`"))?;
            let estimates: serde_json::Value = serde_json::from_str(&text)?;
            let median = estimates["median"]["point_estimate"].as_f64();
            let median = median.with_context(|| format!("no median in {}", path.display()))?;
            Ok(lowest.min(median / 1e3))
        })
    }
}

pub fn dispatch(estimates: &Estimates) -> Result<String> {
    const SIZES: [u32; 3] = [100, 10_000, 1_000_000];
    let versions = [
        ("ecs", "ecs"),
        ("by_hand", "Hand-written loops"),
        ("registry", "`TypeId` registry, boxed systems"),
        ("hecs", "hecs"),
        ("objects", "Object hierarchy"),
        ("component_maps", "Maps of boxed components"),
    ];
    let time = |version: &str, size| estimates.microseconds(&format!("dispatch/{version}/{size}"));

    let mut table = Table::new(["Version", "100 entities", "10,000", "1,000,000"]);
    for (version, label) in versions {
        let mut cells = vec![label.to_owned()];
        for size in SIZES {
            let own = time(version, size)?;
            let ratio = own / time("by_hand", size)?;
            cells.push(format!("{} ({}×)", figure(own), figure(ratio)));
        }
        table.row(cells);
    }
    Ok(format!("Microseconds for a frame, and that time over the hand-written loops':\n\n{table}"))
}

pub fn schedules(estimates: &Estimates) -> Result<String> {
    let cases = [
        ("Within a system: 2 threads (A), 1 thread (B)", "within", "2_threads", "1_thread"),
        ("Across systems: 2 threads (A), 1 thread (B)", "across", "2_threads", "1_thread"),
        ("100 systems: `run` (A), bevy_ecs single-threaded (B)", "overhead", "run", "bevy_single"),
        (
            "100 systems: `run_parallel` (A), bevy_ecs multi-threaded (B)",
            "overhead",
            "run_parallel",
            "bevy_multi",
        ),
        ("Five passes: fused (A), unfused (B)", "fusion", "fused", "unfused"),
        ("2 fields of 16: `soa` (A), plain (B)", "fields", "soa", "plain"),
    ];
    let mut table = Table::new(["Case", "A, µs", "B, µs", "B / A"]);
    for (label, group, a, b) in cases {
        let a = estimates.microseconds(&format!("{group}/{a}"))?;
        let b = estimates.microseconds(&format!("{group}/{b}"))?;
        table.row([label.into(), figure(a), figure(b), figure(b / a)]);
    }
    Ok(table.to_string())
}
