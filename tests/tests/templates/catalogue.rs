//! One set of templates, which uses every key and kind of value, in each format.

use std::collections::BTreeMap;
use std::fmt::Write;

use ecs::prelude::*;
use ecs::template::Templates;
use serde::{Deserialize, Serialize};

use crate::world::*;

components! {
    #[serde(tag = "kind", content = "with")]
    pub enum Effect { Stun, Burn(u8), Push { force: f32 } }

    #[serde(untagged)]
    pub enum Damage { Fixed(u32), Range { low: u32, high: u32 }, Named(String) }

    pub struct Sign { pub text: String, #[serde(flatten)] pub at: Position }

    pub struct Prices(pub BTreeMap<String, (u8, bool)>);
}

world! {
    pub struct Catalogue {
        components: [
            Position, Hitbox, Look, Hostile, Health, Speed, Glyph, Loot, Brain, Plan, Größe, Target,
            Effect, Damage, Sign, Prices, ChildOf, Name,
        ],
    }
}

/// Spawns each template, and prints its assets and all the entities.
pub fn describe(templates: &Templates<Catalogue>) -> String {
    let (mut world, mut text) = (Catalogue::new(), String::new());
    for template in templates.iter() {
        let (entity, assets) = (template.spawn(&mut world).unwrap(), template.assets());
        writeln!(text, "{} is {entity} {:?}", template.name(), Vec::from_iter(assets)).unwrap();
    }
    for entity in world.query_ref::<Entity>().iter() {
        writeln!(text, "{:?}", world.debug(entity)).unwrap();
    }
    text
}

#[test]
fn every_format_says_the_same() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/templates/fixtures");
    for extension in ["xml", "json", "ron"] {
        let templates = Templates::load(format!("{folder}/catalogue.{extension}")).unwrap();
        let expected = include_str!("fixtures/catalogue.txt");
        assert!(describe(&templates).lines().eq(expected.lines()), "{}", describe(&templates));
    }
}
