//! The behaviour of worlds, queries, systems and schedules on one thread.

#![forbid(unsafe_code)]

mod commands;
mod composing;
mod conditions;
mod derives;
mod entities;
mod events;
mod first_program;
mod groups;
mod hooks;
mod index;
mod libraries;
mod links;
mod memory;
mod observers;
mod parameters;
mod queries;
mod reactions;
mod relations;
mod requirements;
mod schedules;
mod signatures;
mod simd;
mod states;
mod systems;
mod time;
mod tracking;
mod trees;
mod views;
mod worlds;

#[global_allocator]
static ALLOCATOR: ecs_tests::CountingAllocator = ecs_tests::CountingAllocator;
