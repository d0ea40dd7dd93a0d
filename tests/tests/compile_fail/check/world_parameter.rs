//! A group's name for its world must not capture a type that it stores.

use ecs::prelude::*;

#[derive(Component)]
struct Level([u64; 8]);

#[derive(Component)]
struct Boxed<T: 'static>(Option<Box<T>>);

struct Road;

// expect: `Level` is this group's name for its world
group! { struct Whole for Level { components: [Level] } }
// expect: `Level` is this group's name for its world
group! { struct Argument for r#Level { components: [Boxed<[Level; 1]>] } }
// expect: `Road` is this group's name for its world
group! { struct Linking for Road { links: [Road] } }

group! { struct Escaped for Road { components: [Boxed<self::Road>] } }

fn main() {}
