//! A `no_std` crate of edition 2024 that has renamed `ecs`, and re-exports it.
//!
//! It turns on every feature of `ecs` and has none itself, so a `cfg` in macro output would warn.

#![no_std]
#![deny(warnings)]
#![forbid(future_incompatible)]

pub use {entities, serde};

#[path = "../../program/mod.rs"]
pub mod program;

/// Declares a marker component in a crate that knows nothing of `ecs`.
#[macro_export]
macro_rules! marker {
    ($name:ident) => {
        #[derive($crate::entities::Component)]
        #[ecs(crate = $crate::entities)]
        struct $name;
    };
}

/// Declares a world that includes the engine's own group.
#[macro_export]
macro_rules! scene {
    ($name:ident has $($component:ty),*) => {
        $crate::entities::world! {
            struct $name {
                components: [$($component,)* $crate::program::declarations::Body],
                groups: [$crate::program::declarations::Life],
            }
        }
    };
}
