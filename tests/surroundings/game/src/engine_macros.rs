//! Declarations that another crate's macros make, with `$crate` in their paths.

use engine::entities::{Schedule as _, World as _};
use engine::program::declarations::{Body, Care, Health};

engine::marker!(Boss);
engine::scene!(Arena has Boss);
engine::entities::schedule! { struct Round for Arena { Care } }

#[test]
fn an_engine_can_wrap_the_macros() {
    let mut arena = Arena::new();
    let boss = arena.spawn((Boss, Body { mass: 4, spin: 0 }));
    Round::new().run(&mut arena);
    assert_eq!(arena.get::<Health>(boss).map(|health| health.0), Some(4));
}
