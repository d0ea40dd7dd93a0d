//! Declarations inside a function body.

use ecs::Includes;
use ecs::prelude::*;

#[test]
fn everything_can_be_local_to_a_function() {
    #[derive(Component, Default)]
    struct Health(u32);
    #[derive(Component)]
    #[component(soa, requires(Health))]
    struct Body {
        mass: u32,
    }
    #[derive(Bundle)]
    struct Rock(Body);
    #[derive(QueryData)]
    struct Patient<'w>(&'w mut Health, BodyRef<'w>);
    #[derive(SystemParam)]
    struct Ward<'w>(Query<'w, Patient<'w>>);

    fn heal(mut ward: Ward<'_>) {
        ward.0.for_each(|Patient(health, body)| health.0 += body.mass);
    }

    group! { struct Life { components: [Health, Body] } }
    systems! { struct Care for W where W: Includes<Life> { heal } }
    world! { struct Game { groups: [Life] } }
    schedule! { struct Frame for Game { Care } }

    let mut game = Game::new();
    let rock = game.spawn(Rock(Body { mass: 3 }));
    Frame::new().run(&mut game);
    assert_eq!(game.get::<Health>(rock).unwrap().0, 3);
}

#[test]
fn empty_declarations_run() {
    #[derive(Bundle)]
    struct Nothing;
    #[derive(QueryData)]
    struct Anything {}
    #[derive(SystemParam)]
    struct Idle;

    group! { struct Bare {} }
    systems! { struct Still for W {} }
    world! { struct Game { components: [], groups: [Bare] } }
    schedule! { struct Frame for Game { Still, {}, fuse {}, #[cfg(any())] { absent } } }

    let mut game = Game::new();
    game.spawn(Nothing);
    Frame::new().run(&mut game);
    assert!(game.run(|_: Idle, all: Query<'_, Anything>| all.count() == 1));
}
