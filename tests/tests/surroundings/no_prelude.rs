//! A module with no prelude, in which even `ecs` is not in scope.

#![no_implicit_prelude]

#[derive(::ecs::Component, ::core::default::Default)]
#[component(track, sparse)]
struct Health(u32);

#[derive(::ecs::Component)]
#[component(soa, requires(Health))]
struct Body {
    mass: u32,
}

#[derive(::ecs::Component)]
#[component(relation, cascade, hooks)]
struct Owner(::ecs::Entity);

impl ::ecs::Hooks for Owner {
    type Param<'w> = ();
}

#[derive(::ecs::Bundle)]
struct Rock(Body, Owner);

#[derive(::ecs::QueryData)]
struct Patient<'w>(&'w mut Health, BodyRef<'w>);

#[derive(::ecs::SystemParam)]
struct Ward<'w>(::ecs::Query<'w, Patient<'w>>);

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

::ecs::group! {
    struct Life { components: [Health, Owner], resources: [::core::option::Option<Dose>] }
}
::ecs::systems! {
    struct Care for W where W: ::ecs::Includes<Life>, Body: ::ecs::In<W> { heal }
}
::ecs::world! {
    struct Game { components: [Body], resources: [u32], events: [Hit], groups: [Life] }
}
::ecs::schedule! {
    struct Frame for Game { { Care, flush }.run_if(always), fuse { double }.parallel() }
}

#[test]
fn the_macros_need_no_prelude() {
    use ::ecs::{Schedule as _, World as _};

    let mut game = Game::new();
    let owner = game.spawn(());
    let rock = game.spawn(Rock(Body { mass: 3 }, Owner(owner)));
    Frame::new().run(&mut game);
    ::core::assert_eq!(game.get::<Health>(rock).unwrap().0, 6);
}
