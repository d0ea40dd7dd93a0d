//! Conditions, loops, and what a skipped step sees later.

use std::mem::take;

use ecs::condition::{any_match, on_event, resource_changed, resource_equals, run_once, times};
use ecs::event::{EventDrain, RecentEvents};
use ecs::prelude::*;
use ecs_tests::Run;

#[derive(Component)]
#[component(track)]
struct Health(u32);

#[derive(Default, PartialEq)]
struct Level(u8);

#[derive(Default)]
struct Log(String);

struct Key(char);

world! { struct Game { components: [Health], resources: [#[track] Level, Log], events: [Key] } }

fn say<const WORD: char>(mut log: ResMut<Log>) {
    log.0.push(WORD);
}

fn answer<const WORD: char, const YES: bool>(log: ResMut<Log>) -> bool {
    say::<WORD>(log);
    YES
}

type Edit = fn(&mut Game);

/// Runs a frame after each edit, in every way, and checks what each says.
#[track_caller]
fn check<S>(frames: &[(Edit, &str)])
where
    S: ParallelSchedule<World = Game, Output = ()> + ecs::SystemSet<Game> + Default,
{
    for run in Run::ALL {
        let (mut game, mut schedule) = (Game::new(), S::default());
        for (frame, (edit, expected)) in frames.iter().enumerate() {
            edit(&mut game);
            run.frame(&mut schedule, &mut game);
            assert_eq!(
                take(&mut game.resource_mut::<Log>().0),
                *expected,
                "{run:?}, frame {frame}"
            );
        }
    }
}

fn level<const N: u8>(game: &mut Game) {
    game.resource_mut::<Level>().0 = N;
}

fn press<const KEY: char>(game: &mut Game) {
    game.send(Key(KEY));
}

fn spawn(game: &mut Game) {
    game.spawn(Health(1));
}

fn wait(_: &mut Game) {}

#[test]
fn combinations_stop_early() {
    schedule! {
        struct Frame for Game {
            say::<'1'>.run_if(answer::<'a', false> && answer::<'b', true>),
            say::<'2'>.run_if(answer::<'c', true> || answer::<'d', true>),
            say::<'3'>.run_if(!(answer::<'e', false> || answer::<'f', false>) && !answer::<'g', false>),
            say::<'4'>.run_if(answer::<'h', false> || answer::<'i', true> && answer::<'j', false>),
        }
    }
    check::<Frame>(&[(wait, "ac2efg3hij")]);
}

#[test]
fn the_usual_conditions() {
    const HIGH: u8 = 5;
    schedule! {
        struct Frame for Game {
            say::<'o'>.run_if(run_once),
            say::<'c'>.run_if(resource_changed::<Level>),
            say::<'e'>.run_if(resource_equals(Level(2))),
            say::<'h'>.run_if(|level: Res<Level>| level.0 > HIGH),
            say::<'k'>.run_if(on_event::<Key>),
            say::<'m'>.run_if(any_match::<Added<Health>>),
        }
    }
    check::<Frame>(&[
        (wait, "oc"),
        (wait, ""),
        (level::<2>, "ce"),
        (press::<'x'>, "ek"),
        (level::<9>, "ch"),
        (spawn, "hm"),
        (wait, "h"),
    ]);
}

#[test]
fn a_part_that_was_not_asked_sees_changes_later_but_not_events() {
    schedule! {
        struct Frame for Game {
            say::<'m'>.run_if(resource_equals(Level(1)) && any_match::<Changed<Health>>),
            say::<'k'>.run_if(resource_equals(Level(1)) && on_event::<Key>),
        }
    }
    check::<Frame>(&[(spawn, ""), (press::<'x'>, ""), (level::<1>, "m"), (press::<'x'>, "k")]);
}

fn recent(mut keys: RecentEvents<Key>, mut log: ResMut<Log>) {
    log.0.extend(keys.read().map(|key| key.0));
}

#[test]
fn recent_events_leave_out_those_of_skipped_frames() {
    fn all(mut keys: EventReader<Key>, mut log: ResMut<Log>) {
        log.0.extend(keys.read().map(|key| key.0.to_ascii_uppercase()));
    }
    schedule! { struct Frame for Game { { recent, all }.run_if(resource_equals(Level(1))) } }
    check::<Frame>(&[(press::<'a'>, ""), (level::<1>, "A"), (press::<'b'>, "bB"), (wait, "")]);
}

#[test]
fn a_loop_without_a_turn_loses_no_event() {
    fn is_due(mut level: ResMut<Level>) -> bool {
        take(&mut level.0) == 1
    }
    schedule! { struct Frame for Game { recent.run_while(is_due) } }
    check::<Frame>(&[(press::<'a'>, ""), (press::<'b'>, ""), (level::<1>, "ab")]);
}

#[test]
fn a_drained_event_is_handled_once() {
    fn handle(mut keys: EventDrain<Key>, mut log: ResMut<Log>) {
        log.0.extend(keys.drain().take(2).map(|key| key.0));
        log.0.push('|');
    }
    fn forget(mut keys: EventDrain<Key>) {
        keys.clear();
    }
    schedule! { struct Frame for Game { handle, handle, forget, recent } }
    check::<Frame>(&[
        (press::<'a'>, "a||"),
        (|game| "bcdef".chars().for_each(|key| game.send(Key(key))), "bc|de|"),
        (wait, "||"),
    ]);
}

#[test]
fn each_turn_of_a_loop_sees_the_commands_and_changes_of_the_last() {
    fn count(new: Query<&Health, Added<Health>>, mut log: ResMut<Log>) {
        log.0 += &new.iter().map(|health| health.0).sum::<u32>().to_string();
    }
    fn breed(mut commands: Commands<Game>) {
        commands.spawn(Health(2));
    }
    schedule! {
        struct Frame for Game {
            { { count, breed }.run_while(times(2)), say::<' '> }.run_while(times(2) && !resource_equals(Level(1))),
            count,
        }
    }
    check::<Frame>(&[(spawn, "12 22 9"), (wait, "22 22 8"), (level::<1>, "0")]);
}

#[test]
fn a_step_goes_between_two_of_a_set() {
    systems! { struct Inner for W where Log: ecs::ResourceIn<W> { say::<'b'>.run_if(run_once), say::<'c'> } }
    systems! { struct Outer for W where Log: ecs::ResourceIn<W> { say::<'a'>, Inner.run_while(times(2)) } }
    schedule! {
        struct Frame for Game {
            Outer.insert_after(say::<'a'>, say::<'1'>).insert_after(say::<'b'>, { say::<'2'>, say::<'3'> }),
            say::<'.'>,
        }
    }
    check::<Frame>(&[(wait, "a1b23c23c."), (wait, "a123c23c.")]);
}

#[test]
fn a_step_goes_after_a_written_flush_and_not_after_that_of_a_loop() {
    systems! { struct Set for W where Log: ecs::ResourceIn<W> { say::<'a'>.run_while(times(2)), say::<'b'>, flush, say::<'c'> } }
    schedule! { struct Frame for Game { Set.insert_after(flush, say::<'1'>) } }
    check::<Frame>(&[(wait, "aab1c"), (wait, "aab1c")]);
}

#[test]
fn systems_may_have_the_names_of_the_macros_words() {
    fn transitions(log: ResMut<Log>) {
        say::<'t'>(log);
    }
    fn not() -> bool {
        true
    }
    schedule! { struct Frame for Game { transitions.run_if(not), transitions } }
    check::<Frame>(&[(wait, "tt")]);
}

#[test]
fn a_loop_that_ended_early_counts_from_the_start() {
    fn lower(mut level: ResMut<Level>, log: ResMut<Log>) {
        level.0 -= 1;
        say::<'-'>(log);
    }
    schedule! { struct Frame for Game { lower.run_while(times(3) && !resource_equals(Level(0))) } }
    check::<Frame>(&[(level::<1>, "-"), (level::<9>, "---"), (wait, "---")]);
}

#[test]
fn recent_events_do_not_wait_for_an_entity() {
    fn single(_: ecs::param::Single<&Health>, keys: RecentEvents<Key>, log: ResMut<Log>) {
        recent(keys, log);
    }
    fn each(_: &Health, keys: RecentEvents<Key>, log: ResMut<Log>) {
        recent(keys, log);
    }
    schedule! { struct Frame for Game { single, each } }
    check::<Frame>(&[(press::<'a'>, ""), (spawn, ""), (press::<'b'>, "bb")]);
}
