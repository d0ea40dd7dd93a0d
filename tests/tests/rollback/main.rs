//! Snapshots, restores and checksums.
#![forbid(unsafe_code)]

mod arena;
mod checksums;
mod commands;
mod histories;
mod panics;
mod refusals;
mod reuse;
mod schedules;
mod skipping;
mod values;
mod writes;

#[global_allocator]
static ALLOCATOR: ecs_tests::CountingAllocator = ecs_tests::CountingAllocator;
