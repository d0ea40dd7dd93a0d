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

#[test]
fn the_more_specific_value_wins() {
    #[derive(Component, Default)]
    struct Speed(u32);
    #[derive(Component, Default)]
    #[component(requires(Speed = Speed(1)))]
    struct Unit;
    #[derive(Component, Default)]
    #[component(requires(Unit, Speed = Speed(9)))]
    struct Rider;
    #[derive(Component, Default)]
    #[component(requires(Unit, Speed, Rider))]
    struct Knight;
    #[derive(Component)]
    #[component(requires(Unit, Knight))]
    struct Paladin;
    #[derive(Component)]
    #[component(requires(Speed = Speed(5)))]
    struct Boat;
    world! { struct Army { components: [Speed, Unit, Rider, Knight, Paladin, Boat] } }

    let mut army = Army::new();
    let riders = [
        army.spawn((Unit, Rider)),
        army.spawn((Rider, Unit)),
        army.spawn(Knight),
        army.spawn(Paladin),
    ];
    let unrelated =
        [army.spawn((Boat, Unit)), army.spawn((Unit, Boat)), army.spawn((Paladin, Boat))];
    let speed = |entity| army.get::<Speed>(entity).unwrap().0;
    assert_eq!((riders.map(speed), unrelated.map(speed)), ([9; 4], [1, 1, 5]));
}
