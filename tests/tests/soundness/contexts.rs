//! Every way of running a schedule gives its systems the context that the caller lent.

use std::any::type_name;
use std::fmt::{Display, Write};

use ecs::prelude::*;

#[derive(Component)]
struct Thing;
#[derive(Default)]
struct Seen(Vec<&'static str>);

world! { struct Game { components: [Thing], resources: [Seen] } }

#[test]
fn a_system_that_is_generic_over_its_context_sees_the_real_one() {
    fn look<T: ?Sized>(_: RunContext<T>, mut seen: ResMut<Seen>) {
        seen.0.push(type_name::<T>());
    }
    fn look_at_each<T: ?Sized>(_: &Thing, context: RunContext<T>, seen: ResMut<Seen>) {
        look(context, seen);
    }
    fn idle(_: &Thing) {}
    systems! { struct Set for W where Seen: ecs::ResourceIn<W> { look } }
    schedule! { struct Frame for Game { look, Set, fuse { idle, look_at_each } } }

    let (mut game, mut frame, bytes) = (Game::new(), Frame::new(), &mut [1_u8, 2][..]);
    game.spawn(Thing);
    frame.run_with(&mut game, bytes);
    frame.run_parallel_with(&mut game, bytes);
    while frame.step_with(&mut game, bytes).unwrap().is_some() {}
    frame.set_timed(true);
    frame.run_with(&mut game, bytes);
    assert_eq!(std::mem::take(&mut game.resource_mut::<Seen>().0), ["[u8]"; 12]);

    frame.step_with(&mut game, bytes).unwrap();
    frame.run_with(&mut game, &mut 0_i32);
    assert_eq!(game.resource::<Seen>().0, ["[u8]", "i32", "i32"]);
}

#[test]
fn a_dyn_context_may_borrow_where_it_says_so() {
    fn write(mut out: RunContext<dyn Write>) {
        out.write_str("a").unwrap();
    }
    fn label<'a>(mut ui: RunContext<(Box<dyn Display + 'a>, &'a str)>) {
        ui.0 = Box::new(ui.1);
    }
    schedule! { struct Plain for Game with dyn Write { write } }
    systems! { struct Labels for W with (Box<dyn Display + '_>, &'_ str) { label } }
    schedule! { struct Short for Game with (Box<dyn Display + '_>, &'_ str) { Labels } }

    let (mut game, mut text) = (Game::new(), String::new());
    Plain::new().run_with(&mut game, &mut text as &mut dyn Write);
    let mut ui = (Box::new(0) as Box<dyn Display>, text.as_str());
    Short::new().run_with(&mut game, &mut ui);
    assert_eq!(ui.0.to_string(), "a");
}
