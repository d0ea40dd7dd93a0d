//! Worlds of a fixed capacity: their one region, and what happens at its limits.

use std::ptr;

use ecs::prelude::*;
use ecs::{Capacity, Error};
use ecs_tests::{Ledger, Token, heap_use, panic_message};

#[derive(Component)]
struct Dense(u64);

#[derive(Component)]
#[component(sparse)]
struct Rare([u64; 4]);

#[derive(Component)]
#[component(soa)]
struct Split {
    small: u8,
    large: u32,
}

#[derive(Component)]
struct Tag<const N: usize>;

#[derive(Component)]
struct Loot(Token);

struct Dropped(Token);

world! {
    struct Game { components: [Dense, Rare, Split, Tag<0>, Tag<1>, Tag<2>, Loot], events: [Dropped] }
}

fn of_kind(kind: usize) -> impl Bundle<Game> {
    let has = |bit: usize| kind >> bit & 1 != 0;
    (
        Dense(kind as u64),
        has(0).then_some(Tag::<0>),
        has(1).then_some(Tag::<1>),
        has(2).then_some(Tag::<2>),
    )
}

#[test]
fn every_value_lies_in_what_was_allocated_up_front() {
    const ENTITIES: usize = 10_000;
    let mut game = None;
    let up_front = heap_use(|| game = Some(Game::with_fixed_capacity(Capacity::new(ENTITIES))));
    let mut game = game.unwrap();
    let filling = heap_use(|| {
        for _ in 0..ENTITIES {
            game.spawn((Dense(1), Rare([2; 4]), Split { small: 3, large: 4 }, Tag::<0>));
        }
    });
    assert_eq!(filling.allocations, 0);
    assert!(up_front.allocations < Game::COMPONENT_COUNT, "{up_front:?}");

    let mut addresses = Vec::new();
    game.query::<(&Dense, &Rare, SplitRef)>().for_each(|(dense, rare, split)| {
        assert_eq!((dense.0, rare.0, *split.small, *split.large), (1, [2; 4], 3, 4));
        addresses.extend([ptr::from_ref(dense).addr(), ptr::from_ref(rare).addr()]);
        addresses.extend([ptr::from_ref(split.small).addr(), ptr::from_ref(split.large).addr()]);
    });
    addresses.sort_unstable();
    assert!(addresses[addresses.len() - 1] - addresses[0] < up_front.net_bytes.cast_unsigned());
    assert_eq!(heap_use(|| drop(game)).net_bytes, -up_front.net_bytes);
}

#[test]
fn the_capacity_is_exact_whatever_the_kinds() {
    for capacity in [0, 1, 63, 64, 65, 200] {
        let mut game = Game::with_fixed_capacity(Capacity::new(capacity));
        let entities: Vec<_> = (0..capacity).map(|n| game.spawn(of_kind(n))).collect();
        assert_eq!(game.try_spawn(()).unwrap_err().error, Error::EntitiesFull);
        for (n, &entity) in entities.iter().enumerate() {
            assert_eq!(game.get::<Dense>(entity).unwrap().0, n as u64);
            assert_eq!(game.has::<Tag<1>>(entity), n & 2 != 0);
        }
    }
}

#[test]
fn kinds_keep_to_their_own_blocks_while_there_are_some() {
    let mut game = Game::with_fixed_capacity(Capacity::new(128));
    let blocks = [0, 1, 0, 1, 2].map(|kind| game.spawn(of_kind(kind)).index() / 64);
    assert_eq!(blocks, [0, 1, 0, 1, 0]);
}

#[test]
fn without_a_free_block_a_spawn_takes_any_free_slot() {
    let mut game = Game::with_fixed_capacity(Capacity::new(128));
    let entities: Vec<_> = game.spawn_batch((0..128).map(Dense)).collect();
    for slot in [5, 70, 71, 127] {
        game.despawn(entities[slot]).unwrap();
    }
    let mut newcomers = vec![game.spawn(Tag::<0>)];
    newcomers.extend(game.spawn_batch([Rare([1; 4]), Rare([2; 4])]));
    game.run(|mut commands: Commands<Game>| newcomers.push(commands.spawn(Tag::<1>)));

    assert!(newcomers.iter().all(|&entity| game.contains(entity) && !game.has::<Dense>(entity)));
    newcomers.sort();
    assert!(newcomers.into_iter().map(Entity::index).eq([5, 70, 71, 127]));
    assert_eq!(game.query::<&Dense>().count(), 124);
}

