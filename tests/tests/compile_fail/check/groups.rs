mod physics {
    use ecs::{Includes, prelude::*};

    #[derive(Component)]
    pub struct Body;
    #[derive(Default)]
    pub struct Gravity;

    group! { pub struct Physics { components: [Body], resources: [Gravity] } }

    fn fall(_: &mut Body) {}

    systems! { pub struct Step for W where W: Includes<Physics> { fall } }
    // expect: the world `W` does not include the group `Physics`
    systems! { pub struct Unbounded for W { fall } }
}

use ecs::prelude::*;
use physics::{Body, Gravity, Physics};

// expect: conflicting implementations of trait `In<OwnAndGrouped>` for type `Body`
world! { struct OwnAndGrouped { components: [Body], groups: [Physics] } }
// expect: conflicting implementations of trait `ResourceIn<TwoResources>` for type `Gravity`
world! { struct TwoResources { resources: [Gravity], groups: [Physics] } }
// expect: the group `Physics` is listed twice
world! { struct GroupTwice { groups: [Physics, Physics] } }

#[derive(Component)]
struct Sprite;
group! { struct Graphics { components: [Sprite] } }
// expect: for type `Sprite`
group! { struct Menus { components: [Sprite] } }

world! { struct Empty {} }
// expect: the world `Empty` does not include the group `Physics`
schedule! { struct Frame for Empty { physics::Step } }

// expect: a group cannot include another
group! { struct Outer { groups: [Physics] } }
struct Seed;
// expect: a group has no constructor
group! { struct Seeded { resources: [seed: Seed] } }

fn main() {}
