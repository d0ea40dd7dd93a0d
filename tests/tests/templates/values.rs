//! The ways to write a value, in each format.

use ecs::prelude::*;
use ecs::template::Loader;
use serde::{Deserialize, Serialize};

use crate::world::*;

#[test]
fn structs_take_attributes_elements_and_positions() {
    assert_reads!(
        Position { x: 4.0, y: -0.5 },
        r#"<position x="4" y="-.5"/>"#,
        r#"<POSITION X=" 4.0 "><y> -5e-1 </y></POSITION>"#,
        "<position>4 -0.5</position>",
        r#""position": {"y": -0.5, "x": 4}"#,
        r#""Position": {"x": " 4 ", "y": "-0.5"}"#,
        r#""position": [4, -0.5]"#,
        "Position(x: 4, /* why */ y: -0.5 // not\n)",
        "Position(4, -0.5)",
    );
}

#[test]
fn omitted_fields_take_the_default_at_any_depth() {
    let pivot = || Pivot { y: 3.0, ..Pivot::default() };
    assert_reads!(
        Look { image: String::new(), pivot: pivot() },
        r#"<look><pivot y="3"/></look>"#,
        r#""look": {"pivot": {"y": 3}}"#,
        "Look(pivot: Pivot(y: 3))",
    );
    assert_reads!(Health::default(), "<health/>", r#""health": {}"#, "Health", "Health()");
}

#[test]
fn an_option_can_be_set_and_cleared() {
    let with = |regen| Health { regen, ..Health::default() };
    assert_reads!(
        with(None),
        "<health><regen/></health>",
        r#""health": {"regen": null}"#,
        "Health(regen: None)"
    );
    assert_reads!(
        with(Some(2.0)),
        "<health regen='2'/>",
        "Health(regen: Some(2))",
        "Health(regen: 2)"
    );
}

#[test]
fn aliases_of_components_and_fields_work_over_a_default() {
    assert_reads!(
        Health { current: 3, ..Health::default() },
        "<life hp='3'/>",
        "Health(current: 3.0)"
    );
}

#[test]
fn newtypes_and_tags_are_bare() {
    assert_reads!(
        Speed(2.0),
        "<speed>2</speed>",
        "<speed value='2'/>",
        r#""speed": 2"#,
        "Speed(2)"
    );
    assert_reads!(
        Hostile,
        "<hostile/>",
        "<hostile>\n</hostile>",
        r#""hostile": null"#,
        r#""hostile": true"#,
        "Hostile"
    );
}

#[test]
fn text_keeps_what_is_not_layout() {
    let look = |image: &str| Look { image: image.into(), ..Look::default() };
    assert_reads!(
        look("a & b"),
        "<look><image>\n a &amp; <!-- c -->b </image></look>",
        "<look image=' a &#38; b '/>"
    );
    assert_reads!(
        look(" <a> "),
        "<look><image> <![CDATA[ <a> ]]> </image></look>",
        r#""look": {"image": " <a> "}"#
    );
    assert_reads!(look("007"), "<look image='007'/>", r##"Look(image: r#"007"#)"##);
    assert_reads!(look("//a,]"), r#""look": {"image": "//a,]", /* b */ }"#);
    assert_reads!(Glyph { symbol: ' ' }, "<glyph symbol=' '/>", "Glyph(symbol: ' ')");
    assert_reads!(Glyph { symbol: '@' }, "<glyph>@</glyph>", r#""glyph": "@""#);
}

#[test]
fn lists_are_wrapped_repeated_or_text() {
    let loot = || Loot {
        items: vec!["long sword".into(), "key".into()],
        tint: [1, 2, 255],
        ..Loot::default()
    };
    assert_reads!(
        loot(),
        "<loot tint='1 2 255'><items><item>long sword</item><item>key</item></items></loot>",
        "<loot><items>long sword</items><tint>1, 2, 0xff</tint><items>key</items></loot>",
        "<loot items='long sword, key' tint='1,2,255'/>",
        r#""loot": {"items": ["long sword", "key"], "tint": [1, 2, 255]}"#,
        r#"Loot(items: ["long sword", "key"], tint: (1, 2, 0xff))"#,
    );
    assert_reads!(
        Loot { items: vec!["long sword".into()], ..Loot::default() },
        "<loot><items>long sword</items></loot>"
    );
}

#[test]
fn maps_have_keys_of_any_type() {
    assert_reads!(
        Loot { odds: [(1, 0.25), (20, 1.0)].into(), ..Loot::default() },
        "<loot><odds><odd key='1' value='0.25'/><odd key='20'>1</odd></odds></loot>",
        r#""loot": {"odds": {"1": 0.25, "20": 1}}"#,
        "Loot(odds: {1: 0.25, 20: 1})",
    );
}

#[test]
fn enums_name_their_variant_in_several_ways() {
    assert_reads!(
        Brain::Idle,
        "<brain>idle</brain>",
        "<brain type='Idle'/>",
        "<brain><idle/></brain>",
        "Brain(Idle)"
    );
    assert_reads!(
        Brain::Flee(2.0),
        "<brain flee='2'/>",
        "<brain type='flee'>2</brain>",
        "Brain(Flee(2))"
    );
    assert_reads!(
        Brain::Chase { range: 5, speed: 1 },
        "<brain type='chase' range='5' speed='1'/>",
        "<brain><chase range='5' speed='1'/></brain>",
        r#""brain": {"Chase": {"range": 5, "speed": 1}}"#,
        r#""brain": {"range": 5, "type": "chase", "speed": 1}"#,
        "Brain(Chase(range: 5, speed: 1))",
    );
}

#[test]
fn a_list_of_variants_keeps_its_order() {
    let patrol = || Brain::Patrol(vec![Position { x: 1.0, y: 2.0 }]);
    assert_reads!(
        Plan(vec![Brain::Idle, patrol(), Brain::Idle, Brain::Flee(1.0)]),
        "<plan><idle/><patrol><at x='1' y='2'/></patrol><step>idle</step><flee>1</flee></plan>",
        "Plan([Idle, Patrol([(x: 1, y: 2)]), Idle, Flee(1)])",
    );
}

#[test]
fn large_integers_and_non_ascii_names_are_exact() {
    assert_reads!(
        Größe { höhe: u64::MAX },
        "<GRÖßE HÖHE='18446744073709551615'/>",
        r#""größe": {"höhe": 18446744073709551615}"#,
        "Größe(höhe: 18446744073709551615)",
    );
}

#[test]
fn infinity_is_written_by_name() {
    assert_reads!(Speed(f32::INFINITY), "<speed>inf</speed>", r#""speed": "inf""#, "Speed(inf)");
}

#[test]
fn ron_puts_parentheses_around_a_type_that_serde_sees_through() {
    components! {
        #[serde(transparent)]
        struct Tags(Vec<String>);
        #[serde(transparent)]
        struct Stock(std::collections::BTreeMap<String, u8>);
        #[serde(transparent)]
        struct Weight(f32);
    }
    world! { struct Shop { components: [Name, Tags, Stock, Weight] } }

    let file = r#"(ref: "T", components: [Name("a"), Tags(["b"]), Stock({"c": 1}), Weight(2)])"#;
    let mut shop = Shop::new();
    let stall = Loader::new().parse([("t.ron", file)]).unwrap().spawn("T", &mut shop).unwrap();
    assert_eq!(
        format!("{:?}", shop.debug(stall)),
        r#"0v1 "a" {Tags(["b"]), Stock({"c": 1}), Weight(2.0)}"#
    );
}

#[test]
fn names_can_be_typed_in_full_width_letters() {
    assert_reads!(Brain::Idle, r#""ｂｒａｉｎ": "ｉｄｌｅ""#);
}

#[test]
fn json_needs_quotes_around_numbers_that_are_not_finite() {
    assert_reads!(Speed(f32::NEG_INFINITY), r#""speed": "-Infinity""#);
    assert_eq!(mistake(r#""speed": NaN"#), "JSON has no number `NaN`; write it in quotes");
    assert_eq!(
        mistake(r#""speed": Infinity"#),
        "JSON has no number `Infinity`; write it in quotes"
    );
}
