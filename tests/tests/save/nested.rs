//! The types inside a component change too.

use ecs::prelude::*;
use ecs::save::Load;
use serde::{Deserialize, Serialize};

use crate::{FORMATS, assert_says, save};

macro_rules! data {
    ($($item:item)*) => {$(#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)] $item)*};
}

pub mod old {
    use super::*;

    data! {
        pub enum Kind { Sword, Shield(u8) }
        pub struct Stack { pub id: u32, pub count: u32, pub kind: Kind }
        pub struct Item { pub price: u32 }
        pub struct Bag(pub Vec<Stack>, pub Option<Item>);
        #[serde(tag = "type")]
        pub enum Spell { Bolt { range: u8, power: Option<u8> } }
        pub struct Unit { #[serde(flatten)] pub stats: Stats }
        pub struct Stats { pub speed: Option<u8> }
    }
    world! { pub struct Game { components: [Bag, Spell, Unit] } }

    pub fn game() -> (Game, Entity) {
        let mut game = Game::new();
        let stacks = [Kind::Sword, Kind::Shield(3)].map(|kind| Stack { id: 7, count: 99, kind });
        let hero = game.spawn((
            Bag(stacks.into(), Some(Item { price: 7 })),
            Spell::Bolt { range: 1, power: Some(2) },
            Unit { stats: Stats { speed: Some(3) } },
        ));
        (game, hero)
    }
}

data! {
    enum Kind { Axe, Shield(u16), Sword }
    struct Stack { kind: Kind, #[serde(default)] is_new: bool, count: u32, id: u32 }
    #[data(version = 2, from = old::Item)]
    struct Item { price: u32 }
    struct Bag(Vec<Stack>, Option<Item>);
    #[serde(tag = "type")]
    enum Spell { Bolt { range: u8, force: Option<u8> } }
    struct Unit { #[serde(flatten)] stats: Stats }
    struct Stats { pace: Option<u8> }
}

impl From<old::Item> for Item {
    fn from(old: old::Item) -> Self {
        Self { price: old.price * 100 }
    }
}

world! { struct Game { components: [Bag] } }

/// Loads a save of [`old::game`] with the types of today.
pub fn assert_loads(bytes: &[u8]) {
    let (mut game, hero) = (Game::new(), old::game().1);
    Load::bytes(bytes).skip_unknown().replace(&mut game).unwrap();
    let stacks =
        [Kind::Sword, Kind::Shield(3)].map(|kind| Stack { kind, is_new: false, count: 99, id: 7 });
    let bag = Bag(stacks.into(), Some(Item { price: 700 }));
    assert_eq!(game.get(hero), Some(&bag));
    for format in FORMATS {
        Load::bytes(&save(&game, format)).replace(&mut game).unwrap();
        assert_eq!(game.get(hero), Some(&bag));
    }
}

#[test]
fn fields_and_variants_go_by_name_and_a_nested_migration_runs_once() {
    FORMATS.into_iter().for_each(|format| assert_loads(&save(&old::game().0, format)));
}

#[test]
fn a_renamed_field_is_refused_in_tagged_and_flattened_types() {
    world! { struct Spells { components: [Spell] } }
    world! { struct Units { components: [Unit] } }
    for format in FORMATS {
        let bytes = save(&old::game().0, format);
        let load = Load::bytes(&bytes).skip_unknown();
        assert_says(
            load.replace(&mut Spells::new()).unwrap_err(),
            "`Spell`: unknown field `power`",
        );
        assert_says(load.replace(&mut Units::new()).unwrap_err(), "`Unit`: unknown field `speed`");
    }
}

#[test]
fn a_newer_nested_type_is_refused() {
    let mut game = Game::new();
    game.spawn(Bag(Vec::new(), Some(Item { price: 1 })));
    for format in FORMATS {
        let error = Load::bytes(&save(&game, format)).replace(&mut old::Game::new()).unwrap_err();
        assert_says(error, "version 2");
    }
}

#[test]
fn two_groups_can_have_types_of_one_name() {
    mod physics {
        use super::*;
        data! { pub struct Body(pub f32); }
        group! { pub struct Physics { components: [Body] } }
    }
    mod anatomy {
        use super::*;
        data! { pub struct Body(pub String); }
        group! { pub struct Anatomy { components: [Body] } }
    }
    world! { struct Before { groups: [physics::Physics] } }
    world! { struct Both { groups: [anatomy::Anatomy, physics::Physics] } }

    let (mut before, mut both) = (Before::new(), Both::new());
    let crate_ = before.spawn(physics::Body(2.0));
    for format in FORMATS {
        Load::bytes(&save(&before, format)).replace(&mut both).unwrap();
        both.insert(crate_, anatomy::Body("square".into())).unwrap();
        Load::bytes(&save(&both, format)).replace(&mut both).unwrap();
        assert_eq!(both.get(crate_), Some(&physics::Body(2.0)));
        assert_eq!(both.get(crate_), Some(&anatomy::Body("square".into())));
    }
}
