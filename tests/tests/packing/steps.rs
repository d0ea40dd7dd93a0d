//! What one step may move. In a fixed world a value's address tells its slot.

use std::collections::BTreeMap;

use ecs::prelude::*;

use crate::game::*;

fn places(game: &Game) -> BTreeMap<Entity, *const Position> {
    let query = game.query_filtered_ref::<(Entity, &Position), IncludeDisabled>();
    query.iter().map(|(entity, position)| (entity, &raw const *position)).collect()
}

fn moved_by_a_step(game: &mut Game) -> Vec<Entity> {
    let before = places(game);
    game.pack_step();
    places(game).into_iter().filter(|(e, place)| before[e] != *place).map(|(e, _)| e).collect()
}

#[test]
fn a_step_moves_at_most_1024_entities() {
    let mut game = fixed(12_000);
    for (n, entity) in (0..).zip(crowd(&mut game, 9000)) {
        match n % 3 {
            0 => game.despawn(entity).unwrap(),
            1 => game.insert(entity, Frozen).unwrap(),
            _ => {}
        }
    }
    let moves: Vec<_> = (0..16).map(|_| moved_by_a_step(&mut game).len()).collect();
    assert!((900..=1024).contains(moves.iter().max().unwrap()), "{moves:?}");
    assert_eq!([extra_runs::<With<Frozen>>(&game), extra_runs::<Without<Frozen>>(&game)], [0, 0]);
}

#[test]
fn an_edited_entity_stays_for_three_steps_and_then_moves() {
    let edits: [fn(&mut Game, Entity); 8] = [
        |game, entity| game.insert(entity, Frozen).unwrap(),
        |game, entity| game.insert(entity, EntityBuilder::new().with(Frozen)).unwrap(),
        |game, entity| _ = game.remove::<Boost>(entity),
        |game, entity| game.run(|mut commands: Commands<Game>| commands.remove::<Boost>(entity)),
        |game, entity| game.run(|mut view: ViewMut<Frozen>| _ = view.insert(entity, Frozen)),
        |game, entity| game.run(|mut view: ViewMut<Boost>| _ = view.remove(entity)),
        |game, _| _ = game.insert_where::<With<Health>>(Frozen),
        |game, _| _ = game.remove_where::<Boost, With<Health>>(),
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let mut game = fixed(1000);
        let all: Vec<_> = game.spawn_batch(vec![(Position(0), Boost(0)); 300]).collect();
        let chosen: Vec<_> = all.iter().copied().skip(1).step_by(4).collect();
        steps(&mut game, 8);
        // The holes come due while the edits are still recent.
        all.iter().step_by(4).for_each(|&entity| game.despawn(entity).unwrap());
        steps(&mut game, 2);
        // A filter needs something to go by.
        if number >= 6 {
            chosen.iter().for_each(|&entity| game.insert(entity, Health(0)).unwrap());
            steps(&mut game, 1);
        }
        chosen.iter().for_each(|&entity| edit(&mut game, entity));
        for step in 0..4 {
            let moved = moved_by_a_step(&mut game);
            assert_eq!(chosen.iter().any(|e| moved.contains(e)), step == 3, "edit {number}");
        }
    }
}

#[test]
fn what_comes_and_goes_costs_no_moves() {
    let mut game = fixed(1000);
    let entities = crowd(&mut game, 500);
    for frame in 0..20 {
        for &entity in entities.iter().step_by(3) {
            match frame % 4 {
                0 => game.insert(entity, Frozen).unwrap(),
                2 => _ = game.remove::<Frozen>(entity),
                _ => {}
            }
        }
        assert_eq!(moved_by_a_step(&mut game), []);
    }
}

#[test]
fn a_quiet_world_comes_to_rest() {
    for capacity in [640, 3000] {
        let mut game = scattered(fixed(capacity));
        future(&mut game, 10);
        steps(&mut game, 20);
        let checksum = game.checksum(&());
        for _ in 0..10 {
            assert_eq!((moved_by_a_step(&mut game), game.checksum(&())), (vec![], checksum));
        }
    }
}
