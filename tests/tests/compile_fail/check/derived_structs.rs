use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Velocity(f32);
#[derive(Default)]
struct Score(u32);

world! { struct Game { components: [Position], resources: [Score] } }

// expect: `Bundle` can be derived only for a struct
#[derive(Bundle)] enum Choice {}
// expect: a bundle owns its components
#[derive(Bundle)] struct Borrowed<'a>(&'a Position);
// expect: a `QueryData` has at most one lifetime
#[derive(QueryData)] struct Pair<'a, 'b>(&'a Position, &'b Velocity);
// expect: unknown `query_data` attribute
#[derive(QueryData)] #[query_data(writes)] struct Writer<'w>(&'w mut Position);

// expect: would outlive the system
#[derive(QueryData)] struct KeptData(&'static Position);
// expect: would outlive the system
#[derive(SystemParam)] struct KeptParam<'w>(Res<'w, Score>, Query<'static, Entity>);

#[derive(QueryData)]
struct Counted<'w> {
    position: &'w Position,
    // expect: `u32` is not read-only query data
    count: u32,
}

#[derive(SystemParam)]
struct Scored<'w> {
    score: Res<'w, Score>,
    // expect: `u32` is neither a system parameter nor a query term
    bonus: u32,
}

type Writing<'w> = &'w mut Position;

#[derive(QueryData)]
struct Hidden<'w> {
    // expect: `#[query_data(mutable)]`
    position: Writing<'w>,
}

#[derive(SystemParam)]
struct Loose<'w> {
    position: &'w Position,
}

fn loose(_: Loose) {}
// expect: system `loose` takes `Loose`, which has a component or filter as a field
schedule! { struct Frame for Game { loose } }

#[derive(Bundle)]
struct Ball {
    position: Position,
    velocity: Velocity,
}

fn main() {
    // expect: the world `Game` has no component `Velocity`
    Game::new().spawn(Ball { position: Position(0.0), velocity: Velocity(0.0) });
}
