use ecs::prelude::*;

#[derive(Default)]
struct Kept(&'static str);

#[derive(Component)]
#[component(soa)]
struct Chain {
    // expect: this field's type cannot say `Self`: write `Chain`
    next: Option<Box<Self>>,
}

world! { struct Game { resources: [Kept] } }

fn keep(text: RunContext<&'static str>, mut kept: ResMut<Kept>) {
    kept.0 = *text;
}

// expect: `&` without an explicit lifetime name cannot be used here
schedule! { struct Elided for Game with &str { keep } }

fn grow(_: Query<()>, _: Exclusive<Game>) {}

// expect: system `grow` asks for both `Entity` and `Exclusive`
schedule! { struct Frame for Game { grow } }

fn main() {}
