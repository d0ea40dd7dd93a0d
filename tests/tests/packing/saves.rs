//! Saves of packed worlds, and loads into them.

use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind, Save};
use serde_json::{Value, json};

use crate::game::*;

const FORMATS: [Format; 3] = [Format::Json, Format::Ron, Format::Postcard];

fn save(game: &Game, format: Format) -> Vec<u8> {
    Save::of(game).to_vec(format).unwrap()
}

fn played(game: Game, frames: u32) -> Game {
    let mut game = scattered(game);
    future(&mut game, frames);
    game
}

#[test]
fn a_loaded_world_goes_on_bit_for_bit() {
    let worlds: [fn() -> Game; 2] = [Game::new, || fixed(700)];
    for (new, format) in worlds.into_iter().flat_map(|new| FORMATS.map(|format| (new, format))) {
        // What it held before must not matter.
        let mut copy = played(new(), 9);
        for frames in [1, 7, 15] {
            let mut game = played(new(), frames);
            let bytes = save(&game, format);
            Load::bytes(&bytes).replace(&mut copy).unwrap();
            assert_eq!((contents(&copy), order(&copy)), (contents(&game), order(&game)));
            assert!(future(&mut copy, 8) == future(&mut game, 8), "{format:?} after {frames}");
            assert!(save(&copy, format) == save(&game, format));
        }
    }
}

#[test]
fn a_loaded_world_has_the_same_checksum() {
    // A save holds no removals, so this world has none.
    let mut game = Game::new();
    for (n, entity) in (0..).zip(crowd(&mut game, 400)) {
        game.insert(entity, (n % 2 == 0).then_some((Bag(vec![n]), Team(n % 3)))).unwrap();
    }
    steps(&mut game, 4);
    for format in FORMATS {
        let mut copy = Game::new();
        Load::bytes(&save(&game, format)).replace(&mut copy).unwrap();
        assert_eq!(copy.checksum(&()), game.checksum(&()));
    }
}

#[test]
fn packing_does_not_show_in_a_partial_save() {
    let mut game = scattered(Game::new());
    let chosen: Vec<_> = order(&game).into_iter().step_by(2).collect();
    let parts =
        |game: &Game| FORMATS.map(|f| Save::of(game).only(chosen.clone()).to_vec(f).unwrap());
    let before = parts(&game);
    game.pack();
    assert!(parts(&game) == before);
}

#[test]
fn a_packed_world_merges_into_another() {
    let source = played(Game::new(), 17);
    let part = Save::of(&source).only(order(&source)).to_vec(Format::Postcard).unwrap();
    for bytes in [part, save(&source, Format::Ron)] {
        let mut game = played(Game::new(), 9);
        let before = order(&game).into_iter().map(|e| (e, format!("{:?}", game.debug(e))));
        let before: Vec<_> = before.collect();
        let loaded = Load::bytes(&bytes).merge(&mut game).unwrap();
        steps(&mut game, 6);
        assert_eq!(game.len(), before.len() + source.len());
        assert!(before.iter().all(|(e, text)| format!("{:?}", game.debug(*e)) == *text));
        for (saved, new) in loaded.entities() {
            assert_eq!(game.get::<Position>(new), source.get(saved));
            assert_eq!(game.get::<Bag>(new), source.get(saved));
            assert_eq!(game.is_disabled(new), source.is_disabled(saved));
            let children = source.related::<ChildOf>(saved).map(|e| loaded.get(e).unwrap());
            assert!(game.related::<ChildOf>(new).eq(children));
        }
    }
}

fn edited(game: &Game, field: &str, value: Value) -> Vec<u8> {
    // The fields keep their order, which a `Value` would lose.
    let text = String::from_utf8(save(game, Format::Json)).unwrap();
    let (head, tail) = text.split_once(&format!("\"{field}\":")).unwrap();
    let mut old = serde_json::Deserializer::from_str(tail).into_iter::<Value>();
    old.next();
    format!("{head}\"{field}\": {value}{}", &tail[old.byte_offset()..]).into_bytes()
}

#[test]
fn damaged_packing_fields_are_refused_by_name() {
    let mut game = played(Game::new(), 7);
    let before = game.checksum(&());
    for (field, value) in [
        ("slots", json!([0, 0])),
        ("slots", json!([1])),
        ("slots", json!([u32::MAX, 0])),
        ("slots", json!((0..5000).collect::<Vec<_>>())),
        ("progress", json!([1])),
        ("progress", json!([1, 2, 3])),
        ("waiting", json!([[], [], [], [], [], [], [], [1]])),
        ("waiting", json!([[u32::MAX]])),
    ] {
        let error = Load::bytes(&edited(&game, field, value)).replace(&mut game).unwrap_err();
        assert!(error.to_string().contains(&format!("`{field}`")), "{error}");
        assert_eq!(game.checksum(&()), before);
    }
}

#[test]
fn packing_fields_that_are_only_odd_give_a_working_world() {
    let game = played(Game::new(), 7);
    let all: Vec<_> = (0..ecs::inspect::block_count(&game) * 64).rev().collect();
    for (field, value) in [
        ("slots", json!([])),
        ("slots", json!(all)),
        ("progress", json!([])),
        ("progress", json!([u32::MAX, 0])),
        ("waiting", json!([all, all])),
        ("waiting", json!([all])),
    ] {
        let mut copy = Game::new();
        Load::bytes(&edited(&game, field, value)).replace(&mut copy).unwrap();
        for pack in PACKERS.into_iter().rev() {
            pack(&mut copy);
            assert_eq!(contents(&copy), contents(&game));
        }
    }
}

#[test]
fn a_fixed_world_refuses_slots_beyond_its_capacity() {
    let mut game = Game::new();
    let entities = crowd(&mut game, 70);
    entities[..33].iter().for_each(|&entity| game.insert(entity, Frozen).unwrap());
    game.pack();
    let error = Load::bytes(&save(&game, Format::Postcard)).replace(&mut fixed(70)).unwrap_err();
    assert!(matches!(error.kind(), LoadErrorKind::WorldFull));
}
