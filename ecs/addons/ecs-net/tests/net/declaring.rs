//! Libraries' protocols, and builds that disagree.

use ecs::prelude::*;
use ecs_net::{Client, ClientId, Error, Networking, Notice, Replicated, Server, protocol};
use serde::{Deserialize, Serialize};

use crate::network::Network;

mod library {
    use super::*;

    #[derive(Component, Data, Serialize, Deserialize)]
    struct Mass(u8);

    group! { pub struct Physics { components: [Mass] } }
    protocol! { pub struct Net { components: [Mass, ChildOf] } }

    pub fn boulder<W: Includes<Physics>>() -> impl Bundle<W> {
        Mass(7)
    }

    pub fn mass<W: Includes<Physics>>(world: &W) -> u8 {
        world.query_ref::<&Mass>().iter().map(|mass| mass.0).sum()
    }
}

#[test]
fn a_library_sends_its_private_types() {
    protocol! { struct Net { components: [ChildOf], protocols: [library::Net] } }
    world! { struct Game { components: [ChildOf], groups: [Networking, library::Physics] } }

    let mut game = Network::<Game, Game, Net>::new(1);
    game.world.spawn((Replicated, library::boulder()));
    game.run(1);
    assert_eq!(library::mass(&game.players[&1].world), 7);
}

/// A build with these types and components.
macro_rules! build {
    ($name:ident [$($listed:tt)*] $($item:item)+) => {
        mod $name {
            use super::*;
            $(#[derive(Component, Data, Serialize, Deserialize)] $item)+
            protocol! { pub struct Net { components: [$($listed)*] } }
            world! { pub struct Game { components: [Body, Name, ChildOf], groups: [Networking] } }
        }
    };
}

build!(ours [Body, Name] pub struct Body { id: Entity, moves: Vec<Move> } enum Move { Stay, Go { far: u8 } });
build!(renamed [Body, Name] pub struct Body { id: Entity, moves: Vec<Step> } enum Step { Stay, Go { far: u8 } });
build!(retyped [Body, Name] pub struct Body { id: Entity, moves: Vec<Move> } enum Move { Stay, Go { far: i8 } });
build!(extended [Body, Name] pub struct Body { id: Entity, moves: Vec<Move> } enum Move { Stay, Go { far: u8 }, Fly });
build!(private [#[owner] Body, Name] pub struct Body { id: Entity, moves: Vec<Move> } enum Move { Stay, Go { far: u8 } });
build!(fewer [Name] pub struct Body;);
build!(more [Body, Name, ChildOf] pub struct Body;);
build!(swapped [Name, Body] pub struct Body;);

/// What both sides say of the meeting.
macro_rules! meet {
    ($theirs:ident) => {{
        let (host, mut guest) = (ours::Game::new(), $theirs::Game::new());
        let (mut server, mut client) =
            (Server::<_, ours::Net>::new(&host), Client::<_, $theirs::Net>::new(&guest));
        server.connect(ClientId(1));
        client.flush(|_, message| server.receive(ClientId(1), message));
        server.flush(|_, _, message| client.receive(message));
        let outcome = client.tick(&mut guest, || ());
        let notice = outcome.clone().map_or_else(
            |error| Notice::Left(ClientId(1), error),
            |()| Notice::Joined(ClientId(1)),
        );
        assert_eq!(server.notices(), [notice]);
        outcome
    }};
}

#[test]
fn builds_that_disagree_are_refused_by_the_name_of_the_type() {
    let mismatch = |text: &str| Err(Error::Mismatch(text.into()));
    assert_eq!(meet!(renamed), Ok(()));
    for outcome in [meet!(retyped), meet!(extended), meet!(private)] {
        assert_eq!(
            outcome,
            mismatch("the component `Body` has other fields, attributes or another version")
        );
    }
    assert_eq!(meet!(fewer), mismatch("only the server has the component `Body`"));
    assert_eq!(meet!(more), mismatch("only the client has the component `ChildOf`"));
    assert_eq!(meet!(swapped), mismatch("the component `Body` is listed in another place"));
}

#[test]
fn a_field_of_a_type_that_came_before_is_compared() {
    macro_rules! hello {
        ($last:ty) => {{
            #[derive(Component, Data, Serialize, Deserialize)]
            struct Body(Metres, Count, $last);
            protocol! { struct Net { components: [Body] } }
            world! { struct Game { components: [Body], groups: [Networking] } }
            let mut hello = Vec::new();
            Client::<_, Net>::new(&Game::new()).flush(|_, message| hello.extend(message.to_vec()));
            hello
        }};
    }
    #[derive(Serialize, Deserialize)]
    struct Metres(f32);
    #[derive(Serialize, Deserialize)]
    struct Count(u8);
    assert_ne!(hello!(Metres), hello!(Count));
}
