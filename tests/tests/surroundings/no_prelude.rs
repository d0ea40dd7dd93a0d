//! Without `#[ecs(crate = ..)]`, derives find the crate whatever `ecs` means where they stand.

#![no_implicit_prelude]

mod ecs {}

#[derive(::ecs::Component)]
struct Health(u32);

::ecs::world! { struct Game { components: [Health] } }

#[test]
fn the_default_path_needs_no_prelude() {
    let mut game = Game::new();
    let rat = ::ecs::World::spawn(&mut game, Health(5));
    ::core::assert_eq!(::ecs::World::get::<Health>(&game, rat).unwrap().0, 5);
}
