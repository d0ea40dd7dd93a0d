//! Saving and loading, in every format.

mod change;
mod damage;
mod files;
mod game;
mod generated;
mod handles;
mod hostile;
mod merge;
mod museum;
mod nested;
mod resume;
mod samples;
mod sizes;
mod values;
mod versions;
mod wiring;

use ecs::data::DataWorld;
use ecs::save::{Format, Save};
use ecs_tests::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const FORMATS: [Format; 3] = [Format::Json, Format::Ron, Format::Postcard];

fn save(world: &impl DataWorld, format: Format) -> Vec<u8> {
    Save::of(world).to_vec(format).unwrap()
}

#[track_caller]
fn assert_says(error: impl ToString, expected: &str) {
    let message = error.to_string();
    assert!(message.contains(expected), "expected `{expected}` in: {message}");
}
