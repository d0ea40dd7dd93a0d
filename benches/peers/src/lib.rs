//! The comparison's workloads on other ECS libraries, each used in its fastest safe way.

use ecs_bench_harness::{Contender, Role};

#[cfg(feature = "all")]
mod bevy;
#[cfg(feature = "all")]
mod brood;
#[cfg(feature = "all")]
pub mod features;
#[cfg(feature = "all")]
mod flecs;
#[cfg(feature = "all")]
mod gecs;
mod hecs;
#[cfg(feature = "all")]
mod legion;
pub mod many_systems;
#[cfg(feature = "all")]
mod shipyard;
#[cfg(feature = "all")]
mod sparsey;
#[cfg(feature = "all")]
mod specs;

/// The libraries in this build, for the workloads on movers.
pub fn contenders() -> Vec<Contender> {
    vec![
        #[cfg(feature = "all")]
        Contender::new::<bevy::Bevy>("bevy_ecs", Role::Peer),
        Contender::new::<hecs::Hecs<false>>("hecs", Role::Peer),
        Contender::new::<hecs::Hecs<true>>("hecs (for loop)", Role::PeerForLoop),
        #[cfg(feature = "all")]
        Contender::new::<legion::Legion>("legion", Role::Peer),
        #[cfg(feature = "all")]
        Contender::new::<flecs::Flecs>("flecs_ecs", Role::Peer),
        #[cfg(feature = "all")]
        Contender::new::<shipyard::Shipyard>("shipyard", Role::Peer),
        #[cfg(feature = "all")]
        Contender::new::<sparsey::Sparsey>("sparsey", Role::Peer),
        #[cfg(feature = "all")]
        Contender::new::<specs::Specs>("specs", Role::Peer),
        #[cfg(feature = "all")]
        Contender::new::<brood::Brood>("brood", Role::Peer),
        #[cfg(feature = "all")]
        Contender::fixed::<gecs::Gecs>("gecs"),
    ]
}

/// Runs a pass over two slices. As parameters they are known not to overlap, which vectorises it.
#[cfg(feature = "all")]
#[inline]
fn zip<A, B>(written: &mut [A], read: &[B], pass: impl Fn(&mut A, &B)) {
    written.iter_mut().zip(read).for_each(|(a, b)| pass(a, b));
}
