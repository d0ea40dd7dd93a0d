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
