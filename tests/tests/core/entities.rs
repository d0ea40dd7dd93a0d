//! Spawning, despawning and editing entities, and what becomes of their handles.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use ecs::__private::testing::set_generation;
use ecs::{Error, prelude::*};
use ecs_tests::{Ledger, Token};

#[derive(Component, Debug, PartialEq)]
struct Health(u32);
#[derive(Component, Debug, PartialEq)]
struct Frozen;
#[derive(Component)]
struct Item(Token);

world! { struct Game { components: [Health, Frozen, Item], resources: [u32] } }

#[test]
fn an_entity_may_have_no_components() {
    let mut game = Game::new();
    assert!(game.is_empty());
    let entity = game.spawn(());
    assert!(game.contains(entity));
    assert_eq!((game.len(), game.signature(entity)), (1, Some(GameSignature::EMPTY)));
    assert_eq!(game.get::<Health>(entity), None);
}

#[test]
fn components_come_change_and_go() {
    let mut game = Game::new();
    let rat = game.spawn(Health(1));
    game.get_mut::<Health>(rat).unwrap().0 += 1;
    game.insert(rat, Frozen).unwrap();
    assert_eq!(game.signature(rat), Some(Game::signature_of::<(Health, Frozen)>()));

    assert_eq!(game.remove::<Health>(rat), Some(Health(2)));
    assert_eq!(game.remove::<Health>(rat), None);
    assert!(game.has::<Frozen>(rat) && !game.has::<Health>(rat));
    assert_eq!(game.signature(rat), Some(Game::signature_of::<Frozen>()));
}

#[test]
fn insert_replaces_and_drops_the_old_value() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let rat = game.spawn(Item(ledger.token(1)));
    game.insert(rat, Item(ledger.token(2))).unwrap();
    assert_eq!((game.get::<Item>(rat).unwrap().0.value, ledger.live()), (2, 1));
}

#[test]
fn bundles_nest() {
    let mut game = Game::new();
    let rat = game.spawn(((Health(3), ()), ((Frozen,), None::<Item>)));
    assert_eq!(game.signature(rat), Some(Game::signature_of::<(Health, Frozen)>()));
    assert_eq!(game.get::<Health>(rat), Some(&Health(3)));
}

#[test]
fn a_batch_is_spawned_even_if_its_result_is_dropped() {
    let mut game = Game::new();
    drop(game.spawn_batch((0..200).map(Health)));
    assert_eq!(game.len(), 200);
    assert!(game.query::<&Health>().iter().map(|health| health.0).eq(0..200));
}

#[test]
fn a_batch_gets_the_ids_of_single_spawns() {
    let with_holes = || {
        let mut game = Game::new();
        let all: Vec<_> = (0..150).map(|n| game.spawn(Health(n))).collect();
        all.iter().step_by(3).for_each(|&entity| game.despawn(entity).unwrap());
        game
    };
    let (mut batched, mut single) = (with_holes(), with_holes());
    let ids: Vec<_> = batched.spawn_batch((0..200).map(Health)).collect();
    for (n, id) in (0..).zip(ids) {
        assert_eq!(single.spawn(Health(n)), id);
        assert_eq!(batched.get::<Health>(id), Some(&Health(n)));
    }
    assert_eq!(batched.len(), 300);
}

#[test]
fn entities_of_one_kind_share_blocks_whatever_the_spawn_order() {
    let mut game = Game::new();
    let mut blocks = BTreeSet::new();
    for n in 0..128 {
        game.spawn(Health(n));
        let frozen = if n % 2 == 0 {
            game.spawn((Health(n), Frozen))
        } else {
            game.spawn((Frozen, Health(n)))
        };
        blocks.insert(frozen.index() / 64);
    }
    assert_eq!(blocks.len(), 2);
}

