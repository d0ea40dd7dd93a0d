//! Whole games, played without a window.

mod bot;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dungeon::components::{Actor, Glyph, Health, Hero, Wounds};
use dungeon::grid::Tile;
use dungeon::resources::{Fate, Log, Round};
use dungeon::view::{Canvas, Clock};
use dungeon::{Game, Session};
use ecs::prelude::*;
use ecs::save::{Format, Save};
use egui::{TextureId, vec2};

/// From the start to a fight with the rats.
const TO_THE_RATS: &str = "dddddddddddd";

/// A session with its own copy of the assets, and its own save file.
struct Sandbox {
    folder: PathBuf,
    session: Session,
}

impl Sandbox {
    fn new(name: &str, seed: u64) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dungeon").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets"), &folder);
        Self { session: Session::new(&folder, seed).unwrap(), folder }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.session.control(key.try_into().unwrap(), &self.folder.join("save")).unwrap();
            self.session.advance().unwrap();
        }
        self
    }

    /// Lets a bot play to the end, and returns its keys.
    fn play(&mut self, bot: fn(&Game) -> char) -> String {
        let mut keys = String::new();
        while self.session.fate() == Fate::Open {
            assert!(keys.len() < 2000, "the game does not end: {keys}");
            keys.push(bot(&self.session.game));
            self.press(&keys[keys.len() - 1..]);
        }
        keys
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        assert!(text.contains(old));
        fs::write(self.folder.join(file), text.replace(old, new)).unwrap();
    }

    fn state(&self) -> String {
        String::from_utf8(Save::of(&self.session.game).to_vec(Format::Json).unwrap()).unwrap()
    }

    fn has_logged(&self, text: &str) -> bool {
        self.session.game.resource::<Log>().0.iter().any(|(_, line)| line.contains(text))
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
}

fn headless(flags: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_dungeon")).arg("--headless").args(flags).output().unwrap()
}

/// Has a bot play, then gives its keys to the program, which must come to the same end.
fn play_and_replay(name: &str, bot: fn(&Game) -> char, last_line: &str) -> Sandbox {
    let mut sandbox = Sandbox::new(name, 7);
    let output = headless(&["--seed", "7", "--keys", &sandbox.play(bot)]);
    let printed = String::from_utf8(output.stdout).unwrap();
    let ending = format!("{last_line}\nchecksum {:016x}\n", sandbox.session.checksum());
    assert!(output.status.success() && printed.ends_with(&ending), "{printed}");
    sandbox
}

#[test]
fn a_careful_player_wins() {
    let sandbox = play_and_replay("win", bot::careful, "You have won!");
    assert_eq!(sandbox.session.fate(), Fate::Won);
    for deed in ["You open the gate", "You hurl a fireball", "The lich hurls", "Rise, and serve"] {
        assert!(sandbox.has_logged(deed), "{deed}");
    }
}

#[test]
fn a_reckless_player_loses_and_can_take_that_back() {
    let mut sandbox = play_and_replay("loss", bot::reckless, "the crypt keeps its crown.");
    let end = sandbox.session.checksum();
    assert_eq!(sandbox.session.fate(), Fate::Lost);
    assert_eq!(sandbox.press("wf.").session.checksum(), end, "the dead do nothing");
    assert_eq!(sandbox.press("u").session.fate(), Fate::Open);
}

#[test]
fn the_seed_decides_the_game() {
    let checksum = |seed| Sandbox::new("seed", seed).press(TO_THE_RATS).session.checksum();
    assert_eq!(checksum(1), checksum(1));
    assert_ne!(checksum(1), checksum(2));
}

#[test]
fn drawing_and_idling_change_nothing() {
    let [mut plain, mut drawn] = ["plain", "drawn"].map(|name| Sandbox::new(name, 1));
    for key in [TO_THE_RATS, "f", "u", "f", "d", "d"] {
        plain.press(key);
        let session = &mut drawn.press(key).session;
        let mut canvas = Canvas::new(vec2(20.0, 12.0), TextureId::default());
        session.advance().unwrap();
        session.game.resource_mut::<Clock>().tick(0.1);
        session.schedules.frame.run_with(&mut session.game, &mut canvas);
        assert!(!canvas.mesh.is_empty());
        assert_eq!(plain.session.checksum(), session.checksum());
    }
}

#[test]
fn no_actor_moves_more_than_a_tile_in_a_round_and_a_wall_costs_no_round() {
    let mut sandbox = Sandbox::new("turns", 1);
    let places = |game: &Game| -> Vec<Tile> {
        game.query_filtered_ref::<&Tile, With<Actor>>().iter().copied().collect()
    };
    let mut steps = 0;
    for _ in TO_THE_RATS.chars() {
        let before = places(&sandbox.session.game);
        for (from, to) in before.into_iter().zip(places(&sandbox.press("d").session.game)) {
            assert!(from.x.abs_diff(to.x) + from.y.abs_diff(to.y) <= 1);
            steps += usize::from(from != to);
        }
    }
    assert!(steps > TO_THE_RATS.len(), "monsters moved too");
    assert_eq!(sandbox.press("Rsssss").session.game.resource::<Round>().0, 2);
}

