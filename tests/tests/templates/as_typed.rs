//! What is typed is what is read: no name is ignored, and no digit or character is lost.

use ecs::In;
use ecs::prelude::*;
use ecs::template::Loader;
use glam::{Quat, Vec2};
use serde::{Deserialize, Serialize};

use crate::world::file_with;

macro_rules! data {
    ($($item:item)*) => {$(#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq, Default)] $item)*};
}

data! {
    struct Position(Vec2);
    struct Place { at: [f32; 3], turn: Quat }
    struct Point { #[serde(alias = "px")] x: f32, y: f32 }
    struct Guard { says: Vec<String>, stop: Vec<Point> }
    struct Weights(Vec<f32>);
    struct Exact { real: f64, whole: u64 }
    struct Label { text: String }
    enum Armour { #[default] Plate, None }
    struct Kit { armour: Armour }
    #[serde(expecting = "a number")]
    struct Boast { size: u8 }
}

world! { struct Game { components: [Position, Place, Point, Guard, Weights, Exact, Label, Kit, Boast] } }

fn read<T: In<Game>>(written: &str) -> Result<T, String> {
    let templates =
        Loader::<Game>::new().parse([file_with(written)]).map_err(|error| error.to_string())?;
    let mut game = Game::new();
    let entity = templates.spawn("T", &mut game).unwrap();
    Ok(game.remove(entity).unwrap())
}

#[track_caller]
fn assert_reads<T: In<Game> + PartialEq + std::fmt::Debug>(expected: T, forms: &[&str]) {
    for form in forms {
        assert_eq!(read(form).as_ref(), Ok(&expected), "{form}");
    }
}

#[test]
fn axes_go_by_name() {
    assert_reads(
        Position(Vec2::new(1.0, 2.0)),
        &["<position y='2' x='1'/>", r#""position": {"y": 2, "x": 1}"#, "Position(y: 2, x: 1)"],
    );
    assert_reads(
        Place { at: [1.0, 2.0, 3.0], turn: Quat::from_xyzw(0.0, 1.0, 0.0, 0.5) },
        &["<place><at><z>3</z><x>1</x><y>2</y></at><turn w='0.5' y='1' x='0' z='0'/></place>"],
    );
    for wrong in ["<position x='1' z='2'/>", "<position><u>1</u><v>2</v></position>"] {
        assert!(read::<Position>(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn an_alias_takes_no_position() {
    assert_reads(
        Point { x: 4.0, y: 1.0 },
        &[r#""point": [4, 1]"#, "<point>4 1</point>", "<point px='4' y='1'/>"],
    );
}

#[test]
fn a_decimal_comma_is_not_two_numbers() {
    assert!(read::<Weights>("<weights>2,5</weights>").unwrap_err().contains("one number or two"));
    assert_reads(Weights(vec![2.0, 5.0]), &["<weights>2, 5</weights>"]);
    // One number could not be meant here.
    assert_reads(Point { x: 2.0, y: 5.0 }, &["<point>2,5</point>"]);
}

#[test]
fn an_element_that_can_repeat_can_occur_once() {
    let once = "<says><![CDATA[Halt, who goes there?]]></says><stop><x>1</x><y>2</y></stop>";
    for count in 1..3 {
        let guard = Guard {
            says: vec!["Halt, who goes there?".into(); count],
            stop: (0..count).map(|_| Point { x: 1.0, y: 2.0 }).collect(),
        };
        assert_reads(guard, &[&format!("<guard>{}</guard>", once.repeat(count))]);
    }
}

#[test]
fn numbers_keep_their_digits() {
    assert_reads(
        Exact { real: 1234567.125, whole: 1 << 32 },
        &[
            "Exact(real: 1234567.125, whole: 4294967296.0)",
            r#""exact": {"real": 1234567.125, "whole": 4294967296.0}"#,
            "<exact real='1234567.125' whole='4294967296'/>",
        ],
    );
}

#[test]
fn an_enum_can_have_its_own_none() {
    assert_reads(
        Kit { armour: Armour::None },
        &["Kit(armour: None)", r#""kit": {"armour": "None"}"#, "<kit armour='None'/>"],
    );
}

#[test]
fn what_a_type_says_it_expects_changes_nothing() {
    assert_reads(Boast { size: 3 }, &["<boast size='3'/>", "<boast>3</boast>"]);
}

#[test]
fn xml_follows_its_specification() {
    for (written, text) in [
        ("<label><text>\u{3000}a\u{a0}</text></label>", "\u{3000}a\u{a0}"),
        ("<label text='&#32;a&#10;'/>", " a\n"),
        ("<g:label xmlns:g='u' g:text='a'/>", "a"),
        ("<label xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:type='L' text='a'/>", "a"),
    ] {
        assert_reads(Label { text: text.into() }, &[written]);
    }
    let styled = format!("<?xml-stylesheet href='encoding.xsl'?>{}", file_with("<label/>").1);
    Loader::<Game>::new().parse([("t.xml", styled)]).unwrap();
}
