//! Packing, and what came with it: merged loops, edits by query and cached checksums.

#![forbid(unsafe_code)]

mod checksums;
mod edits;
mod game;
mod layout;
mod loops;
mod memory;
mod reservations;
mod rollback;
mod saves;
mod steps;
mod threads;
mod unnoticed;

use ecs_tests::CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;
