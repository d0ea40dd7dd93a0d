//! Snapshots keep their memory, and copy only what differs.

use std::cell::Cell;

use ecs::prelude::*;
use ecs::rollback::Digest;
use ecs_tests::heap_use;

thread_local!(static COPIES: Cell<usize> = const { Cell::new(0) });

/// It is `Copy`, which must not make snapshots pass its own functions by.
#[derive(Component, Clone, Copy)]
struct Counted(u32);

impl Rollback for Counted {
    fn duplicate(&self) -> Self {
        COPIES.set(COPIES.get() + 1);
        *self
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.0.digest(digest);
    }
}

#[derive(Component, Rollback)]
#[component(track)]
struct Place(u32);

#[derive(Component, Rollback)]
struct Label(String);

#[derive(Rollback, Default)]
struct Scores(Vec<u32>);

#[derive(Rollback)]
struct Ping;

world! {
    #[rollback]
    struct Game {
        components: [Counted, Place, Label, ChildOf],
        resources: [Scores],
        events: [Ping],
    }
}

fn churn(
    mut all: Query<(Entity, &mut Place)>,
    mut ping: EventWriter<Ping>,
    mut commands: Commands<Game>,
) {
    all.for_each(|(_, place)| place.0 += 1);
    commands.spawn((Place(0), ChildOf(all.iter().next().unwrap().0)));
    ping.send(Ping);
}

fn relabel(label: &mut Label, mut pings: EventReader<Ping>, mut scores: ResMut<Scores>) {
    label.0.make_ascii_uppercase();
    scores.0[0] += pings.read().count() as u32;
}

schedule! { #[rollback] struct Frame for Game { churn, relabel } }

#[test]
fn only_blocks_that_differ_are_copied() {
    let (mut game, mut ring) = (Game::new(), [Snapshot::new(), Snapshot::new()]);
    let entities: Vec<_> = game.spawn_batch([Counted(0); 6400]).collect();
    let copies = |result: Result<_, _>| result.map(|()| COPIES.take());
    assert_eq!(copies(game.snapshot(&(), &mut ring[0])), Ok(6400));
    assert_eq!(copies(game.snapshot(&(), &mut ring[1])), Ok(6400));
    assert_eq!(copies(game.snapshot(&(), &mut ring[0])), Ok(0));

    game.get_mut::<Counted>(entities[70]).unwrap().0 = 1;
    assert_eq!(copies(game.snapshot(&(), &mut ring[0])), Ok(64));
    game.get_mut::<Counted>(entities[5000]).unwrap().0 = 1;
    assert_eq!(copies(game.snapshot(&(), &mut ring[1])), Ok(128));
    assert_eq!(copies(game.restore(&mut (), &ring[0])), Ok(64));
    assert_eq!(copies(game.restore(&mut (), &ring[0])), Ok(0));

    let mut other = Game::new();
    assert_eq!(copies(other.restore(&mut (), &ring[0])), Ok(6400));
    assert_eq!(copies(other.restore(&mut (), &ring[1])), Ok(64));
}

#[test]
fn a_warm_ring_allocates_nothing() {
    let (mut game, mut frame) = (Game::new(), Frame::new());
    game.spawn_batch((0..300).map(|n| (Place(n), Label(format!("number {n}")))));
    game.resource_mut::<Scores>().0 = vec![0; 50];
    let mut ring: [_; 4] = Default::default();
    let mut round = || {
        for snapshot in &mut ring {
            game.snapshot(&frame, snapshot).unwrap();
            frame.run(&mut game);
            std::hint::black_box(game.checksum(&frame));
        }
        game.restore(&mut frame, &ring[0]).unwrap();
    };
    assert_ne!(heap_use(&mut round).allocations, 0);
    round();
    assert_eq!(heap_use(&mut round).allocations, 0);
}
