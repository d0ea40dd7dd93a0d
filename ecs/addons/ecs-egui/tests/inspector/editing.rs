//! Changing components and resources.

use ecs::prelude::*;
use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;

use crate::app::*;

fn inspecting(bundle: impl Bundle<Game>) -> (User, Entity) {
    let mut game = Game::new();
    let entity = game.spawn(bundle);
    let mut user = User::of(game);
    user.pick(entity);
    (user, entity)
}

fn position(user: &mut User, entity: Entity) -> Position {
    ecs::data::with_component(user.game(), entity, |position: &Position| *position).unwrap()
}

#[test]
fn fields_are_typed_ticked_and_dragged() {
    let (mut user, rat) = inspecting((Name::new("rat"), Health::default(), Position::default()));
    user.enter("Health.current", "42");
    user.click("Health.regenerates");
    assert_eq!(user.game().get(rat), Some(&Health { current: 42, regenerates: true }));

    user.enter("Position.y", "-1.5");
    let start = user.0.get_by_label("Position.x").rect().center();
    user.0.hover_at(start);
    user.0.drag_at(start);
    user.0.hover_at(start + vec2(40.0, 0.0));
    user.0.drop_at(start + vec2(40.0, 0.0));
    user.0.run();
    assert_eq!(position(&mut user, rat), Position { x: 2.0, y: -1.5 });
}

#[test]
fn fields_show_what_the_program_writes() {
    let (mut user, rat) = inspecting(Health::default());
    user.game().get_mut::<Health>(rat).unwrap().current = 77;
    user.0.run();
    assert_eq!(user.0.get_by_label("Health.current").value().as_deref(), Some("77"));
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let (mut user, rat) = inspecting((Health { current: 5, regenerates: false }, Mood::Calm));
    user.enter("Health.current", "300");
    user.expect("300");
    assert_eq!(user.game().get::<Health>(rat).unwrap().current, 5);

    user.click("Dismiss");
    user.write("Mood", "Angr");
    assert!(!user.sees("Dismiss"), "text is not tried until it is entered");
    user.press(Key::Escape);
    assert!(!user.sees("Dismiss"));
    user.enter("Mood", "Sulky");
    user.expect("Sulky");
    assert_eq!(user.game().get(rat), Some(&Mood::Calm));
    user.enter("Mood", "Angry");
    assert_eq!(user.game().get(rat), Some(&Mood::Angry));
    assert!(!user.sees("Dismiss"));
}

#[test]
fn numbers_keep_all_their_digits() {
    let (mut user, entity) = inspecting(Seed(u64::MAX - 1, 0.123_456_789_012));
    user.click("Seed.1");
    user.press(Key::Enter);
    assert_eq!(user.game().get(entity), Some(&Seed(u64::MAX - 1, 0.123_456_789_012)));
    user.enter("Seed.0", &(u64::MAX - 2).to_string());
    assert_eq!(user.game().get::<Seed>(entity).unwrap().0, u64::MAX - 2);

    user.game().get_mut::<Seed>(entity).unwrap().1 = f64::NEG_INFINITY;
    user.click("Edit Seed as JSON");
    user.click("Apply");
    assert!(!user.sees("Apply"));
    assert_eq!(user.game().get(entity), Some(&Seed(u64::MAX - 2, f64::NEG_INFINITY)));
}

#[test]
fn links_are_followed_and_moved_but_never_into_a_cycle() {
    let mut game = Game::new();
    let (tank, truck) = (game.spawn(()), game.spawn(()));
    let turret = game.spawn(ChildOf(tank));
    let mut user = User::of(game);
    user.app().inspector.select(turret);
    user.0.run();
    user.enter("ChildOf", &turret.to_string());
    user.expect("cycle");
    user.enter("ChildOf", &truck.to_string());
    assert!(user.game().related::<ChildOf>(truck).eq([turret]));
    user.click("Show ChildOf");
    assert_eq!(user.app().inspector.selected(), Some(truck));
}

#[test]
fn components_are_added_and_removed() {
    let (mut user, rat) = inspecting(());
    for addition in ["Add Health", "Add Poisoned"] {
        user.click("Add…");
        user.click(addition);
    }
    assert_eq!(user.game().get(rat), Some(&Health::default()));
    assert!(user.game().has::<Poisoned>(rat));
    user.click("Remove Health");
    assert!(!user.game().has::<Health>(rat) && user.game().has::<Poisoned>(rat));
}

#[test]
fn a_component_without_a_default_is_written_out_first() {
    let (mut user, rat) = inspecting(());
    let wolf = user.game().spawn(Mood::Hunting(rat));
    user.click("Add…");
    user.click("Add Mood");
    assert!(user.0.get_by_label("JSON").value().unwrap().contains("Hunting"), "as the wolf's");
    user.write("JSON", "{");
    user.click("Apply");
    user.expect("not JSON");
    assert!(!user.game().has::<Mood>(rat));
    user.write("JSON", &format!(r#"{{"Hunting": "{wolf}"}}"#));
    user.click("Apply");
    assert_eq!(user.game().get(rat), Some(&Mood::Hunting(wolf)));
}

#[test]
fn types_that_did_not_opt_in_show_by_name_and_can_be_removed() {
    let (mut user, spy) = inspecting((Secret(1), Age(31)));
    let leader = user.game().spawn(());
    user.game().insert(spy, Follows(leader)).unwrap();
    user.0.run();
    assert!(user.sees("Secret"));
    user.expect("31");
    user.click("Remove Secret");
    user.click("Remove Follows");
    assert!(!user.game().has::<Secret>(spy));
    assert_eq!(user.game().related::<Follows>(leader).count(), 0);
    user.click("Resources");
    assert!(user.sees("Broken") && user.sees("Died"));
}

#[test]
fn entities_are_disabled_and_despawned() {
    let (mut user, rat) = inspecting(());
    user.click("Enabled");
    assert!(user.game().is_disabled(rat) && user.sees("0v1 (disabled)"));
    user.click("Despawn");
    assert!(user.game().is_empty());
    user.expect("0v1 is not alive");
}

#[test]
fn resources_are_edited_and_long_lists_are_paged() {
    let mut game = Game::new();
    game.resource_mut::<Score>().history = vec![0; 1000];
    let mut user = User::of(game);
    user.click("Resources");
    user.click("Score");
    user.enter("Score.points", "9");
    user.click("history [1,000]");
    assert!(!user.sees("Score.history.700"));
    user.enter("First entry of Score.history", "700");
    user.enter("Score.history.700", "3");
    let score = user.game().resource::<Score>();
    assert_eq!((score.points, score.history[700], score.history.len()), (9, 3, 1000));

    user.click("history [1,000]");
    user.game().resource_mut::<Score>().history.clear();
    user.0.run();
    user.click("Edit Score as JSON");
    user.write("JSON", r#"{"history": [1, 2]}"#);
    user.click("Apply");
    let score = user.game().resource::<Score>();
    assert_eq!((score.points, &score.history[..]), (9, &[1, 2][..]));
}
