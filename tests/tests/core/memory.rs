//! How much memory columns take, and when they give it back.

use ecs::prelude::*;
use ecs_tests::heap_use;

#[derive(Component)]
struct Dense<T>(T);

#[derive(Component)]
#[component(sparse)]
struct Sparse<T>(T);

/// The heap that it takes to give a component to every `step`th of 64,000 entities.
fn bytes_to_insert<W: World, B: Bundle<W>>(mut world: W, step: usize, make: fn() -> B) -> isize {
    let all: Vec<_> = world.spawn_batch((0..64_000).map(|_| ())).collect();
    let insert = |&entity| world.insert(entity, make()).unwrap();
    heap_use(|| all.iter().step_by(step).for_each(insert)).net_bytes
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_tag_takes_no_memory_for_values() {
    world! { struct Game { components: [Dense<()>] } }
    // One bit for each slot, and the slack of a growing table.
    let bytes = bytes_to_insert(Game::new(), 1, || Dense(()));
    assert!(bytes * 8 < 64_000 * 6 / 5, "{bytes}");
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn sparse_storage_saves_memory_for_a_rare_large_component() {
    world! { struct Game { components: [Dense<[u8; 1024]>, Sparse<[u8; 1024]>] } }
    let dense = bytes_to_insert(Game::new(), 640, || Dense([0_u8; 1024]));
    let sparse = bytes_to_insert(Game::new(), 640, || Sparse([0_u8; 1024]));
    assert!(sparse * 10 < dense, "{sparse} and {dense} bytes");
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn columns_that_go_out_of_use_are_freed() {
    #[derive(Component)]
    struct Wave<const N: usize>(#[expect(dead_code, reason = "only its size matters")] [u64; 8]);

    world! { struct Game { components: [Wave<0>, Wave<1>, Wave<2>, Wave<3>, Wave<4>, Wave<5>] } }

    fn wave<const N: usize>(game: &mut Game)
    where
        Wave<N>: In<Game>,
    {
        game.spawn_batch((0..1000).map(|_| Wave::<N>([0; 8])));
        game.clear();
    }

    let mut game = Game::new();
    for wave in [wave::<0>, wave::<1>, wave::<2>, wave::<3>, wave::<4>, wave::<5>] {
        wave(&mut game);
    }
    let holds_memory: Vec<_> = game.column_stats().map(|column| column.bytes > 0).collect();
    assert_eq!(holds_memory, [false, false, false, false, false, true]);
    assert_eq!(heap_use(|| wave::<5>(&mut game)).allocations, 0);
}
