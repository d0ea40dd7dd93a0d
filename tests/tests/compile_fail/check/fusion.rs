use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Position(f32);
#[derive(Default)]
struct Total(f32);

world! { struct Game { components: [Position], resources: [Total] } }

fn advance(_: &mut Position) {}
fn look_around(_: Entity, _: Query<&Position>) {}
fn watch(_: Entity, _: Query<Entity, Changed<Position>>) {}
fn sum(_: &Position, _: ResMut<Total>) {}
fn normalise(_: &mut Position, _: Res<Total>) {}
fn split(_: Entity, _: Commands<Game>) {}
fn once(_: Query<&mut Position>) {}
fn validate(_: &Position) -> Result<(), String> { Ok(()) }
fn aliased(_: &mut Position, _: &Position) {}

schedule! {
    struct Frame for Game {
        // expect: fusing `advance` and `look_around` could change the result
        fuse { advance, look_around },
        // expect: fusing `advance` and `watch` could change the result
        fuse { advance, watch },
        // expect: fusing `sum` and `normalise` could change the result
        fuse { sum, normalise },
        // expect: fusing `split` and `split` could change the result
        fuse { split, split },
        // expect: system `once` runs once, but `fuse` needs a per-entity system
        fuse { advance, once },
        // expect: system `validate` returns a `Result`
        fuse { advance, validate },
        // expect: system `aliased` asks for both
        fuse { advance, aliased },
    }
}

fn main() {}
