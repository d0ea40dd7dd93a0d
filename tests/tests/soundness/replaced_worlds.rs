//! Worlds that are replaced while the library is at work on them.

use std::mem;

use ecs::Capacity;
use ecs::prelude::*;
use ecs_tests::{Ledger, Token};

#[derive(Component)]
#[component(track)]
struct Loot(Token);

/// Replaces the world when it is removed.
#[derive(Component)]
#[component(hooks)]
struct Keystone;

impl Hooks for Keystone {
    type Param<'w> = ParCommands<'w, Game>;

    fn on_remove(&self, entity: Entity, commands: &mut ParCommands<Game>) {
        commands.queue(start_over);
        commands.despawn(entity);
    }
}

world! { struct Game { components: [Loot, Keystone, ChildOf], resources: [ledger: Ledger] } }

fn start_over(game: &mut Game) {
    *game = Game::new(game.resource::<Ledger>().clone());
}

fn fixed(ledger: &Ledger) -> Game {
    Game::with_fixed_capacity(Capacity::new(300), ledger.clone())
}

fn drop_loot<const VALUE: u32>(ledger: Res<Ledger>, mut commands: Commands<Game>) {
    for _ in 0..100 {
        commands.spawn(Loot(ledger.token(VALUE)));
    }
}

fn assert_loot(game: &Game, ledger: &Ledger, value: u32) {
    assert!(game.query_ref::<&Loot>().iter().map(|loot| loot.0.value).eq([value; 100]));
    assert_eq!((game.len(), ledger.live()), (100, 100));
}

#[test]
fn an_exclusive_system_replaces_the_world_in_mid_frame() {
    fn replace(mut game: Exclusive<Game>) {
        start_over(&mut game);
    }
    schedule! { struct Frame for Game { drop_loot::<1>, replace, drop_loot::<2> } }

    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for run in [Frame::run, Frame::run_parallel] {
        let ledger = Ledger::new();
        let mut game = fixed(&ledger);
        pool.install(|| run(&mut Frame::new(), &mut game));
        assert_loot(&game, &ledger, 2);
    }
}

#[test]
fn ids_from_before_a_command_replaced_the_world_are_void() {
    fn replace(mut commands: ParCommands<Game>) {
        commands.queue(start_over);
    }
    schedule! { struct Frame for Game { replace, drop_loot::<1>, flush, drop_loot::<2> } }

    let ledger = Ledger::new();
    let mut game = fixed(&ledger);
    Frame::new().run(&mut game);
    assert_loot(&game, &ledger, 2);
}

#[test]
fn a_hook_replaces_the_world_during_a_cascade() {
    let ledger = Ledger::new();
    let mut game = fixed(&ledger);
    let root = game.spawn(Keystone);
    game.spawn_batch((0..100).map(|n| (Keystone, ChildOf(root), Loot(ledger.token(n)))));
    game.despawn(root).unwrap();
    game.run(drop_loot::<1>);
    assert_loot(&game, &ledger, 1);
}

#[test]
fn worlds_trade_places_between_the_steps_of_a_frame() {
    schedule! { struct Frame for Game { drop_loot::<1>, drop_loot::<2> } }

    let ledgers = [Ledger::new(), Ledger::new()];
    let ([mut game, mut other], mut frame) = (ledgers.each_ref().map(fixed), Frame::new());
    frame.step(&mut game).unwrap();
    mem::swap(&mut game, &mut other);
    frame.run(&mut game);
    assert_loot(&game, &ledgers[1], 2);

    drop(other);
    assert_eq!(ledgers[0].live(), 0, "commands that were never applied are dropped");
}
