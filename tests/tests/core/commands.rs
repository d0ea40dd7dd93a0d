//! Queued changes: when they apply, in what order, and at what cost.

use ecs::prelude::*;
use ecs_tests::{Ledger, Token, heap_use};

#[derive(Component, Debug, PartialEq)]
struct Health(u32);
#[derive(Component)]
struct Frozen;
#[derive(Component)]
struct Item(Token);

world! { struct Game { components: [Health, Frozen, Item, ChildOf], resources: [Vec<usize>] } }

#[test]
fn commands_wait_for_a_flush_or_the_end_of_the_schedule() {
    fn spawn(mut commands: ParCommands<Game>) {
        commands.spawn(Frozen);
    }
    fn count(all: Query<Entity>, mut counts: ResMut<Vec<usize>>) {
        counts.push(all.count());
    }
    schedule! { struct Inner for Game { spawn } }
    schedule! { struct Frame for Game { spawn, count, flush, count, Inner, count } }

    let mut game = Game::new();
    Frame::new().run(&mut game);
    assert_eq!(*game.resource::<Vec<usize>>(), [0, 1, 1]);
    assert_eq!(game.len(), 2);
}

#[test]
fn a_command_removes_what_there_is_of_a_bundle() {
    let mut game = Game::new();
    let parent = game.spawn(());
    let rat = game.spawn((Health(1), ChildOf(parent), Frozen));
    game.run(|mut commands: ParCommands<Game>| commands.remove::<(Health, Item, ChildOf)>(rat));
    assert_eq!(game.signature(rat), Some(Game::signature_of::<Frozen>()));
    assert_eq!(game.related::<ChildOf>(parent).count(), 0);
}

#[test]
fn commands_apply_in_recorded_order() {
    fn first(entity: Entity, mut commands: Commands<Game>) {
        commands.insert(entity, (Health(1), Frozen));
        commands.remove::<Frozen>(entity);
        commands.insert(entity, Health(2));
    }
    fn second(entity: Entity, mut commands: ParCommands<Game>) {
        commands.queue(move |game| game.get_mut::<Health>(entity).unwrap().0 *= 10);
    }
    schedule! { struct Frame for Game { first, second } }

    let mut game = Game::new();
    let rat = game.spawn(());
    Frame::new().run(&mut game);
    assert_eq!((game.get(rat), game.has::<Frozen>(rat)), (Some(&Health(20)), false));
}

#[test]
fn a_command_for_a_dead_entity_is_skipped_and_its_value_dropped() {
    let (mut game, ledger) = (Game::new(), Ledger::new());
    let dead = game.spawn(Item(ledger.token(1)));
    game.run(|mut commands: ParCommands<Game>| {
        commands.despawn(dead);
        commands.spawn(Item(ledger.token(2)));
        commands.insert(dead, Item(ledger.token(3)));
        commands.remove::<Item>(dead);
        commands.disable(dead);
        commands.despawn(dead);
    });
    let query = game.query::<(Entity, &Item)>();
    let (occupant, item) = query.single().unwrap();
    assert_eq!((occupant.index(), item.0.value, ledger.live()), (dead.index(), 2, 1));
}

#[test]
fn a_spawn_gives_an_id_that_other_commands_can_use() {
    let (mut game, mut ids) = (Game::new(), Vec::new());
    game.run(|all: Query<Entity>, mut commands: Commands<Game>| {
        let parent = commands.spawn(Health(1));
        let (child, stillborn) = (commands.spawn(ChildOf(parent)), commands.spawn(Health(2)));
        commands.insert(parent, Frozen);
        commands.despawn(stillborn);
        assert!(!all.contains(parent));
        ids = vec![parent, child, stillborn];
    });
    assert_eq!(game.signature(ids[0]), Some(Game::signature_of::<(Health, Frozen)>()));
    assert!(game.related::<ChildOf>(ids[0]).eq([ids[1]]));
    assert!(!game.contains(ids[2]));
}

#[test]
fn spawning_inside_a_loop_does_not_disturb_it() {
    let mut game = Game::new();
    game.spawn_batch((0..100).map(Health));
    game.run(|health: &Health, mut commands: Commands<Game>| {
        commands.spawn(Health(health.0 + 100));
        commands.spawn(Frozen);
    });
    assert_eq!(game.len(), 300);
    assert!(game.query::<&Health>().iter().map(|health| health.0).eq(0..200));
}

#[test]
fn a_queued_change_may_run_systems_with_commands() {
    let mut game = Game::new();
    game.run(|mut commands: Commands<Game>| {
        commands.queue(|game| game.run(|mut inner: Commands<Game>| _ = inner.spawn(Health(1))));
        commands.spawn(Health(2));
    });
    assert_eq!(game.query::<&Health>().iter().map(|health| health.0).sum::<u32>(), 3);
}

#[test]
fn commands_that_are_never_applied_are_dropped_with_the_world() {
    fn copy(item: &Item, mut commands: Commands<Game>) {
        commands.spawn(Item(item.0.clone()));
    }
    schedule! { struct Frame for Game { copy } }

    let (mut game, ledger) = (Game::new(), Ledger::new());
    game.spawn(Item(ledger.token(1)));
    Frame::new().step(&mut game).unwrap();
    assert_eq!((game.len(), ledger.live()), (1, 2));
    drop(game);
    assert_eq!(ledger.live(), 0);
}

#[test]
fn commands_allocate_nothing_in_a_steady_state() {
    fn renew(entity: Entity, health: &Health, mut commands: Commands<Game>) {
        let heir = commands.spawn(Health(health.0 + 1));
        commands.insert(heir, Frozen);
        commands.remove::<Frozen>(entity);
        commands.queue(move |game| game.despawn(entity).unwrap());
    }
    fn flicker(mut commands: Commands<Game>) {
        let spark = commands.spawn(Frozen);
        commands.despawn(spark);
    }
    schedule! { struct Frame for Game { renew, flush, flicker } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    game.spawn_batch((0..200).map(|_| Health(0)));
    let mut ten_frames = || heap_use(|| (0..10).for_each(|_| frame.run(&mut game))).allocations;
    assert_ne!(ten_frames(), 0, "the buffers grow at first");
    assert_eq!(ten_frames(), 0);
    assert!(game.query::<&Health>().iter().eq([&Health(20); 200]));
}
