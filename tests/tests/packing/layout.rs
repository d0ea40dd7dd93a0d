//! Holes are closed and kinds brought together, at once or step by step.

use ecs::prelude::*;

use crate::game::*;

#[test]
fn holes_are_closed_however_many_died() {
    for pack in PACKERS {
        for percent in [2, 50, 97] {
            let mut game = Game::new();
            for (n, entity) in (0..).zip(crowd(&mut game, 5000)) {
                if roll(0, n) % 100 < percent {
                    game.despawn(entity).unwrap();
                }
            }
            assert!(extra_runs::<()>(&game) > 50);
            pack(&mut game);
            assert_eq!(extra_runs::<()>(&game), 0, "{percent}%");
        }
    }
}

#[test]
fn those_that_gained_a_component_come_together() {
    for pack in PACKERS {
        for percent in [3, 50, 90] {
            let mut game = Game::new();
            for (n, entity) in (0..).zip(crowd(&mut game, 4000)) {
                if roll(1, n) % 100 < percent {
                    game.insert(entity, Boost(n)).unwrap();
                }
            }
            pack(&mut game);
            let extra = [extra_runs::<With<Boost>>(&game), extra_runs::<Without<Boost>>(&game)];
            assert_eq!(extra, [0, 0], "{percent}%");
            game.run(|position: &Position, boost: &Boost| assert_eq!(position.0, boost.0));
        }
    }
}

#[test]
fn entities_built_part_by_part_end_like_those_spawned_whole() {
    for pack in PACKERS {
        let mut game = Game::new();
        for n in 0..1500 {
            let entity = game.spawn(());
            game.insert(entity, Position(n)).unwrap();
            game.insert(entity, ((n % 3 == 1).then_some(Boost(n)), (n % 3 == 2).then_some(Frozen)))
                .unwrap();
        }
        pack(&mut game);
        game.spawn_batch((0..100).map(|n| (Position(n), Boost(n))));
        assert_eq!([extra_runs::<With<Boost>>(&game), extra_runs::<With<Frozen>>(&game)], [0, 0]);
    }
}

#[test]
fn a_drift_of_one_entity_a_frame_is_gathered() {
    let mut game = Game::new();
    for entity in crowd(&mut game, 2000).into_iter().step_by(7) {
        game.insert(entity, Boost(0)).unwrap();
        game.pack_step();
    }
    steps(&mut game, 8);
    assert_eq!([extra_runs::<With<Boost>>(&game), extra_runs::<Without<Boost>>(&game)], [0, 0]);
}

#[test]
fn rare_kinds_leave_no_holes_and_take_no_blocks() {
    for pack in PACKERS {
        let mut game = Game::new();
        for (n, entity) in (0..).zip(crowd(&mut game, 640)) {
            let has = |bit: u32| n % 5 == 0 && n >> bit & 1 != 0;
            let parts = (has(0).then_some(Boost(0)), has(1).then_some(Frozen));
            game.insert(entity, (parts, has(2).then_some(Health(0)), has(3).then_some(Lit)))
                .unwrap();
            if n % 5 == 1 {
                game.despawn(entity).unwrap();
            }
        }
        pack(&mut game);
        assert!(extra_runs::<()>(&game) <= 1);
    }
}

#[test]
fn a_pack_puts_values_side_by_side_and_disabled_entities_last() {
    let mut game = Game::new();
    let entities = crowd(&mut game, 3000);
    entities.iter().step_by(3).for_each(|&entity| game.disable(entity).unwrap());
    entities.iter().step_by(7).for_each(|&entity| game.despawn(entity).unwrap());
    game.pack();
    let query = game.query_ref::<&Position>();
    assert!(query.iter().is_sorted_by(|a, b| a.0 < b.0));
    assert!(query.iter().is_sorted_by(|&a, &b| std::ptr::from_ref(a).wrapping_add(1) == b));
}

#[test]
fn a_second_pack_changes_nothing() {
    let mut game = scattered(Game::new());
    game.pack();
    let before = (order(&game), game.checksum(&()));
    game.pack();
    assert_eq!((order(&game), game.checksum(&())), before);
}

#[test]
fn a_full_world_of_fixed_capacity_packs() {
    for pack in PACKERS {
        let mut game = fixed(200);
        let entities = crowd(&mut game, 200);
        entities.iter().step_by(2).for_each(|&entity| game.insert(entity, Frozen).unwrap());
        let before = contents(&game);
        pack(&mut game);
        assert_eq!(contents(&game), before);
        assert!(game.try_spawn(()).is_err());
        game.pack();
        assert!(extra_runs::<With<Frozen>>(&game) <= 1);
    }
}
