//! Runs the same workloads on `ecs` and on other libraries. `-- --help` lists the options.
#![forbid(unsafe_code)]

#[path = "common/many_systems.rs"]
mod many_systems;

use std::process::ExitCode;

use ecs_bench_harness::{Contender, Role, Workload};

fn main() -> ExitCode {
    let mut contenders = ecs_benches::contenders();
    contenders.push(Contender::many_systems::<many_systems::Scheduled>("ecs", Role::Subject));
    contenders.extend(ecs_bench_peers::many_systems::contenders());
    ecs_bench_harness::main(Workload::CORE, contenders)
}
