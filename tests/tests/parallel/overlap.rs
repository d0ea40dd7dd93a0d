//! Which systems run side by side, and which never do.

use ecs::prelude::*;

use crate::threads::{Diary, Meeting, with_several_threads};

#[derive(Component)]
#[component(track)]
struct Health;

#[derive(Component)]
struct Mana;

#[derive(Default)]
struct Score;

struct Hit;

world! {
    struct Game {
        components: [Health, Mana],
        resources: [Score, Diary, Meeting],
        events: [Hit],
    }
}

fn play(run: impl Fn(&mut Game) + Sync, check: impl Fn(&Game) + Sync) {
    with_several_threads(|| {
        let mut game = Game::new();
        game.spawn((Health, Mana));
        run(&mut game);
        check(&game);
    });
}

/// A test for each pair of parameters, whose systems must run at the same time.
macro_rules! independent {
    ($($test:ident: $first:ty, $second:ty;)*) => {$(
        #[test]
        fn $test() {
            fn first(_: $first, meeting: Res<Meeting>) {
                meeting.attend();
            }
            fn second(_: $second, meeting: Res<Meeting>) {
                meeting.attend();
            }
            schedule! { struct Frame for Game { first, second } }
            play(
                |game| Frame::new().run_parallel(game),
                |game| assert_eq!(game.resource::<Meeting>().held(), 1),
            );
        }
    )*};
}

independent! {
    readers_of_a_component_overlap: &Health, Query<&Health>;
    writers_of_different_components_overlap: &mut Health, Query<&mut Mana>;
    a_writer_and_a_presence_filter_overlap: &mut Health, With<Health>;
    views_of_different_components_overlap: ViewMut<Health>, ViewMut<Mana>;
    readers_of_a_resource_overlap: Res<Score>, Res<Score>;
    readers_of_an_event_overlap: EventReader<Hit>, EventReader<Hit>;
    commands_without_ids_overlap: ParCommands<Game>, ParCommands<Game>;
    commands_with_and_without_ids_overlap: Commands<Game>, ParCommands<Game>;
    commands_and_queries_overlap: Commands<Game>, Query<(Entity, &mut Health)>;
}

/// A test for each pair of parameters, whose systems must run one by one, whichever is first.
macro_rules! conflicting {
    ($($test:ident: $one:ty, $other:ty;)*) => {$(
        #[test]
        fn $test() {
            fn one(_: $one, diary: Res<Diary>) {
                diary.visit("one");
            }
            fn other(_: $other, diary: Res<Diary>) {
                diary.visit("other");
            }
            schedule! { struct Frame for Game { one, other, one } }
            play(
                |game| Frame::new().run_parallel(game),
                |game| game.resource::<Diary>().assert_one_by_one(&["one", "other", "one"]),
            );
        }
    )*};
}

conflicting! {
    writers_of_a_component_take_turns: &mut Health, Mut<Health>;
    a_writer_and_a_reader_take_turns: &mut Health, Query<&Health>;
    a_writer_and_an_optional_reader_take_turns: &mut Health, Query<Option<&Health>>;
    a_writer_and_a_change_filter_take_turns: &mut Health, Query<(), Or<(Changed<Health>,)>>;
    writers_that_share_only_marks_take_turns:
        Query<&mut Health, With<Mana>>, Query<&mut Health, Without<Mana>>;
    a_view_and_a_reader_take_turns: ViewMut<Health>, &Health;
    a_view_and_a_presence_filter_take_turns: ViewMut<Health>, Query<(), Without<Health>>;
    a_view_and_a_reader_of_removals_take_turns: ViewMut<Health>, RemovedComponents<Health>;
    a_writer_and_a_reader_of_a_resource_take_turns: ResMut<Score>, Res<Score>;
    senders_take_turns: EventWriter<Hit>, EventWriter<Hit>;
    a_sender_and_a_reader_take_turns: EventWriter<Hit>, EventReader<Hit>;
    commands_with_ids_take_turns: Commands<Game>, Commands<Game>;
}

fn heal(_: &mut Health, meeting: Res<Meeting>) {
    meeting.attend();
}

fn recharge(_: &mut Mana, meeting: Res<Meeting>) {
    meeting.attend();
}

fn touch<T: Component>(_: &mut T) {}

/// The last of one chain meets the first of the other, which stages in lockstep could not do.
#[test]
fn a_chain_does_not_wait_for_another() {
    schedule! {
        struct Frame for Game {
            touch::<Health>, recharge, touch::<Health>, touch::<Mana>, heal, recharge, heal,
        }
    }
    play(
        |game| Frame::new().run_parallel(game),
        |game| assert_eq!(game.resource::<Meeting>().held(), 2),
    );
}

#[test]
fn systems_overlap_across_nesting_conditions_and_fusion() {
    fn always() -> bool {
        true
    }
    schedule! { struct Inner for Game { { heal }.run_if(always) } }
    schedule! { struct Frame for Game { Inner, fuse { recharge, touch::<Mana> }, flush, heal, recharge } }
    play(
        |game| Frame::new().run_parallel(game),
        |game| assert_eq!(game.resource::<Meeting>().held(), 2),
    );
}

fn early(diary: Res<Diary>) {
    diary.visit("early");
}

fn late(diary: Res<Diary>) {
    diary.visit("late");
}

fn early_for_each(_: &Health, diary: Res<Diary>) {
    diary.visit("early");
}

fn early_verdict(diary: Res<Diary>) -> bool {
    diary.visit("early");
    true
}

fn idle(_: Exclusive<Game>) {}

schedule! { struct Prelude for Game { touch::<Mana>, early } }

/// A test for each list of steps in which `late` must wait, although no types conflict.
macro_rules! ordered {
    ($($test:ident { $($steps:tt)* })*) => {$(
        #[test]
        fn $test() {
            schedule! { struct Frame for Game { $($steps)* } }
            play(
                |game| Frame::new().run_parallel(game),
                |game| game.resource::<Diary>().assert_one_by_one(&["early", "late"]),
            );
        }
    )*};
}

ordered! {
    after_waits_for_a_system { early, late.after(early) }
    after_waits_for_each_name { touch::<Mana>, early, late.after(touch::<Mana>, early) }
    after_waits_for_all_of_a_nested_schedule { Prelude, late.after(Prelude) }
    after_waits_for_a_fused_system { fuse { touch::<Mana>, early_for_each }, late.after(early_for_each) }
    after_holds_back_a_whole_block { early, { touch::<Mana>, late }.after(early) }
    a_step_waits_for_its_condition { late.run_if(early_verdict) }
    nothing_crosses_a_flush { early, flush, late }
    nothing_crosses_an_exclusive_system { early, idle, late }
}

#[test]
fn nothing_after_a_failing_system_runs() {
    fn fail(diary: Res<Diary>) -> Result<(), &'static str> {
        diary.visit("fail");
        Err("out of luck")
    }
    schedule! { struct Frame for Game { fail, late, flush, late } }
    play(
        |game| assert_eq!(Frame::new().run_parallel(game).unwrap_err().system, "fail"),
        |game| game.resource::<Diary>().assert_one_by_one(&["fail"]),
    );
}
