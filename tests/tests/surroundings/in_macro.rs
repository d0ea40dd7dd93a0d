//! Declarations that `macro_rules!` puts together from fragments.

use ecs::Includes;
use ecs::data::EntityFields;
use ecs::prelude::*;
use ecs::rollback::Digest;
use serde::{Deserialize, Serialize};

macro_rules! component {
    ($(#[$attribute:meta])* $name:ident { $field:ident: $ty:ty }) => {
        #[derive(Component)]
        $(#[$attribute])*
        struct $name {
            $field: $ty,
        }
    };
}

macro_rules! record {
    ($derive:ident $name:ident<$lifetime:lifetime>($field:ty)) => {
        #[derive($derive)]
        struct $name<$lifetime>($field);
    };
}

macro_rules! game {
    ($visibility:vis $name:ident, $group:path, [$($component:ty),*], $resource:ty = $value:expr) => {
        world! {
            $visibility struct $name {
                components: [$($component),*],
                resources: [$resource = $value, capacity: u8],
                groups: [$group],
            }
        }
    };
}

macro_rules! library {
    ($group:ident has $resource:ty, $set:ident for $world:ident runs $system:path) => {
        group! { struct $group { resources: [$resource] } }
        systems! { struct $set for $world where $world: Includes<$group> { $system } }
    };
}

macro_rules! frame {
    ($name:ident, $world:ty, $set:path, $first:expr, $second:ident, $condition:path) => {
        schedule! { struct $name for $world { $set, $first, $second.run_if($condition).after($first) } }
    };
}

component!(Health { points: u32 });
component!(
    #[component(soa)]
    Body { mass: u32 }
);
record!(QueryData Patient<'w>(&'w mut Health));
record!(SystemParam Dose<'w>(Res<'w, u32>));

struct Alarm;

fn ring(mut alarm: ResMut<'_, Option<Alarm>>) {
    *alarm = Some(Alarm);
}

fn is_ringing(mut alarm: ResMut<'_, Option<Alarm>>) -> bool {
    alarm.take().is_some()
}

fn heal(Patient(health): Patient<'_>, Dose(dose): Dose<'_>) {
    health.points += *dose;
}

fn feed(health: &mut Health, BodyRef { mass }: BodyRef<'_>) {
    health.points *= mass;
}

library!(Alarms has Option<Alarm>, Ringing for W runs ring);
game!(Game, Alarms, [Health, Body], u32 = 1 + 1);
frame!(Frame, Game, Ringing, heal, feed, is_ringing);

#[test]
fn fragments_are_taken_for_what_they_hold() {
    let mut game = Game::new(7);
    let rat = game.spawn((Health { points: 1 }, Body { mass: 10 }));
    Frame::new().run(&mut game);
    assert_eq!((game.get::<Health>(rat).unwrap().points, *game.resource::<u8>()), (30, 7));
}

macro_rules! stored {
    ($name:ident as $text:literal, $version:literal { $($(#[$meta:meta])* $field:ident: $ty:ty),* }) => {
        #[derive(Component, Data, Rollback, Serialize, Deserialize)]
        #[data(name = $text, version = $version)]
        struct $name { $($(#[$meta])* $field: $ty),* }
    };
}

macro_rules! packed {
    ($world:ident, $bundle:ident, $(#[$meta:meta])* $ty:ty, $event:ty, $keep:expr) => {
        #[derive(Bundle)]
        struct $bundle($ty);

        world! {
            #[rollback]
            struct $world { components: [$(#[$meta])* $ty], events: [#[keep($keep)] $event] }
        }
    };
}

stored!(Aim as "target", 2 { at: Entity, #[rollback(no_digest)] shown: bool });
packed!(
    Range,
    Archer,
    #[cfg(test)]
    #[rollback(skip)]
    Aim,
    u8,
    2 + 2
);

#[test]
fn options_can_come_from_fragments() {
    let mut range = Range::new();
    let at = range.spawn(());
    let archer = range.spawn(Archer(Aim { at, shown: true }));
    let aim = range.get::<Aim>(archer).unwrap();
    let mut found = Vec::new();
    aim.visit_entities(&mut |entity| found.push(entity));
    assert_eq!((<Aim as Data>::NAME, Aim::VERSION, found), ("target", 2, vec![at]));
    assert_eq!(Digest::of(aim), Digest::of(&Aim { at, shown: false }));
}

macro_rules! pair {
    ($ty:ty) => {
        [$ty; 2]
    };
}

type Pair = pair!(u8);

#[test]
fn a_type_that_a_macro_writes_is_listed_by_an_alias() {
    world! { struct Board { resources: [Pair = [1, 2]] } }

    assert_eq!(*Board::new().resource::<[u8; 2]>(), [1, 2]);
}

macro_rules! with_visibility {
    () => {
        #[derive(Component)]
        #[component(soa)]
        pub(in crate::in_macro) struct Spin {
            pub(in crate::in_macro) angle: u32,
        }

        world! { pub(in crate::in_macro) struct Top { components: [Spin] } }
    };
}

with_visibility!();

#[test]
fn what_is_generated_and_unused_gives_no_warning() {
    let mut top = Top::new();
    top.spawn(Spin { angle: 3 });
    assert_eq!(*top.query::<SpinRef<'_>>().into_single().unwrap().angle, 3);
}
