//! Whatever is saved loads as it was, with its handles remapped. Anything else is refused at once.

use std::array;
use std::fmt::Debug;

use arbitrary::Arbitrary;
use ecs::In;
use ecs::prelude::*;
use ecs::save::{Load, Save};

use crate::samples::{Samples, for_each_sample, sample};
use crate::{FORMATS, assert_says};

world! { struct Game { groups: [Samples] } }

fn survives<T: In<Game> + Data + Debug + for<'a> Arbitrary<'a>>(is_ordinary: bool) {
    let mut saves = 0;
    for (round, format) in (0..150).flat_map(|round| FORMATS.map(|format| (round, format))) {
        let mut game = Game::new();
        let targets = array::from_fn(|_| game.spawn(()));
        // Later values of a type follow what the first have shown, so there are several.
        let seeds = (0..=round % 5).map(|n| round * 7 + n);
        let values: Vec<_> =
            seeds.map(|seed| (seed, game.spawn(sample::<T>(seed, targets)))).collect();
        let bytes = match Save::of(&game).to_vec(format) {
            Ok(bytes) => bytes,
            Err(error) => {
                assert!(!is_ordinary, "{format:?}, round {round}: {error}");
                assert_says(error, <T as Data>::NAME);
                continue;
            }
        };
        saves += 1;
        let mut other = Game::new();
        for load in [Load::replace, Load::merge] {
            let loaded = load(&Load::bytes(&bytes), &mut other);
            let loaded =
                loaded.unwrap_or_else(|error| panic!("{format:?}, round {round}: {error}"));
            let targets = targets.map(|target| loaded.get(target).unwrap());
            for &(seed, entity) in &values {
                assert_eq!(
                    format!("{:?}", other.get::<T>(loaded.get(entity).unwrap()).unwrap()),
                    format!("{:?}", sample::<T>(seed, targets)),
                    "{format:?}, round {round}",
                );
            }
        }
    }
    assert!(saves >= 10, "`{}` was saved only {saves} times", <T as Data>::NAME);
}

#[test]
fn generated_values_survive_every_format() {
    for_each_sample!(survives);
}
