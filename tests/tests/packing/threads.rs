//! Packing gives the same world at any thread count.

use ecs::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::game::*;

fn stir(mut positions: Query<&mut Position>) {
    (0..).zip(positions.iter_mut()).for_each(|(n, position)| position.0 = roll(position.0, n));
}

fn boost(all: Query<(Entity, &Position)>, mut boosts: ViewMut<Boost>) {
    for (entity, position) in all.iter() {
        match position.0 % 40 {
            0 | 1 => _ = boosts.insert(entity, Boost(position.0)),
            2 => _ = boosts.remove(entity),
            _ => {}
        }
    }
}

fn freeze(all: Query<(Entity, &Position)>, mut frozen: ViewMut<Frozen>) {
    all.iter().filter(|(_, p)| p.0 % 30 == 0).for_each(|(e, _)| _ = frozen.insert(e, Frozen));
}

fn reap(entity: Entity, position: &Position, mut commands: ParCommands<Game>) {
    if position.0 % 50 == 7 {
        commands.despawn(entity);
        commands.spawn(Position(position.0));
    }
}

schedule! {
    struct Frame for Game { stir, boost, freeze, reap.parallel(threshold = 0), ecs::pack_step }
}

fn history(run: fn(&mut Frame, &mut Game)) -> Vec<(Vec<Entity>, u64)> {
    let (mut game, mut frame) = (Game::new(), Frame::new());
    crowd(&mut game, 2000);
    let frame = |_| {
        run(&mut frame, &mut game);
        (order(&game), game.checksum(&()))
    };
    (0..20).map(frame).collect()
}

#[test]
fn views_on_several_threads_leave_the_same_work() {
    let expected = history(Frame::run);
    assert!(!expected[19].0.is_sorted());
    for threads in [1, 2, 8] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| history(Frame::run_parallel)) == expected, "{threads} threads");
    }
}
