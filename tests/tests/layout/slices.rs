//! Queries as plain slices.

use ecs::prelude::*;
use proptest::prelude::*;

#[derive(Component)]
#[component(track)]
struct Slot(u32);

#[derive(Component)]
#[component(soa)]
struct Body {
    kind: u8,
    slot: u32,
}

#[derive(Component)]
struct Hidden;

world! { struct Game { components: [Slot, Body, Hidden] } }

fn filled(count: u32) -> (Game, Vec<Entity>) {
    let mut game = Game::new();
    let entities = game.spawn_batch((0..count).map(|n| (Slot(n), Body { kind: 0, slot: n })));
    let entities = entities.collect();
    (game, entities)
}

#[test]
fn a_full_block_is_one_slice() {
    let (mut game, _) = filled(150);
    assert!(game.query::<&Slot>().slices().map(<[Slot]>::len).eq([64, 64, 22]));
    assert!(game.query::<BodyMut>().slices().map(|bodies| bodies.slot.len()).eq([64, 64, 22]));
    assert_eq!(game.query::<&Hidden>().slices().count(), 0);
}

#[test]
fn all_the_slices_of_a_query_can_be_held_at_once() {
    let (mut game, entities) = filled(100);
    game.despawn(entities[3]).unwrap();
    let mut query = game.query::<&mut Slot>();
    let mut slices: Vec<&mut [Slot]> = query.slices_mut().collect();
    let [before, after, _] = &mut slices[..] else { panic!("there are three runs") };
    before.swap_with_slice(&mut after[..3]);
    assert!(query.iter().take(7).map(|slot| slot.0).eq([4, 5, 6, 0, 1, 2, 7]));
}

#[test]
fn only_the_slices_that_are_handed_out_to_write_are_marked() {
    let (mut game, entities) = filled(100);
    game.insert(entities[5], Hidden).unwrap();
    let start = game.checkpoint();
    let mut shown = game.query_filtered::<&mut Slot, Without<Hidden>>();
    assert_eq!(shown.slices().count(), 3);
    assert_eq!(shown.slices_mut().next().unwrap().len(), 5);
    let changed = game.query_filtered::<Entity, Changed<Slot>>().since(start);
    assert_eq!(changed.iter().collect::<Vec<_>>(), entities[..5]);
}

#[test]
fn a_tag_has_slices_too() {
    let mut game = Game::new();
    game.spawn_batch((0..70).map(|_| Hidden));
    assert!(game.query::<&Hidden>().slices().map(<[Hidden]>::len).eq([64, 6]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, ..Default::default() })]

    #[test]
    fn slices_are_the_longest_runs_of_matches_in_a_block(
        holes in prop::collection::btree_map(0..200_u32, 0..5_u8, 0..60),
    ) {
        let (mut game, entities) = filled(200);
        for (&slot, &cause) in &holes {
            let entity = entities[slot as usize];
            match cause {
                0 => game.despawn(entity).unwrap(),
                1 => game.disable(entity).unwrap(),
                2 => game.insert(entity, Hidden).unwrap(),
                3 => _ = game.remove::<Slot>(entity),
                _ => _ = game.remove::<Body>(entity),
            }
        }
        let matches: Vec<u32> = (0..200).filter(|slot| !holes.contains_key(slot)).collect();
        let runs: Vec<&[u32]> = matches.chunk_by(|a, b| a + 1 == *b && b % 64 != 0).collect();

        let mut found = Vec::new();
        let mut query = game.query_filtered::<(&Slot, BodyMut), Without<Hidden>>();
        for (slots, bodies) in query.slices_mut() {
            prop_assert!(slots.iter().map(|slot| &slot.0).eq(&*bodies.slot));
            bodies.kind.fill(1);
            found.push(bodies.slot.to_vec());
        }
        prop_assert_eq!(found, runs);

        let all = game.query_filtered::<BodyRef, IncludeDisabled>();
        let written = all.iter().filter(|body| *body.kind == 1).map(|body| *body.slot);
        prop_assert_eq!(written.collect::<Vec<_>>(), matches);
    }
}
