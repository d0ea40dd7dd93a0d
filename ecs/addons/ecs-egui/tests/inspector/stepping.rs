//! Pausing, stepping and timing.

use std::time::Duration;

use ecs::prelude::*;
use egui_kittest::kittest::Queryable;

use crate::app::*;

fn health(current: u8) -> Health {
    Health { current, regenerates: false }
}

#[test]
fn pausing_holds_the_world_and_timings_are_shown() {
    let mut game = Game::new();
    let oak = game.spawn(Age(0));
    let mut user = User::of(game);
    user.click("Schedule");
    let untimed = |user: &User| user.0.query_all_by_label("not run").count();
    let untimed_at_first = untimed(&user);
    user.app().is_playing = true;
    user.click("Pause");
    assert!(untimed(&user) < untimed_at_first);
    assert!(["poison", "age", "reap", "check", "draw"].iter().all(|system| user.sees(system)));

    let age = user.game().get::<Age>(oak).unwrap().0;
    user.0.run_steps(3);
    assert_eq!(user.game().get::<Age>(oak).unwrap().0, age);
    user.click("Resume");
    assert!(user.game().get::<Age>(oak).unwrap().0 > age);
}

#[test]
fn each_step_runs_one_system_and_shows_what_it_changed() {
    let mut game = Game::new();
    let rat = game.spawn((Name::new("rat"), health(1), Poisoned));
    let oak = game.spawn((Name::new("oak"), health(9), Age(5), Secret(0)));
    let mut user = User::of(game);
    user.click("Schedule");

    user.click("Step Turn");
    assert!(user.app().inspector.is_paused());
    assert_eq!(user.game().get::<Age>(oak).unwrap().0, 5);
    for text in ["Ran poison", "Health: 1 changed", "current: 1 -> 0", "Next: age"] {
        user.expect(text);
    }
    assert!(user.lists(rat) && !user.lists(oak));

    user.click("Step Turn");
    user.expect("Age(5) -> Age(6)");
    user.expect("may also have written or sent: Secret");

    user.click("Step Turn");
    user.expect("Score: points: 0 -> 10");
    user.expect("may also have written or sent: Died");
    assert!(user.game().contains(rat), "commands wait for the end of the frame");

    user.click("Step Turn");
    user.expect("No change was found");
    user.click("Step Turn");
    for text in ["Ran end of frame", "Entities: 1 despawned, 1 spawned", "added \"ghost\""] {
        user.expect(text);
    }
    assert!(!user.game().contains(rat));
    user.expect("Next: poison");
}

#[test]
fn a_large_step_is_spread_over_frames_and_misses_nothing() {
    let mut game = Game::new();
    let all = Vec::from_iter(game.spawn_batch((0..1000).map(|_| health(9))));
    for &entity in all.iter().step_by(9) {
        game.insert(entity, Poisoned).unwrap();
    }
    let mut user = User::with_budget(game, Duration::ZERO);
    user.click("Schedule");
    user.0.get_by_label("Step Turn").click();
    user.0.run_steps(4);
    assert!(user.app().inspector.is_busy());
    assert_eq!(user.game().get(all[0]), Some(&health(9)), "it is still being recorded");
    user.0.run();
    user.expect("Health: 112 changed");
    user.expect("and 87 more");
    user.pick(all[9]);
    assert_eq!(user.0.get_by_label("Health.current").value().as_deref(), Some("8"));
}

#[test]
fn resuming_finishes_the_frame_without_repeating_a_system() {
    let mut game = Game::new();
    let rat = game.spawn((health(200), Poisoned, Age(0)));
    let mut user = User::of(game);
    user.click("Schedule");
    user.click("Step Turn");
    user.app().is_playing = true;
    user.click("Resume");
    let age = user.game().get::<Age>(rat).unwrap().0;
    assert!(age > 0);
    assert_eq!(u32::from(200 - user.game().get::<Health>(rat).unwrap().current), age);
}

#[test]
fn a_context_is_lent_and_frames_do_not_interleave() {
    let mut game = Game::new();
    let rat = game.spawn((health(5), Poisoned));
    let mut user = User::of(game);
    user.click("Schedule");
    user.click("Step Render");
    assert_eq!(user.app().pictures, 1);
    user.click("Step Turn");
    assert_eq!(user.game().get(rat), Some(&health(5)));
    user.click("Step Render");
    user.click("Step Turn");
    assert_eq!(user.game().get(rat), Some(&health(4)));
}

#[test]
fn a_failing_system_shows_its_error_and_ends_the_frame() {
    let mut game = Game::new();
    game.resource_mut::<Broken>().0 = true;
    game.spawn(health(0));
    let mut user = User::of(game);
    user.click("Schedule");
    for _ in 0..4 {
        user.click("Step Turn");
    }
    for text in ["out of order", "Next: poison", "1 despawned"] {
        user.expect(text);
    }
}
