//! Files of format version 1. They are never to be changed: every release must read them.

use ecs::prelude::*;
use ecs::save::Load;

use crate::game::*;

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
