//! Fields that the game fills in when it spawns.

use ecs::prelude::*;
use ecs::template::{Field, Loader, TemplateError, Templates};
use ecs::value::Value;

use crate::world::*;

/// Claims text such as `d6`.
fn load_with_dice(contents: &str) -> Result<Templates<Game>, TemplateError> {
    let claim = |field: &Field| match field.text.strip_prefix('d').map(str::parse::<u32>) {
        Some(Ok(0)) => Err("a die needs a side".to_owned()),
        Some(Ok(_)) => Ok(Some(Value::from(1))),
        _ => Ok(None),
    };
    Loader::new().claim_fields(claim).parse([("t.xml", contents)])
}

const ORCS: &str = "<entity ref='Orc'>
    <components><health max='d6' hp='d4'/><look image='door.png'/></components>
    <children><entity><components><hitbox type='circle' radius='d8'/></components></entity></children>
  </entity>
  <entity ref='Chief' extends='Orc'><components><health max='50'/></components></entity>";

#[test]
fn each_spawn_expands_afresh_in_written_order() {
    let (templates, mut game) = (load_with_dice(ORCS).unwrap(), Game::new());
    let mut asked = Vec::new();
    let mut roll = |field: &Field| {
        asked.push(format!("{}.{}={}", field.component, field.path, field.text));
        Value::from(asked.len() as u32)
    };
    for first in [1, 4] {
        let orc = templates.get("Orc").unwrap().expand(&mut roll).unwrap().spawn(&mut game);
        let child = game.related::<ChildOf>(orc).next().unwrap();
        assert_eq!(
            game.get(orc),
            Some(&Health { max: first, current: first + 1, ..Health::default() })
        );
        assert_eq!(
            game.get(child),
            Some(&Hitbox::Circle { radius: first as f32 + 2.0, sensor: false })
        );
    }
    assert_eq!(asked[..3], ["Health.max=d6", "Health.hp=d4", "Hitbox.radius=d8"]);
}

#[test]
fn an_overridden_field_is_not_expanded() {
    let (templates, mut game) = (load_with_dice(ORCS).unwrap(), Game::new());
    let roll = |field: &Field| {
        assert_ne!(field.text, "d6");
        Value::from(3)
    };
    let chief = templates.get("Chief").unwrap().expand(roll).unwrap().spawn(&mut game);
    assert_eq!(game.get(chief), Some(&Health { max: 50, current: 3, ..Health::default() }));
}

#[test]
fn without_the_step_a_field_has_its_sample() {
    let mut game = Game::new();
    let orc = load_with_dice(ORCS).unwrap().spawn("Orc", &mut game).unwrap();
    assert_eq!(game.get::<Health>(orc).unwrap().max, 1);
}

#[test]
fn claimed_fields_are_checked_at_load() {
    let error = |from, to| load_with_dice(&ORCS.replace(from, to)).unwrap_err().to_string();
    assert_eq!(error("d6", "d0"), "t.xml:2: Health.max: a die needs a side");
    assert_eq!(error("door.png", "d6"), "t.xml:2: Look.image: expected text, found `1`");
    assert!(error("max='d6'", "mx='d6'").contains("unknown field `mx`"));
    assert!(load("t.xml", ORCS).is_err());
}

#[test]
fn an_expansion_that_does_not_fit_names_the_field() {
    let error =
        load_with_dice(ORCS).unwrap().get("Orc").unwrap().expand(|_| Value::from(-1)).unwrap_err();
    assert_eq!((error.line(), error.field()), (Some(2), "Health.max"));
}