#[test]
fn a_full_world_gives_the_bundle_back() {
    let (mut game, ledger) = (Game::with_fixed_capacity(Capacity::new(1)), Ledger::new());
    let only = game.spawn(Dense(0));
    let rejected = game.try_spawn(Loot(ledger.token(7))).unwrap_err();
    assert_eq!((rejected.error, ledger.live(), game.len()), (Error::EntitiesFull, 1, 1));

    game.despawn(only).unwrap();
    let heir = game.try_spawn(rejected.value).unwrap();
    assert_eq!(game.get::<Loot>(heir).unwrap().0.value, 7);
}

#[test]
fn spawning_past_the_capacity_panics_and_keeps_what_fitted() {
    let (mut game, ledger) = (Game::with_fixed_capacity(Capacity::new(70)), Ledger::new());
    let message = panic_message(|| game.spawn_batch((0..99).map(|n| Loot(ledger.token(n)))).len());
    assert!(message.contains("capacity of 70") && message.contains("try_spawn"), "{message}");
    assert_eq!(panic_message(|| game.spawn(Loot(ledger.token(0)))), message);
    assert!(game.query::<&Loot>().iter().map(|loot| loot.0.value).eq(0..70));
    assert_eq!(ledger.live(), 70);
}

#[test]
fn ids_that_commands_hand_out_count_against_the_capacity() {
    let mut game = Game::with_fixed_capacity(Capacity::new(3));
    game.spawn(());
    game.run(|mut commands: Commands<Game>| {
        assert!(commands.try_spawn(Dense(1)).is_ok() && commands.try_spawn(Dense(2)).is_ok());
        let rejected = commands.try_spawn(Dense(3)).unwrap_err();
        assert_eq!((rejected.error, rejected.value.0), (Error::EntitiesFull, 3));
    });
    assert!(game.query::<&Dense>().iter().map(|dense| dense.0).eq([1, 2]));
}

#[test]
fn a_full_command_buffer_refuses_more_and_loses_none() {
    let mut game = Game::with_fixed_capacity(Capacity::new(100).command_bytes(256));
    let target = game.spawn(Tag::<0>);
    let mut accepted = 0;
    game.run(|mut commands: Commands<Game>| {
        let filling = heap_use(|| {
            while commands.try_spawn(Dense(accepted)).is_ok() {
                accepted += 1;
            }
        });
        assert_eq!(filling.allocations, 0);
        let rejected = commands.try_spawn(Dense(77)).unwrap_err();
        assert_eq!((rejected.error, rejected.value.0), (Error::CommandsFull, 77));
        let rejected = commands.try_insert(target, Dense(78)).unwrap_err();
        assert_eq!((rejected.error, rejected.value.0), (Error::CommandsFull, 78));
        while commands.try_remove::<Rare>(target).is_ok() {}
        assert_eq!(commands.try_remove::<Tag<0>>(target), Err(Error::CommandsFull));
        assert_eq!(commands.try_despawn(target), Err(Error::CommandsFull));
    });
    assert!(accepted > 0 && game.has::<Tag<0>>(target));
    assert!(game.query::<&Dense>().iter().map(|dense| dense.0).eq(0..accepted));

    game.run(|mut commands: ParCommands<Game>| commands.try_despawn(target)).unwrap();
    let room = std::iter::from_fn(|| game.try_spawn(()).ok()).count();
    assert_eq!(room as u64, 100 - accepted, "a refused spawn holds no slot");
}

#[test]
fn a_full_event_buffer_refuses_more_until_the_next_frame() {
    let (mut game, ledger) = (Game::with_fixed_capacity(Capacity::new(0).events(2)), Ledger::new());
    for first in [0, 2] {
        game.run(|mut events: EventWriter<Dropped>| {
            events.try_send(Dropped(ledger.token(first))).unwrap();
            events.try_send(Dropped(ledger.token(first + 1))).unwrap();
            let rejected = events.try_send(Dropped(ledger.token(9))).unwrap_err();
            assert_eq!((rejected.error, rejected.value.0.value), (Error::EventsFull, 9));
        });
    }
    assert!(game.events::<Dropped>().map(|event| event.0.value).eq(0..4));
    assert_eq!(ledger.live(), 4);
}

#[test]
fn the_plain_methods_outgrow_the_buffers_rather_than_lose_anything() {
    let capacity = Capacity::new(50).command_bytes(0).events(0);
    let (mut game, ledger) = (Game::with_fixed_capacity(capacity), Ledger::new());
    game.run(|mut commands: Commands<Game>, mut events: EventWriter<Dropped>| {
        for n in 0..50 {
            commands.spawn(Loot(ledger.token(n)));
            events.send(Dropped(ledger.token(n)));
        }
    });
    assert_eq!((game.len(), game.events::<Dropped>().len(), ledger.live()), (50, 50, 100));
    drop(game);
    assert_eq!(ledger.live(), 0);
}
