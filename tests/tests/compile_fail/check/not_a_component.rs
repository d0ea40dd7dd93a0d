use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Frozen;
#[derive(Default)]
struct Score(u32);

world! { struct Game { components: [Position, Frozen], resources: [Score] } }

// expect: may wrap another crate's type
world! { struct Timed { components: [std::time::Duration] } }

fn whole(_: &mut Game) {}
fn resource(_: &mut Score) {}
fn query(_: &Query<&Position>) {}
fn entity(_: &Entity, _: &Position) {}
fn pair(_: Query<Entity, With<(Position, Frozen)>>) {}
fn borrowed(_: Query<Entity, Without<&Frozen>>) {}
fn component(_: Res<Position>) {}

// expect: the world is `Exclusive<W>`
schedule! { struct Whole for Game { whole } }
// expect: a resource is `Res<T>` or `ResMut<T>`
schedule! { struct Resource for Game { resource } }
// expect: `Query` and `Commands` are taken by value
schedule! { struct ByReference for Game { query } }
// expect: `Entity`, `Query` and `Commands` are taken by value
schedule! { struct Handle for Game { entity } }
// expect: for two, write `(With<A>, With<B>)`
schedule! { struct Pair for Game { pair } }
// expect: a filter names one component, without `&`
schedule! { struct Borrowed for Game { borrowed } }
// expect: a component is taken as `&T`
schedule! { struct AsResource for Game { component } }

fn main() {
    let mut game = Game::new();
    // expect: `Score` is not a component or bundle
    game.spawn((Position(0.0), Score(0)));
    // expect: pass a value, not a reference
    let ball = game.spawn((Position(0.0), &Frozen));
    // expect: named without `&`
    game.get::<&Position>(ball);
}
