//! Snapshots and restores at awkward moments, and into the wrong world.

use ecs::Capacity;
use ecs::prelude::*;
use ecs::rollback::RollbackError;

#[derive(Component, Rollback)]
struct Seed;

#[derive(Default)]
struct Kept(Snapshot<Game>);

world! {
    #[rollback]
    struct Game { components: [Seed], resources: [#[rollback(skip)] Kept] }
}

fn sow(mut commands: Commands<Game>) {
    commands.spawn(Seed);
}

schedule! { #[rollback] struct Frame for Game { sow, flush, sow } }

#[test]
fn an_empty_snapshot_is_refused() {
    let mut game = Game::new();
    game.spawn(Seed);
    assert_eq!(game.restore(&mut (), &Snapshot::new()), Err(RollbackError::EmptySnapshot));
    assert_eq!(game.len(), 1);
}

#[test]
fn a_snapshot_fits_only_worlds_of_its_capacity() {
    let fixed = |entities| Game::with_fixed_capacity(Capacity::new(entities));
    let (mut game, mut snapshot) = (fixed(70), Snapshot::new());
    game.spawn_batch((0..70).map(|_| Seed));
    game.snapshot(&(), &mut snapshot).unwrap();
    for mut other in [fixed(1), fixed(71), Game::new()] {
        assert_eq!(other.restore(&mut (), &snapshot), Err(RollbackError::CapacityDiffers));
        assert!(other.is_empty());
    }
    let mut twin = fixed(70);
    twin.restore(&mut (), &snapshot).unwrap();
    assert!(twin.len() == 70 && twin.try_spawn(Seed).is_err());
}

#[test]
fn queued_commands_refuse_a_snapshot_and_are_dropped_by_a_restore() {
    let (mut game, mut frame, mut snapshot) = (Game::new(), Frame::new(), Snapshot::new());
    game.snapshot(&frame, &mut snapshot).unwrap();
    let checksum = game.checksum(&frame);
    frame.step(&mut game).unwrap();
    assert_eq!(game.snapshot(&frame, &mut snapshot), Err(RollbackError::CommandsQueued));

    game.restore(&mut frame, &snapshot).unwrap();
    assert_eq!(game.checksum(&frame), checksum);
    frame.run(&mut game);
    assert_eq!(game.len(), 2);
}

#[test]
fn a_stepped_schedule_resumes_where_it_was() {
    let (mut game, mut frame, mut snapshot) = (Game::new(), Frame::new(), Snapshot::new());
    frame.step(&mut game).unwrap();
    assert_eq!(frame.step(&mut game).unwrap(), Some("flush"));
    game.snapshot(&frame, &mut snapshot).unwrap();
    frame.run(&mut game);
    game.restore(&mut frame, &snapshot).unwrap();
    frame.run(&mut game);
    assert_eq!(game.len(), 2);
}

#[test]
fn slots_that_were_reserved_when_a_command_took_the_snapshot_are_not_lost() {
    let mut game = Game::with_fixed_capacity(Capacity::new(1));
    game.run(|mut commands: Commands<Game>| {
        commands.queue(|game| {
            let mut kept = Kept::default();
            game.snapshot(&(), &mut kept.0).unwrap();
            *game.resource_mut() = kept;
        });
        commands.spawn(Seed);
    });
    let kept = std::mem::take(game.resource_mut::<Kept>());
    game.restore(&mut (), &kept.0).unwrap();
    assert!(game.is_empty() && game.try_spawn(Seed).is_ok());
}
