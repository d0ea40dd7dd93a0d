use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

// expect: cannot find type `Positon`
world! { struct Misspelt { components: [Positon] } }

world! { struct Game { components: [Position] } }

fn movement(_: &mut Position) {}

// expect: cannot find value `movment`
schedule! { struct Frame for Game { movment } }
// expect: cannot find type `Gmae`
schedule! { struct Lost for Gmae { movement } }
// expect 3 times: `Position` is not a world
schedule! { struct Unworldly for Position { movement } }

fn main() {}
