//! Checks, beside hecs, that the speed of `ecs` does not depend on the comparison's own choices.
#![forbid(unsafe_code)]

mod histories;
mod queries;
#[path = "../common/worlds.rs"]
#[expect(dead_code, reason = "most components are only stored")]
mod worlds;

const ROUNDS: usize = 15;

fn main() {
    println!("Nanoseconds for each entity in a pass over 10,000:\n\n{}", queries::table());
    print!("Nanoseconds for each entity handled, among 100,000:\n\n{}", histories::table());
}
