//! What a client may not see is never sent.

use ecs::prelude::*;
use ecs_net::{ClientId, Owner, Replicated, Zone};

use crate::game::*;
use crate::network::{Network, Weather};

type Game = Network<Host, Guest, Net>;

/// The clients whose bytes in the next ticks have this word.
fn hearers(game: &mut Game, word: &str) -> Vec<u64> {
    let mut hearers = std::collections::BTreeSet::new();
    for _ in 0..8 {
        game.run(1);
        let hears =
            |message: &Vec<u8>| message.windows(word.len()).any(|bytes| bytes == word.as_bytes());
        hearers.extend(
            game.players.iter().filter(|(_, it)| it.sent.iter().any(hears)).map(|(&id, _)| id),
        );
    }
    Vec::from_iter(hearers)
}

#[test]
fn zones_owners_and_reveals_decide() {
    let mut game = Game::new(4);
    game.weather = Weather { delay: 1, ..Weather::CALM };
    let spy = game.world.spawn((Replicated, Zone(7), Owner(ClientId(1)), Name::new("alias")));
    game.server.set_zones(ClientId(2), [Zone(6), Zone(7)]);
    game.server.set_revealed(ClientId(3), spy, true);
    assert_eq!(hearers(&mut game, "alias"), [1, 2, 3]);

    game.world.insert(spy, Secret("password".into())).unwrap();
    assert_eq!(hearers(&mut game, "password"), [1]);
    game.world.insert(spy, (Owner(ClientId(2)), Name::new("new cover"))).unwrap();
    game.server.set_revealed(ClientId(3), spy, false);
    assert_eq!(hearers(&mut game, "new cover"), [2]);
    assert_eq!([1, 2, 3, 4].map(|id| game.players[&id].world.len()), [0, 1, 0, 0]);
    assert_eq!(game.get(2, spy), Some(&Secret("password".into())));
}

#[test]
fn a_private_change_is_not_even_hinted_at() {
    let mut game = Game::new(2);
    let it = game.world.spawn((Replicated, Owner(ClientId(1)), Secret("a".into())));
    game.run(3);
    let idle = game.players[&2].sent[0].len();
    game.world.insert(it, Secret("b".into())).unwrap();
    game.run(1);
    assert!(game.players[&2].sent[0].len() == idle && game.players[&1].sent[0].len() > idle);
}
