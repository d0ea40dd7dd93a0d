//! Handles that the world never gave out.

use ecs::prelude::*;
use ecs::{Capacity, Error};

#[derive(Component, Clone)]
#[component(track)]
struct Text(String);

#[derive(Component)]
#[component(sparse)]
struct Rare(u8);

world! { struct Game { components: [Text, Rare, ChildOf] } }

fn forge(index: u32, generation: u32) -> Entity {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}

fn assert_reaches_nothing(game: &mut Game, live: Entity, forged: Entity) {
    let refusal = Error::NoSuchEntity(forged);
    assert!(!game.contains(forged) && game.signature(forged).is_none());
    assert!(game.get::<Text>(forged).is_none() && game.get_mut::<Rare>(forged).is_none());
    assert!(game.remove::<Text>(forged).is_none() && game.remove::<ChildOf>(forged).is_none());
    assert!(game.query_one::<(Entity, Option<&mut Text>)>(forged).is_none());
    assert!(!game.query_filtered::<(), Or<(Without<Text>, Changed<Text>)>>().contains(forged));
    assert!(game.query::<&mut Text>().split_mut(live).unwrap().1.get(forged).is_none());
    assert!(game.query::<&mut Text>().get_disjoint_mut([live, forged]).is_err());
    assert_eq!(game.related::<ChildOf>(forged).count(), 0);
    assert_eq!(game.insert(forged, Rare(0)).unwrap_err().error, refusal);
    assert_eq!(game.insert(live, ChildOf(forged)).unwrap_err().error, refusal);
    assert_eq!(game.clone_entity(forged), Err(refusal));
    assert_eq!((game.disable(forged), game.despawn(forged)), (Err(refusal), Err(refusal)));
    game.run(|mut view: ViewMut<Rare>, mut commands: ParCommands<Game>| {
        assert!(view.get_mut(forged).is_none() && view.remove(forged).is_none());
        assert!(view.insert(forged, Rare(0)).is_err());
        commands.insert(forged, Text(String::new()));
        commands.remove::<Text>(forged);
        commands.despawn(forged);
    });
}

#[test]
fn a_forged_handle_reaches_nothing() {
    for mut game in [Game::new(), Game::with_fixed_capacity(Capacity::new(3))] {
        let [live, dead] = [1, 2].map(|n| game.spawn((Text(n.to_string()), Rare(n))));
        game.despawn(dead).unwrap();
        // Among them the slots' next occupants, whose generations are already in the table.
        for index in [0, 1, 2, 3, 63, 64, 4096, u32::MAX - 64, u32::MAX] {
            for forged in [1, 2, u32::MAX].map(|generation| forge(index, generation)) {
                if forged != live {
                    assert_reaches_nothing(&mut game, live, forged);
                }
            }
        }
        let (text, rare) = game.query_one::<(&Text, &Rare)>(live).unwrap();
        assert_eq!((text.0.as_str(), rare.0), ("1", 1));
        assert_eq!(game.len(), 1);
    }
}

#[test]
fn an_id_beyond_the_tables_reaches_nothing_until_it_is_spawned() {
    let mut game = Game::new();
    game.run(|mut commands: Commands<Game>, all: Query<Entity>, mut view: ViewMut<Text>| {
        for _ in 0..200 {
            let reserved = commands.spawn(Rare(0));
            assert!(!all.contains(reserved) && view.insert(reserved, Text(String::new())).is_err());
        }
    });
    assert_eq!(game.query_filtered::<&Rare, Without<Text>>().count(), 200);
}
