//! The one case that passes: a program that knows `ecs` only through an engine's re-export.

#![deny(warnings)]

pub extern crate ecs as renamed;
// Only a crate's root can take the name `::ecs` away.
extern crate core as ecs;

mod engine {
    pub use renamed as entities;
}

#[derive(engine::entities::Component, Default)]
#[ecs(crate = engine::entities)]
#[component(track, sparse)]
struct Health(u32);

#[derive(engine::entities::Component)]
#[ecs(crate = engine::entities)]
#[component(soa, requires(Health))]
struct Body {
    mass: u32,
}

#[derive(engine::entities::Component)]
#[ecs(crate = engine::entities)]
#[component(relation, cascade, hooks)]
struct Owner(engine::entities::Entity);

impl engine::entities::Hooks for Owner {
    type Param<'w> = ();
}

#[derive(engine::entities::Bundle)]
#[ecs(crate = engine::entities)]
struct Rock(Body, Owner);

#[derive(engine::entities::QueryData)]
#[ecs(crate = engine::entities)]
struct Patient<'w>(&'w mut Health, BodyRef<'w>);

#[derive(engine::entities::SystemParam)]
#[ecs(crate = engine::entities)]
struct Ward<'w>(engine::entities::Query<'w, Patient<'w>>);

struct Dose;
struct Hit;

fn heal(Ward(mut patients): Ward<'_>) {
    patients.for_each(|Patient(health, body)| health.0 += body.mass);
}

const fn double(health: &mut Health) {
    health.0 *= 2;
}

const fn always() -> bool {
    true
}

engine::entities::group! {
    struct Life { components: [Health, Owner], resources: [::core::option::Option<Dose>] }
}
engine::entities::systems! {
    struct Care for W where W: engine::entities::Includes<Life>, Body: engine::entities::In<W> { heal }
}
engine::entities::world! {
    struct Game { components: [Body], resources: [u32], events: [Hit], groups: [Life] }
}
engine::entities::schedule! {
    struct Frame for Game { { Care, flush }.run_if(always), fuse { double }.parallel() }
}

fn main() {
    use engine::entities::{Schedule as _, World as _};

    let mut game = Game::new();
    let owner = game.spawn(());
    let rock = game.spawn(Rock(Body { mass: 3 }, Owner(owner)));
    Frame::new().run(&mut game);
    assert_eq!(game.get::<Health>(rock).unwrap().0, 6);
}
