//! What may not change threads stays on the one that called `run_parallel`.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use ecs::prelude::*;

use crate::threads::{Meeting, with_several_threads};

#[derive(Component, Default)]
struct NotSend(PhantomData<Rc<()>>);

#[derive(Component, Default)]
struct NotSync(PhantomData<Cell<()>>);

#[derive(Default)]
struct Threads(Mutex<Vec<ThreadId>>);

world! {
    struct Game {
        components: [NotSend, NotSync],
        resources: [NotSend, NotSync, Threads, Meeting],
        events: [NotSend],
    }
}

fn roam(meeting: Res<Meeting>) {
    meeting.attend();
}

/// Keeps its thread busy for longer than the caller, so that it is the one to find what follows.
fn linger() {
    thread::sleep(std::time::Duration::from_millis(2));
}

/// A test for each parameter that pins its system. Left alone, the caller would take the first
/// step, and so leave the second to another thread.
macro_rules! pinned {
    ($($test:ident: $parameter:ty;)*) => {$(
        #[test]
        fn $test() {
            fn meet(_: $parameter, meeting: Res<Meeting>, threads: Res<Threads>) {
                meeting.attend();
                threads.0.lock().unwrap().push(thread::current().id());
            }
            fn follow(_: $parameter, threads: Res<Threads>) {
                threads.0.lock().unwrap().push(thread::current().id());
            }
            schedule! {
                struct Frame for Game with u32 { roam, meet, linger.after(roam), follow.after(linger) }
            }
            with_several_threads(|| {
                let mut game = Game::new();
                game.spawn((NotSend::default(), NotSync::default()));
                Frame::new().run_parallel_with(&mut game, &mut 0);
                let threads = game.resource::<Threads>().0.lock().unwrap();
                assert_eq!(*threads, [thread::current().id(); 2]);
            });
        }
    )*};
}

pinned! {
    a_component_that_is_not_send_pins: &mut NotSend;
    a_component_that_is_not_sync_pins: Query<Option<&NotSync>>;
    a_view_of_such_a_component_pins: ViewMut<NotSend>;
    a_resource_that_is_not_send_pins: ResMut<NotSend>;
    a_resource_that_is_not_sync_pins: Res<NotSync>;
    sending_such_an_event_pins: EventWriter<NotSend>;
    reading_such_an_event_pins: EventReader<NotSend>;
    commands_that_could_carry_such_a_component_pin: Commands<Game>;
    commands_without_ids_pin_too: ParCommands<Game>;
    a_context_pins: RunContext<u32>;
}

#[test]
fn a_pinned_member_pins_its_fuse() {
    fn free(_: Entity) {}
    fn bound(_: &NotSend, meeting: Res<Meeting>, threads: Res<Threads>) {
        meeting.attend();
        threads.0.lock().unwrap().push(thread::current().id());
    }
    schedule! { struct Frame for Game { roam, fuse { free, bound } } }
    with_several_threads(|| {
        let mut game = Game::new();
        game.spawn(NotSend::default());
        Frame::new().run_parallel(&mut game);
        assert_eq!(*game.resource::<Threads>().0.lock().unwrap(), [thread::current().id()]);
    });
}

#[test]
fn a_presence_filter_does_not_pin() {
    fn count(_: With<NotSend>, meeting: Res<Meeting>) {
        meeting.attend();
    }
    schedule! { struct Frame for Game { count, count } }
    with_several_threads(|| {
        let mut game = Game::new();
        game.spawn(NotSend::default());
        Frame::new().run_parallel(&mut game);
        assert_eq!(game.resource::<Meeting>().held(), 1);
    });
}

#[test]
fn systems_with_a_context_keep_their_written_order() {
    fn write<const LETTER: char>(mut text: RunContext<String>) {
        text.push(LETTER);
    }
    schedule! {
        struct Frame for Game with String { linger, write::<'a'>.after(linger), write::<'b'> }
    }
    with_several_threads(|| {
        let mut text = String::new();
        Frame::new().run_parallel_with(&mut Game::new(), &mut text);
        assert_eq!(text, "ab");
    });
}
