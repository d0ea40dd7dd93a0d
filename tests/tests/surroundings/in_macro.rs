//! Declarations that `macro_rules!` puts together from fragments.

use ecs::Includes;
use ecs::prelude::*;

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