#[test]
fn a_stale_handle_never_reaches_the_next_occupant() {
    let mut game = Game::new();
    let stale = game.spawn(Health(1));
    game.despawn(stale).unwrap();
    let occupant = game.spawn(Health(2));
    assert_eq!(occupant.index(), stale.index());

    assert_is_dead(&mut game, stale);
    assert_eq!(game.get::<Health>(occupant), Some(&Health(2)));
    assert_eq!(game.query::<Entity>().single(), Ok(occupant));
}

#[test]
fn handles_that_were_never_issued_are_dead() {
    let mut game = Game::new();
    assert_is_dead(&mut game, Entity::PLACEHOLDER);
    let rat = game.spawn(Health(1));
    // The handles that the next slot and the next block will have.
    for distance in [1, 64] {
        assert_is_dead(&mut game, Entity::from_bits(rat.to_bits() + distance).unwrap());
    }
    assert_eq!(game.len(), 1);
}

#[track_caller]
fn assert_is_dead(game: &mut Game, entity: Entity) {
    let refusal = Error::NoSuchEntity(entity);
    assert!(!game.contains(entity) && !game.has::<Health>(entity));
    assert_eq!(game.signature(entity), None);
    assert_eq!(game.get::<Health>(entity), None);
    assert_eq!(game.get_mut::<Health>(entity), None);
    assert_eq!(game.remove::<Health>(entity), None);
    assert_eq!(game.query::<&Health>().get(entity), None);
    assert_eq!(game.query::<Entity>().get_mut(entity), None);
    assert_eq!(game.query_one::<Option<&Health>>(entity), None);
    assert_eq!(game.despawn(entity), Err(refusal));
    assert_eq!(game.disable(entity), Err(refusal));
    assert_eq!(game.enable(entity), Err(refusal));
    assert_eq!(game.clone_entity(entity), Err(refusal));
    let rejected = game.insert(entity, Health(9)).unwrap_err();
    assert_eq!((rejected.error, rejected.value), (refusal, Health(9)));
}

#[test]
fn clear_despawns_everything_and_keeps_resources() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    *game.resource_mut::<u32>() = 7;
    let old: Vec<_> = game.spawn_batch((0..100).map(|n| Item(ledger.token(n)))).collect();
    game.clear();
    assert_eq!((game.len(), ledger.live(), *game.resource::<u32>()), (0, 0, 7));

    game.spawn_batch((0..100).map(Health));
    assert!(old.iter().all(|&entity| !game.contains(entity)));
}

#[test]
fn a_slot_retires_when_its_generations_are_used_up() {
    let mut game = Game::new();
    let first = game.spawn(Health(1));
    let old = set_generation(&mut game, first, NonZeroU32::new(u32::MAX - 1).unwrap());
    game.despawn(old).unwrap();
    let last = game.spawn(Health(2));
    assert_eq!((last.index(), last.generation()), (first.index(), u32::MAX));
    game.despawn(last).unwrap();

    for _ in 0..2 {
        let mut later: Vec<_> = game.spawn_batch((0..100).map(Health)).collect();
        later.extend((0..100).map(|_| game.spawn(Frozen)));
        assert!(later.iter().all(|entity| entity.index() != first.index()));
        for handle in [first, old, last] {
            assert_is_dead(&mut game, handle);
        }
        assert_eq!(game.query::<Entity>().count(), 200);
        game.clear();
    }
}

#[test]
fn a_block_of_retired_slots_is_passed_over() {
    let mut game = Game::new();
    for entity in game.spawn_batch((0..64).map(Health)).collect::<Vec<_>>() {
        let last = set_generation(&mut game, entity, NonZeroU32::MAX);
        game.despawn(last).unwrap();
    }
    assert!(game.spawn(Health(0)).index() >= 64 && game.spawn(Frozen).index() >= 64);
    assert_eq!(game.len(), 2);
}

#[test]
fn a_handle_is_eight_bytes_and_survives_as_bits() {
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
    let entity = Game::new().spawn(());
    assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    assert_eq!(Entity::from_bits(5), None);
}
