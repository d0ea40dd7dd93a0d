//! `Added`, `Changed` and `RemovedComponents`.

use ecs::__private::testing::skip_ticks;
use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Health(u32);
#[derive(Component)]
struct Poisoned;

#[derive(Debug, Default, PartialEq)]
struct Report {
    added: Vec<Entity>,
    changed: Vec<Entity>,
    removed: Vec<Entity>,
}

world! { struct Game { components: [Health, Poisoned], resources: [Report, Vec<usize>] } }

fn watch(
    added: Query<Entity, Added<Health>>,
    changed: Query<Entity, Changed<Health>>,
    mut removed: RemovedComponents<Health>,
    mut report: ResMut<Report>,
) {
    *report = Report {
        added: added.iter().collect(),
        changed: changed.iter().collect(),
        removed: removed.read().collect(),
    };
}

schedule! { struct Watcher for Game { watch } }

impl Watcher {
    fn report(&mut self, game: &mut Game) -> Report {
        self.run(game);
        std::mem::take(game.resource_mut())
    }
}

fn changed(entities: &[Entity]) -> Report {
    Report { changed: entities.to_vec(), ..Report::default() }
}

/// A world of 130 entities, whose arrival the watcher has seen.
fn watched() -> (Game, Watcher, Vec<Entity>) {
    let (mut game, mut watcher) = (Game::new(), Watcher::new());
    let all: Vec<_> = game.spawn_batch((0..130).map(Health)).collect();
    assert_eq!(watcher.report(&mut game), Report { added: all.clone(), ..changed(&all) });
    (game, watcher, all)
}

#[test]
fn reading_changes_nothing() {
    let (mut game, mut watcher, all) = watched();
    assert_eq!(game.get::<Health>(all[3]).unwrap().0, 3);
    let query = game.query::<&mut Health>();
    assert_eq!((query.count(), query.iter().map(|health| health.0).max()), (130, Some(129)));
    assert!(query.contains(all[0]) && query.get(all[1]).is_some());
    game.insert(all[2], Poisoned).unwrap();
    assert_eq!(watcher.report(&mut game), Report::default());
}

#[test]
fn every_way_to_write_marks_exactly_its_entity_once() {
    let (mut game, mut watcher, all) = watched();
    game.query::<&mut Health>().iter_mut().next().unwrap().0 = 0;
    game.get_mut::<Health>(all[2]).unwrap().0 = 0;
    game.insert(all[4], Health(0)).unwrap();
    game.query::<&mut Health>().get_mut(all[63]).unwrap().0 = 0;
    game.run(|mut healths: ViewMut<Health>| healths.get_mut(all[64]).unwrap().0 = 0);
    game.run(|mut commands: Commands<Game>| commands.insert(all[66], Health(0)));
    game.insert(all[129], Poisoned).unwrap();
    game.run(|health: &mut Health, _: With<Poisoned>| health.0 = 0);
    assert_eq!(watcher.report(&mut game), changed(&[0, 2, 4, 63, 64, 66, 129].map(|n| all[n])));
    assert_eq!(watcher.report(&mut game), Report::default());
}

#[test]
fn a_reference_marks_on_visit_and_mut_only_on_write() {
    let (mut game, mut watcher, all) = watched();
    game.run(|_: &mut Health| {});
    assert_eq!(watcher.report(&mut game), changed(&all));

    game.run(|mut health: Mut<Health>| match health.0 {
        70 => health.0 = 0,
        71 => health.bypass_change_detection().0 = 0,
        _ => {}
    });
    assert_eq!(watcher.report(&mut game), changed(&[all[70]]));
    assert_eq!(game.get::<Health>(all[71]).unwrap().0, 0);
}

#[test]
fn removals_come_in_order_from_remove_despawn_views_and_clear() {
    let (mut game, mut watcher, all) = watched();
    game.get_mut::<Health>(all[9]).unwrap().0 = 0;
    game.remove::<Health>(all[9]);
    game.despawn(all[9]).unwrap();
    game.despawn(all[2]).unwrap();
    game.run(|mut healths: ViewMut<Health>| _ = healths.remove(all[100]));
    game.insert(all[100], Health(0)).unwrap();
    let (added, removed) = (vec![all[100]], vec![all[9], all[2], all[100]]);
    assert_eq!(watcher.report(&mut game), Report { added, removed, ..changed(&[all[100]]) });

    game.clear();
    assert_eq!(watcher.report(&mut game).removed.len(), 128);
}

#[test]
fn each_watcher_looks_back_to_its_own_last_run() {
    let (mut game, mut slow, all) = watched();
    let mut quick = Watcher::new();
    quick.run(&mut game);
    for &entity in &all[..5] {
        game.get_mut::<Health>(entity).unwrap().0 = 0;
        assert_eq!(quick.report(&mut game), changed(&[entity]));
    }
    assert_eq!(slow.report(&mut game), changed(&all[..5]));
}

#[test]
fn a_system_sees_the_writes_of_others_but_not_its_own() {
    fn count(changed: Query<(), Changed<Health>>, mut counts: ResMut<Vec<usize>>) {
        counts.push(changed.count());
    }
    fn heal(health: &mut Health, _: Changed<Health>) {
        health.0 += 1;
    }
    schedule! { struct Frame for Game { count, heal, count } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    let rat = game.spawn(Health(0));
    (0..3).for_each(|_| frame.run(&mut game));
    assert_eq!(game.get::<Health>(rat).unwrap().0, 1);
    assert_eq!(*game.resource::<Vec<usize>>(), [1, 1, 1, 0, 0, 0]);
}

#[test]
fn a_system_sees_what_its_own_commands_add() {
    fn breed(_: Added<Health>, health: &Health, mut commands: Commands<Game>) {
        commands.spawn(Health(health.0 + 1));
    }
    schedule! { struct Frame for Game { breed } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    game.spawn(Health(0));
    (0..3).for_each(|_| frame.run(&mut game));
    assert!(game.query::<&Health>().iter().map(|health| health.0).eq(0..4));
}

#[test]
fn a_checkpoint_divides_changes_outside_systems() {
    let (mut game, _, all) = watched();
    game.get_mut::<Health>(all[0]).unwrap().0 = 0;
    let checkpoint = game.checkpoint();
    game.get_mut::<Health>(all[1]).unwrap().0 = 0;
    game.insert(all[2], Poisoned).unwrap();
    let query = game.query_filtered::<Entity, Or<(Changed<Health>, With<Poisoned>)>>();
    assert!(query.since(checkpoint).iter().eq([all[1], all[2]]));
}

#[test]
fn tracking_is_exact_where_a_32_bit_counter_would_wrap() {
    for gap in ((1 << 32) - 4..(1 << 32) + 4).chain([1 << 31, 1 << 62]) {
        let (mut game, mut watcher, all) = watched();
        game.get_mut::<Health>(all[0]).unwrap().0 = 0;
        skip_ticks(&mut game, gap);
        game.get_mut::<Health>(all[1]).unwrap().0 = 0;
        assert_eq!(watcher.report(&mut game), changed(&all[..2]), "{gap}");
        skip_ticks(&mut game, gap);
        assert_eq!(watcher.report(&mut game), Report::default(), "{gap}");
    }
}
