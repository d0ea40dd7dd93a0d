//! A server and its clients, in one process.

mod budget;
mod declaring;
mod events;
mod game;
mod interest;
mod network;
mod prediction;
mod simulation;
mod state;
mod trust;
#[cfg(feature = "renet")]
mod udp;
mod values;

#[global_allocator]
static ALLOCATOR: ecs_tests::CountingAllocator = ecs_tests::CountingAllocator;
