//! Change detection, commands, events, hooks, relations and lookups, beside bevy_ecs and flecs.
//! `-- --help` lists the options.
#![forbid(unsafe_code)]

mod subject;

use std::process::ExitCode;

use ecs_bench_harness::{Contender, Role, Workload};

fn main() -> ExitCode {
    let mut contenders = vec![Contender::features::<subject::Subject>("ecs", Role::Subject)];
    contenders.extend(ecs_bench_peers::features::contenders());
    ecs_bench_harness::main(Workload::FEATURES, contenders)
}