#[test]
fn undo_takes_back_whole_turns_and_skips_refusals() {
    let mut sandbox = Sandbox::new("undo", 1);
    let start = sandbox.session.checksum();
    assert_eq!(sandbox.press("sssuuu").session.checksum(), start);

    let before = sandbox.press(TO_THE_RATS).session.checksum();
    let after = sandbox.press("f.").session.checksum();
    assert!(sandbox.has_logged("is slain"));
    assert_eq!(sandbox.press("uu").session.checksum(), before);
    assert_eq!(sandbox.press("f.").session.checksum(), after);
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_did() {
    let mut sandbox = Sandbox::new("save", 1);
    let later = sandbox.press(TO_THE_RATS).press("Sfdd..").state();
    let checksum = sandbox.session.checksum();
    assert_ne!(sandbox.press("R").state(), later);
    assert_eq!(sandbox.press("Lfdd..").state(), later);
    assert_eq!(sandbox.session.checksum(), checksum);

    fs::write(sandbox.folder.join("save"), "{").unwrap();
    assert!(sandbox.session.control(dungeon::Control::Load, &sandbox.folder.join("save")).is_err());
    assert_eq!(sandbox.state(), later);
}

#[test]
fn edited_templates_reach_living_things_which_keep_their_progress() {
    let mut sandbox = Sandbox::new("reload", 1);
    let hero = |game: &Game| {
        let heroes = game.query_filtered_ref::<(&Tile, &Wounds), With<Hero>>();
        heroes.single().map(|(&tile, wounds)| (tile, wounds.0)).unwrap()
    };
    let before = hero(&sandbox.press(TO_THE_RATS).press("....").session.game);
    assert!(before.1 > 0 && !sandbox.session.reload().unwrap());

    sandbox.edit("templates/monsters.xml", "<health>4<", "<health>40<");
    assert!(sandbox.session.reload().unwrap());
    let things = sandbox.session.game.query_ref::<(&Glyph, &Health)>();
    let rats = things.iter().filter(|(glyph, _)| glyph.0 == 'r');
    assert!(rats.map(|(_, health)| health.0).eq([40; 4]));
    assert_eq!(hero(&sandbox.session.game), before);
    assert!(hero(&sandbox.press("....").session.game).1 > before.1, "the fight goes on");
}

#[test]
fn a_broken_template_is_reported_and_changes_nothing() {
    let mistakes = [
        ("<eyes>6</eyes>", "<eyse>6</eyse>", "monsters.xml:6"),
        ("<glyph>b<", "<glyph>r<", "share the glyph `r`"),
        ("<loot>Crown<", "<loot>Clown<", "the loot of `Lich`"),
    ];
    for (old, new, complaint) in mistakes {
        let mut sandbox = Sandbox::new("broken", 1);
        let before = sandbox.state();
        sandbox.edit("templates/monsters.xml", old, new);
        let error = sandbox.session.reload().unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
        assert_eq!(sandbox.state(), before);
    }
}

#[test]
fn a_failing_script_is_logged_and_mended_while_the_game_runs() {
    let mut sandbox = Sandbox::new("script", 1);
    sandbox.edit("scripts/lich.lua", "-- The lich.", "local broken = true --");
    sandbox.edit(
        "scripts/lich.lua",
        "function update(me)",
        "function update(me) assert(not broken)",
    );
    let failures = |sandbox: &Sandbox| {
        let log = sandbox.session.game.resource::<Log>();
        log.0.iter().filter(|(_, line)| line.starts_with("lich.lua:36:")).count()
    };
    assert_eq!(failures(sandbox.press("...")), 3, "one for each of the lich's turns");

    sandbox.edit("scripts/lich.lua", "broken = true", "broken = false");
    assert!(sandbox.session.reload().unwrap());
    assert_eq!(failures(sandbox.press("...")), 3);
}

#[test]
fn bad_flags_and_levels_are_explained() {
    let sandbox = Sandbox::new("level", 1);
    sandbox.edit("level.txt", "@", "%");
    let cases = [
        (["--keys", "wz"], "'z' is not one of the keys"),
        (
            ["--assets", sandbox.folder.to_str().unwrap()],
            "level.txt:23: no template has the glyph `%`",
        ),
    ];
    for (flags, complaint) in cases {
        let output = headless(&flags);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && error.contains(complaint), "{error}");
    }
}
