//! The declarations: without a prelude, among namesakes, and under lints that output cannot allow.
//!
//! Clippy's lints are enforced when it runs.

#![no_implicit_prelude]
#![forbid(unsafe_code, missing_docs, unused, nonstandard_style)]
#![forbid(rust_2018_idioms, let_underscore, deprecated_in_future, explicit_outlives_requirements)]
#![forbid(unreachable_pub, unnameable_types, private_interfaces, private_bounds)]
#![forbid(unused_qualifications, unused_lifetimes, unused_results, unused_import_braces)]
#![forbid(single_use_lifetimes, redundant_lifetimes, redundant_imports, unit_bindings)]
#![forbid(trivial_casts, trivial_numeric_casts, non_local_definitions, unexpected_cfgs)]
#![forbid(missing_debug_implementations, missing_copy_implementations)]
#![forbid(clippy::all, clippy::pedantic, clippy::nursery)]
#![forbid(clippy::undocumented_unsafe_blocks, clippy::allow_attributes)]

use ::core::clone::Clone as Duplicate;
use ::core::{cmp, convert, default, fmt, marker, option, primitive};

pub use super::shadows::*;
use crate::entities;

/// Packed, tracked, and with an earlier version.
#[derive(
    entities::Component,
    entities::Data,
    entities::Rollback,
    default::Default,
    fmt::Debug,
    Duplicate,
    marker::Copy,
)]
#[ecs(crate = entities)]
#[component(track, sparse)]
#[data(name = "health", alias = "life", default, version = 2, from = HealthV1)]
pub struct Health(pub u32);

#[derive(entities::Data)]
#[ecs(crate = entities)]
#[data(default = HealthV1(1))]
pub(super) struct HealthV1(pub(super) u32);

impl convert::From<HealthV1> for Health {
    fn from(old: HealthV1) -> Self {
        Self(old.0)
    }
}

/// Stored field by field.
#[derive(entities::Component, entities::Rollback, fmt::Debug, Duplicate, marker::Copy)]
#[ecs(crate = entities)]
#[component(soa, requires(Health))]
pub struct Body {
    /// Copied and hashed.
    pub mass: u32,
    /// Copied alone.
    #[rollback(no_digest)]
    pub spin: u32,
}

#[derive(entities::Component, entities::Rollback)]
#[ecs(crate = entities)]
#[component(relation, cascade, hooks, requires(Team = Team(7)))]
pub(super) struct Owner {
    #[component(target)]
    pub(super) entity: entities::Entity,
    #[rollback(digest = entities::Rollback::digest)]
    pub(super) share: u32,
}

impl entities::Hooks for Owner {
    type Param<'w> = ();
}

#[derive(
    entities::Component,
    entities::Rollback,
    Duplicate,
    cmp::PartialEq,
    cmp::Eq,
    cmp::PartialOrd,
    cmp::Ord,
)]
#[ecs(crate = entities)]
#[component(index)]
pub(super) struct Team(pub(super) u32);

#[derive(entities::Component, entities::Data, entities::Rollback)]
#[ecs(crate = entities)]
#[component(immutable)]
pub(super) enum Order<Load> {
    Wait,
    Fetch { load: Load, from: entities::Entity },
    Note(#[data(no_entities)] u32),
}

#[derive(entities::Bundle)]
#[ecs(crate = entities)]
pub(super) struct Rock<Extra>(pub(super) Body, pub(super) Extra);

/// A public term that writes.
#[derive(entities::QueryData)]
#[ecs(crate = entities)]
#[query_data(mutable)]
pub struct Patient<'w>(&'w mut Health, BodyRef<'w>);

#[derive(entities::QueryData)]
#[ecs(crate = entities)]
struct Reading<'w, Part: entities::Component>(&'w Part);

#[derive(entities::SystemParam)]
#[ecs(crate = entities)]
struct Ward<'w>(entities::Query<'w, Patient<'w>>);

impl fmt::Debug for Patient<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Patient")
    }
}

#[derive(entities::Data, entities::Rollback)]
#[ecs(crate = entities)]
pub(super) struct Score(pub(super) u32);

#[derive(entities::Rollback)]
#[ecs(crate = entities)]
pub(super) struct Hit;

pub(super) struct r#Dose;

fn heal(Ward(mut patients): Ward<'_>) {
    patients.for_each(|Patient(health, body)| health.0 += body.mass);
}

const fn double(health: &mut Health) {
    health.0 *= 2;
}

fn tally(Reading(health): Reading<'_, Health>, mut score: entities::ResMut<'_, Score>) {
    score.0 += health.0;
}

fn report(mut log: entities::RunContext<'_, &mut u32>, mut hits: entities::EventWriter<'_, Hit>) {
    **log += 1;
    hits.send(Hit);
}

const fn always() -> primitive::bool {
    true
}

entities::group! {
    /// A public group with private members.
    #[rollback]
    #[derive(fmt::Debug, Duplicate, marker::Copy)]
    pub struct Life {
        components: [Health, Owner, Team, #[cfg(any())] Absent],
        resources: [#[data] Score = Score(0), #[rollback(skip)] option::Option<r#Dose>],
        events: [#[keep(8)] Hit],
    }
}

entities::systems! {
    /// A public set of private systems.
    #[derive(fmt::Debug, Duplicate, marker::Copy)]
    pub struct Care for Any where Any: entities::Includes<Life>, Body: entities::In<Any> { heal }
}

entities::world! {
    /// A public world with private members.
    #[rollback]
    #[derive(fmt::Debug)]
    pub struct Game {
        components: [Body, Order<u32>],
        resources: [seed: u32, u16],
        groups: [Life],
    }
}

entities::schedule! {
    /// A public schedule.
    #[rollback]
    #[derive(fmt::Debug)]
    pub struct Frame for Game with &'_ mut u32 {
        { Care, flush }.run_if(always),
        fuse { double }.parallel(batch_size = 64, threshold = 1),
        tally,
        report.after(tally),
        #[cfg(any())] absent,
    }
}

/// Spawns a rock of this mass, with an owner.
pub fn populate(game: &mut Game, mass: u32) -> entities::Entity {
    use entities::World as _;

    let from = game.spawn(Order::<u32>::Wait);
    let entity = game.spawn(Order::Fetch { load: 1_u32, from });
    *game.resource_mut() = option::Option::Some(r#Dose);
    game.spawn(Rock(Body { mass, spin: 0 }, (Owner { entity, share: 1 }, Order::<u32>::Note(0))))
}
