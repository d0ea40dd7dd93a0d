//! Whole games without a window, alone and over a bad network.

use std::collections::VecDeque;
use std::process::Command;

use arena::game::*;
use arena::online::{Guest, Host};
use arena::ships::{self, HULL};
use arena::solo::{PLAYER, Solo};
use ecs::prelude::*;
use ecs::state::State;
use ecs_net::{Channel, ClientId};
use glam::Vec2;

#[test]
fn the_seed_decides_the_checksum_that_is_printed_last() {
    let last_line = |seed| {
        let flags = ["--headless", "--seed", seed, "--steps", "30", "--enemies", "500"];
        let output = Command::new(env!("CARGO_BIN_EXE_arena")).args(flags).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
    };
    let expected = format!("checksum {:016x}", Solo::scripted(7, 500, 30).unwrap().checksum());
    assert_eq!(last_line("7"), expected);
    assert_ne!(last_line("8"), expected);
}

#[test]
fn a_pause_stops_the_world_and_a_snapshot_replays_it() {
    let (mut solo, mut snapshot) = (Solo::scripted(1, 3000, 200).unwrap(), Snapshot::new());
    let play = |solo: &mut Solo| {
        (200..240).for_each(|step| solo.step(ships::scripted(step)).unwrap());
        (solo.checksum(), ships::find(&solo.arena, PLAYER))
    };
    solo.arena.snapshot(&solo.frame, &mut snapshot).unwrap();
    let first = play(&mut solo);
    assert!(solo.arena.resource::<Kills>().0 > 0);
    solo.arena.restore(&mut solo.frame, &snapshot).unwrap();
    assert_eq!(play(&mut solo), first);

    solo.arena.resource_mut::<State<Pace>>().set(Pace::Paused);
    assert_eq!(play(&mut solo).1, first.1);
}

#[test]
fn hits_on_a_turret_wreck_its_ship_and_end_the_game() {
    let mut solo = Solo::scripted(1, 0, 1).unwrap();
    let turret = solo.arena.query_filtered::<Entity, With<Turret>>().iter().next().unwrap();
    solo.arena.trigger_at(turret, Hit(1)).unwrap();
    assert_eq!(ships::find(&solo.arena, PLAYER).unwrap().2, HULL - 1);
    solo.arena.trigger_at(turret, Hit(HULL)).unwrap();
    (0..2).for_each(|_| solo.step(Controls::default()).unwrap());
    assert!(solo.arena.is_empty() && solo.arena.resource::<State<Screen>>().is(&Screen::Menu));
}

/// One direction of a connection, with 100 ms of delay and 5% loss.
struct Wire(VecDeque<Vec<Vec<u8>>>, fastrand::Rng);

impl Wire {
    fn new(seed: u64) -> Self {
        Self(vec![Vec::new(); 7].into(), fastrand::Rng::with_seed(seed))
    }

    fn send(&mut self, channel: Channel, message: &[u8]) {
        let arrives = channel == Channel::Reliable || self.1.u8(..20) != 0;
        self.0[6].extend(arrives.then(|| message.to_vec()));
    }

    fn arrivals(&mut self) -> Vec<Vec<u8>> {
        self.0.push_back(Vec::new());
        self.0.pop_front().unwrap()
    }
}

#[test]
fn online_the_ship_flies_exactly_as_it_does_alone_and_without_delay() {
    let (mut host, player) = (Host::new(1, 3000).unwrap(), ClientId(5));
    let (mut guest, mut up, mut down) = (Guest::new().unwrap(), Wire::new(1), Wire::new(2));
    let mut alone = Solo::scripted(1, 0, 0).unwrap();
    host.server.connect(player);
    for tick in 0..400_u32 {
        guest.client.flush(|channel, message| up.send(channel, message));
        up.arrivals().iter().for_each(|message| host.server.receive(player, message));
        host.tick().unwrap();
        host.server.flush(|_, channel, message| down.send(channel, message));
        down.arrivals().iter().for_each(|message| guest.client.receive(message));

        let controls = tick.checked_sub(40).map_or_else(Controls::default, ships::scripted);
        guest.tick(controls).unwrap();
        alone.step(controls).unwrap();
        let place = |arena, player| ships::find(arena, player).map(|(_, at, _)| at);
        assert!(
            tick < 40 || place(&guest.arena, player) == place(&alone.arena, PLAYER),
            "at {tick}"
        );
    }
    let (_, at, _) = ships::find(&guest.arena, player).unwrap();
    assert!(at.distance(Vec2::splat(SIDE / 2.0)) > 100.0 && guest.arena.resource::<Kills>().0 > 0);
    assert!(
        (20..1500).contains(&guest.arena.query::<&Look>().count()),
        "it sees only what is near"
    );
}
