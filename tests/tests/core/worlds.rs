//! What `world!` and `#[derive(Component)]` accept.

use ecs::prelude::*;
use ecs_tests::{Ledger, Token, heap_use};

mod physics {
    #[derive(ecs::Component, Debug, PartialEq)]
    pub struct Body {
        pub mass: u32,
    }
}

#[derive(Component, Debug, PartialEq)]
struct Pair(u8, u64);
#[derive(Component, Debug, PartialEq)]
struct Unit;
#[derive(Component, Debug, PartialEq)]
enum Mood {
    Calm,
    Angry { at: u32 },
}
#[derive(Component, Debug, PartialEq)]
struct Timer<T>(T)
where
    T: Copy;

#[test]
fn every_shape_of_type_is_a_component() {
    world! { struct Game { components: [physics::Body, Pair, Unit, Mood, Timer<u8>, Timer<char>] } }

    let mut game = Game::new();
    let all = game.spawn((physics::Body { mass: 1 }, Pair(2, 3), Unit, Timer(4_u8), Timer('x')));
    game.insert(all, Mood::Angry { at: 5 }).unwrap();
    let calm = game.spawn(Mood::Calm);
    assert_eq!(
        game.query_one::<(&physics::Body, &Pair, &Unit, &Mood, &Timer<u8>, &Timer<char>)>(all),
        Some((
            &physics::Body { mass: 1 },
            &Pair(2, 3),
            &Unit,
            &Mood::Angry { at: 5 },
            &Timer(4),
            &Timer('x')
        )),
    );
    assert_eq!(game.get::<Mood>(calm), Some(&Mood::Calm));
    let listed = game.column_stats().map(|column| column.name);
    assert!(listed.eq(["physics::Body", "Pair", "Unit", "Mood", "Timer<u8>", "Timer<char>"]));
}

#[test]
fn components_may_share_names_with_the_prelude() {
    #[derive(Component)]
    struct Box(u8);
    #[derive(Component)]
    struct Option(u8);
    #[derive(Component)]
    struct Local(u8);
    #[derive(Component)]
    struct Result(u8);
    world! { struct Game { components: [Box, Option, Local, Result] } }
    fn add(sum: &mut Box, a: &Option, b: &Local, c: &Result) {
        sum.0 = a.0 + b.0 + c.0;
    }
    schedule! { struct Frame for Game { add } }

    let mut game = Game::new();
    let entity = game.spawn((Box(0), Option(1), Local(2), Result(4)));
    Frame::new().run(&mut game);
    assert_eq!(game.get::<Box>(entity).unwrap().0, 7);
}

#[test]
fn entries_that_are_configured_out_take_no_index() {
    world! {
        struct Game {
            components: [Unit, #[cfg(false)] Undefined, #[cfg(test)] Pair],
            resources: [#[cfg(false)] absent: Undefined, #[cfg(test)] u32 = 7],
            events: [#[cfg(false)] Undefined, #[cfg(test)] char],
            groups: [#[cfg(false)] Undefined],
        }
    }

    assert_eq!((Game::COMPONENT_COUNT, Game::index_of::<Pair>()), (2, 1));
    let mut game = Game::new();
    game.send('a');
    assert_eq!(*game.resource::<u32>(), 7);
    assert!(game.events::<char>().eq(&['a']));
}

#[test]
fn entries_that_are_configured_out_do_not_widen_the_signature() {
    world! {
        struct Game {
            components: [
                Timer<u8>, Timer<u16>, Timer<u32>, Timer<u64>,
                Timer<i8>, Timer<i16>, Timer<i32>, Timer<i64>,
                #[cfg(false)] Unit,
            ],
        }
    }
    assert_eq!(size_of::<GameSignature>(), 1);
}

#[test]
fn worlds_share_components_at_different_indices() {
    mod exported {
        // Documented and visible outside, so both pass through.
        ecs::world! {
            /// The authority.
            pub(super) struct Server { components: [super::Unit, super::Pair] }
        }
    }
    use exported::{Server, ServerSignature};
    world! { struct Client { components: [Pair] } }
    fn grow(pair: &mut Pair) {
        pair.1 += 1;
    }

    let (mut server, mut client) = (Server::new(), Client::default());
    let (remote, local) = (server.spawn((Unit, Pair(0, 10))), client.spawn(Pair(0, 20)));
    server.run(grow);
    client.run(grow);
    assert_eq!((Server::index_of::<Pair>(), Client::index_of::<Pair>()), (1, 0));
    assert_eq!((server.get(remote), client.get(local)), (Some(&Pair(0, 11)), Some(&Pair(0, 21))));
    assert_eq!(server.signature(remote).map(ServerSignature::bits), Some(0b11));
}

#[test]
fn resources_start_from_a_default_a_value_or_an_argument() {
    struct Seed(u64);
    struct Dice(u64);
    world! { struct Game { resources: [String, u8 = 3, seed: Seed, Dice = Dice(seed.0 * 2)] } }

    let game = Game::new(Seed(21));
    assert_eq!((game.resource::<String>().as_str(), *game.resource::<u8>()), ("", 3));
    assert_eq!((game.resource::<Seed>().0, game.resource::<Dice>().0), (21, 42));
}

#[test]
fn an_optional_resource_comes_and_goes_and_is_dropped_with_the_world() {
    world! { struct Game { resources: [Option<Token>] } }

    let (mut game, ledger) = (Game::new(), Ledger::new());
    let is_there = |token: Res<Option<Token>>| token.is_some();
    assert!(!game.run(is_there));
    game.run(|mut token: ResMut<Option<Token>>| *token = Some(ledger.token(1)));
    assert!(game.run(is_there));
    drop(game);
    assert_eq!(ledger.live(), 0);
}

#[test]
fn listing_features_without_using_them_takes_no_heap() {
    #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
    #[component(index, track, sparse)]
    struct Key([u8; 256]);
    world! { struct Plain { components: [Pair] } }
    world! { struct Rich { components: [Pair, Key, ChildOf], events: [u32] } }

    let (mut plain, mut rich) = (Plain::new(), Rich::new());
    let pairs = || (0..1000).map(|n| Pair(0, n));
    let plain_use = heap_use(|| drop(plain.spawn_batch(pairs())));
    assert_eq!(heap_use(|| drop(rich.spawn_batch(pairs()))), plain_use);
}
