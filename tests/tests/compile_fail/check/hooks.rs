use ecs::prelude::*;

#[derive(Default)]
struct Grid(Vec<Entity>);

// expect: `Forgotten` is marked `#[component(hooks)]` but has none
#[derive(Component)]
#[component(hooks)]
struct Forgotten;
// expect: the world `WithoutImpl` cannot run the hooks of `Forgotten`
world! { struct WithoutImpl { components: [Forgotten] } }

#[derive(Component)]
struct Unmarked;
// expect: `Unmarked` has hooks but is not marked
impl Hooks for Unmarked {
    type Param<'w> = ();
}

#[derive(Component)]
#[component(hooks)]
struct Cell;
impl Hooks for Cell {
    type Param<'w> = ResMut<'w, Grid>;
}
// expect: the world `WithoutGrid` has no resource `Grid`
world! { struct WithoutGrid { components: [Cell] } }

#[derive(Component)]
#[component(hooks)]
struct Counted;
impl Hooks for Counted {
    type Param<'w> = Local<'w, u32>;
}
// expect: the `Hooks` of `Counted` cannot take a `Local`
world! { struct WithState { components: [Counted] } }

#[derive(Component)]
#[component(hooks)]
struct Rewritten;
impl Hooks for Rewritten {
    type Param<'w> = Query<'w, &'w mut Rewritten>;
}
// expect: the `Hooks` of `Rewritten` cannot take `&mut Rewritten`
world! { struct WritingItself { components: [Rewritten] } }

#[derive(Component)]
#[component(hooks)]
struct Greedy;
impl Hooks for Greedy {
    type Param<'w> = (ResMut<'w, Grid>, Res<'w, Grid>);
}
// expect: the `Hooks` of `Greedy` asks for both `ResMut<Grid>`
world! { struct Conflicting { components: [Greedy], resources: [Grid] } }

#[derive(Component)]
#[component(hooks)]
struct Almighty;
impl Hooks for Almighty {
    type Param<'w> = Exclusive<'w, Whole>;
}
// expect: the `Hooks` of `Almighty` cannot take `Exclusive`
world! { struct Whole { components: [Almighty] } }

fn main() {}
