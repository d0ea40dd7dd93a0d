//! References and buffers that are held or shared in unusual ways.

use std::cell::RefCell;
use std::mem;

use ecs::prelude::*;
use send_wrapper::SendWrapper;

#[derive(Component)]
#[component(track)]
struct Text(String);

#[derive(Component)]
struct Odd;

#[derive(Component)]
struct Inner;

world! { struct Game { components: [Text, Odd, Inner] } }

fn texts(count: usize) -> Game {
    let mut game = Game::new();
    game.spawn_batch((0..count).map(|n| Text(n.to_string())));
    game
}

#[test]
fn items_outlive_the_loop_that_made_them() {
    let mut game = texts(130);
    let (mut query, mut kept) = (game.query::<&mut Text>(), Vec::new());
    query.for_each(|text| {
        kept.push(text);
        kept[0].0.push('!');
    });
    assert_eq!((kept.len(), kept[0].0.len()), (130, 131));
}

#[test]
fn disjoint_queries_hold_items_of_one_block_at_once() {
    let mut game = texts(64);
    game.run(|entity: Entity, mut odd: ViewMut<Odd>| {
        if entity.index() % 2 == 1 {
            odd.insert(entity, Odd).unwrap();
        }
    });
    game.run(|odd: Query<Mut<Text>, With<Odd>>, mut even: Query<&mut Text, Without<Odd>>| {
        let mut odd: Vec<_> = odd.into_iter().collect();
        even.iter_mut().zip(&mut odd).for_each(|(even, odd)| mem::swap(even, &mut **odd));
    });
    assert!(
        game.query::<&Text>().iter().enumerate().all(|(n, text)| text.0 == (n ^ 1).to_string())
    );
}

/// A wrapper that checks the thread at run time gets a second `ParCommands` into a `Sync` closure.
#[test]
fn a_loop_inside_a_parallel_loop_does_not_move_its_buffers() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| {
        let mut game = texts(2048);
        game.run(
            |mut all: Query<Entity>,
             mut outer: ParCommands<Game>,
             again: Query<Entity>,
             inner: ParCommands<Game>| {
                let smuggled = SendWrapper::new(RefCell::new((again, inner)));
                all.par().batch_size(2048).for_each_with(&mut outer, |entity, outer| {
                    outer.insert(entity, Odd);
                    if entity.index() == 5 {
                        let (again, inner) = &mut *smuggled.borrow_mut();
                        again.par().batch_size(64).for_each_with(inner, |entity, inner| {
                            inner.insert(entity, Inner);
                        });
                    }
                });
            },
        );
        assert_eq!(game.query::<(&Odd, &Inner)>().count(), 2048);
    });
}
