//! Bad messages drop their sender, and nothing else.

use ecs::prelude::*;
use ecs_net::{ClientId, Error, Notice, Replicated};

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

const REPORT: u8 = 5;
const EVENT: u8 = 6;

/// Why the server drops the first client after these messages. The second must go on.
fn reason(messages: impl IntoIterator<Item = Vec<u8>>) -> String {
    let mut game = Game::new(2);
    game.server.notices();
    messages.into_iter().for_each(|message| game.server.receive(ClientId(1), &message));
    let (it, mut outcomes) = (game.world.spawn(Replicated), Vec::new());
    game.tick(|_| {}, |_, it| outcomes.push(it.client.tick(&mut it.world, Steer::default)));
    let [Notice::Left(ClientId(1), Error::BadMessage(reason))] = &game.server.notices()[..] else {
        panic!("it stays")
    };
    assert_eq!(outcomes, [Err(Error::Dropped(reason.clone())), Ok(())]);
    assert!(game.local(2, it).is_some());
    reason.clone()
}

#[test]
fn each_offence_has_its_reason() {
    let handle = [0x80, 0x80, 0x80, 0x80, 0x10];
    for (message, expected) in [
        (vec![], "ends too soon"),
        (vec![99], "no known kind"),
        (vec![4, 0, 0, 0, 0, 0, 0, 0], "`State` is out of place"),
        (vec![0, 1], "`Hello` is out of place"),
        (vec![EVENT; 2000], "2000 bytes"),
        (vec![EVENT, 1, 0, 0], "not in the protocol"),
        (
            [&[EVENT, 0, 0, 10], &handle[..], &[0xff, 0xff, 0xff, 0xff, 0x0f]].concat(),
            "a `Order` cannot be read",
        ),
        (vec![REPORT, 1, 0, 100, 1], "a packet that was not sent"),
        (vec![REPORT, 0xff, 0xff, 0xff, 0x7f], "ranges of packets"),
        (vec![REPORT, 0, 9, 1], "bytes that were not sent"),
        (vec![REPORT, 0, 0, 50, 0, 1, 0], "left out an input"),
        ([vec![REPORT, 0, 0, 1], [0, 1, 0].repeat(100)].concat(), "64 inputs ahead"),
    ] {
        let reason = reason([message]);
        assert!(reason.contains(expected), "{reason}");
    }
    assert!(reason(vec![vec![REPORT, 0, 0, 1]; 2000]).contains("more than 32 messages"));
}

#[test]
fn a_client_that_never_acknowledges_costs_bounded_memory() {
    let mut game = Game::new(1);
    game.players.clear();
    game.world.spawn_batch((0..100).map(|_| (Replicated, Tock(0))));
    let mut play = |ticks| {
        for _ in 0..ticks {
            let oldest = game.world.query::<Entity>().iter().nth(game.rng.usize(..100)).unwrap();
            game.world.despawn(oldest).unwrap();
            game.world.spawn((Replicated, Tock(0)));
            game.run(1);
        }
    };
    play(1500);
    let growth = ecs_tests::heap_use(|| play(8000)).net_bytes;
    assert!(growth < 8000, "{growth} bytes is more than one a tick");
}

#[test]
fn damaged_messages_never_panic() {
    let mut refusals = 0;
    for seed in 0..300 {
        let (mut game, mut rng) = (Game::new(1), fastrand::Rng::with_seed(seed));
        game.weather = Weather { delay: 1, ..Weather::CALM };
        for now in 0..40 {
            let mut edits = rng.fork();
            let simulate = |world: &mut Host| {
                (0..6).for_each(|_| crate::simulation::edit(world, &mut edits, now));
                world.send(Cheer(world.resource::<Leader>().0.unwrap_or(Entity::PLACEHOLDER)));
            };
            game.tick(simulate, |_, it| {
                it.world.send(Order(Entity::PLACEHOLDER, "go".into()));
                refusals += u32::from(
                    it.client.tick_predicted(&mut it.world, Steer::default, |_| {}).is_err()
                        && now == 39,
                );
                let wire = if seed % 3 == 0 { &mut it.up } else { &mut it.down };
                if let Some((_, message)) =
                    wire.queue.last_mut().filter(|_| now > 8 && rng.u8(..4) == 0)
                {
                    let at = rng.usize(..message.len().min(60));
                    message[at] ^= 1 << rng.u8(..8);
                }
            });
        }
    }
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn an_honest_client_outlasts_a_stall_of_the_server_and_its_own_burst() {
    for (stall, burst) in [(3000, 0), (0, 3000)] {
        let mut game = Game::new(1);
        game.server.notices();
        let it = game.player(1);
        let order = || Order(Entity::PLACEHOLDER, "go".into());
        (0..burst).for_each(|_| it.world.send(order()));
        for _ in 0..stall {
            it.world.send(order());
            it.client.tick(&mut it.world, Steer::default).unwrap();
        }
        game.run(300);
        assert_eq!(game.server.notices(), []);
        assert_eq!(game.world.events::<ecs_net::FromClient<Order>>().len(), 3000);
    }
}
