//! A folder that changes under the running game.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use ecs::prelude::*;
use ecs::template::TemplateFolder;

use crate::world::*;

fn write(path: &Path, speed: &str) {
    fs::write(path, file_with(&format!("<speed>{speed}</speed>")).1).unwrap();
}

fn speed(folder: &TemplateFolder<Game>, name: &str) -> f32 {
    let mut game = Game::new();
    let entity = folder.templates().spawn(name, &mut game).unwrap();
    game.get::<Speed>(entity).unwrap().0
}

fn set_modified(path: &Path, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_broken_edit_keeps_the_last_good_set_and_is_reported_once() {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("t.xml");
    write(&file, "1");
    let mut folder = TemplateFolder::open(root.path()).unwrap();
    assert!(!folder.reload().unwrap());

    write(&file, "fast");
    assert!(
        folder
            .reload()
            .unwrap_err()
            .to_string()
            .ends_with("t.xml:1: Speed: expected a number, found `fast`")
    );
    assert!(!folder.reload().unwrap() && folder.error().is_some());
    assert_eq!(speed(&folder, "T"), 1.0);

    write(&file, "2");
    assert!(folder.reload().unwrap() && folder.error().is_none());
    assert_eq!(speed(&folder, "T"), 2.0);
}

#[test]
fn files_come_and_go_in_subfolders_and_other_files_are_left_alone() {
    let root = tempfile::tempdir().unwrap();
    write(&root.path().join("t.xml"), "1");
    let mut folder = TemplateFolder::open(root.path()).unwrap();
    for clutter in ["notes.txt", ".t.xml", "t.xml~", "~t.xml"] {
        fs::write(root.path().join(clutter), "?").unwrap();
    }
    assert!(!folder.reload().unwrap());

    let added = root.path().join("deep/u.ron");
    fs::create_dir(root.path().join("deep")).unwrap();
    fs::write(&added, r#"(ref: "U", extends: "T")"#).unwrap();
    write(&root.path().join("t.xml"), "5");
    assert!(folder.reload().unwrap());
    assert_eq!(speed(&folder, "U"), 5.0);

    fs::remove_file(added).unwrap();
    assert!(folder.reload().unwrap() && folder.templates().get("U").is_err());

    root.close().unwrap();
    assert!(folder.reload().is_err() && !folder.reload().unwrap());
    assert_eq!(speed(&folder, "T"), 5.0);
}

#[test]
fn an_edit_is_seen_whether_the_stamp_stands_still_or_goes_back() {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("t.xml");
    write(&file, "1");
    let mut folder = TemplateFolder::open(&file).unwrap();
    let (now, day) = (SystemTime::now(), Duration::from_secs(86_400));
    for (edit, time) in [(2_u8, now + day), (3, now + day), (4, now - day), (5, now - 2 * day)] {
        write(&file, &edit.to_string());
        set_modified(&file, time);
        assert!(folder.reload().unwrap() && !folder.reload().unwrap());
        assert_eq!(speed(&folder, "T"), f32::from(edit));
    }
}

#[cfg(unix)]
#[test]
fn only_a_dangling_link_to_a_template_stops_a_folder() {
    use std::os::unix::fs::symlink;

    let root = tempfile::tempdir().unwrap();
    write(&root.path().join("t.xml"), "1");
    symlink("missing.png", root.path().join("sprite.png")).unwrap();
    assert_eq!(speed(&TemplateFolder::open(root.path()).unwrap(), "T"), 1.0);
    symlink("missing.xml", root.path().join("lost.xml")).unwrap();
    assert!(
        TemplateFolder::<Game>::open(root.path())
            .is_err_and(|error| error.to_string().contains("lost.xml"))
    );
}
