//! Random operations on a world and on a simple model, which must agree after each one.
//!
//! `ECS_MODEL_OPERATIONS` sets about how many each world gets, and `ECS_MODEL_SEED` picks them.

#![forbid(unsafe_code)]

mod bulk;
mod compare;
mod components;
mod copies;
mod forest;
mod links;
mod model;
mod operation;
mod teams;
mod trial;

use std::env::{self, VarError};
use std::ops::Range;

use ecs::Capacity;
use ecs::prelude::*;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::components::{Values, watch};
use crate::links::{Follows, Links};
use crate::operation::Operation;
use crate::teams::{League, Teams};
use crate::trial::{Setup, Subject, Trial};

#[derive(Component)]
struct Unused<const ROW: u8, const COLUMN: u8>;

macro_rules! padding {
    ($($row:literal)*) => {
        group! {
            struct Padding {
                components: [$(
                    Unused<$row, 0>, Unused<$row, 1>, Unused<$row, 2>,
                    Unused<$row, 3>, Unused<$row, 4>, Unused<$row, 5>,
                )*],
            }
        }
    };
}

padding!(0 1 2 3 4 5 6 7 8 9);

// A world without relations despawns by a shorter path.
world! { struct Unlinked { groups: [Values] } }
world! { #[rollback] struct Narrow { components: [ChildOf, Follows], groups: [Values] } }
// Its values lie on both sides of the signature's first word.
world! {
    #[rollback]
    struct Wide {
        components: [ChildOf, Follows],
        groups: [#[rollback(skip)] Padding, Values, League],
    }
}

/// No script comes near it.
const CAPACITY: Capacity = Capacity::new(8000).events(1 << 14).command_bytes(1 << 16);

macro_rules! subject {
    ($world:ident, $watcher:ident, [$($relation:ty),*] $(, $item:item)*) => {
        schedule! { struct $watcher for $world { watch } }

        impl Subject for $world {
            type Watcher = $watcher;
            const LINKS: &[Links<Self>] = &[$(Links::of::<$relation>()),*];
            $($item)*

            fn create(is_fixed: bool) -> Self {
                if is_fixed { Self::with_fixed_capacity(CAPACITY) } else { Self::new() }
            }
        }
    };
}

subject!(Unlinked, UnlinkedWatcher, []);
subject! {
    Narrow, NarrowWatcher, [ChildOf, Follows],
    fn detour(trial: &mut Trial<Self>, operations: &[Operation]) { trial.detour(operations) }
}
subject! {
    Wide, WideWatcher, [ChildOf, Follows],
    const TEAMS: Option<Teams<Self>> = Some(Teams::ALL);,
    fn detour(trial: &mut Trial<Self>, operations: &[Operation]) { trial.detour(operations) }
}

fn setting(name: &str, default: u64) -> u64 {
    match env::var(name) {
        Err(VarError::NotPresent) => default,
        text => text
            .ok()
            .and_then(|text| text.parse().ok())
            .unwrap_or_else(|| panic!("{name} must be a whole number")),
    }
}

/// A runner for `factor` times the usual number of operations, and the lengths of its scripts.
fn runner(factor: u64) -> (TestRunner, Range<usize>) {
    let operations =
        factor * setting("ECS_MODEL_OPERATIONS", if cfg!(miri) { 20 } else { 2000 }).max(1);
    let mean_length = operations.min(100);
    let runner = TestRunner::new(Config {
        cases: (operations / mean_length).try_into().expect("too many operations"),
        rng_seed: RngSeed::Fixed(setting("ECS_MODEL_SEED", 0)),
        failure_persistence: None,
        ..Config::default()
    });
    (runner, 1..2 * mean_length as usize)
}

fn agrees_with_the_model<W: Subject>() {
    let (mut runner, length) = runner(1);
    let scripts = vec(operation::any_operation(), length);
    // The scripts that do not pack hold the world to the order of its indices.
    let is_fixed = weighted(if cfg!(miri) { 0.0 } else { 0.25 });
    let outcome = runner.run(&(weighted(0.7), is_fixed, scripts), |(packs, is_fixed, script)| {
        Trial::<W>::run(Setup { packs, is_fixed }, &script);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn a_world_without_relations() {
    agrees_with_the_model::<Unlinked>();
}

#[test]
fn a_narrow_world() {
    const { assert!(size_of::<NarrowSignature>() == 1) };
    agrees_with_the_model::<Narrow>();
}

#[test]
fn a_world_wider_than_64_components() {
    const { assert!(size_of::<WideSignature>() == 16) };
    agrees_with_the_model::<Wide>();
}
