//! Types that serde reads through its buffer, which forgets types and drops unknown fields.

use ecs::In;
use ecs::prelude::*;
use ecs::template::Loader;
use serde::{Deserialize, Serialize};

use crate::world::*;

#[test]
fn an_internally_tagged_enum_reads_numbers_from_text() {
    assert_reads!(
        Hitbox::Circle { radius: 12.0, sensor: true },
        r#"<hitbox type="circle" radius="12.0" sensor="true"/>"#,
        r#"<hitbox sensor="1" TYPE=" Circle "><radius> 12 </radius></hitbox>"#,
        r#""hitbox": {"type": "circle", "radius": "12", "sensor": true}"#,
        r#"Hitbox(type: "circle", radius: 12, sensor: true)"#,
        "Hitbox(Circle(radius: 12, sensor: true))",
    );
    assert_reads!(Hitbox::Point, "<hitbox type='point'/>", r#""hitbox": "point""#, "Hitbox(Point)");
}

#[test]
fn the_same_text_is_a_number_in_one_field_and_text_in_the_next() {
    assert_reads!(
        Hitbox::Box { width: 7, height: 2, label: "007".into() },
        "<hitbox type='box' label='007' width='007' height='2.0'/>",
        r#""hitbox": {"type": "box", "label": "007", "width": 7.0, "height": 2}"#,
    );
}

#[test]
fn a_tagged_variant_holds_lists_of_structs() {
    let polygon =
        |n| Hitbox::Polygon { points: (0..n).map(|i| Position { x: i as f32, y: 1.0 }).collect() };
    assert_reads!(polygon(0), "<hitbox type='polygon'><points/></hitbox>");
    assert_reads!(
        polygon(1),
        "<hitbox type='polygon'><points><p x='0' y='1'/></points></hitbox>",
        "<hitbox type='polygon'><points x='0' y='1'/></hitbox>",
        "Hitbox(Polygon(points: [Position(x: 0, y: 1)]))",
    );
    assert_reads!(
        polygon(2),
        "<hitbox type='polygon'><points><p x='0' y='1'/><p>1 1</p></points></hitbox>",
        "<hitbox type='polygon'><points x='0' y='1'/><points x='1' y='1'/></hitbox>",
    );
}

#[test]
fn a_misspelt_field_of_a_tagged_variant_is_never_ignored() {
    let unknown = |path: &str, nearest: &str| {
        let field = path.rsplit('.').next().unwrap();
        format!("Hitbox.{path}: unknown field `{field}`; the nearest valid name is `{nearest}`")
    };
    for (written, path, nearest) in [
        ("<hitbox type='circle' raduis='1'/>", "raduis", "radius"),
        ("<hitbox type='circle' radius='1' senser='true'/>", "senser", "sensor"),
        (r#""hitbox": {"type": "circle", "radius": 1, "senser": true}"#, "senser", "sensor"),
        ("Hitbox(Circle(radius: 1, senser: true))", "Circle.senser", "sensor"),
        ("<hitbox type='box' width='1' height='1' label='1' lable='1'/>", "lable", "label"),
        ("<hitbox type='point' types='1'/>", "types", "type"),
        ("<hitbox typ='circle' radius='1'/>", "typ", "type"),
        (
            "<hitbox type='polygon'><points><p x='0' y='1' yy='1'/></points></hitbox>",
            "points.p.yy",
            "y",
        ),
    ] {
        assert_eq!(mistake(written), unknown(path, nearest));
    }
}

#[test]
fn other_mistakes_in_a_tagged_variant_name_their_field() {
    assert_eq!(
        mistake("<hitbox type='circle' radius='wide'/>"),
        "Hitbox.radius: expected a number, found `wide`"
    );
    assert_eq!(
        mistake("<hitbox type='box' width='1' height='-1'/>"),
        "Hitbox.height: expected a whole number from 0 to 4294967295, found `-1`"
    );
    assert_eq!(
        mistake("<hitbox type='circle' radius='1e60'/>"),
        "Hitbox.radius: expected a number, found `1e60`"
    );
    assert_eq!(
        mistake("<hitbox type='cirlce' radius='1'/>"),
        "Hitbox.type: unknown variant `cirlce`; the nearest valid name is `circle`"
    );
    assert_eq!(mistake("<hitbox type='box' width='1'/>"), "Hitbox: missing field `height`");
    assert_eq!(mistake("<hitbox radius='1'/>"), "Hitbox: missing field `type`");
}

#[test]
fn the_buffer_has_a_limit() {
    let points = "<points x='0' y='1'/>".repeat(1000);
    let message = mistake(&format!("<hitbox type='polygon'>{points}</hitbox>"));
    assert!(message.contains("more than 2048 values"), "{message}");
}

components! {
    pub struct Unit { id: String, #[serde(flatten)] stats: Stats }

    #[serde(untagged)]
    pub enum Size { Range { min: u8, max: u8 }, Exact(u8), Named(String) }

    #[serde(tag = "kind", content = "with")]
    pub enum Effect { Heal(u8), Burn { damage: u8, turns: u8 } }

    #[derive(Default)]
    pub struct Body { shape: Shape }

    /// Read through another type, which can refuse.
    #[serde(try_from = "u8")]
    pub struct Even(u8);
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Stats {
    level: u8,
    #[serde(default)]
    title: String,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "is", deny_unknown_fields)]
enum Shape {
    Disc { radius: u8, anchor: Anchor },
    Line { length: u8 },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Disc { radius: 9, anchor: Anchor::Centre }
    }
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        if number.is_multiple_of(2) { Ok(Self(number)) } else { Err("must be even") }
    }
}

world! {
    struct Odd { components: [Unit, Size, Effect, Body, Even] }
}

fn read<T: In<Odd>>(components: &str) -> Result<T, String> {
    let templates =
        Loader::<Odd>::new().parse([file_with(components)]).map_err(|e| e.to_string())?;
    let mut world = Odd::new();
    let entity = templates.spawn("T", &mut world).unwrap();
    Ok(world.remove(entity).unwrap())
}

#[test]
fn flattened_fields_are_typed_and_checked() {
    let unit = Unit { id: "1".into(), stats: Stats { level: 2, title: "3".into() } };
    assert_eq!(read("<unit id='1' level='2' title='3'/>"), Ok(unit));
    assert_eq!(
        read::<Unit>("<unit id='1' level='2' titel='3'/>").unwrap_err(),
        "t.xml:1: Unit.titel: unknown field `titel`; the nearest valid name is `title`"
    );
}

#[test]
fn untagged_enums_take_the_first_variant_that_fits_and_waste_nothing() {
    assert_eq!(read("<size min='1' max='2'/>"), Ok(Size::Range { min: 1, max: 2 }));
    assert_eq!(read("<size>3</size>"), Ok(Size::Exact(3)));
    assert_eq!(read("<size>300</size>"), Ok(Size::Named("300".into())));
    assert!(
        read::<Size>("<size min='1' max='2' step='1'/>")
            .unwrap_err()
            .contains("unknown field `step`")
    );
    assert!(read::<Size>("<size min='1'/>").unwrap_err().contains("fits no form of `Size`"));
}

#[test]
fn adjacently_tagged_enums_take_their_keys_in_any_order() {
    assert_eq!(read("<effect with='4' kind='heal'/>"), Ok(Effect::Heal(4)));
    let burn = "<effect kind='burn'><with damage='1' turns='2'/></effect>";
    assert_eq!(read(burn), Ok(Effect::Burn { damage: 1, turns: 2 }));
    assert!(read::<Effect>(&burn.replace("turns", "trns")).unwrap_err().ends_with("`turns`"));
}

#[test]
fn a_default_variant_fills_in_only_its_own_fields() {
    let disc = Shape::Disc { radius: 9, anchor: Anchor::Bottom };
    assert_eq!(read("<body><shape anchor='BOTTOM'/></body>"), Ok(Body { shape: disc }));
    assert_eq!(
        read("<body><shape is='line' length='2'/></body>"),
        Ok(Body { shape: Shape::Line { length: 2 } })
    );
}

#[test]
fn a_type_can_refuse_a_value_in_its_own_words() {
    assert_eq!(read("<even>2</even>"), Ok(Even(2)));
    assert_eq!(read::<Even>("<even>3</even>").unwrap_err(), "t.xml:1: Even: must be even");
}
