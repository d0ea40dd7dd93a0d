//! A move changes the order of iteration, and nothing else.

use std::collections::BTreeSet;

use ecs::inspect::{self, AnyComponent};
use ecs::prelude::*;

use crate::game::*;

#[test]
fn values_lookups_links_and_hooks_notice_nothing() {
    for pack in PACKERS {
        let mut game = scattered(Game::new());
        let state = |game: &mut Game| {
            let removed = removals(game);
            assert!(!removed.is_empty());
            (contents(game), game.resource::<Journal>().0.clone(), removed)
        };
        let (before, old_order) = (state(&mut game), order(&game));
        pack(&mut game);
        game.shrink_to_fit();
        assert_ne!(order(&game), old_order);
        assert_eq!(state(&mut game), before);
    }
}

#[test]
fn stale_handles_stay_stale() {
    let mut game = scattered(Game::new());
    let mut issued: BTreeSet<_> = order(&game).into_iter().collect();
    for (born, ..) in future(&mut game, 25) {
        assert!(born.into_iter().all(|entity| issued.insert(entity)));
    }
    let live: BTreeSet<_> = order(&game).into_iter().collect();
    assert!(issued.len() > live.len() + 100);
    for entity in issued {
        let found = [
            game.contains(entity),
            game.get::<Position>(entity).is_some(),
            game.query::<&Position>().contains(entity) || game.is_disabled(entity),
        ];
        assert_eq!(found, [live.contains(&entity); 3]);
    }
}

#[test]
fn change_ticks_of_every_age_move_with_their_values() {
    for pack in PACKERS {
        let mut game = Game::new();
        let entities = crowd(&mut game, 600);
        let mut ticks = Vec::new();
        for age in 0..8 {
            ticks.push(game.checkpoint());
            for (n, &entity) in (0..).zip(&entities) {
                match roll(age, n) % 16 {
                    0..3 => _ = game.insert(entity, Health(n)),
                    3 => _ = game.despawn(entity),
                    _ => {}
                }
            }
        }
        ticks.push(game.checkpoint());
        let news = |game: &Game| -> Vec<[BTreeSet<Entity>; 2]> {
            let since = |&tick| {
                let added = game.query_filtered_ref::<Entity, Added<Health>>().since(tick);
                let changed = game.query_filtered_ref::<Entity, Changed<Health>>().since(tick);
                [added.iter().collect(), changed.iter().collect()]
            };
            ticks.iter().map(since).collect()
        };
        let before = news(&game);
        assert!(before.is_sorted_by(|a, b| a[1].len() > b[1].len()));
        pack(&mut game);
        assert_eq!(news(&game), before);
    }
}

#[test]
fn the_inspector_reports_by_index() {
    let mut game = scattered(Game::new());
    let report = |game: &Game, block| {
        let slots: Vec<_> = AnyComponent::all().map(|c| c.slots(game, block)).collect();
        let entities: Vec<_> = inspect::entities_in(game, block, !0).collect();
        (inspect::live_slots(game, block), slots, entities)
    };
    let before: Vec<_> = (0..30).map(|block| report(&game, block)).collect();
    for pack in PACKERS.into_iter().rev() {
        pack(&mut game);
        assert_eq!((0..30).map(|block| report(&game, block)).collect::<Vec<_>>(), before);
    }
}
