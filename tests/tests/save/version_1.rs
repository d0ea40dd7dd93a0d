//! Files of format version 1. They are never to be changed: every release must read them.

use ecs::prelude::*;
use ecs::save::{Load, Save};

use crate::game::*;
use crate::museum::*;
use crate::{FORMATS, save};

const WHOLE: [&[u8]; 3] = [
    include_bytes!("fixtures/v1-whole.json"),
    include_bytes!("fixtures/v1-whole.ron"),
    include_bytes!("fixtures/v1-whole.bin"),
];

const PART: [&[u8]; 3] = [
    include_bytes!("fixtures/v1-part.json"),
    include_bytes!("fixtures/v1-part.ron"),
    include_bytes!("fixtures/v1-part.bin"),
];

const MUSEUM: [&[u8]; 3] = [
    include_bytes!("fixtures/v1-museum.json"),
    include_bytes!("fixtures/v1-museum.ron"),
    include_bytes!("fixtures/v1-museum.bin"),
];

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

/// A file that says version 1 must be one that the first release can read.
#[test]
fn version_1_is_written_as_it_always_was() {
    let (mut game, mut museum) = (Game::new(), Museum::new());
    Load::bytes(WHOLE[0]).replace(&mut game).unwrap();
    Load::bytes(MUSEUM[0]).replace(&mut museum).unwrap();
    for (position, format) in FORMATS.into_iter().enumerate() {
        let part = Save::of(&game).only([entity(1, 1), entity(64, 1)]).to_vec(format).unwrap();
        assert_eq!(part, PART[position], "{format:?}");
        assert_eq!(save(&game, format), WHOLE[position], "{format:?}");
        assert_eq!(save(&museum, format), MUSEUM[position], "{format:?}");
    }
}
