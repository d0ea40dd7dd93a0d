//! Public declarations, which must be documented and may hold private types.

use ecs::Includes;
use ecs::prelude::*;

#[derive(Component, Default)]
struct Secret(u32);

#[derive(Component)]
struct Hidden;

#[derive(Default)]
struct Ledger(u32);

struct Whisper;

/// Stored field by field, with one field private.
#[derive(Component, Debug)]
#[component(soa, requires(Secret))]
pub struct Body {
    /// Public, and so documented in the generated structs too.
    pub mass: u32,
    spin: u32,
}

/// A bundle with a private part.
#[derive(Bundle)]
pub struct Spy {
    /// Its public part.
    pub body: Body,
    hidden: Hidden,
}

/// A term that writes, and so has a generated twin.
#[derive(QueryData)]
pub struct Mover<'w> {
    /// What it writes.
    pub body: BodyMut<'w>,
}

/// A parameter made of private types.
#[derive(SystemParam)]
pub struct Auditor<'w> {
    secrets: Query<'w, &'w Secret, With<Hidden>>,
    ledger: ResMut<'w, Ledger>,
}

const fn leak(Mover { body }: Mover<'_>, secret: &mut Secret) {
    secret.0 = *body.mass + *body.spin;
}

fn audit(mut auditor: Auditor<'_>) {
    auditor.ledger.0 = auditor.secrets.iter().map(|secret| secret.0).sum();
}

group! {
    /// A group of private types.
    pub struct Intrigue { components: [Secret, Body], resources: [Ledger], events: [Whisper] }
}

systems! {
    /// A set of private systems.
    pub struct Leaks for W where W: Includes<Intrigue> { leak }
}

world! {
    /// A world with a private component.
    pub struct Game { components: [Hidden], groups: [Intrigue] }
}

schedule! {
    /// A schedule with a private system.
    pub struct Frame for Game { Leaks, audit }
}

#[test]
fn private_types_work_inside_public_ones() {
    let mut game = Game::new();
    game.spawn(Spy { body: Body { mass: 3, spin: 4 }, hidden: Hidden });
    Frame::new().run(&mut game);
    assert_eq!(game.resource::<Ledger>().0, 7);
}
