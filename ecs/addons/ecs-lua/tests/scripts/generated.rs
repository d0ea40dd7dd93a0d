//! Setting what was got changes nothing.

use std::fmt::Debug;
use std::{array, fs};

use arbitrary::Arbitrary;
use ecs::In;
use ecs::prelude::*;
use ecs::template::Templates;
use ecs_lua::{Script, Scripts};
use tempfile::TempDir;

use crate::samples::{Samples, for_each_sample, sample};

world! { struct Game { components: [Script], groups: [Samples] } }

fn survives<T: In<Game> + Data + Debug + for<'a> Arbitrary<'a>>(is_ordinary: bool) {
    let folder = TempDir::new().unwrap();
    for (file, between) in [("same.lua", ""), ("anew.lua", "world.remove(me, name)")] {
        let body = format!(
            "local name = '{}'; local value = world.get(me, name); {between}; world.set(me, name, value)",
            <T as Data>::NAME
        );
        fs::write(folder.path().join(file), crate::update(&body)).unwrap();
    }
    let mut scripts = Scripts::open(folder.path()).unwrap();
    for seed in 0..300 {
        let mut game = Game::new();
        let targets = array::from_fn(|_| game.spawn(()));
        let expected = format!("{:?}", sample::<T>(seed, targets));
        for file in ["same.lua"].into_iter().chain(is_ordinary.then_some("anew.lua")) {
            let me = game.spawn((Script::new(file), sample::<T>(seed, targets)));
            assert_eq!(scripts.run_attached(&mut game, &Templates::default()), [], "{expected}");
            assert_eq!(format!("{:?}", game.get::<T>(me).unwrap()), expected, "{file}");
        }
    }
}

#[test]
fn generated_values_survive_a_script() {
    for_each_sample!(survives);
}
