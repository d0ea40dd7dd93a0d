//! Components that bring others with them.

use ecs::prelude::*;

#[derive(Component, Debug, Default, PartialEq)]
struct Position(u32);
#[derive(Component, Debug, PartialEq)]
struct Layer(u32);
#[derive(Component, Default)]
#[component(requires(Position, Layer = Layer(7)))]
struct Sprite;
#[derive(Component)]
#[component(requires(Sprite))]
struct Player;

#[derive(Component, Default)]
#[component(requires(Egg))]
struct Hen;
#[derive(Component, Default)]
#[component(requires(Hen))]
struct Egg;

world! { struct Game { components: [Position, Layer, Sprite, Player, Hen, Egg] } }

#[test]
fn every_way_to_insert_supplies_what_is_missing() {
    let mut game = Game::new();
    let [inserted, commanded] = [(); 2].map(|()| game.spawn(()));
    game.spawn(Sprite);
    game.spawn_batch([Sprite, Sprite]);
    game.spawn(EntityBuilder::new().with(Sprite));
    game.insert(inserted, Sprite).unwrap();
    game.run(|mut commands: Commands<Game>| {
        commands.insert(commanded, Sprite);
        commands.spawn(Sprite);
    });
    assert!(game.query::<(&Position, &Layer)>().iter().eq([(&Position(0), &Layer(7)); 7]));
}

#[test]
fn a_value_that_is_given_or_already_there_wins() {
    let mut game = Game::new();
    game.spawn((Sprite, Position(3)));
    game.spawn((Position(3), Sprite));
    let placed = game.spawn(Position(3));
    game.insert(placed, Sprite).unwrap();
    assert!(game.query::<(&Position, &Layer)>().iter().eq([(&Position(3), &Layer(7)); 3]));
}

#[test]
fn requirements_are_transitive_and_may_be_mutual() {
    let mut game = Game::new();
    let (player, hen) = (game.spawn(Player), game.spawn(Hen));
    let everything = Game::signature_of::<(Player, Sprite, Position, Layer)>();
    assert_eq!(game.signature(player), Some(everything));
    assert_eq!(game.signature(hen), Some(Game::signature_of::<(Hen, Egg)>()));
}

#[test]
fn what_was_supplied_stays_when_its_requirer_goes() {
    let mut game = Game::new();
    let tree = game.spawn(Sprite);
    game.remove::<Sprite>(tree);
    assert_eq!(game.signature(tree), Some(Game::signature_of::<(Position, Layer)>()));
}
