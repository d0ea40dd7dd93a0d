//! Events and inputs.

use ecs::prelude::*;
use ecs_net::{ClientId, FromClient, Inputs, Replicated, ToClient, Zone};

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

#[test]
fn an_event_waits_for_what_it_names_and_goes_to_those_who_see_that() {
    let mut game = Game::new(2);
    game.weather = Weather { loss: 0.7, ..Weather::FOUL };
    game.server.set_zones(ClientId(1), [Zone(1)]);
    let [hidden, open] = [Some(Zone(1)), None].map(|zone| game.world.spawn((Replicated, zone)));
    [hidden, open].into_iter().for_each(|it| game.world.send(Cheer(it)));
    game.world.send(ToClient { client: ClientId(2), event: Whisper("psst".into()) });
    game.run(60);
    let cheered = |game: &Game, id| {
        Vec::from_iter(game.players[&id].world.events::<Cheer>().map(|it| Some(it.0)))
    };
    let locals = [hidden, open].map(|it| game.local(1, it));
    assert_eq!(
        (cheered(&game, 1), cheered(&game, 2)),
        (locals.to_vec(), vec![game.local(2, open)])
    );
    assert_eq!([1, 2].map(|id| game.players[&id].world.events::<Whisper>().len()), [0, 1]);

    game.world.despawn(hidden).unwrap();
    game.world.send(Cheer(hidden));
    game.run(60);
    assert_eq!((cheered(&game, 1).pop(), cheered(&game, 2).len()), (Some(locals[0]), 1));
}

#[test]
fn the_server_knows_who_sent_an_event_and_what_it_may_name() {
    let mut game = Game::new(2);
    let [gone, kept] = [(); 2].map(|()| game.world.spawn(Replicated));
    game.run(2);
    game.world.insert(gone, Zone(1)).unwrap();
    game.weather = Weather::FOUL;
    for it in [gone, kept] {
        let order = Order(game.local(2, it).unwrap(), "go".into());
        game.player(2).world.send(order);
    }
    game.run(20);
    let expected = [Entity::PLACEHOLDER, kept]
        .map(|it| FromClient { client: ClientId(2), event: Order(it, "go".into()) });
    assert!(game.world.events::<FromClient<Order>>().eq(&expected));
}

#[test]
fn each_input_comes_once_and_a_backlog_drains() {
    let (mut game, mut used, mut made) = (Game::new(1), Vec::new(), 0_u32);
    game.run(5);
    let first = game.world.resource::<Inputs<Steer>>().tick(ClientId(1)).unwrap() + 1;
    for now in 0..900 {
        game.weather = match now {
            0..300 => Weather::FOUL,
            300..400 => Weather::DOWN,
            _ => Weather::CALM,
        };
        game.tick(
            |world| {
                let inputs = world.resource::<Inputs<Steer>>();
                used.extend(inputs.tick(ClientId(1)).zip(inputs.get(ClientId(1)).cloned()));
            },
            |_, it| {
                let input = || {
                    made += 1;
                    Steer(made as i8)
                };
                it.client.tick(&mut it.world, input).unwrap();
            },
        );
    }
    assert!(used.iter().zip(0..).all(|(used, count)| *used == (first + count, Steer(count as i8))));
    assert!(made as usize - used.len() <= 2 && made > 700, "{made} {}", used.len());
}

#[test]
fn one_type_can_go_to_all_and_to_one() {
    use ecs_net::{Networking, protocol};
    protocol! { struct Net { server_events: [Whisper, ToClient<Whisper>] } }
    world! { struct Game { events: [Whisper, ToClient<Whisper>], groups: [Networking] } }

    let mut game = Network::<Game, Game, Net>::new(2);
    game.world.send(Whisper("all".into()));
    game.world.send(ToClient { client: ClientId(2), event: Whisper("one".into()) });
    game.run(2);
    assert_eq!([1, 2].map(|id| game.players[&id].world.events::<Whisper>().len()), [1, 2]);
}
