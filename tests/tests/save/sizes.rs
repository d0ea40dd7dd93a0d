//! Whatever the library can build can be saved, in about the room that it needs.

use ecs::prelude::*;
use ecs::save::{Format, Load};
use serde::{Deserialize, Serialize};

use crate::{FORMATS, save};

#[derive(Component)]
struct Particle;

macro_rules! bits {
    ($($name:ident $bit:literal),+) => {
        $(#[derive(Component, Data, Serialize, Deserialize)] struct $name;)+
        world! { struct Game { components: [Particle, $($name),+] } }

        fn parts(mask: u32) -> EntityBuilder<Game> {
            let mut parts = EntityBuilder::new();
            $(if mask >> $bit & 1 == 1 { parts.insert($name); })+
            parts
        }
    };
}
bits!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11, M 12, N 13, O 14, P 15);

#[test]
fn any_number_of_kinds_loads() {
    let mut game = Game::new();
    (1..=40_000).for_each(|mask| _ = game.spawn(parts(mask)));
    let mut loaded = Game::new();
    Load::bytes(&save(&game, Format::Postcard)).replace(&mut loaded).unwrap();
    assert_eq!((loaded.len(), loaded.query::<&A>().iter().count()), (40_000, 20_000));
}

#[test]
fn the_dead_take_little_room_and_keep_their_generations() {
    let mut game = Game::new();
    game.spawn(A);
    let particles: Vec<_> = game.spawn_batch((0..200_000).map(|_| Particle)).collect();
    particles.into_iter().for_each(|particle| game.despawn(particle).unwrap());
    let saves = FORMATS.map(|format| save(&game, format));
    let next: Vec<_> = (0..200).map(|_| game.spawn(Particle)).collect();
    for bytes in saves {
        assert!(bytes.len() < 1000, "{} bytes", bytes.len());
        Load::bytes(&bytes).replace(&mut game).unwrap();
        assert!(next.iter().all(|&expected| game.spawn(Particle) == expected));
    }
}
