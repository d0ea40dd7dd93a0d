//! Links between entities, their reverse index, and cascades.

use ecs::{Error, prelude::*};

#[derive(Component, Debug, PartialEq)]
#[component(relation)]
struct Follows {
    distance: u32,
    #[component(target)]
    leader: Entity,
}

fn follows(leader: Entity) -> Follows {
    Follows { distance: 1, leader }
}

world! { struct Game { components: [ChildOf, Follows, Name] } }

fn children(game: &Game, parent: Entity) -> Vec<Entity> {
    game.related::<ChildOf>(parent).collect()
}

#[test]
fn the_reverse_index_lists_sources_in_the_order_they_were_linked() {
    let mut game = Game::new();
    let [mother, aunt, a, b, c] = [(); 5].map(|()| game.spawn(()));
    for child in [c, a, b, c] {
        game.insert(child, ChildOf(mother)).unwrap();
    }
    assert_eq!(children(&game, mother), [c, a, b]);

    game.insert(a, ChildOf(aunt)).unwrap();
    assert_eq!((children(&game, mother), children(&game, aunt)), (vec![c, b], vec![a]));
    assert_eq!(game.remove::<ChildOf>(c), Some(ChildOf(mother)));
    game.despawn(a).unwrap();
    game.run(|children: Related<ChildOf>, followers: Related<Follows>| {
        assert!(children.get(mother).eq([b]));
        assert_eq!((children.get(aunt).count(), followers.get(mother).count()), (0, 0));
    });
}

#[test]
fn a_despawn_cascades_to_descendants_and_unlinks_the_rest() {
    let mut game = Game::new();
    let root = game.spawn(());
    let [branch, sibling] = [(); 2].map(|()| game.spawn(ChildOf(root)));
    let leaf = game.spawn(ChildOf(branch));
    let fan = game.spawn(follows(leaf));
    game.disable(leaf).unwrap();
    game.despawn(branch).unwrap();
    assert!(game.query_filtered::<Entity, IncludeDisabled>().iter().eq([root, sibling, fan]));
    assert_eq!((children(&game, root), game.get::<Follows>(fan)), (vec![sibling], None));
}

#[test]
fn a_slots_next_occupant_inherits_no_links() {
    let mut game = Game::new();
    let old = game.spawn(());
    game.spawn(ChildOf(old));
    game.despawn(old).unwrap();
    let new = std::iter::repeat_with(|| game.spawn(())).find(|new| new.index() == old.index());
    let child = game.spawn(ChildOf(new.unwrap()));
    assert_eq!((children(&game, old), children(&game, new.unwrap())), (vec![], vec![child]));
}

#[test]
fn a_cycle_is_refused_and_nothing_of_the_bundle_is_inserted() {
    let mut game = Game::new();
    let root = game.spawn(());
    let child = game.spawn(ChildOf(root));
    let grandchild = game.spawn(ChildOf(child));
    for (entity, target) in [(root, root), (root, child), (root, grandchild), (child, grandchild)] {
        let rejected = game.insert(entity, (Name::new("loop"), ChildOf(target))).unwrap_err();
        assert_eq!(rejected.error, Error::Cycle { entity, target });
        assert_eq!((rejected.value.1, game.name(entity)), (ChildOf(target), None));
        game.run(|mut commands: Commands<Game>| commands.insert(entity, ChildOf(target)));
    }
    assert_eq!((game.get::<ChildOf>(root), game.get(child)), (None, Some(&ChildOf(root))));
    // Each relation is a forest of its own.
    game.insert(root, follows(grandchild)).unwrap();
}

#[test]
fn no_link_to_a_dead_entity_is_made() {
    let mut game = Game::new();
    let [dead, rat] = [(); 2].map(|()| game.spawn(()));
    game.despawn(dead).unwrap();
    assert_eq!(game.insert(rat, ChildOf(dead)).unwrap_err().error, Error::NoSuchEntity(dead));
    assert_eq!(game.try_spawn(follows(dead)).unwrap_err().error, Error::NoSuchEntity(dead));

    let (orphan, stray) = (game.spawn(ChildOf(dead)), game.spawn(follows(dead)));
    assert!(!game.contains(orphan));
    assert_eq!((game.signature(stray), game.len()), (Some(GameSignature::EMPTY), 2));
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_chain_a_million_deep_overflows_no_stack() {
    let mut game = Game::new();
    let root = game.spawn(());
    let leaf = (0..1_000_000).fold(root, |parent, _| game.spawn(ChildOf(parent)));
    assert_eq!(game.len(), 1_000_001);
    let refusal = game.insert(root, ChildOf(leaf)).unwrap_err().error;
    assert_eq!(refusal, Error::Cycle { entity: root, target: leaf });
    game.despawn(root).unwrap();
    assert!(game.is_empty());
}
