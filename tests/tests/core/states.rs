//! States: the order of exits and entries, scoped entities, and states within states.

use std::mem::take;

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::state::{DespawnOnExit, State, in_state, on_enter, on_exit};
use ecs_tests::{Run, panic_message};
use serde::{Deserialize, Serialize};

#[derive(Data, Rollback, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
enum Screen {
    #[default]
    Menu,
    Loading,
    Level(u8),
}

#[derive(Data, Rollback, Serialize, Deserialize, Clone, Debug, PartialEq)]
enum Pace {
    Running,
    Paused,
}

#[derive(Default)]
struct Log(Vec<String>);

world! {
    #[rollback]
    struct Game {
        components: [ChildOf],
        states: [#[within(Screen::Level(_))] Pace = Pace::Running, Screen],
        resources: [#[rollback(skip)] Log],
    }
}

/// Notes a letter, and how many entities there are.
fn say<const WORD: char>(all: Query<Entity>, mut log: ResMut<Log>) {
    log.0.push(format!("{WORD}{}", all.count()));
}

fn build(mut commands: Commands<Game>) {
    let house = commands.spawn(DespawnOnExit(Screen::Level(1)));
    commands.spawn(ChildOf(house));
}

fn finish_loading(mut screen: ResMut<State<Screen>>) {
    screen.set(Screen::Level(1));
}

schedule! {
    #[rollback]
    struct Frame for Game {
        transitions {
            say::<'M'>.run_if(on_enter(Screen::Menu)),
            say::<'m'>.run_if(on_exit(Screen::Menu)),
            finish_loading.run_if(on_enter(Screen::Loading)),
            { say::<'L'>, build }.run_if(on_enter(Screen::Level(1))),
            say::<'l'>.run_if(on_exit(Screen::Level(1))),
            say::<'R'>.run_if(on_enter(Pace::Running)),
            say::<'r'>.run_if(on_exit(Pace::Running)),
            say::<'P'>.run_if(on_enter(Pace::Paused)),
            say::<'p'>.run_if(on_exit(Pace::Paused)),
        },
        say::<'.'>.run_if(in_state(Pace::Running)),
    }
}

fn go<S: ecs::state::StateIn<Game>>(game: &mut Game, value: S)
where
    State<S>: ecs::ResourceIn<Game>,
{
    game.resource_mut::<State<S>>().set(value);
}

fn story(run: Run, game: &mut Game, frame: &mut Frame) -> String {
    run.frame(frame, game);
    take(&mut game.resource_mut::<Log>().0).join(" ")
}

#[test]
fn inner_states_are_left_first_and_entered_last() {
    for run in Run::ALL {
        let (game, frame) = (&mut Game::new(), &mut Frame::new());
        assert_eq!(story(run, game, frame), "M0");
        assert_eq!(
            (story(run, game, frame), game.resource::<State<Pace>>().get()),
            (String::new(), None)
        );

        go(game, Screen::Loading);
        assert_eq!(story(run, game, frame), "m0 L0 R2 .2", "{run:?}");
        go(game, Pace::Paused);
        assert_eq!(story(run, game, frame), "r2 P2");
        assert_eq!(story(run, game, frame), "");

        go(game, Screen::Level(1));
        assert_eq!(
            story(run, game, frame),
            "p2 l2 L0 R2 .2",
            "a level that starts over is not paused"
        );
        go(game, Screen::Menu);
        go(game, Pace::Paused);
        assert_eq!(story(run, game, frame), "r2 l2 M0");
        go(game, Screen::Level(2));
        assert_eq!(story(run, game, frame), "m0 R0 .0", "the request went with the level");
    }
}

#[test]
fn disabled_entities_go_with_their_state_and_others_stay() {
    let (game, frame) = (&mut Game::new(), &mut Frame::new());
    let [button, later] =
        [Screen::Menu, Screen::Level(2)].map(|scope| game.spawn(DespawnOnExit(scope)));
    game.disable(button).unwrap();
    go(game, Screen::Level(2));
    frame.run(game);
    assert_eq!([button, later].map(|entity| game.contains(entity)), [false, true]);
}

#[test]
fn a_restore_repeats_a_transition_exactly() {
    let (game, frame, before) = (&mut Game::new(), &mut Frame::new(), &mut Snapshot::new());
    story(Run::Plain, game, frame);
    go(game, Screen::Loading);
    game.snapshot(frame, before).unwrap();
    let first = (story(Run::Plain, game, frame), game.checksum(frame));
    for run in Run::ALL {
        go(game, Pace::Paused);
        story(run, game, frame);
        game.restore(frame, before).unwrap();
        assert_eq!((story(run, game, frame), game.checksum(frame)), first);
    }
}

#[test]
fn a_load_enters_nothing_again_and_keeps_requests_and_scopes() {
    for format in [Format::Json, Format::Ron, Format::Postcard] {
        let (game, frame) = (&mut Game::new(), &mut Frame::new());
        go(game, Screen::Level(1));
        story(Run::Plain, game, frame);
        go(game, Pace::Paused);
        let bytes = Save::of(game).to_vec(format).unwrap();

        let (game, frame) = (&mut Game::new(), &mut Frame::new());
        Load::bytes(&bytes).replace(game).unwrap();
        assert_eq!(story(Run::Plain, game, frame), "r2 P2");
        go(game, Screen::Menu);
        assert_eq!(story(Run::Plain, game, frame), "p2 l2 M0");
    }
}

#[test]
fn a_resource_can_become_a_state() {
    world! { struct Old { resources: [#[data] Screen = Screen::Level(2)] } }
    for format in [Format::Json, Format::Ron, Format::Postcard] {
        let (game, frame) = (&mut Game::new(), &mut Frame::new());
        Load::bytes(&Save::of(&Old::new()).to_vec(format).unwrap()).replace(game).unwrap();
        assert_eq!(story(Run::Plain, game, frame), "R0 .0");
        assert!(game.resource::<State<Screen>>().is(&Screen::Level(2)));
    }
}

#[test]
fn endless_changes_are_stopped() {
    schedule! {
        struct Restless for Game { transitions { finish_loading.run_if(on_enter(Screen::Level(1))) } }
    }
    let mut game = Game::new();
    go(&mut game, Screen::Level(1));
    let message = panic_message(|| Restless::new().run(&mut game));
    assert!(message.contains("Screen") && message.contains("keeps changing"), "{message}");
}

#[test]
fn a_library_brings_its_own() {
    mod weather {
        use super::*;

        #[derive(Clone, PartialEq, Default)]
        pub enum Sky {
            #[default]
            Clear,
            Storm,
        }

        group! { pub struct Weather { states: [Sky] } }

        fn rain<W: ecs::Includes<Weather>>(mut commands: Commands<W>) {
            commands.spawn(DespawnOnExit(Sky::Storm));
        }

        systems! {
            pub struct Turning for W where W: ecs::Includes<Weather> { rain::<W>.run_if(on_enter(Sky::Storm)) }
        }
    }

    world! { struct Land { states: [Screen], groups: [weather::Weather] } }
    schedule! { struct Day for Land { transitions { weather::Turning } } }

    let (mut land, mut day) = (Land::new(), Day::new());
    for (sky, drops) in
        [(weather::Sky::Storm, 1), (weather::Sky::Storm, 1), (weather::Sky::Clear, 0)]
    {
        land.resource_mut::<State<weather::Sky>>().set(sky);
        day.run(&mut land);
        assert_eq!(land.len(), drops);
    }
}

#[test]
fn an_entry_is_not_heard_of_later() {
    fn is_crowded(all: Query<Entity>) -> bool {
        all.count() > 0
    }
    schedule! {
        struct Late for Game {
            transitions { say::<'L'>.run_if(is_crowded && on_enter(Screen::Level(1))) },
            say::<'!'>.run_if(on_exit(Screen::Menu) || on_enter(Screen::Level(1))),
        }
    }
    for run in Run::ALL {
        let (game, late) = (&mut Game::new(), &mut Late::new());
        go(game, Screen::Level(1));
        (0..2).for_each(|_| run.frame(late, game));
        game.spawn(());
        go(game, Pace::Paused);
        run.frame(late, game);
        go(game, Pace::Running);
        assert_eq!(
            story(run, game, &mut Frame::new()),
            "!0 p1 R1 .1",
            "a new schedule builds no level"
        );
    }
}

#[test]
fn a_slower_schedule_hears_of_every_change() {
    schedule! { struct Draw for Game { say::<'!'>.run_if(on_exit(Screen::Menu)) } }
    let (game, frame, draw) = (&mut Game::new(), &mut Frame::new(), &mut Draw::new());
    draw.run(game);
    for level in 2..5 {
        go(game, Screen::Level(level));
        story(Run::Plain, game, frame);
    }
    (0..2).for_each(|_| draw.run(game));
    assert_eq!(game.resource::<Log>().0, ["!0"]);
}

#[test]
fn a_request_to_a_state_that_does_not_exist_lapses() {
    let (game, frame) = (&mut Game::new(), &mut Frame::new());
    go(game, Pace::Paused);
    story(Run::Plain, game, frame);
    go(game, Screen::Level(2));
    assert_eq!(story(Run::Plain, game, frame), "m0 R0 .0");
}

#[test]
fn an_exit_goes_on_after_a_failure() {
    fn fail() -> Result<(), std::fmt::Error> {
        Err(std::fmt::Error)
    }
    schedule! {
        struct Fragile for Game {
            transitions { fail.run_if(on_exit(Screen::Menu)), say::<'m'>.run_if(on_exit(Screen::Menu)) },
        }
    }
    let (game, fragile) = (&mut Game::new(), &mut Fragile::new());
    go(game, Screen::Level(2));
    assert_eq!([(); 3].map(|()| fragile.run(game).is_ok()), [false, true, true]);
    assert!(
        game.resource::<Log>().0 == ["m0"] && game.resource::<State<Pace>>().is(&Pace::Running)
    );
}
