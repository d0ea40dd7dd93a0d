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

#[derive(Component, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(index(hash))]
struct Hashed(u8);

#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Ordered(u8);

world! { struct Board { components: [Hashed, Ordered] } }

#[test]
fn both_kinds_of_index_agree_with_a_scan_however_crowded_a_value_is() {
    let (mut board, mut random) = (Board::new(), fastrand::Rng::with_seed(1));
    let pieces: Vec<_> = board.spawn_batch([(); 60]).collect();
    for tiles in [1, 200, 20, 5, 40] {
        for _ in 0..300 {
            let (piece, tile) = (pieces[random.usize(..60)], random.u8(..tiles));
            if random.u8(..5) == 0 {
                board.remove::<Hashed>(piece);
                board.remove::<Ordered>(piece);
            } else {
                board.insert(piece, (Hashed(tile), Ordered(tile))).unwrap();
            }
        }
        for tile in 0..200 {
            let is_there = |&piece: &Entity| board.get(piece) == Some(&Hashed(tile));
            let expected: Vec<_> = pieces.iter().copied().filter(is_there).collect();
            for found in [board.lookup(&Hashed(tile)), board.lookup(&Ordered(tile))] {
                assert_eq!((found.len(), found.collect()), (expected.len(), expected.clone()));
            }
        }
    }
}
