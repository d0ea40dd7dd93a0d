//! A panic on any thread reaches the caller, and leaves the world and the schedule usable.

use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use ecs::SystemSet;
use ecs::event::RecentEvents;
use ecs::prelude::*;
use ecs_tests::{Ledger, Token, panic_message};

use crate::threads::{Diary, Meeting, in_pool, with_several_threads};

#[derive(Component)]
struct Number(u32);

#[derive(Component)]
struct Loot(#[expect(dead_code, reason = "it is there to be dropped")] Token);

struct Armed(bool);

struct Seen(u32);

world! {
    struct Game {
        components: [Number, Loot],
        resources: [Armed = Armed(true), Ledger, Meeting, Diary],
        events: [Seen],
    }
}

const ENTITIES: u32 = 500;

/// Runs a frame that panics and one that does not, and hands over the world after each.
fn panic_and_recover<S>(after_panic: fn(&Game), after_recovery: fn(&Game))
where
    S: Schedule<World = Game, Output = ()> + SystemSet<Game> + Default,
{
    with_several_threads(|| {
        let (mut game, mut frame) = (Game::new(), S::default());
        game.spawn_batch((0..ENTITIES).map(Number));
        assert_eq!(panic_message(|| frame.run_parallel(&mut game)), "armed");
        assert_eq!(game.len(), ENTITIES as usize);
        assert_eq!(game.resource::<Ledger>().live(), 0, "queued commands are dropped");
        after_panic(&game);

        game.resource_mut::<Armed>().0 = false;
        frame.run_parallel(&mut game);
        after_recovery(&game);
        assert_eq!(game.resource::<Ledger>().live(), game.query_ref::<&Loot>().count());
    });
}

fn explode(armed: Res<Armed>, meeting: Res<Meeting>) {
    meeting.attend();
    assert!(!armed.0, "armed");
}

fn work(
    meeting: Res<Meeting>,
    diary: Res<Diary>,
    ledger: Res<Ledger>,
    mut commands: Commands<Game>,
) {
    meeting.attend();
    diary.visit("work");
    commands.spawn(Loot(ledger.token(0)));
}

fn follow(diary: Res<Diary>) {
    diary.visit("follow");
}

fn assert_only_work_ran(game: &Game) {
    game.resource::<Diary>().assert_one_by_one(&["work"]);
}

fn assert_all_ran(game: &Game) {
    game.resource::<Diary>().assert_one_by_one(&["work", "work", "follow"]);
    assert_eq!(game.query_ref::<&Loot>().count(), 1);
}

#[test]
fn a_panic_on_the_calling_thread_waits_for_systems_under_way() {
    schedule! { struct Frame for Game { explode, work, follow.after(explode, work) } }
    panic_and_recover::<Frame>(assert_only_work_ran, assert_all_ran);
}

#[test]
fn a_panic_on_another_thread_reaches_the_caller() {
    schedule! { struct Frame for Game { work, explode, follow.after(explode, work) } }
    panic_and_recover::<Frame>(assert_only_work_ran, assert_all_ran);
}

#[test]
fn two_panics_at_once_reach_the_caller_as_one() {
    schedule! { struct Frame for Game { explode, explode } }
    panic_and_recover::<Frame>(
        |game| assert_eq!(game.resource::<Meeting>().held(), 1),
        |game| assert_eq!(game.resource::<Meeting>().held(), 2),
    );
}

#[test]
fn a_panic_wakes_a_caller_that_waits_to_run_a_pinned_system() {
    fn greet(_: RunContext<u32>, meeting: Res<Meeting>) {
        meeting.attend();
    }
    fn explode_later(meeting: Res<Meeting>, diary: Res<Diary>) {
        meeting.attend();
        diary.visit("explode");
        panic!("late");
    }
    fn count(mut runs: RunContext<u32>) {
        *runs += 1;
    }
    schedule! { struct Frame for Game with u32 { greet, explode_later, count.after(explode_later) } }
    with_several_threads(|| {
        let mut runs = 0;
        let message = panic_message(|| Frame::new().run_parallel_with(&mut Game::new(), &mut runs));
        assert_eq!((message.as_str(), runs), ("late", 0));
    });
}

fn reward(
    (entity, number): (Entity, &Number),
    (armed, ledger): (&Armed, &Ledger),
    commands: &mut ParCommands<Game>,
    seen: &mut EventWriter<Seen>,
) {
    commands.insert(entity, Loot(ledger.token(number.0)));
    seen.send(Seen(number.0));
    assert!(!armed.0 || number.0 != 300, "armed");
}

fn assert_no_events(game: &Game) {
    assert_eq!(game.events::<Seen>().len(), 0);
}

fn assert_each_rewarded_once(game: &Game) {
    assert!(game.events::<Seen>().map(|seen| seen.0).eq(0..ENTITIES));
    assert_eq!(game.query_ref::<&Loot>().count(), ENTITIES as usize);
}

#[test]
fn a_parallel_system_that_panics_leaves_nothing_for_the_next_frame() {
    fn each(
        item: (Entity, &Number),
        (armed, ledger): (Res<Armed>, Res<Ledger>),
        mut commands: ParCommands<Game>,
        mut seen: EventWriter<Seen>,
    ) {
        reward(item, (&armed, &ledger), &mut commands, &mut seen);
    }
    schedule! { struct Frame for Game { each.parallel(threshold = 0) } }
    panic_and_recover::<Frame>(assert_no_events, assert_each_rewarded_once);
}

#[test]
fn a_parallel_loop_that_panics_leaves_nothing_for_the_next_frame() {
    fn all(
        mut numbers: Query<(Entity, &Number)>,
        (armed, ledger): (Res<Armed>, Res<Ledger>),
        mut commands: Commands<Game>,
        mut seen: EventWriter<Seen>,
    ) {
        let outputs = (&mut commands, &mut seen);
        numbers.par().threshold(0).for_each_with(outputs, |item, (commands, seen)| {
            reward(item, (&armed, &ledger), commands, seen);
        });
    }
    schedule! { struct Frame for Game { all } }
    panic_and_recover::<Frame>(assert_no_events, assert_each_rewarded_once);
}

#[test]
fn a_condition_that_panics_while_it_is_skipped_does_not_hold_up_the_caller() {
    static MEETING: LazyLock<Meeting> = LazyLock::new(Meeting::default);
    fn never() -> bool {
        false
    }
    fn explosive() -> fn(RecentEvents<Seen>) -> bool {
        MEETING.attend();
        panic!("armed")
    }
    fn idle() {}
    fn meet(_: RunContext<()>) {
        MEETING.attend();
    }
    // The context keeps these two on the caller, where the second waits for the condition.
    fn follow(_: RunContext<()>, _: EventWriter<Seen>) {}
    schedule! { struct Frame for Game with () { meet, idle.run_if(never).run_if(explosive()), follow } }

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        sender.send(in_pool(2, || panic_message(|| Frame::new().run_parallel(&mut Game::new()))))
    });
    assert_eq!(receiver.recv_timeout(Duration::from_secs(30)).unwrap(), "armed");
}
