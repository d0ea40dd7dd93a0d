//! The specimen as a program, which `.ci/checks/targets` runs on wasm32.

fn main() {
    ecs_specimen::play().unwrap();
}
