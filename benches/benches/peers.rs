//! Runs the same workloads on `ecs` and on other libraries. `-- --help` lists the options.

fn main() -> std::process::ExitCode {
    ecs_bench_harness::main(ecs_benches::contenders())
}
