//! Fixed steps and timers.

use std::time::Duration;

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::time::{FixedTime, Timer, fixed_step};
use ecs_tests::Run;

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[derive(Rollback, Default)]
struct Rings(u32);

world! {
    #[rollback]
    struct Game {
        components: [Timer],
        resources: [Rings, #[data] FixedTime = FixedTime::new(ms(10)).with_max_steps(3)],
    }
}

fn ring(timer: &mut Timer, time: Res<FixedTime>, mut rings: ResMut<Rings>) {
    rings.0 += timer.tick(time.step());
}

schedule! { #[rollback] struct Frame for Game { ring.run_while(fixed_step) } }

fn play(game: &mut Game, run: Run, elapsed: Duration) -> (u32, f32) {
    game.resource_mut::<FixedTime>().advance(elapsed);
    run.frame(&mut Frame::new(), game);
    (std::mem::take(&mut game.resource_mut::<Rings>().0), game.resource::<FixedTime>().fraction())
}

#[test]
fn catching_up_has_a_limit_and_keeps_the_fraction() {
    for run in Run::ALL {
        let mut game = Game::new();
        game.spawn(Timer::repeating(ms(10)));
        let frames = [5, 5, 25, 10_000, 0].map(|elapsed| play(&mut game, run, ms(elapsed)));
        assert_eq!(frames, [(0, 0.5), (1, 0.0), (2, 0.5), (3, 0.5), (0, 0.5)]);
        assert_eq!(play(&mut game, run, Duration::MAX).0, 3);
    }
}

#[test]
fn a_timer_goes_off_once_until_it_is_reset() {
    let mut fuse = Timer::once(ms(30));
    assert_eq!((fuse.tick(ms(15)), fuse.fraction(), fuse.remaining()), (0, 0.5, ms(15)));
    assert_eq!((fuse.tick(ms(100)), fuse.tick(ms(100)), fuse.is_finished()), (1, 0, true));
    fuse.reset();
    assert_eq!((fuse.is_finished(), fuse.tick(ms(30))), (false, 1));
    assert_eq!(
        [Timer::once(ms(0)), Timer::repeating(ms(0))]
            .map(|mut it| [it.tick(ms(0)), it.tick(ms(9))]),
        [[1, 0], [1, 1]]
    );
}

#[test]
fn time_goes_on_after_a_load_or_a_restore() {
    let (mut game, mut snapshot) = (Game::new(), Snapshot::new());
    game.spawn(Timer::once(ms(20)));
    assert_eq!(play(&mut game, Run::Plain, ms(15)), (0, 0.5));
    game.snapshot(&(), &mut snapshot).unwrap();
    for format in [Format::Json, Format::Ron, Format::Postcard] {
        let mut loaded = Game::new();
        Load::bytes(&Save::of(&game).to_vec(format).unwrap()).replace(&mut loaded).unwrap();
        assert_eq!(play(&mut loaded, Run::Plain, ms(5)), (1, 0.0));
        loaded.restore(&mut (), &snapshot).unwrap();
        assert_eq!(play(&mut loaded, Run::Plain, ms(5)), (1, 0.0));
    }
}

#[test]
fn a_pause_drops_its_time_and_keeps_the_fraction() {
    schedule! { struct Paused for Game { Frame.run_if(|| false) } }
    for run in Run::ALL {
        let mut game = Game::new();
        game.spawn(Timer::repeating(ms(10)));
        play(&mut game, run, ms(5));
        game.resource_mut::<FixedTime>().advance(ms(23));
        run.frame(&mut Paused::new(), &mut game);
        assert_eq!(play(&mut game, run, ms(0)), (0, 0.5));
    }
}
