//! `Has`, `Ref`, `Single`, tracked resources, and the small edits.

use std::mem::take;

use ecs::param::{Has, Ref, ResRef, SetIfNeq, Single};
use ecs::prelude::*;
use ecs_tests::Run;

#[derive(Component, Rollback, Debug, PartialEq)]
#[component(track)]
struct Health(u32);

#[derive(Component, Rollback, Debug, PartialEq)]
struct Player;

#[derive(Component, Rollback, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Depth(i32);

#[derive(Rollback, Default, PartialEq)]
struct Score(u32);

#[derive(Default)]
struct Seen(Vec<u32>);

world! {
    #[rollback]
    struct Game { components: [Health, Player, Depth], resources: [#[track] Score, #[rollback(skip)] Seen] }
}

fn seen(game: &mut Game) -> Vec<u32> {
    take(&mut game.resource_mut::<Seen>().0)
}

#[test]
fn has_stands_beside_a_writer_and_follows_packing() {
    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..500).map(|_| Player)).collect();
    all.iter().step_by(3).for_each(|&entity| game.insert(entity, Health(0)).unwrap());
    for _ in 0..2 {
        game.run(|_: Query<&mut Health>, mut players: Query<(Entity, Has<Health>)>| {
            assert_eq!(players.count(), 500);
            players.for_each(|(entity, has)| assert_eq!(has, entity.index() % 3 == 0));
        });
        game.pack();
    }
}

#[test]
fn a_ref_tells_what_the_filters_would() {
    fn watch(health: Ref<Health>, mut seen: ResMut<Seen>) {
        seen.0.push(
            health.0 + 10 * u32::from(health.is_changed()) + 100 * u32::from(health.is_added()),
        );
    }
    schedule! { struct Frame for Game { watch } }
    for run in Run::ALL {
        let (mut game, mut frame) = (Game::new(), Frame::new());
        let [first, _] = [1, 2].map(|health| game.spawn(Health(health)));
        run.frame(&mut frame, &mut game);
        game.get_mut::<Health>(first).unwrap().0 = 3;
        game.spawn(Health(4));
        run.frame(&mut frame, &mut game);
        assert_eq!(seen(&mut game), [111, 112, 13, 2, 114]);
    }
}

#[test]
fn a_system_waits_for_its_single_and_misses_nothing_meanwhile() {
    fn watch(
        _: Single<(), With<Player>>,
        hurt: Query<&Health, Changed<Health>>,
        mut seen: ResMut<Seen>,
    ) {
        seen.0.extend(hurt.iter().map(|health| health.0).chain([0]));
    }
    fn is_alone(_: Single<(), With<Player>>) -> bool {
        true
    }
    fn mark(mut seen: ResMut<Seen>) {
        seen.0.push(9);
    }
    schedule! { struct Frame for Game { watch, mark.run_if(is_alone) } }
    for run in Run::ALL {
        let (mut game, mut frame) = (Game::new(), Frame::new());
        game.spawn(Health(7));
        for expected in [&[][..], &[7, 0, 9], &[]] {
            run.frame(&mut frame, &mut game);
            assert_eq!(seen(&mut game), expected);
            game.spawn(Player);
        }
    }
}

#[test]
fn a_resource_changes_when_it_is_written_and_is_rolled_back() {
    fn settle(mut score: ResMut<Score>, players: Query<(), With<Player>>) {
        score.set_if_neq(Score(players.count() as u32));
    }
    fn watch(score: ResRef<Score>, mut seen: ResMut<Seen>) {
        seen.0.extend(score.is_changed().then_some(score.0));
    }
    schedule! { #[rollback] struct Frame for Game { watch, settle } }
    for run in Run::ALL {
        let (mut game, mut frame, mut pending) = (Game::new(), Frame::new(), Snapshot::new());
        (0..3).for_each(|_| run.frame(&mut frame, &mut game));
        game.spawn(Player);
        run.frame(&mut frame, &mut game);
        assert_eq!(seen(&mut game), [0]);
        game.snapshot(&frame, &mut pending).unwrap();
        for _ in 0..2 {
            (0..3).for_each(|_| run.frame(&mut frame, &mut game));
            assert_eq!(seen(&mut game), [1]);
            game.restore(&mut frame, &pending).unwrap();
        }
    }
}

#[test]
fn a_bundle_is_taken_whole_or_not_at_all() {
    #[derive(Bundle, Debug, PartialEq)]
    struct Body {
        health: Health,
        depth: Option<Depth>,
    }
    let mut game = Game::new();
    let rat = game.spawn((Health(3), Depth(1)));
    assert_eq!(game.take::<(Depth, Player)>(rat), None);
    assert!(game.lookup(&Depth(1)).eq([rat]));
    assert_eq!(game.take::<Body>(rat), Some(Body { health: Health(3), depth: Some(Depth(1)) }));
    assert_eq!(
        (game.lookup(&Depth(1)).len(), game.signature(rat)),
        (0, Some(GameSignature::EMPTY))
    );
    game.despawn(rat).unwrap();
    assert_eq!(game.take::<Option<Health>>(rat), None);
}

#[test]
fn a_lookup_finds_a_range_in_order() {
    let mut game = Game::new();
    let [deep, top, middle, _] = [9, 1, 5, 10].map(|depth| game.spawn(Depth(depth)));
    let found = game.run(|depths: Lookup<Depth>| {
        Vec::from_iter(depths.range(Depth(1)..Depth(10)).map(|(_, entity)| entity))
    });
    assert_eq!(found, [top, middle, deep]);
}

#[test]
fn a_system_that_runs_once_returns_any_value() {
    let mut game = Game::new();
    let player = game.run(|mut commands: Commands<Game>| commands.spawn(Player));
    assert!(game.has::<Player>(player));
}

#[test]
#[deny(deprecated)]
fn deriving_on_a_deprecated_type_is_silent() {
    #[deprecated]
    #[derive(Component, Rollback)]
    struct Old(u8);

    #[expect(deprecated)]
    let name = Old::NAME;
    assert_eq!(name, "Old");
}
