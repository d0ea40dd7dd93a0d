use ecs::prelude::*;

#[derive(Component, Default)]
struct Position(f32);
#[derive(Component)]
struct Size(f32);

#[derive(Component)]
#[component(requires(Position))]
struct Sprite;

// expect: the world `Game` has no component `Position`
world! { struct Game { components: [Sprite] } }

#[derive(Component)]
#[component(requires(Position))]
struct Label;

group! { struct Menus { components: [Label] } }
// expect: the world `Lobby` has no component `Position`
world! { struct Lobby { groups: [Menus] } }

#[derive(Component)]
// expect: `Size` is required but has no default
#[component(requires(Size))]
struct Button;

#[derive(Component)]
// expect: expected `Size`, found floating-point number
#[component(requires(Size = 1.0))]
struct Slider;

fn main() {}
