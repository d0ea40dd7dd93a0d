//! Where values lie in memory: field by field, in slices, and in one fixed region.

#![forbid(unsafe_code)]

mod capacity;
mod slices;
mod soa;
mod steady_state;

#[global_allocator]
static ALLOCATOR: ecs_tests::CountingAllocator = ecs_tests::CountingAllocator;
