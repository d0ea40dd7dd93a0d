//! A `dyn` that is `'static` where the user wrote it is so wherever a macro repeats it.

use std::fmt::Display;

use ecs::prelude::*;

trait Borrows { type Text; }
impl<'a> Borrows for dyn Display + 'a { type Text = &'a str; }

#[derive(Component)]
#[component(soa)]
struct Sign { text: <dyn Display as Borrows>::Text }

world! { struct Game { components: [Name, Sign] } }

fn label<'a>(mut ui: RunContext<(Box<dyn Display + 'a>, &'a str)>) {
    ui.0 = Box::new(ui.1);
}

fn label_each<'a>(_: &Name, ui: RunContext<(Box<dyn Display + 'a>, &'a str)>) {
    label(ui);
}

// expect: lifetime may not live long enough
schedule! { struct Direct for Game with (Box<dyn Display>, &'_ str) { label } }
// expect: lifetime may not live long enough
schedule! { struct Fused for Game with (Box<dyn Display>, &'_ str) { fuse { label_each } } }
// expect: lifetime may not live long enough
systems! { struct Set for W with (Box<dyn Display>, &'_ str) { label } }

systems! { struct Honest for W with (Box<dyn Display + '_>, &'_ str) { label } }
// expect: lifetime may not live long enough
schedule! { struct Nested for Game with (Box<dyn Display>, &'_ str) { Honest } }

fn paint<'w>(sign: SignMut<'w>, text: &'w str) {
    // expect: lifetime may not live long enough
    *sign.text = text;
}

fn main() {}
