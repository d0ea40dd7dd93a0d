//! Gives any messages to a server or a client in the middle of a game. Neither may panic, and a
//! server must go on serving its honest client.

#![no_main]

#[path = "../../../../ecs/addons/ecs-net/tests/net/game.rs"]
mod game;

use ecs::prelude::*;
use ecs_net::{Client, ClientId, Owner, Replicated, Server};

use game::*;

const HONEST: ClientId = ClientId(1);
const OTHER: ClientId = ClientId(2);

struct Session {
    host: Host,
    server: Server<Host, Net>,
    guest: Guest,
    client: Client<Guest, Net>,
}

impl Session {
    /// Both clients have joined, and the honest one has a world with handles of every kind.
    fn new() -> Self {
        let (mut host, guest) = (Host::new(), Guest::new());
        let (mut server, mut client) = (Server::new(&host), Client::new(&guest));
        let ship = host.spawn((Replicated, Owner(HONEST), Position { x: 1.0, y: 2.0 }, Weight(3)));
        let crew = host.spawn((Replicated, ChildOf(ship), Courts(ship), Name::new("crew")));
        host.spawn((Replicated, Mood::Angry { at: crew, level: 1 }, Twin(ship), Burning));
        host.link(crew, ship, Owes(1)).unwrap();
        for id in [HONEST, OTHER] {
            server.connect(id);
        }
        client
            .flush(|_, hello| [HONEST, OTHER].into_iter().for_each(|id| server.receive(id, hello)));
        let mut session = Self { host, server, guest, client };
        (0..2).for_each(|_| session.exchange());
        session
    }

    fn exchange(&mut self) {
        let Self { host, server, guest, client } = self;
        client.flush(|_, message| server.receive(HONEST, message));
        server.tick(host, |_| {}).unwrap();
        server.flush(|id, _, message| {
            if id == HONEST {
                client.receive(message);
            }
        });
        client.tick_predicted(guest, Steer::default, |_| {}).unwrap();
    }
}

/// Each message follows a byte with its length.
fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len = usize::from(*bytes.split_off_first()?);
        bytes.split_off(..len.min(bytes.len()))
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&mode, bytes)) = input.split_first() else { return };
    let mut session = Session::new();
    let is_to_server = mode & 1 == 0;
    if is_to_server && mode & 2 != 0 {
        session.server.connect(OTHER);
    }
    for message in messages(bytes) {
        let Session { server, guest, client, .. } = &mut session;
        if is_to_server {
            server.receive(OTHER, message);
            session.exchange();
            assert_eq!(session.guest.len(), 3);
        } else {
            client.receive(message);
            let outcome = match mode & 2 {
                0 => client.tick(guest, Steer::default),
                _ => client.tick_predicted(guest, Steer::default, |_| {}),
            };
            let weights = guest.query_filtered_ref::<&Weight, IncludeDisabled>();
            let load: u64 = weights.iter().map(|weight| u64::from(weight.0)).sum();
            assert_eq!(guest.resource::<Load>().0, load);
            if outcome.is_err() {
                return;
            }
        }
    }
});
