//! A condition that is called even when it is skipped cannot have the world to itself.

use ecs::SystemParam;
use ecs::prelude::*;
use ecs::time::{FixedTime, fixed_step};

world! { struct Game { resources: [FixedTime] } }

/// The second parameter of `fixed_step` cannot be named, but it can be inferred.
fn like<A>(_: fn(ResMut<FixedTime>, A) -> bool) -> impl Fn(Exclusive<Game>, A) -> bool
where
    A: for<'w> SystemParam<Item<'w> = A>,
{
    |mut game, _| {
        *game = Game::new();
        true
    }
}

fn never() -> bool { false }

schedule! {
    struct Frame for Game {
        // expect: is called even when it is skipped, so it cannot take `Exclusive`
        flush.run_if(never).run_if(like(fixed_step)),
    }
}

fn main() {}
