use ecs::prelude::*;

struct Position(f32);
struct Velocity(f32);
struct Mass(f32);
#[derive(Default)]
struct Gravity(f32);

// expect: `Position` is not a component
world! { struct Listed { components: [Position] } }
// expect 2 times: `Mass` is not a component
group! { struct Physics { components: [Mass] } }

world! { struct Game { resources: [Gravity] } }

// expect 2 times: `Velocity` is not a component
fn steer(_: Query<&Velocity>) {}

fn fall(_: &Gravity) {}
// expect: a resource is `Res<T>`
schedule! { struct Frame for Game { fall } }

fn main() {
    Listed::new().spawn(());
    // expect: `#[derive(Component)]`
    Game::new().spawn(Velocity(1.0));
}
