//! Errors have a place, and stop nothing else.

use crate::*;

#[test]
fn every_mistake_has_its_file_and_line() {
    for (body, message) in [
        ("local = 1", "expected"),
        ("local sum = nil + 1", "arithmetic"),
        ("error('plain', 0)", "plain"),
        ("error({})", "table"),
        ("string.rep()", "bad argument"),
        ("world.get(me, 'helth')", "`Health`"),
        ("world.get(me, 'secret')", "Data"),
        ("world.get(nil, 'health')", "expected an entity"),
        ("world.set(me, 'health', { current = 1, mx = 2 })", "`max`"),
        ("world.set(me, 'health', { current = 1.5 })", "current"),
        ("world.set(me, 'health', print)", "not data"),
        ("local t = {} t.t = t world.set(me, 'health', t)", "contains itself"),
        ("world.spawn('Rta')", "`Rat`"),
        ("world.send('shout')", "unknown event"),
        ("world.query { with = 'health' }", "no key `with`"),
    ] {
        let mut stage = Stage::new(&update(body));
        let error = stage.fail();
        assert!(error.to_string().starts_with("guard.lua:2: "), "{body}: {error}");
        assert!(error.message.contains(message), "{body}: {error}");
        assert_eq!(stage.health(stage.guard), 5);
    }
}

#[test]
fn a_long_path_keeps_its_line() {
    let (mut stage, file) = (Stage::new(""), format!("{}.lua", "é".repeat(60)));
    stage.write(&file, &update("error('oops')"));
    stage.game.insert(stage.guard, Script::new(&file)).unwrap();
    assert_eq!(stage.fail().to_string(), format!("{file}:2: oops"));
}

#[test]
fn other_entities_and_other_scripts_carry_on() {
    let mut stage = Stage::new(&update(&format!("assert(not world.has(me, 'frozen')) {HEAL}")));
    stage.write("endless.lua", &update("while true do end"));
    stage.game.insert(stage.guard, Frozen).unwrap();
    let [stuck, sound] = ["endless.lua", "guard.lua"]
        .map(|file| stage.game.spawn((Health { current: 0, max: 9 }, Script::new(file))));
    for round in 1..=2 {
        let culprits = Vec::from_iter(stage.run().into_iter().map(|error| error.entity));
        assert_eq!(culprits, [Some(stage.guard), Some(stuck)]);
        assert_eq!(stage.health(sound), round);
    }
}

#[test]
fn a_file_that_does_not_load_is_reported_once_and_can_be_mended() {
    let mut stage = Stage::new("local nothing");
    assert!(stage.fail().message.contains("no function `update`"));
    stage.succeed();
    stage.write("guard.lua", &update(HEAL));
    assert_eq!(stage.scripts.reload(), [Ok("guard.lua".into())]);
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 6);
}
