//! Files as people save them give the same entities as clean ones.

use ecs::prelude::*;

use crate::world::*;

const XML: &str = r#"<entity ref="Tür">
  <components>
    <position x="4" y="0" />
    <hitbox type="circle" radius="12.5" />
    <look><image>tür.png</image><pivot anchor="bottom" x="0" y="-2" /></look>
    <hostile />
  </components>
</entity>
"#;

const JSON: &str = r#"{
  "$schema": "templates.schema.json",
  "ref": "Tür", /* A comment
  of two lines. */ "components": {
    "position": {"x": 4, "y": 0}, // Another.
    "hitbox": {"type": "circle", "radius": 12.5},
    "look": {"image": "tür.png", "pivot": {"anchor": "bottom", "x": 0, "y": -2}},
    "hostile": {},
  }
}"#;

const RON: &str = r#"#![enable(implicit_some)]
// A comment.
Entity(
  ref: "Tür",
  components: {
    "position": (x: 4, y: 0),
    "hitbox": Circle(radius: 12.5),
    Look: Look(image: "tür.png", pivot: (anchor: Bottom, x: 0, y: -2)),
    "hostile": (),
  },
) // No line end."#;

#[track_caller]
fn assert_is_the_door(file: &str, bytes: impl AsRef<[u8]>) {
    let (game, door) = spawn(file, bytes, "Tür");
    let pivot = Pivot { anchor: Anchor::Bottom, x: 0.0, y: -2.0 };
    assert_eq!(game.get(door), Some(&Position { x: 4.0, y: 0.0 }));
    assert_eq!(game.get(door), Some(&Hitbox::Circle { radius: 12.5, sensor: false }));
    assert_eq!(game.get(door), Some(&Look { image: "tür.png".into(), pivot }));
    assert_eq!(game.get(door), Some(&Hostile));
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn every_format_loads_in_every_unicode_encoding_and_line_end() {
    for (file, text) in [("a.xml", XML), ("a.JSON", JSON), ("a.ron", RON)] {
        for line_end in ["\n", "\r\n", "\r"] {
            for mark in ["", "\u{feff}"] {
                let text = format!("{mark}{}", text.replace('\n', line_end));
                assert_is_the_door(file, &text);
                assert_is_the_door(file, utf16(&text, u16::to_le_bytes));
                assert_is_the_door(file, utf16(&text, u16::to_be_bytes));
            }
        }
    }
}

#[test]
fn xml_follows_its_declaration() {
    let declared = |label| format!("<?xml version='1.0' encoding='{label}'?>\n<!-- ü -->{XML}");
    for label in ["ISO-8859-1", "latin-1", "Windows-1252"] {
        assert_is_the_door("a.xml", latin1(&declared(label)));
    }
    // An editor that converts a file leaves its declaration as it was.
    assert_is_the_door("a.xml", declared("UTF-16"));
    assert_is_the_door("a.xml", format!("\u{feff}{}", declared("ISO-8859-1")));
    assert_eq!(
        load("a.xml", declared("klingon")).unwrap_err().to_string(),
        "a.xml:1: unknown encoding `klingon`"
    );
}

#[test]
fn names_match_however_their_accents_are_encoded() {
    let decomposed = "<entity ref='B' extends='Tu\u{308}r'><components>
        <gro\u{308}ße ho\u{308}he='2'/><glyph>u\u{308}</glyph>
    </components></entity>";
    let (game, door) = spawn("a.xml", format!("{XML}{decomposed}"), "B");
    assert_eq!(
        (game.get(door), game.get(door)),
        (Some(&Größe { höhe: 2 }), Some(&Glyph { symbol: 'ü' }))
    );
    assert!(game.has::<Hostile>(door) && load("a.xml", XML).unwrap().get("Tu\u{308}r").is_ok());
}

#[test]
fn an_undeclared_encoding_is_not_guessed() {
    let message = load("a.json", latin1(JSON)).unwrap_err().to_string();
    assert_eq!(message, "a.json:3: this is not valid UTF-8; save the file as UTF-8");
}

#[test]
fn xml_may_have_a_wrapper_a_doctype_and_namespaces() {
    let wrapper = r#"<Entities xmlns="urn:game" xmlns:xsi="urn:xsi" xsi:schemaLocation="a b">"#;
    assert_is_the_door(
        "a.xml",
        format!("<!DOCTYPE entities>{wrapper}{XML}<entity ref='B'/></Entities>"),
    );
}

#[test]
fn lines_are_counted_alike_whatever_ends_them() {
    for (file, text, line) in [("a.xml", XML, 5), ("a.json", JSON, 7), ("a.ron", RON, 8)] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = text.replace("anchor", "anker").replace('\n', line_end);
            let error = load(file, utf16(&text, u16::to_le_bytes)).unwrap_err();
            let [mistake] = error.mistakes() else { panic!("{error}") };
            assert_eq!((mistake.file(), mistake.line()), (Some(file.as_ref()), Some(line)));
            assert!(mistake.field().ends_with("pivot.anker"), "{mistake}");
            assert_eq!(mistake.nearest(), Some("anchor"));
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_an_error() {
    for (file, text, end) in [("a.xml", XML, '>'), ("a.json", JSON, '}'), ("a.ron", RON, ')')] {
        for cut in 0..text.rfind(end).unwrap() {
            assert!(load(file, &text.as_bytes()[..cut]).is_err(), "{file} cut at {cut}");
        }
    }
}

proptest::proptest! {
    #[test]
    fn a_damaged_file_is_refused_with_its_name_or_else_spawns(
        format in 0..3_usize,
        edits in proptest::collection::vec((0..400_usize, 0..4_usize, "[ -~\n]{0,2}"), 1..4),
    ) {
        let (file, text) = [("a.xml", XML), ("a.json", JSON), ("a.ron", RON)][format];
        let mut bytes = text.as_bytes().to_vec();
        for (at, removed, inserted) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + removed), inserted.bytes());
        }
        match load(file, bytes) {
            Ok(templates) => templates.iter().for_each(|t| _ = t.spawn(&mut Game::new()).unwrap()),
            Err(error) => assert!(error.mistakes().iter().all(|m| m.file() == Some(file.as_ref())), "{error}"),
        }
    }
}
