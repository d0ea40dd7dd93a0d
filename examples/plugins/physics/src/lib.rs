//! Falling bodies, for any world that includes the group [`Physics`] and runs [`Step`].
#![forbid(unsafe_code)]

use ecs::{Includes, prelude::*};

/// How far above the ground a body is, in metres.
#[derive(Component, Debug)]
#[component(requires(FallSpeed))]
pub struct Height(pub f32);

/// In metres a turn. It is private, yet every body gets one and the world stores it.
#[derive(Component, Default)]
struct FallSpeed(f32);

/// The laws of physics.
#[derive(Debug)]
pub struct Rules {
    /// The speed that a falling body gains each turn.
    pub gravity: f32,
}

/// A body has hit the ground.
#[derive(Debug, PartialEq)]
pub struct Landed {
    /// The body.
    pub body: Entity,
    /// How fast it was falling.
    pub speed: f32,
}

group! {
    /// What a world needs for falling bodies.
    pub struct Physics {
        components: [Height, FallSpeed],
        resources: [Rules = Rules { gravity: 1.0 }],
        events: [Landed],
    }
}

systems! {
    /// Moves the bodies by one turn.
    pub struct Step for W where W: Includes<Physics> { fall, land }
}

// The loops are compiled in the game's crate, and `#[inline]` lets them take these bodies in.
#[inline]
fn fall(height: &mut Height, speed: &mut FallSpeed, rules: Res<Rules>) {
    if height.0 > 0.0 {
        speed.0 += rules.gravity;
        height.0 -= speed.0;
    }
}

#[inline]
fn land(
    body: Entity,
    height: &mut Height,
    speed: &mut FallSpeed,
    mut landings: EventWriter<Landed>,
) {
    if height.0 <= 0.0 && speed.0 > 0.0 {
        landings.send(Landed { body, speed: speed.0 });
        (height.0, speed.0) = (0.0, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    world! { struct Lab { groups: [Physics] } }
    schedule! { struct Turn for Lab { Step } }

    #[test]
    fn a_body_lands_once() {
        let (mut lab, mut turn) = (Lab::new(), Turn::new());
        let body = lab.spawn(Height(5.0));
        (0..10).for_each(|_| turn.run(&mut lab));
        assert!(lab.events::<Landed>().eq([&Landed { body, speed: 3.0 }]));
        assert_eq!(lab.get::<Height>(body).unwrap().0, 0.0);
    }
}
