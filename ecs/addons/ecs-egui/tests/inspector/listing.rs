//! The list, its search and its tree; and the memory tab.

use std::time::Duration;

use ecs::prelude::*;
use ecs_egui::Inspector;
use egui::{Event, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::app::*;

fn scroll(user: &mut User, over: &str, points: f32) {
    user.0.get_by_label(over).hover();
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    let source = egui::MouseWheelSource::Wheel;
    user.0.event(Event::MouseWheel { unit, delta: vec2(0.0, -points), phase, source, modifiers });
    user.0.run();
}

#[test]
fn searches_by_name_handle_and_component() {
    let mut game = Game::new();
    let rat = game.spawn((Name::new("Giant Rat"), Health::default()));
    let pirate = game.spawn((Name::new("pirate"), Secret(1)));
    let eel = game.spawn((Name::new("ÉEL"), Health::default(), ChildOf(pirate)));
    let stone = game.spawn(());
    let mut user = User::of(game);
    for (query, expected) in [
        ("rat", &[rat, pirate][..]),
        ("RAT giant", &[rat]),
        ("éel", &[eel]),
        ("+health", &[rat, eel]),
        ("+life rat", &[rat]),
        ("+Secret", &[pirate]),
        ("-Health -Secret", &[stone]),
        (&stone.to_string(), &[stone]),
        (&format!("{}v2", stone.index()), &[]),
    ] {
        user.write("Search", query);
        let listed = [rat, pirate, eel, stone].into_iter().filter(|&entity| user.lists(entity));
        assert_eq!(Vec::from_iter(listed), expected, "{query}");
        user.expect(&format!("{} of 4 entities", expected.len()));
    }
    user.write("Search", "+Helth");
    user.expect("no component is called `Helth`");
}

#[test]
fn the_menu_adds_a_component_to_the_search() {
    let mut game = Game::new();
    let (spy, other) = (game.spawn(Secret(1)), game.spawn(()));
    let mut user = User::of(game);
    user.click("With…");
    user.click("Secret");
    assert!(user.lists(spy) && !user.lists(other));
}

#[test]
fn a_search_is_spread_over_frames_and_follows_the_world() {
    let mut game = Game::new();
    let first = game.spawn_batch((0..640).map(|_| Name::new("hay"))).next().unwrap();
    let needle = game.spawn(Name::new("needle"));
    let mut user = User::with_budget(game, Duration::ZERO);
    user.click("Search");
    user.0.event(Event::Text("needle".into()));
    user.0.step();
    assert!(user.app().inspector.is_busy() && !user.lists(needle));
    user.0.run();
    assert!(user.lists(needle));

    user.game().insert(first, Name::new("needle too")).unwrap();
    user.game().despawn(needle).unwrap();
    user.0.run_steps(11);
    assert!(user.lists(first));
    user.expect("1 of 640 entities");
}

#[test]
fn a_million_entities_make_one_screen_of_rows() {
    let mut game = Game::new();
    let last = game.spawn_batch(std::iter::repeat_n((), 1_000_000)).last().unwrap();
    let mut user = User::of(game);
    user.expect("1,000,000 of 1,000,000 entities");
    assert!(user.0.query_all_by_label_contains("v1").count() < 50);
    assert!(!user.lists(last));
    scroll(&mut user, "0v1", 3e7);
    user.pick(last);
    assert_eq!(user.app().inspector.selected(), Some(last));
}

#[test]
fn the_tree_opens_level_by_level() {
    let mut game = Game::new();
    let tank = game.spawn(Name::new("tank"));
    let scout = game.spawn((Name::new("scout"), Follows(tank)));
    let turret = game.spawn((Name::new("turret"), ChildOf(tank)));
    let gun = game.spawn((Name::new("gun"), ChildOf(turret)));
    let mut user = User::of(game);
    assert!(user.lists(scout) && !user.lists(turret));
    user.click(&format!("Expand tank {tank}"));
    assert!(user.lists(turret) && !user.lists(gun));
    user.click(&format!("Expand turret {turret}"));
    let corners =
        [tank, turret, gun, scout].map(|e| user.0.get_by_label(&user.label(e)).rect().min);
    assert!(corners.is_sorted_by(|a, b| a.y < b.y));
    assert!(corners[..3].is_sorted_by(|a, b| a.x < b.x));
    user.click(&format!("Collapse tank {tank}"));
    assert!(!user.lists(turret) && !user.lists(gun));

    user.click("Tree of Follows");
    assert!(user.lists(gun) && !user.lists(scout));
}

#[test]
fn scrolling_passes_through_a_large_family() {
    let mut game = Game::new();
    let queen = game.spawn(Name::new("queen"));
    let ants = Vec::from_iter(game.spawn_batch((0..600).map(|_| ChildOf(queen))));
    let stone = game.spawn(Secret(0));
    let mut user = User::of(game);
    user.click(&format!("Expand queen {queen}"));
    scroll(&mut user, &ants[0].to_string(), 1e6);
    assert!(user.lists(ants[499]) && !user.lists(ants[500]) && user.lists(stone));
    user.click(&format!("More under queen {queen}"));
    scroll(&mut user, &ants[499].to_string(), 1e6);
    assert!(user.lists(ants[599]) && user.lists(stone));
}

#[test]
fn the_memory_tab_shows_each_column() {
    let mut game = Game::new();
    game.spawn_batch((0..1234).map(Secret));
    let bytes = game.column_stats().find(|column| column.name == "Secret").unwrap().bytes;
    let mut user = User::of(game);
    user.click("Memory");
    let size = format!("{:.1} KiB", bytes as f64 / 1024.0);
    let cells = ["Secret", "1,234", &size].map(|text| user.0.get_by_label(text).rect().center().y);
    assert!(cells.iter().all(|y| (y - cells[0]).abs() < 4.0), "they share a row");
}

#[test]
fn a_world_needs_no_names_hierarchy_or_schedule() {
    world! { struct Bare {} }
    let (mut bare, mut inspector) = (Bare::new(), Inspector::new());
    bare.spawn(());
    let mut harness = Harness::new_ui(|ui| inspector.show(ui, &mut bare, &mut []));
    for label in ["0v1", "Despawn", "Resources", "Memory", "Schedule"] {
        harness.get_by_label(label).click();
        harness.run();
    }
    harness.get_by_label_contains("No schedule");
    drop(harness);
    assert!(bare.is_empty());
}
