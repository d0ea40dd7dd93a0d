//! The transport, on this machine's loopback address.

use std::time::Duration;

use ecs::prelude::*;
use ecs_net::udp::{
    ClientAuthentication, ClientSocket, ConnectToken, PROTOCOL_ID, ServerAuthentication,
    ServerSocket,
};
use ecs_net::{Client, ClientId, Error, Notice, Replicated, Server};

use crate::game::*;

#[test]
fn a_client_with_a_token_joins_gets_a_large_value_and_hears_why_it_is_dropped() {
    let (private_key, tick) = ([7; 32], Duration::from_millis(16));
    let mut listener = ServerSocket::bind(
        ([127, 0, 0, 1], 0).into(),
        4,
        ServerAuthentication::Secure { private_key },
    )
    .unwrap();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap();
    let connect_token = ConnectToken::generate(
        now,
        PROTOCOL_ID,
        300,
        42,
        300,
        vec![listener.address()],
        None,
        &private_key,
    )
    .unwrap();
    let mut socket = ClientSocket::connect(ClientAuthentication::Secure { connect_token }).unwrap();

    let (mut host, mut guest) = (Host::new(), Guest::new());
    let (mut server, mut client) = (Server::<_, Net>::new(&host), Client::<_, Net>::new(&guest));
    host.spawn((Replicated, Name::new("x".repeat(20_000))));
    let end = (0..5000).find_map(|_| {
        listener.receive(&mut server, tick).unwrap();
        if guest.query::<&Name>().iter().any(|name| name.as_str().len() == 20_000) {
            server.disconnect(ClientId(42), "the match is over");
        }
        server.tick(&mut host, |_| {}).unwrap();
        listener.send(&mut server);
        std::thread::sleep(Duration::from_millis(1));
        socket.receive(&mut client, tick);
        let outcome = client.tick(&mut guest, Steer::default);
        socket.send(&mut client);
        outcome.err()
    });
    assert_eq!(end, Some(Error::Dropped("the match is over".into())));
    assert_eq!(server.notices()[0], Notice::Joined(ClientId(42)));
}

#[test]
fn a_stall_of_the_server_does_not_count_against_a_client_that_is_joining() {
    let tick = Duration::from_millis(16);
    let mut listener =
        ServerSocket::bind(([127, 0, 0, 1], 0).into(), 4, ServerAuthentication::Unsecure).unwrap();
    let mut socket = ClientSocket::connect_unsecure(listener.address(), ClientId(1)).unwrap();
    let (mut host, mut guest) = (Host::new(), Guest::new());
    let (mut server, mut client) = (Server::<_, Net>::new(&host), Client::<_, Net>::new(&guest));
    let mut stall = Some(Duration::from_secs(4));
    for _ in 0..200 {
        // The server knows the connection, and has yet to read the hello.
        let is_joining =
            format!("{server:?}").contains("ClientId(1)") && server.clients().count() == 0;
        listener.receive(&mut server, stall.take_if(|_| is_joining).unwrap_or(tick)).unwrap();
        server.tick(&mut host, |_| {}).unwrap();
        listener.send(&mut server);
        std::thread::sleep(Duration::from_millis(1));
        socket.receive(&mut client, tick);
        client.tick(&mut guest, Steer::default).unwrap();
        socket.send(&mut client);
    }
    assert_eq!((stall, server.notices()), (None, vec![Notice::Joined(ClientId(1))]));
}
