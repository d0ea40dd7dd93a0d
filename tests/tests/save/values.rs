//! Values come back exactly, or saving them is refused.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ecs::In;
use ecs::data::DataWorld;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use serde::{Deserialize, Serialize};

use crate::{FORMATS, assert_says, save};

#[derive(Data, Serialize, Deserialize, Debug)]
struct Marker;

#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Extremes {
    singles: Vec<f32>,
    doubles: Vec<f64>,
    integers: (u64, i64, u128, i128),
    texts: Vec<String>,
    by_text: BTreeMap<String, char>,
    by_entity: BTreeMap<Entity, Option<f32>>,
    marker: Option<Marker>,
    unit: (),
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
#[serde(tag = "type")]
enum Tagged {
    Aim { at: Entity, range: f32, shout: String },
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Terse {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<u8>,
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Doubt(Option<Option<u8>>);

#[derive(Component, Data, Serialize, Deserialize, Debug)]
enum Tree {
    Leaf,
    Branch { below: Box<Tree> },
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
struct Cached {
    base: u32,
    #[serde(skip_deserializing)]
    total: u32,
}

#[derive(Serialize, Deserialize, Debug)]
struct ItemId(u32);

#[derive(Component, Data, Serialize, Deserialize, Debug)]
#[serde(untagged)]
enum Loot {
    Item(ItemId),
    Coins(Vec<u32>),
    Gems(Vec<u32>),
}

world! { struct Values { components: [Extremes, Tagged, Terse, Doubt, Tree, Cached, Loot] } }

/// Compares by `Debug`, which tells `-0.0` from `0.0` and finds NaN equal to itself.
fn assert_survives<T: Debug + In<Values>>(value: T, formats: &[Format]) {
    let mut world = Values::new();
    let entity = world.spawn(value);
    for &format in formats {
        let mut loaded = Values::new();
        Load::bytes(&save(&world, format)).replace(&mut loaded).unwrap();
        let [before, after] =
            [&world, &loaded].map(|world| format!("{:?}", world.get::<T>(entity)));
        assert_eq!(after, before, "{format:?}");
    }
}

fn refusal<T: In<Values>>(value: T, format: Format) -> String {
    let mut world = Values::new();
    world.spawn(value);
    Save::of(&world).to_vec(format).unwrap_err().to_string()
}

#[test]
fn extremes_survive() {
    let texts = ["$NaN", "$$inf", "$", "NaN", "7v1", "ß\n\"\\\u{0}"].map(String::from);
    let spread = (0..4000_u32).map(|n| n.wrapping_mul(0x9e37_79b9));
    let singles = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, f32::MAX, 1e-45, 7.038531e-26];
    let doubles = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, f64::MIN, 5e-324];
    let extremes = Extremes {
        singles: spread.clone().map(f32::from_bits).chain(singles).collect(),
        doubles: spread
            .map(|n| f64::from_bits(u64::from(n) * 0x1_0000_0001))
            .chain(doubles)
            .collect(),
        integers: (u64::MAX, i64::MIN, u128::MAX, i128::MIN),
        by_text: texts.iter().map(|text| (text.clone(), '\'')).collect(),
        texts: texts.into(),
        by_entity: [(Entity::PLACEHOLDER, Some(f32::NAN))].into(),
        marker: Some(Marker),
        unit: (),
    };
    assert_survives(extremes, &FORMATS);
}

#[test]
fn shapes_that_need_names_survive() {
    let aim = Tagged::Aim { at: Entity::PLACEHOLDER, range: f32::INFINITY, shout: "$inf".into() };
    assert_survives(aim, &FORMATS);
    assert_survives(Terse { note: None }, &FORMATS);
    assert_survives(Cached { base: 1, total: 0 }, &FORMATS);
}

#[test]
fn an_untagged_value_keeps_its_variant_or_is_refused() {
    assert_survives(Loot::Item(ItemId(7)), &FORMATS);
    assert_survives(Loot::Coins(vec![7]), &FORMATS);
    for format in FORMATS {
        let message = refusal(Loot::Gems(vec![7]), format);
        assert_says(&message, "`Loot`");
        assert_says(&message, "an earlier variant of an untagged enum");
    }
}

#[test]
fn json_refuses_what_it_would_confuse() {
    assert_survives(Doubt(Some(None)), &[Format::Ron, Format::Postcard]);
    assert_says(refusal(Doubt(Some(None)), Format::Json), "`Some(None)`");
}

#[test]
fn whatever_is_shallow_enough_to_save_loads() {
    let tree = |depth| (0..depth).fold(Tree::Leaf, |below, _| Tree::Branch { below: below.into() });
    assert_survives(tree(60), &FORMATS);
    for format in FORMATS {
        assert_says(refusal(tree(61), format), "more than 120 levels deep");
    }
}

#[test]
fn json_saves_are_plain_json() {
    fn parse(world: &impl DataWorld) -> serde_json::Value {
        serde_json::from_slice(&save(world, Format::Json)).unwrap()
    }
    let json = parse(&crate::game::village());
    assert_eq!(json["components"]["Position"]["64v1"], serde_json::json!({"x": 0.5, "y": "$inf"}));

    // Tools sort keys, which puts `components` before `entities` and `version`.
    let mut game = crate::game::Game::new();
    Load::bytes(format!("\u{feff}{json:#}").replace('\n', "\r\n").as_bytes())
        .replace(&mut game)
        .unwrap();
    assert_eq!(parse(&game), json);
}

#[test]
fn a_text_save_loads_however_an_editor_stored_it() {
    let village = crate::game::village();
    for format in [Format::Json, Format::Ron] {
        let text = String::from_utf8(save(&village, format)).unwrap();
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [utf16, format!("// before the boss\n{text}/* end */").into_bytes()] {
            let mut game = crate::game::Game::new();
            Load::bytes(&bytes).replace(&mut game).unwrap();
            assert_eq!(save(&game, format), text.as_bytes());
        }
    }
}
