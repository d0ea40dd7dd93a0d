//! The frames of a fixed-capacity world allocate nothing once its buffers have been used.

use ecs::Capacity;
use ecs::prelude::*;
use ecs_tests::heap_use;

#[derive(Component)]
#[component(track, requires(Trail))]
struct Age(u32);

#[derive(Component, Default)]
#[component(soa)]
struct Trail {
    length: u32,
}

#[derive(Component)]
#[component(sparse, hooks)]
struct Fuse;

#[derive(Component)]
struct Old;

#[derive(Default)]
struct Totals {
    frames: u32,
    deaths: usize,
    removals: usize,
    fuses: usize,
}

struct Died;

impl Hooks for Fuse {
    type Param<'w> = ParCommands<'w, Game>;

    fn on_remove(&self, _: Entity, commands: &mut ParCommands<Game>) {
        commands.queue(|game| game.resource_mut::<Totals>().fuses += 1);
    }
}

world! {
    struct Game { components: [Age, Trail, Fuse, Old, ChildOf], resources: [Totals], events: [Died] }
}

/// Spawns more as the frames go by, so that the world is fuller than it was while warming up.
fn emit(mut commands: Commands<Game>, mut totals: ResMut<Totals>) {
    totals.frames += 1;
    for _ in 0..10 + totals.frames / 4 {
        let rocket = commands.try_spawn(Age(0)).unwrap();
        commands.try_spawn((Fuse, ChildOf(rocket))).unwrap();
    }
}

fn age(age: &mut Age) {
    age.0 += 1;
}

fn stretch(trail: TrailMut, _: Changed<Age>) {
    *trail.length += 1;
}

fn label(ages: Query<(Entity, &Age)>, mut old: ViewMut<Old>) {
    old.clear();
    for (entity, _) in ages.iter().filter(|(_, age)| age.0 > 2) {
        old.insert(entity, Old).unwrap();
    }
}

fn reap(entity: Entity, age: &Age, mut commands: ParCommands<Game>, mut died: EventWriter<Died>) {
    if age.0 > 5 {
        commands.try_despawn(entity).unwrap();
        died.try_send(Died).unwrap();
    }
}

fn count(
    mut died: EventReader<Died>,
    mut removed: RemovedComponents<Age>,
    mut totals: ResMut<Totals>,
) {
    totals.deaths += died.read().count();
    totals.removals += removed.read().count();
}

fn churn(mut game: Exclusive<Game>) {
    let spark = game.spawn_batch([Old]).next().unwrap();
    game.despawn(spark).unwrap();
}

schedule! { struct Frame for Game { emit, flush, fuse { age, stretch }, label, reap, churn, count } }

fn allocations_after_one_frame(mut game: Game, run: fn(&mut Frame, &mut Game)) -> usize {
    let mut frame = Frame::new();
    run(&mut frame, &mut game);
    let used = heap_use(|| (0..200).for_each(|_| run(&mut frame, &mut game)));

    let totals = game.resource::<Totals>();
    assert!(totals.deaths > 5000, "more events than are kept");
    assert_eq!((totals.removals, totals.fuses), (totals.deaths, totals.deaths));
    used.allocations
}

fn fixed() -> Game {
    Game::with_fixed_capacity(Capacity::new(1000))
}

#[test]
fn a_fixed_world_allocates_nothing_where_a_growing_one_does() {
    assert_eq!(allocations_after_one_frame(fixed(), Frame::run), 0);
    assert!(allocations_after_one_frame(Game::new(), Frame::run) > 0);
}

#[test]
fn a_parallel_run_on_one_thread_allocates_nothing_either() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(pool.install(|| allocations_after_one_frame(fixed(), Frame::run_parallel)), 0);
}

#[test]
fn the_buffers_of_a_parallel_system_are_reused() {
    fn toll(entity: Entity, mut commands: ParCommands<Game>, mut died: EventWriter<Died>) {
        commands.insert(entity, Old);
        died.send(Died);
    }
    schedule! { struct Tolling for Game { toll.parallel() } }

    let (mut game, mut frame) = (fixed(), Tolling::new());
    game.spawn_batch([(); 500]);
    frame.run(&mut game);
    assert_eq!(heap_use(|| (0..20).for_each(|_| frame.run(&mut game))).allocations, 0);
    assert_eq!(game.query::<&Old>().count(), 500);
}
