//! A loop that runs through several blocks gives the items that `next` gives one by one.

use ecs::prelude::*;
use ecs::{QueryFilter, SystemParamIn};

use crate::game::*;

/// Worlds in which full blocks adjoin, also across a tile, and stop doing so in every way.
fn worlds() -> Vec<Game> {
    let build = |mut game: Game| {
        let entities = crowd(&mut game, 64 * 70 + 20);
        for (n, &entity) in (0..).zip(&entities) {
            let (block, slot) = (n / 64, n % 64);
            let is_boosted = matches!((block, slot), (3..9 | 60..68, _) | (9, ..30) | (12, 1..));
            let is_frozen = matches!((block, slot), (6..11 | 66.., _) | (11, ..63));
            let parts = (is_boosted.then_some(Boost(n)), is_frozen.then_some(Frozen));
            game.insert(entity, (parts, (block % 8 < 3).then_some(Health(n)))).unwrap();
            match (block, slot) {
                (20, 63) | (24, 0) | (28, _) => game.disable(entity).unwrap(),
                (32, 40..) | (36, 17 | 40) | (40, _) => game.despawn(entity).unwrap(),
                _ => {}
            }
        }
        game.shrink_to_fit();
        game
    };
    let mut packed = build(Game::new());
    packed.pack();
    vec![build(Game::new()), build(fixed(5000)), packed]
}

fn check<F: QueryFilter<Fetch: Send + Sync> + SystemParamIn<Game>>(game: &mut Game) {
    type Terms<'w> = (Entity, &'w Position, Option<&'w Boost>, Option<&'w Frozen>);
    let item = |(entity, position, boost, frozen): Terms| {
        (entity, position.0, boost.map(|boost| boost.0), frozen.is_some())
    };
    let mut query = game.query_filtered::<Terms, F>();
    let mut expected = Vec::new();
    for terms in query.iter() {
        expected.push(item(terms));
    }
    assert!(expected.len() > 128);

    let mut found = Vec::new();
    query.for_each(|terms| found.push(item(terms)));
    assert!(found == expected);

    let mut rest = query.iter();
    found = Vec::from_iter(rest.next().map(item));
    rest.for_each(|terms| found.push(item(terms)));
    assert!(found == expected);

    let batches = std::sync::Mutex::new(Vec::new());
    query.par().threshold(0).batch_size(200).for_each(|t| batches.lock().unwrap().push(item(t)));
    found = batches.into_inner().unwrap();
    found.sort();
    expected.sort();
    assert!(found == expected);
}

#[test]
fn terms_and_filters() {
    for mut game in worlds() {
        for simd in [false, true] {
            game.set_simd(simd);
            check::<()>(&mut game);
            check::<IncludeDisabled>(&mut game);
            check::<With<Frozen>>(&mut game);
            check::<Without<Boost>>(&mut game);
            check::<Or<(With<Boost>, With<Frozen>)>>(&mut game);
        }
    }
}

#[test]
fn writes_mark_only_their_own_values() {
    for mut game in worlds() {
        let start = game.checkpoint();
        let mut written = Vec::new();
        game.query::<(Entity, &Position, Option<Mut<Health>>)>().for_each(
            |(entity, at, health)| {
                if let Some(mut health) = health.filter(|_| at.0 % 3 == 0) {
                    assert_eq!(std::mem::take(&mut health.0), at.0);
                    written.push(entity);
                }
            },
        );
        assert!(game.query_filtered::<Entity, Changed<Health>>().since(start).iter().eq(written));
    }
}

#[test]
fn fused_systems_visit_each_entity_once() {
    fn double(position: &mut Position) {
        position.0 *= 2;
    }
    fn add(position: &mut Position, boost: &Boost) {
        position.0 += boost.0;
    }
    schedule! { struct Fused for Game { fuse { double, add } } }
    schedule! {
        struct Spread for Game { fuse { double, add }.parallel(threshold = 0, batch_size = 200) }
    }

    let runs: [fn(&mut Game); 2] = [|g| Fused::new().run(g), |g| Spread::new().run_parallel(g)];
    for run in runs {
        for mut game in worlds() {
            run(&mut game);
            for entity in order(&game) {
                let factor = 2 + u32::from(game.has::<Boost>(entity));
                let factor = if game.is_disabled(entity) { 1 } else { factor };
                assert_eq!(game.get(entity), Some(&Position(entity.index() * factor)));
            }
        }
    }
}

#[derive(Component, Rollback)]
struct Count(u32);
#[derive(Component, Rollback)]
struct Chosen;

world! { #[rollback] struct Counters { components: [Count, Chosen] } }

/// The large world is one that loops prefetch in.
#[test]
fn any_density_of_matches_is_visited_once_and_rolled_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for blocks in [200, 4200] {
        let mut game = Counters::new();
        let all: Vec<_> = game.spawn_batch((0..blocks * 64).map(|_| Count(0))).collect();
        let mut expected = Vec::new();
        for stretch in all.chunks(64 * 9 + 7) {
            let share = [0, 1, 50, 90, 95, 98, 99, 100, 100][random.usize(..9)];
            expected.extend(stretch.iter().filter(|_| random.u32(..100) < share));
        }
        expected.iter().for_each(|&entity| game.insert(entity, Chosen).unwrap());
        let mut before = Snapshot::new();
        game.snapshot(&(), &mut before).unwrap();
        let checksum = game.checksum(&());

        let mut visited = Vec::new();
        game.query_filtered::<(Entity, &mut Count), With<Chosen>>().for_each(|(entity, count)| {
            count.0 += 1;
            visited.push(entity);
        });
        assert!(visited == expected);
        assert!(all.iter().filter(|&&e| game.get::<Count>(e).unwrap().0 == 1).eq(&expected));
        assert_ne!(game.checksum(&()), checksum);

        game.restore(&mut (), &before).unwrap();
        assert!(game.query::<&Count>().iter().all(|count| count.0 == 0));
        assert_eq!(game.checksum(&()), checksum);
    }
}

#[test]
fn a_zero_sized_soa_component_is_visited_across_blocks() {
    #[derive(Component)]
    #[component(soa)]
    struct Marker {
        nothing: (),
    }
    world! { struct Marked { components: [Marker] } }

    let mut game = Marked::new();
    game.spawn_batch((0..200).map(|_| Marker { nothing: () }));
    assert_eq!(game.query::<MarkerRef>().iter().fold(0, |count, _| count + 1), 200);
}
