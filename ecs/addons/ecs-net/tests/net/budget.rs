//! The bytes of a tick go to the most important first, and nothing starves.

use ecs::prelude::*;
use ecs_net::{ClientId, Owner, Priority, Replicated};

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

#[test]
fn the_important_are_fresher_and_none_starves() {
    let mut game = Game::new(1);
    game.weather = Weather { delay: 2, loss: 0.1, ..Weather::CALM };
    game.server.set_budget(ClientId(1), 500);
    let all =
        Vec::from_iter(game.world.spawn_batch((0..2000).map(|_| (Replicated, Tick(0), Tock(0)))));
    all.iter().step_by(20).for_each(|&it| game.world.insert(it, Priority(8)).unwrap());
    game.world.insert(all[1999], Owner(ClientId(1))).unwrap();

    let mut ages = vec![0; all.len()];
    for round in 0..400 {
        let now = game.now;
        game.world
            .query::<(&mut Tick, &mut Tock)>()
            .for_each(|(tick, tock)| (tick.0, tock.0) = (now, now));
        game.run(1);
        assert!(game.players[&1].sent.iter().map(Vec::len).sum::<usize>() <= 500);
        for (&it, total) in all.iter().zip(&mut ages).filter(|_| round >= 200) {
            let age = now - game.get::<Tick>(1, it).unwrap().0;
            assert!(age < 120, "{age}");
            *total += age;
        }
    }
    let [own, important, ordinary] = [1999, 20, 21].map(|it| ages[it] / 200);
    assert!(own <= 2 && 2 * important < ordinary, "{own} {important} {ordinary}");
}

#[test]
fn an_entity_beyond_the_budget_arrives_and_is_made_up_for() {
    let mut game = Game::new(1);
    game.weather = Weather::FOUL;
    game.server.set_budget(ClientId(1), 1000);
    let names = ["a".repeat(50_000), "small".into()].map(Name::new);
    let both = names.clone().map(|name| game.world.spawn((Replicated, name)));
    let mut total = 0;
    for _ in 0..100 {
        game.run(1);
        total += game.players[&1].sent.iter().map(Vec::len).sum::<usize>();
    }
    assert_eq!(both.map(|it| game.get::<Name>(1, it).cloned()), names.map(Some));
    assert!(total < 53_000, "{total}");
}

#[test]
fn large_entities_do_not_pile_up_for_a_client_that_has_stalled() {
    let mut game = Game::new(1);
    game.world.spawn_batch((0..100).map(|_| (Replicated, Name::new("a".repeat(15_000)))));
    let mut total = 0;
    for _ in 0..600 {
        game.server.tick(&mut game.world, |_| {}).unwrap();
        game.server.flush(|_, channel, message| {
            if channel == ecs_net::Channel::Reliable {
                total += message.len();
                game.players.get_mut(&1).unwrap().client.receive(message);
            }
        });
    }
    // At 5 MiB, renet ends the connection.
    assert!(total < 2 << 20, "{total}");
    game.run(120);
    assert_eq!(game.players[&1].world.len(), 100);
}
