//! Reloads, saves, rollback and determinism.

use ecs::rollback::Snapshot;
use ecs::save::{Format, Load, Save};

use crate::*;

const COUNT: &str = "count = (count or 0) + 1 world.set(me, 'health', { current = count })";

#[test]
fn an_edit_is_loaded_and_a_broken_one_is_not() {
    let mut stage = Stage::new(&update("world.set_resource('note', 'old')"));
    stage.succeed();
    assert_eq!(stage.scripts.reload(), []);

    stage.write("guard.lua", &update("world.set_resource('note', 'new')"));
    assert_eq!(stage.scripts.reload(), [Ok("guard.lua".into())]);
    stage.write("guard.lua", &update("local = 1"));
    assert_eq!(stage.scripts.reload()[0].as_ref().unwrap_err().line, Some(2));
    assert_eq!(stage.scripts.reload(), []);
    stage.succeed();
    assert_eq!(stage.note(), "new");
}

#[test]
fn state_in_components_is_rolled_back() {
    let (mut stage, mut snapshot) = (Stage::new(&update(HEAL)), Snapshot::new());
    stage.game.snapshot(&(), &mut snapshot).unwrap();
    stage.succeed();
    let first_time = stage.game.checksum(&());
    stage.game.despawn(stage.guard).unwrap();
    stage.game.restore(&mut (), &snapshot).unwrap();
    assert_ne!(stage.game.checksum(&()), first_time);
    stage.succeed();
    assert_eq!(stage.game.checksum(&()), first_time);
}

#[test]
fn state_in_lua_outlasts_a_restore_but_not_a_reset() {
    let (mut stage, mut snapshot) = (Stage::new(&update(COUNT)), Snapshot::new());
    stage.game.snapshot(&(), &mut snapshot).unwrap();
    stage.succeed();
    stage.game.restore(&mut (), &snapshot).unwrap();
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 2);
    stage.scripts.reset();
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 1);
}

#[test]
fn a_saved_entity_keeps_its_script() {
    let mut stage = Stage::new(&update(HEAL));
    let path = stage.folder.path().join("save.json");
    Save::of(&stage.game).to_file(&path, Format::Json).unwrap();
    stage.game = Game::new();
    Load::file(&path).replace(&mut stage.game).unwrap();
    stage.succeed();
    assert_eq!(stage.health(stage.guard), 6);
}

#[test]
fn pairs_and_random_numbers_repeat() {
    let [first, second] = [(); 2].map(|()| {
        let mut stage = Stage::new(&update(
            "local text = ''
            for key in pairs { z = 1, m = 1, a = 1, [7] = 1, [-1] = 1 } do text = text .. key end
            world.set_resource('note', text .. ' ' .. math.random(1 << 60))",
        ));
        stage.succeed();
        stage.note().to_owned()
    });
    assert!(first.starts_with("-17amz "), "{first}");
    assert_eq!(first, second);
}
