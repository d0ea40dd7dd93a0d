//! The frame of many systems on other libraries.

use ecs_bench_harness::{Contender, Role};

#[cfg(feature = "all")]
mod bevy;
mod hecs;

/// The libraries in this build.
pub fn contenders() -> Vec<Contender> {
    vec![
        #[cfg(feature = "all")]
        Contender::many_systems::<bevy::Bevy>("bevy_ecs", Role::Peer),
        Contender::many_systems::<hecs::Hecs>("hecs", Role::Peer),
    ]
}
