use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Health(u32);

#[derive(Bundle)]
struct Monster {
    position: Position,
    health: Option<Health>,
}

world! { struct Game { components: [Position, Health] } }

fn breed(mut commands: Commands<Game>) {
    // expect: this bundle has `Health` twice
    commands.spawn((Health(1), Health(2)));
}

fn main() {
    let mut game = Game::new();
    // expect: this bundle has `Position` twice
    let rat = game.spawn((Position(0.0), Position(1.0)));
    // expect: this bundle has `Position` twice
    game.spawn_batch([(Position(0.0), (Health(1), Position(1.0)))]);
    // expect: this bundle has `Health` twice
    _ = game.insert(rat, (Monster { position: Position(0.0), health: None }, Health(1)));
    game.run(breed);
    // expect: this bundle has `Health` twice
    _ = game.try_spawn((Health(1), Some(Health(2))));
    // expect: this bundle has `Position` twice
    EntityBuilder::<Game>::new().insert((Position(0.0), Some(Position(1.0))));
    // expect: this bundle has `Health` twice
    game.run(|mut commands: ParCommands<Game>| commands.insert(rat, (Some(Health(1)), Health(2))));
}
