//! Whole trees, in one world and between two.

use std::sync::Arc;

use ecs::relation::{Child, Children};
use ecs::{Capacity, Error, prelude::*};

type Prey = Option<Entity>;

/// Neither `Clone` nor `Data`.
#[derive(Component, Debug, PartialEq)]
enum Plan {
    Hunt { prey: Prey, pack: Vec<Entity> },
}

#[derive(Component)]
struct Roster(#[expect(dead_code, reason = "only its type counts")] Arc<[Entity]>);

world! { struct Game { components: [Name, ChildOf, Plan, Roster] } }

fn names(game: &Game, root: Entity) -> String {
    game.descendants::<ChildOf>(root).map(|it| game.name(it).unwrap().as_str()).collect()
}

fn tree() -> impl Bundle<Game> {
    let leaves: Children<_> = ["b", "c"].into_iter().map(Name::new).collect();
    (Name::new("r"), Child((Name::new("a"), leaves)), Child(Name::new("d")))
}

#[test]
fn a_tree_is_one_expression_for_worlds_commands_and_builders() {
    let (mut game, mut queued) = (Game::new(), None);
    game.run(|mut commands: Commands<Game>| queued = Some(commands.spawn(tree())));
    let roots =
        [game.spawn(tree()), game.spawn(EntityBuilder::new().with(tree())), queued.unwrap()];
    assert_eq!(roots.map(|root| names(&game, root)), ["abcd"; 3]);
}

#[test]
fn a_tree_that_does_not_fit_is_refused_whole() {
    let (mut small, mut game) = (Game::with_fixed_capacity(Capacity::new(4)), Game::new());
    assert_eq!(small.try_spawn(tree()).unwrap_err().error, Error::EntitiesFull);
    let root = game.spawn(tree());
    assert_eq!(small.move_from(&mut game, [root]), Err(Error::EntitiesFull));
    assert_eq!((small.len(), game.len()), (0, 5));
}

#[test]
fn children_take_a_place_and_keep_it_in_a_clone() {
    let mut game = Game::new();
    let root = game.spawn(tree());
    let [x, y] = ["x", "y"].map(|name| game.spawn(Name::new(name)));
    game.insert_at(x, ChildOf(root), 99).unwrap();
    game.run(|mut commands: Commands<Game>| commands.insert_at(y, ChildOf(root), 1));
    assert_eq!(names(&game, root), "abcydx");
    game.insert_at(x, ChildOf(root), 0).unwrap();
    let twin = game.clone_tree(root).unwrap();
    assert_eq!((names(&game, twin), game.len()), ("xabcyd".into(), 14));
    game.disable_tree(twin).unwrap();
    assert_eq!(game.query::<Entity>().count(), 7);
}

#[test]
fn values_pass_down_and_a_branch_can_be_left_out() {
    let mut game = Game::new();
    let roots = [game.spawn(tree()), game.spawn(tree())];
    for (pruned, expected) in [("", "r ra rab rac rd "), ("a", "r ra rd ")] {
        let mut paths = String::new();
        game.run(|tree: Related<ChildOf>, names: Query<&Name>| {
            tree.propagate(roots, String::new(), |entity, above| {
                let name = names.get(entity)?.as_str();
                paths += &format!("{above}{name} ");
                (name != pruned).then(|| above.clone() + name)
            });
        });
        assert_eq!(paths, expected.repeat(2));
    }
}

#[test]
fn a_level_moves_in_from_another_thread_with_its_handles() {
    let build = || {
        let mut level = Game::new();
        let (outsider, root) = (level.spawn(()), level.spawn(tree()));
        let wolf = level.spawn((Name::new("w"), ChildOf(root)));
        level.insert(wolf, Plan::Hunt { prey: Some(root), pack: vec![wolf, outsider] }).unwrap();
        (level, root, wolf)
    };
    let (mut level, root, wolf) = std::thread::spawn(build).join().unwrap();
    let mut game = Game::new();
    game.spawn_batch([(); 70]);
    assert_eq!(game.copy_from(&level, [root]), Err(Error::NotClone { component: "Plan" }));
    let new = game.move_from(&mut level, [root, wolf]).unwrap();
    let plan = Plan::Hunt { prey: Some(new[&root]), pack: vec![new[&wolf], Entity::PLACEHOLDER] };
    assert_eq!((game.get(new[&wolf]), names(&game, new[&root])), (Some(&plan), "abcdw".into()));
    assert_eq!((level.len(), game.len()), (1, 76));
}

#[test]
fn handles_that_cannot_be_reached_are_not_moved_in_silence() {
    let mut level = Game::new();
    let team = level.spawn(Roster([].into()));
    let refusal = Game::new().move_from(&mut level, [team]);
    assert_eq!(refusal, Err(Error::UnreachableHandles { component: "Roster" }));
}

/// This would take minutes if the search for a cycle walked the chain.
#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_long_chain_of_subtrees_links_from_either_end() {
    for from_top in [true, false] {
        let mut game = Game::new();
        let segments: Vec<_> = game.spawn_batch([Child(()); 200_000]).collect();
        let mut pairs: Vec<_> = segments.windows(2).collect();
        if !from_top {
            pairs.reverse();
        }
        pairs.iter().for_each(|pair| game.insert(pair[1], ChildOf(pair[0])).unwrap());
        assert_eq!(game.descendants::<ChildOf>(segments[0]).count(), 399_999);
    }
}
