use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Velocity(f32);
#[derive(Default)]
struct Gravity(f32);
struct Hit;
#[derive(Bundle)]
struct Ball(Position, Velocity);

world! { struct Game { components: [Position] } }

fn movement(_: &mut Position, _: &Velocity) {}
fn steer(_: Query<(&mut Position, Option<&Velocity>)>) {}
fn rest(_: Query<&Position, Without<Velocity>>) {}
fn fall(_: &mut Position, _: Res<Gravity>) {}
fn strike(_: EventWriter<Hit>) {}
fn is_hit(_: EventReader<Hit>) -> bool { true }
fn idle() {}

// expect: the world `Game` has no component `Velocity`
schedule! { struct PerEntity for Game { idle, movement } }
// expect: the world `Game` has no component `Velocity`
schedule! { struct InQuery for Game { steer } }
// expect: the world `Game` has no component `Velocity`
schedule! { struct InFilter for Game { rest } }
// expect: the world `Game` has no resource `Gravity`
schedule! { struct Resource for Game { fall } }
// expect: the world `Game` has no event `Hit`
schedule! { struct Event for Game { strike } }
// expect: the world `Game` has no event `Hit`
schedule! { struct Condition for Game { idle.run_if(is_hit) } }

fn main() {
    let mut game = Game::new();
    PerEntity::new().run(&mut game);
    // expect: the world `Game` has no component `Velocity`
    let ball = game.spawn((Position(0.0), Velocity(1.0)));
    // expect: the world `Game` has no component `Velocity`
    game.get::<Velocity>(ball);
    // expect: the world `Game` cannot supply `&Velocity`
    game.query::<&Velocity>();
    // expect: the world `Game` has no resource `Gravity`
    game.resource::<Gravity>();
    // expect: the world `Game` has no event `Hit`
    game.send(Hit);
    // expect: the world `Game` has no component `Velocity`
    game.run(movement);
    // expect: the world `Game` has no component `Velocity`
    _ = game.insert(ball, (Position(0.0), Some(Velocity(1.0))));
    // expect: the world `Game` has no component `Velocity`
    game.take::<(Position, Velocity)>(ball);
    // expect: the world `Game` has no component `Velocity`
    game.spawn(Ball(Position(0.0), Velocity(1.0)));
}

fn launch(mut commands: Commands<Game>) {
    // expect: `Velocity` is not a component or bundle of the world `Game`
    commands.spawn(Velocity(1.0));
}

fn halt(mut commands: Commands<Game>, ball: Entity) {
    // expect: the world `Game` has no component `Velocity`
    commands.remove::<(Position, Velocity)>(ball);
}

fn place<W: World>(world: &mut W) {
    // expect: ask for it with `where T: In<W>`
    world.spawn((Position(0.0),));
}

fn count<W: World>(world: &mut W) {
    // expect: ask for it with `where T: In<W>`
    world.query::<&Position>();
}

// expect: ask for it with `where T: ResourceIn<W>`
systems! { struct Falling for W where Position: In<W> { fall } }
