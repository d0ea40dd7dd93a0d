//! Runs the same workloads on `ecs` and on other libraries. `-- --help` lists the options.
#![forbid(unsafe_code)]

#[cfg(feature = "many-systems")]
#[path = "common/many_systems.rs"]
mod many_systems;

use std::process::ExitCode;

use ecs_bench_harness::Workload;

fn main() -> ExitCode {
    let contenders = [
        ecs_benches::contenders(),
        #[cfg(feature = "many-systems")]
        vec![many_systems::contender()],
        #[cfg(feature = "many-systems")]
        ecs_bench_peers::many_systems::contenders(),
    ];
    ecs_bench_harness::main(Workload::CORE, contenders.concat())
}
