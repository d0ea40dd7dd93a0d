//! Types that must stay on their thread, and what they make of a world.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use ecs::prelude::*;

#[derive(Component)]
struct Holds<T>(T);

/// The inherent constants apply where their bounds hold, and those of `Neither` elsewhere.
struct Probe<T>(PhantomData<T>);

trait Neither {
    const SEND: bool = false;
    const SYNC: bool = false;
}

impl<T> Neither for Probe<T> {}

impl<T: Send> Probe<T> {
    const SEND: bool = true;
}

impl<T: Sync> Probe<T> {
    const SYNC: bool = true;
}

macro_rules! send_and_sync {
    ($type:ty) => {
        (Probe::<$type>::SEND, Probe::<$type>::SYNC)
    };
}

/// Checks that a world is as thread-safe as a type, wherever that is listed.
macro_rules! assert_worlds_follow {
    ($type:ty, $expected:expr) => {{
        #[derive(Component)]
        struct Member(PhantomData<$type>);
        group! { struct Library { components: [Member] } }
        world! { struct InComponent { components: [Holds<$type>] } }
        world! { struct InResource { resources: [Option<$type>] } }
        world! { struct InEvent { events: [$type] } }
        world! { struct InGroup { groups: [Library] } }

        assert_eq!(send_and_sync!(InComponent), $expected);
        assert_eq!(send_and_sync!(InResource), $expected);
        assert_eq!(send_and_sync!(InEvent), $expected);
        assert_eq!(send_and_sync!(InGroup), $expected);
        assert_eq!(send_and_sync!(EntityBuilder<InComponent>), $expected);
    }};
}

#[test]
fn a_world_is_send_and_sync_exactly_if_its_contents_are() {
    assert_worlds_follow!(u32, (true, true));
    assert_worlds_follow!(Cell<u32>, (true, false));
    assert_worlds_follow!(std::sync::MutexGuard<'static, u32>, (false, true));
    assert_worlds_follow!(Rc<u32>, (false, false));
}

#[test]
fn components_resources_and_events_need_not_be_send() {
    type Counter = Rc<Cell<u32>>;
    world! { struct Game { components: [Holds<Counter>], resources: [Counter], events: [Counter] } }
    fn share(counter: Res<Counter>, mut commands: Commands<Game>, mut out: EventWriter<Counter>) {
        commands.spawn(Holds(Rc::clone(&counter)));
        out.send(Rc::clone(&counter));
    }
    fn count(held: &Holds<Counter>, mut events: EventReader<Counter>) {
        held.0.set(events.read().count() as u32);
    }
    schedule! { struct Frame for Game { share, flush, count } }

    let mut game = Game::new();
    let counter = Rc::clone(game.resource::<Counter>());
    Frame::new().run(&mut game);
    assert_eq!((counter.get(), Rc::strong_count(&counter)), (1, 4));
    drop(game);
    assert_eq!(Rc::strong_count(&counter), 1);
}

#[test]
fn a_world_and_its_schedule_move_to_another_thread() {
    world! { struct Game { components: [Holds<u32>] } }
    fn add(held: &mut Holds<u32>, runs: Local<Cell<u32>>) {
        runs.set(runs.get() + 1);
        held.0 += runs.get();
    }
    schedule! { struct Frame for Game { add } }

    let (mut game, mut frame) = (Game::new(), Frame::new());
    let entity = game.spawn(Holds(0_u32));
    frame.run(&mut game);
    let worker = std::thread::spawn(move || {
        frame.run(&mut game);
        game
    });
    assert_eq!(worker.join().unwrap().get::<Holds<u32>>(entity).unwrap().0, 3);
}
