//! Change detection, commands, events, hooks, relations and lookups on other libraries.

use ecs_bench_harness::{Contender, Role};

mod bevy;
mod flecs;

/// The libraries that have most of these.
pub fn contenders() -> Vec<Contender> {
    vec![
        Contender::features::<bevy::Bevy>("bevy_ecs", Role::Peer),
        Contender::features::<flecs::Flecs>("flecs_ecs", Role::Peer),
    ]
}
