use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
#[component(immutable)]
struct Id(u32);
#[derive(Component)]
#[component(sparse)]
struct Mesh([f32; 99]);
#[derive(Component)]
#[component(soa)]
struct Body {
    mass: f32,
}
#[derive(Component)]
#[component(track)]
struct Health(u32);

world! { struct Game { components: [Position, Id, Mesh, Body, Health] } }

fn aliased(_: Query<&mut Position>, _: Query<&Position>) {}
fn is_far(position: &Position) -> bool { position.0 > 9.0 }

fn main() {
    let mut game = Game::new();
    let ball = game.spawn(());
    // expect: this query asks for both `&mut Position` and `&Position`
    game.query::<(&mut Position, &Position)>();
    // expect: this query watches for changes to `Position`, which is not tracked
    game.query_filtered::<Entity, Changed<Position>>();
    // expect: this query watches for changes to `Id`, which is not tracked
    game.query_filtered_ref::<Entity, Added<Id>>();
    // expect: this system asks for both `&mut Position` and `&Position`
    game.run(aliased);
    // expect: a per-entity system cannot return `bool`
    game.run(is_far);
    // expect: this call changes `Id` in place
    game.get_mut::<Id>(ball);
    // expect: this call asks for a reference to `Body`, which is stored field by field
    game.get::<Body>(ball);
    // expect: this query asks for a reference to `Body`
    game.query_ref::<&Body>();
    // expect: a `Watch` needs `#[watch]` above `struct Game`
    ecs::inspect::Watch::<Game>::of::<Position>();
    // expect: this query changes `Id` in place
    game.query_one::<&mut Id>(ball);
    // expect: asks for a slice of `Mesh`, which is `sparse`
    game.query::<&Mesh>().slices().count();
    game.run(|mut ids: ViewMut<Id>| {
        // expect: this call changes `Id` in place
        ids.get_mut(ball);
        // expect: this call changes `Id` in place
        ids.iter_mut().count();
    });
    game.run(|bodies: ViewMut<Body>| {
        // expect: this call asks for a reference to `Body`
        bodies.get(ball);
        // expect: this call asks for a reference to `Body`
        bodies.iter().count();
    });
    // expect: asks for a slice of `Mesh`, which is `sparse`
    game.query::<&mut Mesh>().slices_mut().count();
    // expect: this system asks for both `RunContext` and `RunContext`
    game.run_with(|_: RunContext<u8>, _: RunContext<u8>| {}, &mut 0_u8);
    // expect: an edit by query cannot take `Added` or `Changed`
    game.despawn_where::<Changed<Health>>();
}
