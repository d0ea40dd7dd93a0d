//! Files of each format version. They are never to be changed: every release must read them.

use ecs::prelude::*;
use ecs::save::{Format, Load};
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::hostile::binary;
use crate::museum::*;
use crate::{nested, save};

macro_rules! fixtures {
    ($($name:literal),+) => {[$(
        include_bytes!(concat!("fixtures/", $name, ".json")),
        include_bytes!(concat!("fixtures/", $name, ".ron")),
        include_bytes!(concat!("fixtures/", $name, ".bin")),
    )+]};
}

const WHOLE: [&[u8]; 6] = fixtures!("v1-whole", "v2-whole");
const PART: [&[u8]; 6] = fixtures!("v1-part", "v2-part");
const MUSEUM: [&[u8]; 6] = fixtures!("v1-museum", "v2-museum");
/// The village after a pack and one step.
const PACKED: [&[u8]; 3] = fixtures!("v2-packed");
const NESTED: [&[u8]; 3] = fixtures!("v2-nested");

fn entity(index: u64, generation: u64) -> Entity {
    Entity::from_bits(generation << 32 | index).unwrap()
}

#[test]
fn whole_worlds_load() {
    for bytes in WHOLE {
        let mut game = Game::new();
        Load::bytes(bytes).replace(&mut game).unwrap();
        assert_eq!(describe(&game), include_str!("fixtures/v1-whole.txt"));
        assert_eq!(game.spawn((Health(1), Team(0))), entity(2, 2));
    }
}

#[test]
fn parts_load() {
    for bytes in PART {
        let mut game = Game::new();
        Load::bytes(WHOLE[0]).replace(&mut game).unwrap();
        let loaded = Load::bytes(bytes).merge(&mut game).unwrap();
        let [follower, hut] = [entity(1, 1), entity(64, 1)].map(|saved| loaded.get(saved).unwrap());
        assert_eq!(game.get(follower), Some(&Follows(entity(0, 2))));
        assert_eq!(game.get(follower), Some(&bag([hut, Entity::PLACEHOLDER])));
    }
}

#[test]
fn every_kind_of_value_and_slot_loads() {
    fn describe(museum: &mut Museum) -> Vec<String> {
        let mut entities =
            Vec::from_iter(museum.query_filtered_ref::<Entity, IncludeDisabled>().iter());
        entities.extend((0..200).map(|_| museum.spawn(())));
        let values =
            entities.iter().map(|&e| format!("{:?} {}", museum.debug(e), museum.is_disabled(e)));
        let resources = (museum.resource::<Weather>(), museum.resource::<Option<Curator>>());
        values.chain([format!("{resources:?}")]).collect()
    }
    for bytes in MUSEUM {
        let mut loaded = Museum::new();
        Load::bytes(bytes).replace(&mut loaded).unwrap();
        assert_eq!(describe(&mut loaded), describe(&mut museum()));
    }
}

#[test]
fn a_packed_world_loads_with_its_order_and_its_backlog() {
    let mut packed = village();
    packed.pack();
    packed.pack_step();
    for bytes in PACKED {
        let mut game = Game::new();
        Load::bytes(bytes).replace(&mut game).unwrap();
        assert_eq!(describe(&game), describe(&packed));
        assert_eq!(save(&game, Format::Json), save(&packed, Format::Json));
    }
}

#[test]
fn tagged_values_and_nested_versions_load() {
    for bytes in NESTED {
        nested::assert_loads(bytes);
        let mut game = nested::old::Game::new();
        Load::bytes(bytes).replace(&mut game).unwrap();
        assert_eq!(save(&game, Format::Json), save(&nested::old::game().0, Format::Json));
    }
}

/// Format 1 wrote the position that a variant was declared at.
#[test]
fn a_skipped_variant_does_not_shift_the_others_in_format_1() {
    #[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
    enum State {
        Idle,
        #[serde(skip)]
        #[expect(dead_code, reason = "it only shifts the others")]
        Loading,
        Walk,
        Attack,
    }
    world! { struct States { components: [State] } }

    let mut game = States::new();
    Load::bytes(&binary(&[(0, 7)], "State", "enum", &[(0, 7)], &[0, 2, 3]))
        .replace(&mut game)
        .unwrap();
    assert!(game.query::<&State>().iter().eq(&[State::Idle, State::Walk, State::Attack]));
}
