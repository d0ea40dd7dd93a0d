//! Types with every shape and attribute that serde derives, and seeded values of them.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::ops::{Bound, Range};
use std::sync::Arc;
use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

thread_local! {
    static TARGETS: Cell<[Entity; 4]> = const { Cell::new([Entity::PLACEHOLDER; 4]) };
}

/// The value for a seed, whose handles are among `targets`.
pub fn sample<T: for<'a> Arbitrary<'a>>(seed: u64, targets: [Entity; 4]) -> T {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut byte = || match random.u8(..4) {
        0 => *random.choice(b"\x00\x01\x7f\x80\xff$7v1N\"\\").unwrap(),
        _ => random.u8(..),
    };
    let bytes: Vec<u8> = (0..1 << (seed % 10)).map(|_| byte()).collect();
    TARGETS.set(targets);
    Unstructured::new(&bytes).arbitrary().unwrap()
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(transparent)]
pub struct Handle(Entity);

impl Arbitrary<'_> for Handle {
    fn arbitrary(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
        bytes.choose(&TARGETS.get()).copied().map(Self)
    }
}

/// Shown in order, so that equal maps look equal.
#[derive(Serialize, Deserialize, Arbitrary)]
struct Hashed(HashMap<Handle, Vec<u8>>);

impl Debug for Hashed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        BTreeMap::from_iter(&self.0).fmt(f)
    }
}

macro_rules! parts {
    ($($item:item)*) => {$(#[derive(Serialize, Deserialize, Arbitrary, Debug, Clone)] $item)*};
}

macro_rules! components {
    ($($item:item)*) => {$(#[derive(Component, Data, Serialize, Deserialize, Arbitrary, Debug)] $item)*};
}

parts! {
    pub struct Marker;
    pub struct Blank {}
    pub struct Metres(f32);
    pub struct Point { x: f64, y: i16 }
    pub struct Labelled<T> { label: char, value: T }
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub enum Side { Left, None, Some, #[serde(rename = "far-right")] Right }
    pub enum Goal { Idle, Chase(Handle), Flee { from: Vec<Handle> }, Both(Box<Goal>, Box<Goal>) }
    #[serde(tag = "kind")]
    pub enum Effect { Burn { heat: Metres }, Bind { to: Handle, side: Side }, Calm }
}

components! {
    pub struct Scalars {
        flag: bool,
        signed: (i8, i16, i32, i64, i128),
        unsigned: (u8, u16, u32, u64, u128),
        floats: (f32, f64),
        text: (char, String),
        units: ((), Marker, Blank, PhantomData<u8>),
    }

    pub struct Standard(Duration, IpAddr, NonZeroU16, Range<u8>, Bound<i8>, Result<u8, String>);

    pub struct Lists {
        nested: Vec<Vec<u16>>,
        gaps: Vec<Option<Point>>,
        queue: VecDeque<(Handle, Metres)>,
        array: [Option<Side>; 3],
        set: BTreeSet<Handle>,
        empties: (Vec<()>, Vec<Marker>, [u8; 0]),
    }

    pub struct Maps {
        by_text: BTreeMap<String, Option<u8>>,
        by_number: BTreeMap<i64, Vec<u8>>,
        by_large_number: BTreeMap<u64, bool>,
        by_letter: BTreeMap<char, ()>,
        by_variant: BTreeMap<Side, Goal>,
        by_handle: Hashed,
    }

    pub struct Shared(Arc<Goal>, Labelled<Handle>, Box<[Handle]>, Option<Box<Shared>>);

    pub enum External {
        Unit,
        #[serde(skip)]
        #[arbitrary(skip)]
        #[expect(dead_code, reason = "it only shifts the others")]
        Loading,
        #[serde(alias = "Run")]
        Walk(Vec<u32>),
        Wrapped(Option<Side>),
        Pair(Handle, Marker),
        Nothing(),
        Fields { goal: Goal },
        NoFields {},
    }

    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Internal {
        Unit,
        Newtype(Point),
        Circle { radius: Metres, at: Option<Handle>, text: String },
        Table { rows: BTreeMap<String, u64>, goal: Goal },
        Inner { effects: Vec<Effect> },
    }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent { Unit, Newtype(Handle), Pair(i8, f32), Fields { goal: Option<Goal> } }

    #[serde(untagged)]
    pub enum Untagged { Flag(bool), Pair(u8, Handle), Point(Point), Aim { at: Handle } }

    #[serde(tag = "type")]
    pub struct TaggedStruct { size: u32 }

    pub struct Flattened {
        id: u32,
        #[serde(flatten)]
        point: Point,
        #[serde(flatten)]
        effect: Effect,
    }

    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    pub struct Attributes {
        #[serde(alias = "px", alias = "left")]
        first_field: u8,
        #[serde(skip)]
        #[arbitrary(default)]
        _cache: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Handle>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        path: Vec<Point>,
        #[serde(rename = "no-identifier")]
        last: i32,
    }

    #[serde(transparent)]
    pub struct Transparent { items: Vec<Handle> }

    pub struct Options(Option<Option<Option<u8>>>, Option<()>, Option<Marker>);

    pub struct Keys(BTreeMap<(u8, Handle), u8>, BTreeMap<Option<bool>, u8>, BTreeMap<Vec<u8>, u8>);

    #[serde(tag = "type")]
    pub enum Buffered { Rows { rows: BTreeMap<u32, Handle> }, Wide { number: u128 }, Unit { unit: Option<()> } }

    #[serde(untagged)]
    pub enum Ambiguous { Small(u8), Large(u64), Real(f64), Letter(char), Text(String), Handle(Handle) }

    /// Without `default`, serde cannot read what it has left out.
    pub struct Careless {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        items: Vec<u8>,
        size: u8,
    }

    pub struct Shifted(#[serde(default, skip_serializing_if = "Option::is_none")] Option<u8>, #[serde(default)] Option<u8>);
}

/// Calls `$check::<T>(is_ordinary)` for each. Every format must take all values of an ordinary type.
macro_rules! for_each_sample {
    ($check:ident) => {
        for_each_sample!($check, true: Scalars, Standard, Lists, Maps, Shared, External, Internal, Adjacent);
        for_each_sample!($check, true: Untagged, TaggedStruct, Flattened, Attributes, Transparent);
        for_each_sample!($check, false: Options, Keys, Buffered, Ambiguous, Careless, Shifted);
    };
    ($check:ident, $is_ordinary:literal: $($type:ident),+) => {
        $($check::<$crate::samples::$type>($is_ordinary);)+
    };
}
pub(crate) use for_each_sample;

group! {
    pub struct Samples {
        components: [
            Scalars, Standard, Lists, Maps, Shared, External, Internal, Adjacent, Untagged,
            TaggedStruct, Flattened, Attributes, Transparent, Options, Keys, Buffered, Ambiguous,
            Careless, Shifted,
        ],
    }
}
