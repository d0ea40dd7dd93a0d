use ecs::prelude::*;
use ecs_net::{Client, Networking, Server, protocol};
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize)]
struct Health(u8);
#[derive(Component)]
struct Sprite;
#[derive(Data, Serialize, Deserialize)]
struct Jump;

world! { struct Game { components: [Name, Sprite], events: [Jump], groups: [Networking] } }
world! { struct Offline { components: [Name] } }

protocol! { struct Names { components: [Name] } }
protocol! { struct Lacking { components: [Health] } }
protocol! { struct Jumps { client_events: [Jump] } }
protocol! { struct Keys { input: Jump } }

// expect: `Sprite` has not opted in to being data
protocol! { struct NotData { components: [Sprite] } }
// expect: no method named `secret`
protocol! { struct UnknownOption { components: [#[secret] Name] } }
// expect: ListedOnce<Name>`
protocol! { struct Twice { components: [Name, Health, Name] } }

fn main() {
    // expect: `Offline: Includes<Networking>`
    Server::<Offline, Names>::new(&Offline::new());
    // expect: `Health: In<Game>`
    Client::<Game, Lacking>::new(&Game::new());
    // expect: `FromClient<Jump>: EventIn<Game>`
    Server::<Game, Jumps>::new(&Game::new());
    // expect: `Inputs<Jump>: ResourceIn<Game>`
    Client::<Game, Keys>::new(&Game::new());
}
