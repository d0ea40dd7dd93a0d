//! The types that games really have arrive whole, or the server says why not.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZero;

use ecs::prelude::*;
use ecs_net::{Error, Networking, Replicated, protocol};
use serde::{Deserialize, Serialize};

use crate::network::Network;

/// Declares a component of one field, and checks that each value arrives after the one before.
macro_rules! arrives {
    ($($test:ident: $type:ty = $values:expr;)+) => {$(
        #[test]
        fn $test() {
            #[derive(Component, Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
            struct Holder($type);
            protocol! { struct Net { components: [Holder] } }
            world! { struct Game { components: [Holder], groups: [Networking] } }

            let mut game = Network::<Game, Game, Net>::new(1);
            let it = game.world.spawn(Replicated);
            for value in $values.map(Holder) {
                game.world.insert(it, value.clone()).unwrap();
                game.run(2);
                assert_eq!(game.get(1, it), Some(&value));
            }
        }
    )+};
}

macro_rules! plain {
    ($($item:item)+) => {$(#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)] $item)+};
}

plain! {
    enum Act { #[serde(skip)] #[expect(dead_code)] Think, #[serde(alias = "Go")] Walk(i64), Attack { power: u8 }, Wait }
    #[serde(tag = "t")] enum Inner { A { x: u8 }, B { y: f32 } }
    #[serde(tag = "t", content = "c", rename_all = "lowercase")] enum Beside { Far(u8), Near(u8, u8), Here }
    #[serde(untagged)] enum Bare { Number(u8), Flag(bool), Text(String) }
    enum Deep { Plain(u8, u8), Odd(Bare) }
    struct Sparse { #[serde(default, skip_serializing_if = "Option::is_none")] first: Option<u8>, second: Option<u8> }
    struct OneWay { #[serde(default, skip_serializing)] cache: u8, kept: u8 }
    struct Flat { id: u8, #[serde(flatten)] rest: BTreeMap<String, u8> }
    #[serde(tag = "t")] enum Hashed { Map { map: HashMap<String, u8> }, Set { set: HashSet<u8> } }
    struct Tree(Vec<Tree>);
    struct Unit;
}

arrives! {
    numbers: (i8, i16, u64, i64, u128, f64, char, NonZero<u8>) = [
        (-1, -300, u64::MAX, i64::MIN, u128::MAX, f64::MIN_POSITIVE, '\u{10ffff}', NonZero::<u8>::MAX),
        (1, 300, u64::MAX - 1, i64::MAX, 0, -0.1, 'a', NonZero::<u8>::MIN),
    ];
    skipped_and_aliased_variants: Act = [Act::Walk(-5), Act::Attack { power: 9 }, Act::Wait, Act::Walk(1)];
    internal_tags: Inner = [Inner::A { x: 1 }, Inner::A { x: 2 }, Inner::B { y: 0.1 }];
    adjacent_tags: Beside = [Beside::Far(1), Beside::Near(1, 2), Beside::Here];
    no_tags: Deep = [Deep::Plain(0, 0), Deep::Odd(Bare::Text("1".into())), Deep::Odd(Bare::Number(1)), Deep::Odd(Bare::Flag(true))];
    fields_left_out: Sparse = [Sparse { first: Some(1), second: None }, Sparse { first: None, second: Some(1) }];
    fields_never_written: OneWay = [OneWay { cache: 0, kept: 1 }, OneWay { cache: 0, kept: 2 }];
    flattened: Flat = [Flat { id: 1, rest: [("a".into(), 2)].into() }];
    maps: HashMap<(u8, u8), Option<Option<u8>>> = [[((1, 2), Some(None)), ((3, 4), None)].into(), HashMap::new()];
    tagged_map: Hashed = [Hashed::Map { map: (0..20).map(|it| (it.to_string(), it)).collect() }];
    tagged_set: Hashed = [Hashed::Set { set: (0..20).collect() }];
    recursion: Tree = [Tree(vec![Tree(vec![]), Tree(vec![Tree(vec![])])])];
    empty_items: Vec<Unit> = [vec![], vec![Unit; 3]];
    long_values: Vec<u8> = [0, 1, 2, 3].map(|turn| (0..3000).map(|at| u8::from(at == turn * 999)).collect());
}

#[derive(Component, Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Spot(f32, [f64; 1]);

#[derive(Component, Data, Serialize, Deserialize)]
struct Nest(Tree);

protocol! { struct Net { components: [#[quantise(0.01)] Spot, Name, Nest] } }
world! { struct Game { components: [Spot, Name, Nest], groups: [Networking] } }

#[test]
fn floats_are_rounded_unless_they_are_out_of_range() {
    let mut game = Network::<Game, Game, Net>::new(1);
    let it = game.world.spawn(Replicated);
    for (sent, expected) in
        [(1.234, 1.23), (-1.236, -1.24), (1e9, 1e9), (f32::INFINITY, f32::INFINITY), (0.004, 0.0)]
    {
        game.world.insert(it, Spot(sent, [2.0])).unwrap();
        game.run(1);
        assert_eq!(game.get(1, it), Some(&Spot(expected, [2.0])));
    }
}

#[test]
fn what_cannot_be_sent_is_named_and_the_rest_goes() {
    let deep = (0..100).fold(Tree(vec![]), |inner, _| Tree(vec![inner]));
    let parts = [
        EntityBuilder::new().with(Name::new("x".repeat(70_000))),
        EntityBuilder::new().with(Nest(deep)),
    ];
    for (part, culprit) in parts.into_iter().zip(["Name", "Nest"]) {
        let mut game = Network::<Game, Game, Net>::new(1);
        let it = game.world.spawn((Replicated, Spot(1.0, [1.0]), part));
        let error = game.server.tick(&mut game.world, |_| {}).unwrap_err();
        assert!(matches!(error, Error::Unsendable { name, .. } if name == culprit), "{error}");
        game.run(1);
        assert!(game.get::<Spot>(1, it).is_some());
    }
}

#[test]
fn the_order_of_a_hash_table_is_no_wrong_prediction() {
    use ecs::relation::Links;
    use ecs_net::{ClientId, Owner};

    use crate::game::Owes;

    #[derive(Component, Data, Serialize, Deserialize)]
    struct Stock(HashMap<u8, u8>, HashSet<u8>);
    protocol! { struct Net { components: [Stock, Links<Owes>] } }
    world! { struct Game { components: [Stock], links: [Owes], groups: [Networking] } }

    let mut game = Network::<Game, Game, Net>::new(1);
    let stock = Stock((0..20).zip(0..).collect(), (0..20).collect());
    let it = game.world.spawn((Replicated, Owner(ClientId(1)), stock));
    for is_seen in [false, true, true] {
        let other = game.world.spawn(is_seen.then_some(Replicated));
        game.world.link(it, other, Owes(1)).unwrap();
    }
    for _ in 0..20 {
        game.tick(|_| {}, |_, it| it.client.tick_predicted(&mut it.world, || (), |_| {}).unwrap());
    }
    assert_eq!(game.players[&1].client.corrections(), 0);
}
