//! Reads any bytes as a template file of each format. A mistake has a place, and a set that loads
//! spawns.

#![no_main]

#[path = "../../../tests/templates/catalogue.rs"]
mod catalogue;
#[expect(unused, reason = "only the types are needed")]
#[path = "../../../tests/templates/world.rs"]
mod world;

use ecs::data::ComponentData;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::template::{Loader, TemplateError, Templates};

use catalogue::{Catalogue, describe};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for file in ["t.xml", "t.json", "t.ron"] {
        match load(file, input) {
            Ok(templates) => {
                exercise(&templates);
                if let Some(twin) = as_windows_saves_it(input) {
                    assert_eq!(describe(&load(file, &twin).unwrap()), describe(&templates));
                }
            }
            Err(error) => {
                let lines = 1 + input.iter().filter(|byte| b"\r\n".contains(byte)).count();
                assert!(!error.mistakes().is_empty());
                for mistake in error.mistakes() {
                    let is_placed = match mistake.line() {
                        Some(line) => (1..=lines).contains(&line),
                        None => mistake.message() == "the file is empty",
                    };
                    assert!(is_placed && mistake.file() == Some(file.as_ref()), "{mistake}");
                    assert!(!mistake.to_string().contains('\n'), "{mistake}");
                }
            }
        }
    }
});

/// The game claims each `7`.
fn load(file: &str, bytes: &[u8]) -> Result<Templates<Catalogue>, TemplateError> {
    Loader::new()
        .claim_fields(|field| Ok((field.text == "7").then(|| 7.into())))
        .parse([(file, bytes)])
}

/// The same text in UTF-16 with CRLF, if it is plain UTF-8.
fn as_windows_saves_it(input: &[u8]) -> Option<Vec<u8>> {
    let text =
        str::from_utf8(input).ok().filter(|text| !text.contains(['\0', '\r', '\u{feff}']))?;
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let is_utf8 = text.matches("encoding").count() == text.matches("encoding=\"UTF-8\"").count();
    is_utf8.then(|| text.encode_utf16().flat_map(u16::to_le_bytes).collect())
}

fn exercise(templates: &Templates<Catalogue>) {
    let (mut world, mut expanded) = (Catalogue::new(), Catalogue::new());
    for template in templates.iter() {
        template.spawn(&mut world).unwrap();
        template.expand(|_| 7.into()).unwrap().spawn(&mut expanded);
    }
    let save = |world: &Catalogue| Save::of(world).to_vec(Format::Json).unwrap();
    let bytes = save(&world);
    assert_eq!(save(&expanded), bytes, "expanding to the samples changes nothing");

    let mut copy = Catalogue::new();
    Load::bytes(&bytes).replace(&mut copy).unwrap();
    for entity in world.query_ref::<Entity>().iter() {
        for component in ComponentData::all() {
            if let Some(value) = component.get(&world, entity).unwrap() {
                component.set(&mut copy, entity, &value).unwrap();
                assert_eq!(component.get(&copy, entity).unwrap(), Some(value));
            }
        }
    }
}
