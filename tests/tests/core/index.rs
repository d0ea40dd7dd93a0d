//! Finding entities by a component's value.

use ecs::prelude::*;

#[derive(Component, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Team(String);

fn team(name: &str) -> Team {
    Team(name.to_owned())
}

world! { struct Game { components: [Team, ChildOf] } }

fn members(game: &Game, name: &str) -> Vec<Entity> {
    game.lookup(&team(name)).collect()
}

#[test]
fn matches_come_in_slot_order_disabled_ones_included() {
    let mut game = Game::new();
    assert_eq!(members(&game, "red"), []);
    let [a, b, c] = [(); 3].map(|()| game.spawn(()));
    for (entity, name) in [(c, "red"), (b, "blue"), (a, "red"), (a, "red")] {
        game.insert(entity, team(name)).unwrap();
    }
    game.disable(c).unwrap();
    game.run(|teams: Lookup<Team>| {
        assert!(teams.get(&team("red")).eq([a, c]));
        assert_eq!((teams.get(&team("blue")).len(), teams.get(&team("green")).len()), (1, 0));
    });
}

#[test]
fn the_index_follows_every_kind_of_edit() {
    let mut game = Game::new();
    let red: Vec<_> = game.spawn_batch(vec![team("red"); 4]).collect();
    let child = game.spawn((team("red"), ChildOf(red[0])));
    assert!(members(&game, "red").contains(&child));

    game.despawn(red[0]).unwrap();
    game.remove::<Team>(red[1]);
    game.run(|mut commands: Commands<Game>| commands.insert(red[2], team("blue")));
    assert_eq!((members(&game, "red"), members(&game, "blue")), (vec![red[3]], vec![red[2]]));

    let clone = game.clone_entity(red[3]).unwrap();
    assert_eq!(members(&game, "red"), [clone, red[3]]);
    game.clear();
    assert_eq!((members(&game, "red"), members(&game, "blue")), (vec![], vec![]));
}
