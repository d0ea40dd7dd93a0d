use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Default)]
struct Score(u32);
struct Seed(u64);
struct Hit;
type Place = Position;

world! {
    struct Twice {
        // expect: the component `Position` is listed twice
        components: [Position, Position],
        // expect: the resource `Score` is listed twice
        resources: [Score, Score],
        // expect: the event `Hit` is listed twice
        events: [Hit, Hit],
    }
}

// expect: conflicting implementations of trait `In<Aliased>` for type `Position`
world! { struct Aliased { components: [Position, Place] } }
// expect: the resource `Seed` has no starting value
world! { struct Unseeded { resources: [Seed] } }
// expect: expected `Seed`, found integer
world! { struct Mistyped { resources: [Seed = 7] } }
// expect: `Score` is not a group
world! { struct Ungrouped { groups: [Score] } }

fn main() {
    Twice::new().spawn(Position(0.0));
}
