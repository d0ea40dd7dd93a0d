//! Declarations that could mislead generated code: inherent items with the names of the library's
//! hidden ones, and fields that `#[cfg]` takes away.

#![expect(dead_code, reason = "the namesakes exist to be in the way")]

use ecs::prelude::*;
use ecs::rollback::Bitwise;

#[derive(Component, Rollback)]
struct Label(String);

#[derive(Component, Rollback)]
#[component(soa)]
struct Body {
    #[cfg(any())]
    absent: [u64; 9],
    spin: u8,
    #[cfg(test)]
    mass: u64,
}

#[derive(Bundle)]
struct Rock(#[cfg(any())] Absent, Body, Label);

#[derive(QueryData)]
struct Falling<'w>(#[cfg(any())] &'w Absent, BodyMut<'w>, &'w Label);

#[derive(SystemParam)]
struct Sky<'w>(#[cfg(any())] Res<'w, Absent>, Query<'w, Falling<'w>>);

#[derive(Rollback)]
struct Sign(#[cfg(any())] u8, Label);

group! { struct Stones { components: [#[cfg(any())] Absent, Label] } }
world! { struct Game { components: [#[cfg(any())] Absent, Body], groups: [Stones] } }

fn fall(Sky(mut all): Sky<'_>) {
    all.for_each(|Falling(body, label)| *body.mass += label.0.len() as u64);
}

systems! { struct Gravity for W where Body: In<W>, Label: In<W> { #[cfg(any())] absent, fall } }
schedule! { struct Frame for Game { #[cfg(any())] absent, Gravity } }

macro_rules! namesakes {
    ($($owner:ty),*) => {$(
        impl $owner {
            const INDEX: usize = 99;
            const FIRST_COMPONENT: usize = 99;
            const BITWISE: Bitwise<u8> = Bitwise::YES;
            const ACCESS: () = ();
            const FORM: () = ();
            const INFO: () = ();
            const STEPS: () = ();
            const NODES: () = ();
            const SHARED: () = ();
            const COMPONENTS: () = ();

            const fn kind(&self) -> &Self { self }
            const fn unpack() {}
            const fn item() {}
            const fn fetch() {}
            const fn shared() {}
            const fn run_steps() {}
            const fn duplicate() {}
        }
    )*};
}

namesakes!(Label, Body, Rock, Falling<'_>, Sky<'_>, Sign, Stones, Game, Gravity, Frame);

#[test]
fn generated_code_follows_the_real_declarations() {
    let mut game = Game::new();
    game.spawn(Rock(Body { spin: 1, mass: 2 }, Label("flint".into())));
    Frame::new().run(&mut game);
    let body = game.query::<BodyRef<'_>>().into_single().unwrap();
    let copy = body;
    assert_eq!((*body.spin, *copy.mass), (1, 7));
    assert_eq!((Game::index_of::<Body>(), Game::index_of::<Label>()), (0, 1));
    assert!(<Body as Rollback>::BITWISE.get() && !<Sign as Rollback>::BITWISE.get());
}
