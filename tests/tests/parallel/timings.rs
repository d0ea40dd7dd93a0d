//! The time that a schedule reports for each system. A sleep gives a lower bound on any machine.

use std::thread;
use std::time::Duration;

use ecs::prelude::*;

use crate::threads::in_pool;

const NAP: Duration = Duration::from_millis(2);

struct Tired(bool);

world! { struct Game { resources: [Tired = Tired(true)] } }

fn nap() {
    thread::sleep(NAP);
}

fn doze(_: Entity) {
    thread::sleep(NAP);
}

fn tired(tired: Res<Tired>) -> bool {
    tired.0
}

schedule! { struct Inner for Game { nap } }
schedule! { struct Frame for Game { Inner, flush, fuse { doze, doze }, nap.run_if(tired) } }

fn times(frame: &Frame) -> [Duration; 4] {
    frame.timings().map(|(_, time)| time).collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn systems_conditions_and_fuses_are_listed_in_written_order() {
    let names: Vec<_> = Frame::new().timings().map(|(name, _)| name).collect();
    assert_eq!(names, ["nap", "fuse { doze, doze }", "tired", "nap"]);
}

#[test]
fn each_kind_of_run_is_timed_once_that_is_asked_for() {
    for run in [Frame::run, Frame::run_parallel] {
        in_pool(2, || {
            let (mut game, mut frame) = (Game::new(), Frame::new());
            game.spawn(());
            run(&mut frame, &mut game);
            assert_eq!(times(&frame), [Duration::ZERO; 4]);

            frame.set_timed(true);
            run(&mut frame, &mut game);
            let [first, fused, _, last] = times(&frame);
            assert!(first >= NAP && fused >= 2 * NAP && last >= NAP);

            game.resource_mut::<Tired>().0 = false;
            run(&mut frame, &mut game);
            let [first, _, _, skipped] = times(&frame);
            assert!(first >= NAP && skipped.is_zero());
        });
    }
}
