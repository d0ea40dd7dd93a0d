//! Components, resources, events and locals of extreme size and alignment, by every entry point.
//! The values check their own address and bytes whenever the library touches them.

use ecs::prelude::*;

use crate::arenas::{Arena, aligned, large, zero_sized};
use crate::kinds::Sparse;
use crate::matrix::for_each_case;

fn survives_every_entry<W: Arena>() {
    for_each_case::<W>(|case| {
        let (mut world, cast) = case.start();
        case.run(&mut world, cast);
        world.assert_index();
        case.finish(world);
    });
}

#[test]
fn over_aligned() {
    const { assert!(align_of::<aligned::P>() == 512) };
    survives_every_entry::<aligned::Game>();
}

#[test]
fn zero_sized_over_aligned_and_with_a_destructor() {
    const { assert!(size_of::<zero_sized::P>() == 0 && align_of::<zero_sized::P>() == 512) };
    survives_every_entry::<zero_sized::Game>();
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn large() {
    const { assert!(size_of::<large::P>() > 20_000) };
    survives_every_entry::<large::Game>();
}

#[test]
fn the_room_of_a_sparse_value_is_used_again() {
    let mut game = aligned::Game::new();
    let entity = game.spawn(());
    let mut churn = || {
        game.insert(entity, Sparse::<aligned::P>::default()).unwrap();
        game.remove::<Sparse<aligned::P>>(entity).unwrap();
        game.column_stats().map(|column| column.bytes).sum::<usize>()
    };
    let bytes = churn();
    assert!((0..100).all(|_| churn() == bytes));
}

/// Marks, pointers and the next pool follow values that leave every alignment behind.
#[test]
fn values_of_odd_sizes_keep_to_their_own_bytes() {
    #[derive(Component)]
    #[component(track)]
    struct One(u8);
    #[derive(Component)]
    #[component(sparse, track)]
    struct Three([u8; 3]);
    world! { struct Game { components: [One, Three] } }

    for mut game in [Game::new(), Game::with_fixed_capacity(ecs::Capacity::new(131))] {
        game.spawn_batch((0..131).map(|n| (One(n), Three([n; 3]))));
        let before = game.checkpoint();
        game.run(|one: &mut One, three: &mut Three| (one.0, three.0[2]) = (!one.0, !one.0));
        let changed = game.query_filtered::<(&One, &Three), (Changed<One>, Changed<Three>)>();
        let values = changed.since(before).into_iter().map(|(one, three)| (one.0, three.0));
        assert!(values.eq((0..131).map(|n| (!n, [n, n, !n]))));
    }
}
