//! A world with every kind of value that serde has, and every state that a slot or block can be in.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::num::NonZeroU32;

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Debug)]
pub struct Scalars {
    flag: bool,
    signed: (i8, i16, i32, i64, i128),
    unsigned: (u8, u16, u32, u64, u128),
    singles: [f32; 3],
    doubles: [f64; 4],
    letter: char,
    text: String,
    bytes: CString,
    unit: (),
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
pub struct Collections {
    list: Vec<String>,
    by_text: BTreeMap<String, u8>,
    by_number: BTreeMap<i16, bool>,
    by_flag: BTreeMap<bool, u8>,
    by_variant: BTreeMap<Side, u8>,
    by_entity: BTreeMap<Entity, Pair>,
    options: (Option<u8>, Option<u8>, Option<()>),
    side: Side,
}

#[derive(Data, Serialize, Deserialize, Debug)]
struct Pair(u8, Entity);

#[derive(Data, Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Left,
    Right,
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
pub enum Order {
    Wait,
    Repeat(Box<Order>),
    Move(i8, i8),
    Guard { ward: Entity, then: Option<Box<Order>> },
}

#[derive(Data, Serialize, Deserialize)]
struct ArmourV1(u8);

#[derive(Component, Data, Serialize, Deserialize, Debug)]
#[data(version = 2, from = ArmourV1)]
pub struct Armour {
    plates: u8,
}

impl From<ArmourV1> for Armour {
    fn from(old: ArmourV1) -> Self {
        Self { plates: old.0 }
    }
}

#[derive(Component, Data, Serialize, Deserialize, Debug)]
pub struct Pebble;

#[derive(Data, Serialize, Deserialize, Debug, Default)]
#[data(version = 3)]
pub struct Weather(i8);

#[derive(Data, Serialize, Deserialize, Debug)]
pub struct Curator(Entity);

world! {
    pub struct Museum {
        components: [Scalars, Collections, Order, Armour, Pebble, Name],
        resources: [#[data] Weather, #[data] Option<Curator>],
    }
}

/// Block 0 has a retired slot and a disabled entity, block 1 is full, and block 2 is empty.
pub fn museum() -> Museum {
    let mut museum = Museum::new();
    let [worn, first, second, third, fourth] = [(); 5].map(|()| museum.spawn(()));
    let pebbles: Vec<_> = (0..65).map(|_| museum.spawn(Pebble)).collect();
    museum.despawn(pebbles[64]).unwrap();
    let worn = ecs::__private::testing::set_generation(&mut museum, worn, NonZeroU32::MAX);
    museum.despawn(worn).unwrap();

    let scalars = Scalars {
        flag: true,
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN, i128::MIN),
        unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX, u128::MAX),
        singles: [0.1, f32::NAN, 7.038531e-26],
        doubles: [-0.0, f64::MAX, f64::INFINITY, f64::NEG_INFINITY],
        letter: 'ß',
        text: "two\nlines \\ 🦀".into(),
        bytes: c"a\xff".into(),
        unit: (),
    };
    let collections = Collections {
        list: ["", "$NaN", "$$-inf", "$5"].map(String::from).into(),
        by_text: [("$inf".into(), 1)].into(),
        by_number: [(-1, true), (300, false)].into(),
        by_flag: [(false, 2)].into(),
        by_variant: [(Side::Left, 3)].into(),
        by_entity: [(second, Pair(4, Entity::PLACEHOLDER))].into(),
        options: (None, Some(5), Some(())),
        side: Side::Right,
    };
    let guard = Order::Guard { ward: first, then: Some(Box::new(Order::Wait)) };
    museum.insert(first, (scalars, Order::Wait, Name::new("vase"))).unwrap();
    museum.insert(second, (collections, Order::Move(-1, 1))).unwrap();
    museum.insert(third, (Armour { plates: 6 }, guard)).unwrap();
    museum.insert(fourth, Order::Repeat(Box::new(Order::Move(0, 1)))).unwrap();
    museum.disable(third).unwrap();
    *museum.resource_mut() = Weather(-7);
    museum
}
