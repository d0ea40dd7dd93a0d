//! Declarations inside a function body.

use ecs::Includes;
use ecs::data::ComponentData;
use ecs::prelude::*;
use ecs::value::Value;
use serde::{Deserialize, Serialize};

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
fn saved_and_rolled_back_types_can_be_local_to_a_generic_function() {
    fn round_trip<T: Into<u32>>(start: T) -> u32 {
        #[derive(
            Component, Data, Rollback, Serialize, Deserialize, Clone, PartialEq, Eq, PartialOrd, Ord,
        )]
        #[component(index)]
        struct Level(u32);
        #[derive(Component, Rollback)]
        #[component(relation, hooks)]
        struct Owner(Entity);

        impl Hooks for Owner {
            type Param<'w> = ();
        }

        world! { #[rollback] struct Game { components: [Level, Owner] } }
        schedule! { #[rollback] struct Frame for Game {} }

        let (mut game, mut frame, mut snapshot) = (Game::new(), Frame::new(), Snapshot::new());
        let hero = game.spawn(Level(start.into()));
        game.snapshot(&frame, &mut snapshot).unwrap();
        ComponentData::named("level").unwrap().set(&mut game, hero, &Value::from(9)).unwrap();
        assert!(game.lookup(&Level(9)).eq([hero]));
        game.restore(&mut frame, &snapshot).unwrap();
        game.get::<Level>(hero).unwrap().0
    }

    assert_eq!(round_trip(3_u8), 3);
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
