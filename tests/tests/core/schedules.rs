//! Order, nesting, conditions, errors, stepping and timings.

use std::num::ParseIntError;
use std::time::Duration;

use ecs::prelude::*;

#[derive(Component)]
struct Position;
#[derive(Component)]
struct Velocity;
#[derive(Component)]
struct Frozen;

#[derive(Default)]
struct Open(bool);
struct Input(&'static str);

world! {
    struct Game {
        components: [Position, Velocity, Frozen],
        resources: [String, Open, Input = Input("not a number")],
    }
}

fn say<const LETTER: char>(mut log: ResMut<String>) {
    log.push(LETTER);
}

fn a(log: ResMut<String>) {
    say::<'a'>(log);
}

fn b(log: ResMut<String>) {
    say::<'b'>(log);
}

fn is_open(open: Res<Open>) -> bool {
    open.0
}

fn toggle(mut open: ResMut<Open>) {
    open.0 = !open.0;
}

fn spawn(mut commands: Commands<Game>) {
    commands.spawn(());
}

fn parse(input: Res<Input>) -> Result<(), ParseIntError> {
    input.0.parse::<u32>().map(drop)
}

/// What the systems say in each of `N` runs.
fn said<const N: usize>(mut run: impl FnMut(&mut Game)) -> [String; N] {
    let mut game = Game::new();
    std::array::from_fn(|_| {
        run(&mut game);
        std::mem::take(game.resource_mut())
    })
}

#[test]
fn nested_schedules_run_where_they_are_written() {
    schedule! { struct Empty for Game {} }
    schedule! { struct Inner for Game { b, Empty, a } }
    schedule! { struct Frame for Game { a, Inner, { say::<'c'>, Inner }, #[cfg(false)] undefined, b } }

    let mut frame = Frame::new();
    assert_eq!(said(|game| frame.run(game)), ["abacbab"; 2]);
}

#[test]
fn a_condition_is_asked_once_when_its_step_is_reached() {
    schedule! { struct Inner for Game { toggle, b, toggle } }
    schedule! { struct Frame for Game { a.run_if(is_open), toggle, Inner.run_if(is_open), say::<'.'> } }

    let mut frame = Frame::new();
    assert_eq!(said(|game| frame.run(game)), ["b.", "a.", "b."]);
}

#[test]
fn chained_conditions_stop_at_the_first_no() {
    fn every_other(mut flag: Local<bool>) -> bool {
        *flag = !*flag;
        *flag
    }
    schedule! { struct Frame for Game { a.run_if(every_other).run_if(every_other) } }

    let mut frame = Frame::new();
    assert_eq!(said(|game| frame.run(game)), ["a", "", "", "", "a"]);
}

#[test]
fn each_system_has_constant_signatures() {
    fn per_entity(_: &mut Position, _: Option<&Velocity>, _: Without<Frozen>) {}
    fn query(_: Query<&Position, (With<Velocity>, Without<Frozen>)>) {}
    fn either(_: Or<(With<Position>, Without<Frozen>)>) {}
    fn two(_: Query<(&Position, &Velocity)>, _: Query<&Position, Without<Frozen>>) {}
    schedule! { struct Frame for Game { per_entity, query, either, two, a.run_if(is_open) } }

    const { assert!(Frame::SYSTEMS[0].excluded().has::<Frozen>()) };
    let describe = |system: &ecs::SystemInfo<Game>| {
        format!("{} {:?} {:?}", system.name(), system.required(), system.excluded())
    };
    assert_eq!(
        Frame::SYSTEMS.iter().map(describe).collect::<Vec<_>>(),
        [
            "per_entity {Position} {Frozen}",
            "query {Position, Velocity} {Frozen}",
            "either {} {}",
            "two {Position} {}",
            "a {} {}",
        ],
    );
}

schedule! { struct Parsing for Game { spawn, parse } }
schedule! { struct Fallible for Game { a, Parsing, b } }

#[test]
fn an_error_ends_the_run_and_names_its_system() {
    let (mut game, mut frame) = (Game::new(), Fallible::new());
    let failure = frame.run(&mut game).unwrap_err();
    assert_eq!(failure.system, "parse");
    assert!(failure.error.is::<ParseIntError>());
    assert_eq!(failure.to_string(), format!("system `parse` failed: {}", failure.error));
    assert_eq!((game.resource::<String>().as_str(), game.len()), ("a", 1));

    game.resource_mut::<Input>().0 = "7";
    frame.run(&mut game).unwrap();
    assert_eq!((game.resource::<String>().as_str(), game.len()), ("aab", 2));
}

schedule! { struct Stepped for Game { spawn, { a, flush }, b.run_if(is_open), spawn } }

#[test]
fn stepping_runs_one_thing_at_a_time() {
    let (mut game, mut frame) = (Game::new(), Stepped::new());
    let steps = [(); 7].map(|()| (frame.step(&mut game).unwrap(), game.len()));
    let expected = [
        (Some("spawn"), 0),
        (Some("a"), 0),
        (Some("flush"), 1),
        (Some("is_open"), 1),
        (Some("spawn"), 1),
        (None, 2),
        (Some("spawn"), 2),
    ];
    assert_eq!(steps, expected);
    assert_eq!(game.resource::<String>(), "a");
}

#[test]
fn a_run_finishes_the_frame_that_was_being_stepped() {
    let (mut game, mut frame) = (Game::new(), Stepped::new());
    frame.step(&mut game).unwrap();
    frame.step(&mut game).unwrap();
    game.resource_mut::<Open>().0 = true;
    frame.run(&mut game);
    assert_eq!((game.resource::<String>().as_str(), game.len()), ("ab", 2));
    frame.run(&mut game);
    assert_eq!((game.resource::<String>().as_str(), game.len()), ("abab", 4));
}

#[test]
fn an_error_ends_a_stepped_frame() {
    let (mut game, mut frame) = (Game::new(), Fallible::new());
    let steps = [(); 4].map(|()| frame.step(&mut game).map_err(|failure| failure.system));
    assert_eq!(steps, [Ok(Some("a")), Ok(Some("spawn")), Err("parse"), Ok(Some("a"))]);
    assert_eq!(game.len(), 1);
}

#[test]
fn only_timed_runs_measure_their_systems() {
    // A sleep lasts at least this long, however busy the machine is.
    const NAP: Duration = Duration::from_millis(2);
    fn nap() {
        std::thread::sleep(NAP);
    }
    schedule! { struct Frame for Game { a, flush, nap, b.run_if(is_open) } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    frame.run(&mut game);
    assert!(frame.timings().all(|(_, time)| time.is_zero()));

    frame.set_timed(true);
    frame.run(&mut game);
    let (names, times): (Vec<_>, Vec<_>) = frame.timings().unzip();
    assert_eq!(names, ["a", "nap", "is_open", "b"]);
    assert!(times[1] >= NAP && times[3].is_zero());
    assert_eq!(game.resource::<String>(), "aa");
}

#[test]
fn a_system_that_was_skipped_has_no_time() {
    fn nap() {
        std::thread::sleep(Duration::from_millis(1));
    }
    schedule! { struct Frame for Game { toggle, nap.run_if(is_open) } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    frame.set_timed(true);
    let is_zero = [(); 2].map(|()| {
        frame.run(&mut game);
        frame.timings().last().unwrap().1.is_zero()
    });
    assert_eq!(is_zero, [false, true]);
}
