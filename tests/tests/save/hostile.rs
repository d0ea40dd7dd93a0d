//! Small files that claim much, and files that describe no possible world.

use ecs::prelude::*;
use ecs::save::{Format, Load};
use ecs_tests::peak_heap;
use serde::{Deserialize, Serialize};

use crate::{assert_says, save};

#[derive(Component, Data, Serialize, Deserialize)]
struct Echoes(Vec<()>);

#[derive(Component, Data, Serialize, Deserialize)]
struct Chain(Option<Box<Chain>>);

#[derive(Component, Data, Serialize, Deserialize)]
struct Heavy([[u64; 32]; 32]);

world! { struct Target { components: [Echoes, Chain, Heavy, ChildOf, Name] } }

/// A body in the envelope of a binary save.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u64).to_le_bytes();
    let mut bytes = [b"\x89ECS\r\n\x1a\n", &version.to_le_bytes()[..], &length, body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn encoded(value: impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(&value).unwrap()
}

/// A binary save of part of a world, with these blocks and one component.
pub fn binary(
    blocks: &[(u32, u64)],
    name: &str,
    shape: &str,
    runs: &[(u32, u64)],
    values: &[u8],
) -> Vec<u8> {
    let blocks: Vec<_> = blocks.iter().map(|&(index, alive)| (index, alive, 0_u8, 0_u8)).collect();
    let head = encoded((blocks, false, 0_u8, 1_u8, name, 1_u8, shape, runs));
    sealed(1, &[&head[..], &(values.len() as u64).to_le_bytes(), values, &[0]].concat())
}

fn json(fields: &str) -> Vec<u8> {
    format!(r#"{{"format": "ecs-save", "version": 1, {fields}}}"#).into()
}

#[track_caller]
fn assert_refused(bytes: &[u8], expected: &str) {
    let mut world = Target::new();
    world.spawn(Name::new("resident"));
    let before = save(&world, Format::Json);
    let peak = peak_heap(|| {
        assert_says(Load::bytes(bytes).replace(&mut world).unwrap_err(), expected);
        assert_says(Load::bytes(bytes).merge(&mut world).unwrap_err(), expected);
    });
    assert!(peak < 64 * 1024 + 100 * bytes.len(), "{peak} bytes");
    assert_eq!(save(&world, Format::Json), before);
}

#[test]
fn other_files() {
    for bytes in [&b""[..], b"PK\x03\x04", b"{}", b"(a: 1)", br#"{"a": 1, "format": "zip"}"#] {
        assert_refused(bytes, "this is not a save");
    }
    assert_refused(&sealed(3, b"anything"), "format version 3");
    assert_refused(br#"{"format": "ecs-save", "novelty": [], "version": 3}"#, "format version 3");
    assert_refused(&json(r#""entities": [], "entitys": []"#), "unknown field `entitys`");
}

#[test]
fn a_message_is_one_short_line_whatever_the_parser_quotes() {
    let bytes = json(&format!(r#""entities": [], "a\n{}": 1"#, "b".repeat(100_000)));
    let message = Load::bytes(&bytes).replace(&mut Target::new()).unwrap_err().to_string();
    assert!(message.contains("unknown field `a\\nbbb") && message.len() < 2000);
}

#[test]
fn repeated_ids() {
    assert_refused(&json(r#""entities": ["3v1", "3v2"]"#), "slot 3 is listed twice");
    assert_refused(&json(r#""entities": ["3v1"], "kinds": ["0"], "next": ["3v2"]"#), "slot 3");
    let names = |names| json(&format!(r#""entities": ["3v1"], "components": {{{names}}}"#));
    assert_refused(&names(r#""Name": {"3v1": "a", "3v1": "b"}"#), "slot 3 is listed twice");
    assert_refused(&names(r#""Name": {}, "name": {}"#), "`Name` is in the save twice");
    assert_refused(&names(r#""Name": {"3v2": "a"}"#), "3v2, which is not among `entities`");
    assert_refused(&binary(&[(0, 1), (0, 2)], "Name", "", &[], &[]), "repeated");
    assert_refused(&binary(&[(0, 1)], "Name", "str", &[(0, 1), (0, 1)], &[0, 0]), "listed twice");
    assert_refused(&binary(&[(0, 1)], "Name", "str", &[(0, 2)], &[0]), "not in the save");
}

#[test]
fn impossible_links() {
    let links = |links| {
        json(&format!(
            r#""entities": ["0v1", "1v1", "2v1"], "kinds": ["0"], "components": {{"ChildOf": {{{links}}}}}"#
        ))
    };
    assert_refused(&links(r#""1v1": "1v1""#), "`ChildOf` links entity 1v1 in a cycle");
    assert_refused(&links(r#""0v1": "1v1", "1v1": "2v1", "2v1": "1v1""#), "1v1 in a cycle");
    assert_refused(&links(r#""0v1": "1v2""#), "to 1v2, which is not in the save");
}

#[test]
fn a_long_chain_loads_and_a_long_ring_does_not() {
    const LENGTH: u32 = 64 * 500;
    let blocks: Vec<_> = (0..LENGTH / 64).map(|block| (block, !0)).collect();
    let links = |first: u32| -> Vec<u8> {
        (first..LENGTH)
            .flat_map(|n| encoded(1 << 32 | u64::from((n + LENGTH - 1) % LENGTH)))
            .collect()
    };
    assert_refused(&binary(&blocks, "ChildOf", "u64", &blocks, &links(0)), "in a cycle");

    let runs = [&[(0, !1)], &blocks[1..]].concat();
    let mut world = Target::new();
    let loaded =
        Load::bytes(&binary(&blocks, "ChildOf", "u64", &runs, &links(1))).merge(&mut world);
    assert_eq!(world.len(), LENGTH as usize);
    world.despawn(loaded.unwrap().entities().next().unwrap().1).unwrap();
    assert!(world.is_empty());
}

#[test]
fn huge_indices() {
    assert_refused(&json(r#""entities": ["4000000000v1"], "kinds": ["0"]"#), "beyond the 1 blocks");
    assert_refused(&json(r#""entities": [], "kinds": [], "order": [4000000000]"#), "has only 0");
    assert_refused(&json(r#""entities": ["4294967295v4294967295"]"#), "beyond the last slot");
    assert_refused(&json(r#""entities": ["9999999999v1"]"#), "not an entity");
    assert_refused(&binary(&[(u32::MAX, 1)], "Name", "", &[], &[]), "beyond the last slot");
    let whole =
        encoded((vec![(60_000_000_u32, 1_u8, 0_u8, 0_u8)], Some((vec![0_u8], 0_u8)), [0_u8; 3]));
    assert_refused(&sealed(1, &whole), "must list every block");

    // In a part, an index is only a label.
    let mut world = Target::new();
    let peak = peak_heap(|| {
        drop(Load::bytes(&json(r#""entities": ["4000000000v1"]"#)).replace(&mut world).unwrap())
    });
    assert!(world.len() == 1 && peak < 64 * 1024);
}

#[test]
fn huge_counts() {
    let one = [(0, 1)];
    assert_refused(&sealed(1, &encoded(u64::MAX)), "claims 18446744073709551615 items");
    assert_refused(&binary(&one, "Echoes", "seq", &one, &encoded(u32::MAX)), "far more items");
    assert_refused(&binary(&one, "Name", "str", &one, &encoded(u32::MAX)), "end too soon");
    assert_refused(&binary(&one, "Heavy", "", &[(0, !0); 50], &[0; 100]), "end too soon");
}

#[test]
fn deep_nesting() {
    let one = [(0, 1)];
    assert_refused(&binary(&one, "Chain", "", &one, &[1; 100_000]), "120 levels");
    let ron = format!(
        r#"(entities: ["0v1"], components: {{"Chain": {{"0v1": {}"#,
        "(Some(".repeat(10_000)
    );
    assert_refused(ron.as_bytes(), "recursion limit");
    assert_refused(format!("(other: {}", "[".repeat(10_000)).as_bytes(), "recursion limit");
}

#[test]
fn limits_can_be_set() {
    let mut world = Target::new();
    world.spawn_batch([(); 129]);
    for format in crate::FORMATS {
        let bytes = save(&world, format);
        let mut load = |load: Load| load.replace(&mut world).map(drop);
        assert_says(load(Load::bytes(&bytes).max_slots(128)).unwrap_err(), "more than 128 slots");
        assert_says(load(Load::bytes(&bytes).max_bytes(50)).unwrap_err(), "more than 50 bytes");
        load(Load::bytes(&bytes).max_slots(129).max_bytes(bytes.len())).unwrap();
    }
}
