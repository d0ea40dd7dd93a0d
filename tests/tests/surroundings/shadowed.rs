//! A module whose own names hide those that generated code might reach for.

#![expect(non_camel_case_types, dead_code, reason = "these exist to be in the way")]

mod core {}
mod std {}
struct usize;
struct u64;
struct bool;
struct str;
struct Some;
struct None;
struct Ok;
struct Err;
struct Sized;
struct Send;
struct Copy;
struct Clone;
struct Default;
struct PhantomData;
struct T;
struct B;

#[derive(ecs::Component, Default)]
#[component(track, sparse)]
struct Box(u32);

#[derive(ecs::Component)]
#[component(soa, requires(Box))]
struct Duration {
    mass: u32,
}

#[derive(ecs::Component)]
#[component(relation, cascade, hooks)]
struct Local(ecs::Entity);

impl ecs::Hooks for Local {
    type Param<'w> = ();
}

#[derive(ecs::Bundle)]
struct Option(Duration, Local);

#[derive(ecs::QueryData)]
struct Result<'w>(&'w mut Box, DurationRef<'w>);

#[derive(ecs::SystemParam)]
struct Vec<'w>(ecs::Query<'w, Result<'w>>);

struct r#dyn;
struct Entity;

fn heal(Vec(mut patients): Vec<'_>) {
    patients.for_each(|Result(health, body)| health.0 += body.mass);
}

const fn double(health: &mut Box) {
    health.0 *= 2;
}

const fn always() -> ::core::primitive::bool {
    true
}

ecs::group! {
    struct Life { components: [Box, Local], resources: [::core::option::Option<r#dyn>] }
}
ecs::systems! {
    struct Care for W where W: ecs::Includes<Life>, Duration: ecs::In<W> { heal }
}
ecs::world! {
    struct Game { components: [Duration], resources: [u32], events: [Entity], groups: [Life] }
}
ecs::schedule! {
    struct Frame for Game { { Care, flush }.run_if(always), fuse { double }.parallel() }
}

#[test]
fn standard_names_can_be_taken() {
    use ecs::{Schedule as _, World as _};

    let mut game = Game::new();
    let owner = game.spawn(());
    let rock = game.spawn(Option(Duration { mass: 3 }, Local(owner)));
    Frame::new().run(&mut game);
    assert_eq!(game.get::<Box>(rock).unwrap().0, 6);
}
