use ecs::prelude::*;

#[derive(Component)]
struct Leaf;

// expect: `__ListBuiltInComponentsInTheWorld`
group! { struct Trees { components: [Leaf, ChildOf] } }
// expect: must be used as the type parameter for some local type
group! { struct Texts { resources: [String] } }

mod own {
    #[derive(ecs::Component)]
    pub struct Name;
}

group! { struct Namesakes { components: [own::Name] } }

fn main() {}
