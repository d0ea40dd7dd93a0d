//! The forms that a system can take, and its parameters.

use ecs::prelude::*;
use ecs_tests::{Ledger, Token};

#[derive(Component, Debug, PartialEq)]
struct Health(u32);
#[derive(Component)]
struct Armour(u32);
#[derive(Component)]
struct Immune;

world! { struct Game { components: [Health, Armour, Immune], resources: [Vec<u32>, Ledger] } }

fn healths(game: &Game) -> Vec<u32> {
    game.query_ref::<&Health>().iter().map(|health| health.0).collect()
}

#[test]
fn a_per_entity_system_takes_data_filters_and_resources() {
    fn hurt(
        entity: Entity,
        health: &mut Health,
        armour: Option<&Armour>,
        _: Without<Immune>,
        mut visited: ResMut<Vec<u32>>,
    ) {
        health.0 -= 5 - armour.map_or(0, |armour| armour.0);
        visited.push(entity.index());
    }

    let mut game = Game::new();
    let hurtable = [game.spawn(Health(10)), game.spawn((Health(10), Armour(2)))];
    game.spawn((Health(10), Immune));
    game.spawn(Armour(1));
    game.run(hurt);
    assert_eq!(healths(&game), [5, 7, 10]);
    assert_eq!(*game.resource::<Vec<u32>>(), hurtable.map(Entity::index));
}

#[test]
fn a_per_entity_system_may_look_up_other_entities() {
    let mut game = Game::new();
    game.spawn_batch([Health(1), Health(2)]);
    game.spawn_batch([Armour(10), Armour(20)]);
    game.run(|health: &mut Health, all: Query<&Armour>| {
        health.0 += all.iter().map(|armour| armour.0).sum::<u32>();
    });
    assert_eq!(healths(&game), [31, 32]);
}

#[test]
fn without_matches_only_a_query_system_is_called() {
    let (mut game, mut calls) = (Game::new(), Vec::new());
    game.run(|_: &Health| calls.push("per entity"));
    game.run(|_: Query<&Health>| calls.push("query"));
    game.run(|| calls.push("no parameters"));
    assert_eq!(calls, ["query", "no parameters"]);
}

#[test]
fn each_listing_of_a_system_keeps_its_own_local() {
    fn count(mut runs: Local<u32>, mut log: ResMut<Vec<u32>>) {
        *runs += 1;
        log.push(*runs);
    }
    schedule! { struct Frame for Game { count, count } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    frame.run(&mut game);
    frame.run(&mut game);
    Frame::new().run(&mut game);
    game.run(count);
    assert_eq!(*game.resource::<Vec<u32>>(), [1, 1, 2, 2, 1, 1, 1]);
}

#[test]
fn locals_are_aligned_and_are_dropped_with_their_schedule() {
    #[derive(Default)]
    #[repr(align(256))]
    struct Hoard(Vec<Token>);
    fn hoard(_: Local<u8>, mut hoard: Local<Hoard>, ledger: Res<Ledger>) {
        assert_eq!((&raw const *hoard).addr() % 256, 0);
        hoard.0.push(ledger.token(0));
    }
    schedule! { struct Frame for Game { hoard } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    frame.run(&mut game);
    let mut moved = Box::new(frame);
    moved.run(&mut game);
    assert_eq!(game.resource::<Ledger>().live(), 2);
    drop(moved);
    assert_eq!(game.resource::<Ledger>().live(), 0);
}

#[test]
fn systems_may_be_generic() {
    fn census<T: Component, const WEIGHT: u32>(all: Query<&T>, mut log: ResMut<Vec<u32>>) {
        log.push(all.count() as u32 * WEIGHT);
    }
    schedule! { struct Frame for Game { census::<Health, 1>, census::<Armour, 10> } }

    let mut game = Game::new();
    game.spawn(Health(0));
    game.spawn((Health(0), Armour(0)));
    Frame::new().run(&mut game);
    assert_eq!(*game.resource::<Vec<u32>>(), [2, 10]);
}

#[test]
fn an_exclusive_system_sees_earlier_commands_and_may_run_schedules() {
    fn recruit(mut commands: Commands<Game>) {
        commands.spawn(Health(1));
    }
    fn heal(health: &mut Health) {
        health.0 += 1;
    }
    schedule! { struct Inner for Game { heal, recruit } }
    fn twice(mut game: Exclusive<Game>, mut inner: Local<Inner>) {
        inner.run(&mut game);
        inner.run(&mut game);
    }
    schedule! { struct Frame for Game { recruit, twice, heal, recruit } }

    let mut game = Game::new();
    Frame::new().run(&mut game);
    assert_eq!(healths(&game), [4, 3, 2, 1]);
}

#[test]
fn an_exclusive_system_may_replace_the_world() {
    fn recruit(mut commands: Commands<Game>) {
        commands.spawn(Health(1));
    }
    fn restart(mut game: Exclusive<Game>) {
        *game = Game::new();
    }
    schedule! { struct Frame for Game { recruit, restart, recruit } }

    let mut game = Game::new();
    game.spawn(Health(9));
    Frame::new().run(&mut game);
    assert_eq!(healths(&game), [1]);
}

#[test]
fn a_context_is_borrowed_for_one_run() {
    struct Canvas<'a>(&'a mut Vec<u32>);
    fn draw(health: &Health, mut canvas: RunContext<Canvas<'_>>) {
        canvas.0.push(health.0);
    }
    fn present(game: Exclusive<Game>, mut canvas: RunContext<Canvas<'_>>) {
        canvas.0.push(game.len() as u32);
    }
    schedule! { struct Scene for Game with Canvas<'_> { draw } }
    schedule! { struct Render for Game with Canvas<'_> { Scene, present } }

    let (mut game, mut render) = (Game::new(), Render::new());
    game.spawn_batch([Health(7), Health(8)]);
    for _ in 0..2 {
        let mut screen = Vec::new();
        render.run_with(&mut game, &mut Canvas(&mut screen));
        assert_eq!(screen, [7, 8, 2]);
    }
}

#[test]
fn a_per_entity_system_stops_at_its_first_error() {
    fn hurt(health: &mut Health) -> Result<(), &'static str> {
        health.0 = health.0.checked_sub(1).ok_or("already dead")?;
        Ok(())
    }

    let mut game = Game::new();
    game.spawn_batch([Health(5), Health(0), Health(5)]);
    assert_eq!(game.run(hurt), Err("already dead"));
    assert_eq!(healths(&game), [4, 0, 5]);
}
