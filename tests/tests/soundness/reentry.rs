//! A `Drop` that runs at an awkward moment.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::{Capacity, prelude::*};
use rayon::ThreadPoolBuilder;
use scoped_tls_hkt::scoped_thread_local;

scoped_thread_local!(static ON_DROP: for<'a> &'a (dyn Fn() + 'a));

struct CallsBack;

impl Drop for CallsBack {
    fn drop(&mut self) {
        if ON_DROP.is_set() {
            ON_DROP.with(|callback| callback());
        }
    }
}

#[derive(Component, Clone, Copy)]
struct Count(u32);

world! { struct Game { components: [Count], events: [CallsBack] } }

#[test]
fn an_event_left_by_a_panic_cannot_move_the_next_loops_queues() {
    type Handles<'w> = (Query<'w, Entity>, ParCommands<'w, Game>);

    fn system(
        (mut all, mut commands): Handles,
        other: Handles,
        mut events: EventWriter<CallsBack>,
    ) {
        let send_and_panic = AssertUnwindSafe(|| {
            all.par().threshold(usize::MAX).for_each_with(&mut events, |_, events| {
                events.send(CallsBack);
                panic!("midway");
            });
        });
        catch_unwind(send_and_panic).unwrap_err();

        let other = RefCell::new(Some(other));
        let fork_more_batches = || {
            let (mut all, mut commands) = other.take().unwrap();
            all.par().threshold(0).batch_size(64).for_each_with(&mut commands, |_, _| {});
        };
        ON_DROP.set(&fork_more_batches, || {
            let outputs = (&mut commands, &mut events);
            let whole = all.par().threshold(usize::MAX);
            whole.for_each_with(outputs, |entity, (commands, _)| commands.despawn(entity));
        });
        assert!(other.borrow().is_none());
    }

    let mut game = Game::new();
    game.spawn_batch((0..1024).map(Count));
    ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| game.run(system));
    assert!(game.is_empty());
}

#[test]
fn a_bundles_own_drop_may_panic_in_a_batch() {
    #[derive(Bundle)]
    struct Fragile(Count);

    impl Drop for Fragile {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }

    let mut game = Game::with_fixed_capacity(Capacity::new(64));
    catch_unwind(AssertUnwindSafe(|| _ = game.spawn_batch([Fragile(Count(1))]))).unwrap_err();
    game.spawn_batch([Count(2); 63]);
    assert_eq!(game.query::<&Count>().iter().map(|count| count.0).sum::<u32>(), 1 + 2 * 63);
}
