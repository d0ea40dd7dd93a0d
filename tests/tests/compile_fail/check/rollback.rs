use std::cell::Cell;

use ecs::prelude::*;

#[derive(Component)]
struct Sprite;

#[derive(Default)]
struct Mixer;

#[derive(Component, Rollback)]
#[component(soa)]
struct Path {
    steps: Vec<u8>,
}

group! { struct Audio { resources: [Mixer] } }

world! {
    #[rollback]
    struct Underived {
        // expect: `Sprite` cannot be rolled back
        components: [Sprite],
        // expect: the group `Audio` does not declare rollback
        groups: [Audio],
    }
}

world! {
    #[rollback]
    // expect: `Path` is stored field by field
    struct Scattered { components: [Path] }
}

world! {
    #[rollback]
    // expect: the relation `ChildOf` cannot be skipped
    struct Orphans { components: [#[rollback(skip)] ChildOf] }
}

world! {
    // expect: there is nothing to skip
    struct Plain { components: [#[rollback(skip)] Sprite] }
}

fn count(_: Local<u32>) {}

// expect: the system `count` has a plain `Local<T>`
schedule! { #[rollback] struct Frame for Plain { count } }

#[derive(Rollback)]
struct Sneaky {
    // expect: `Cell<u8>` cannot be rolled back
    hits: Cell<u8>,
}

fn main() {}
