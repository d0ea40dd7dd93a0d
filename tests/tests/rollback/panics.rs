//! User code that panics during a copy drops nothing twice, and a later restore mends the world.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use ecs::prelude::*;
use ecs::rollback::{Digest, RollbackError};
use ecs_tests::rig::{self, blow_at};
use ecs_tests::{Ledger, Token};

// While it is set, every copy and every drop panics.
thread_local!(static ALL_PANIC: Cell<bool> = const { Cell::new(false) });

fn burn() {
    rig::burn("a copy or a drop");
    if ALL_PANIC.get() {
        resume_unwind(Box::new("everything panics"));
    }
}

/// Whether `action` gets through with only so many copies and drops.
fn survives(steps: usize, action: impl FnOnce()) -> bool {
    blow_at(steps, action).is_none()
}

fn fails_everywhere(action: impl FnOnce()) {
    ALL_PANIC.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(action));
    ALL_PANIC.set(false);
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"everything panics"));
}

struct Bomb(Token);

impl Rollback for Bomb {
    fn duplicate(&self) -> Self {
        burn();
        Self(self.0.clone())
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.0.value.digest(digest);
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        burn();
    }
}

#[derive(Component, Rollback)]
#[component(track)]
struct Dense(Bomb);

#[derive(Component, Rollback)]
#[component(sparse)]
struct Sparse(Bomb);

#[derive(Component, Rollback)]
#[component(relation)]
struct Link(#[component(target)] Entity, Bomb);

#[derive(Component, Rollback, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Key(u32);

impl Clone for Key {
    fn clone(&self) -> Self {
        burn();
        Self(self.0)
    }
}

#[derive(Component)]
struct Scratch(#[expect(dead_code, reason = "only its drop matters")] Bomb);

world! {
    #[rollback]
    struct Game {
        components: [Key, Dense, #[rollback(skip)] Scratch, Link, Sparse],
        resources: [Option<Bomb>],
        events: [Bomb],
    }
}

/// Replaces some entities, and adds others in new blocks.
fn change(game: &mut Game, ledger: &Ledger, round: u32) {
    let bomb = || Bomb(ledger.token(round));
    let old: Vec<_> = game.query_filtered::<Entity, With<Link>>().iter().collect();
    old.iter().step_by(2).for_each(|&entity| game.despawn(entity).unwrap());
    game.spawn_batch([(); 70]);
    let root = game.spawn((Dense(bomb()), Key(round)));
    for _ in 0..3 {
        game.spawn((
            Dense(bomb()),
            Sparse(bomb()),
            Scratch(bomb()),
            Link(root, bomb()),
            Key(round),
        ));
    }
    *game.resource_mut() = Some(bomb());
    game.send(bomb());
}

fn assert_consistent(game: &Game) {
    for (entity, link) in &game.query_ref::<(Entity, &Link)>() {
        assert!(game.contains(entity) && game.related::<Link>(link.0).any(|e| e == entity));
    }
    for entity in &game.query_ref::<Entity>() {
        assert!(game.related::<Link>(entity).all(|source| game.has::<Link>(source)));
    }
    for key in (0..2).map(Key) {
        let keyed = game.query_ref::<(Entity, &Key)>();
        assert!(game.lookup(&key).eq(keyed.iter().filter(|(_, k)| **k == key).map(|(e, _)| e)));
    }
    for column in game.column_stats().filter(|column| column.name == "Dense") {
        assert_eq!(column.len, game.query_ref::<(Entity, &Dense)>().iter().count());
    }
}

#[test]
fn a_panic_at_any_point_of_a_restore_is_mended_by_the_next() {
    for goes_back in [true, false] {
        let steps_needed = (0..).find(|&steps| {
            let (ledger, mut game) = (Ledger::new(), Game::new());
            let mut moments = [0, 1].map(|round| {
                let mut snapshot = Snapshot::new();
                change(&mut game, &ledger, round);
                game.snapshot(&(), &mut snapshot).unwrap();
                (snapshot, game.checksum(&()))
            });
            if !goes_back {
                game.restore(&mut (), &moments[0].0).unwrap();
                moments.reverse();
            }
            let survived = survives(steps, || game.restore(&mut (), &moments[0].0).unwrap());
            assert_consistent(&game);
            if steps % 2 == 0 {
                game.clear();
            }
            for (snapshot, checksum) in moments.into_iter().rev() {
                game.restore(&mut (), &snapshot).unwrap();
                assert_eq!(game.checksum(&()), checksum);
                assert_consistent(&game);
            }
            drop(game);
            assert_eq!(ledger.live(), 0);
            survived
        });
        assert!(steps_needed > Some(15));
    }
}

#[test]
fn a_panic_at_any_point_of_a_snapshot_empties_it_and_spares_the_world() {
    let steps_needed = (0..).find(|&steps| {
        let (ledger, mut game, mut snapshot) = (Ledger::new(), Game::new(), Snapshot::new());
        change(&mut game, &ledger, 0);
        game.snapshot(&(), &mut snapshot).unwrap();
        change(&mut game, &ledger, 1);
        let checksum = game.checksum(&());

        let survived = survives(steps, || game.snapshot(&(), &mut snapshot).unwrap());
        if !survived {
            assert_eq!(game.restore(&mut (), &snapshot), Err(RollbackError::EmptySnapshot));
        }
        assert_eq!(game.checksum(&()), checksum);
        game.snapshot(&(), &mut snapshot).unwrap();
        game = Game::new();
        game.restore(&mut (), &snapshot).unwrap();
        assert_eq!(game.checksum(&()), checksum);
        drop((game, snapshot));
        assert_eq!(ledger.live(), 0);
        survived
    });
    assert!(steps_needed > Some(15));
}

#[test]
fn drops_that_panic_while_a_restore_unwinds_do_not_abort() {
    let (ledger, mut game, mut snapshot) = (Ledger::new(), Game::new(), Snapshot::new());
    change(&mut game, &ledger, 0);
    game.snapshot(&(), &mut snapshot).unwrap();
    let checksum = game.checksum(&());
    change(&mut game, &ledger, 1);

    fails_everywhere(|| game.restore(&mut (), &snapshot).unwrap());
    assert_consistent(&game);
    game.restore(&mut (), &snapshot).unwrap();
    assert_eq!(game.checksum(&()), checksum);
    drop((game, snapshot));
    assert_eq!(ledger.live(), 0);
}

#[test]
fn drops_that_all_panic_do_not_abort_a_despawn_a_flush_or_the_end_of_a_world() {
    let (ledger, mut game) = (Ledger::new(), Game::new());
    let bomb = || Bomb(ledger.token(0));
    let [first, ..] =
        [(); 3].map(|()| game.spawn((Dense(bomb()), Sparse(bomb()), Scratch(bomb()))));
    fails_everywhere(|| game.despawn(first).unwrap());
    assert_eq!((game.len(), ledger.live()), (2, 6));

    fails_everywhere(|| {
        game.run(|mut commands: Commands<Game>| {
            commands.spawn(Dense(bomb()));
            commands.spawn(Dense(bomb()));
            burn();
        });
    });
    assert_eq!((game.len(), ledger.live()), (2, 6));

    fails_everywhere(|| drop(game));
    assert_eq!(ledger.live(), 0);
}
