//! References and buffers that are held, shared or forgotten in unusual ways.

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
#[repr(align(256))]
struct Aligned(u8);

world! { struct Game { components: [Text, Odd, Aligned] } }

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

#[test]
fn forgetting_a_parameter_loses_nothing() {
    let mut game = texts(3);
    game.run(|mut view: ViewMut<Text>, mut commands: Commands<Game>| {
        let mut items = view.iter_mut();
        items.next().unwrap().1.0.push('!');
        commands.spawn(Text("new".into()));
        #[expect(clippy::forget_non_drop, reason = "nothing may come to rely on their drop")]
        mem::forget((view, commands));
    });
    assert!(game.query::<&Text>().iter().map(|text| &text.0).eq(["0!", "1", "2", "new"]));
}

#[test]
fn a_command_carries_a_value_of_any_alignment() {
    let mut game = Game::new();
    game.run(|mut commands: ParCommands<Game>| (0..70).for_each(|n| commands.spawn(Aligned(n))));
    for (n, value) in (0..70).zip(game.query::<&Aligned>()) {
        assert!(std::ptr::from_ref(value).is_aligned() && value.0 == n);
    }
    assert_eq!(game.len(), 70);
}

#[test]
fn a_false_size_hint_makes_no_false_entities() {
    struct Boastful(u8, usize);
    impl Iterator for Boastful {
        type Item = Text;

        fn next(&mut self) -> Option<Text> {
            self.0 = self.0.checked_sub(1)?;
            Some(Text(self.0.to_string()))
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1, Some(self.1))
        }
    }
    for hint in [0, usize::MAX] {
        let mut game = Game::new();
        assert_eq!(game.spawn_batch(Boastful(200, hint)).len(), 200);
        assert!(game.query::<&Text>().iter().map(|text| text.0.parse()).eq((0..200).rev().map(Ok)));
    }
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
                            inner.insert(entity, Aligned(1));
                        });
                    }
                });
            },
        );
        assert_eq!(game.query::<(&Odd, &Aligned)>().count(), 2048);
    });
}
