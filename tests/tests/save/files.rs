//! Saving to a path keeps the old file whatever goes wrong.

use std::fs;

use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind, Save, SaveError};
use serde::{Deserialize, Serialize};

use crate::game::*;
use crate::{FORMATS, assert_says};

#[test]
fn a_file_is_replaced_and_nothing_is_left_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot one");
    for format in FORMATS {
        Save::of(&village()).to_file(&path, format).unwrap();
        let mut game = Game::new();
        Load::file(&path).replace(&mut game).unwrap();
        assert_eq!(describe(&game), describe(&village()));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_says(
        Load::file(&path).max_bytes(9).merge(&mut Game::new()).unwrap_err(),
        "slot one: the save has more",
    );
}

#[test]
fn errors_name_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing/game.json");
    assert_says(Save::of(&village()).to_file(&path, Format::Json).unwrap_err(), "game.json");
    assert_says(Save::of(&village()).to_file(&folder, Format::Json).unwrap_err(), "not a file");
    let error = Load::file(&path).replace(&mut Game::new()).unwrap_err();
    assert!(matches!(error.kind(), LoadErrorKind::Io(_)) && error.path() == Some(&path));
}

#[test]
fn a_save_that_would_not_load_does_not_replace_one_that_does() {
    #[derive(Component, Data, Serialize, Deserialize)]
    enum Spell {
        Spark,
        #[serde(skip_deserializing)]
        Curse,
    }
    world! { struct Book { components: [Spell] } }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    fs::write(&path, "old").unwrap();
    let mut book = Book::new();
    book.spawn_batch([Spell::Spark, Spell::Curse]);
    for format in FORMATS {
        assert!(matches!(Save::of(&book).to_file(&path, format), Err(SaveError::Unreadable(_))));
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    Save::of(&village()).to_file(&link, Format::Ron).unwrap();
    assert!(link.is_symlink() && Load::file(&file).replace(&mut Game::new()).is_ok());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(&file).unwrap();
    Save::of(&village()).to_file(&link, Format::Ron).unwrap();
    assert!(link.is_symlink() && file.exists());
}

/// Runs itself again under a limit on file size. Passing the limit kills that process in the
/// middle of its write or, if it ignores the signal, fails the write as a full disk does.
#[cfg(unix)]
#[test]
fn a_crash_or_a_full_disk_keeps_the_old_file() {
    use std::{env, process::Command};

    if let Some(path) = env::var_os("ECS_TEST_SAVE_TO") {
        let mut game = Game::new();
        game.spawn_batch((0..1000).map(Health));
        assert!(matches!(Save::of(&game).to_file(path, Format::Json), Err(SaveError::Io { .. })));
        return;
    }
    for (prelude, survives, files_left) in [("trap '' XFSZ", true, 1), ("ulimit -c 0", false, 2)] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game");
        fs::write(&path, "old").unwrap();
        let child = Command::new("sh")
            .args(["-c", &format!("{prelude}; ulimit -f 1; exec \"$0\" a_crash_or_a_full_disk")])
            .arg(env::current_exe().unwrap())
            .env("ECS_TEST_SAVE_TO", &path)
            .output()
            .unwrap();
        assert_eq!(child.status.success(), survives, "{child:?}");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), files_left);
    }
}

#[test]
fn sorting_the_keys_changes_nothing() {
    let mut game = Game::new();
    let [parent, first, second] = [(); 3].map(|()| game.spawn(()));
    [second, first].into_iter().for_each(|child| game.insert(child, ChildOf(parent)).unwrap());
    let bytes = Save::of(&game).to_vec(Format::Json).unwrap();
    let mut value: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
    value.sort_all_objects();
    Load::bytes(value.to_string().as_bytes()).replace(&mut game).unwrap();
    assert!(game.related::<ChildOf>(parent).eq([second, first]));
}
