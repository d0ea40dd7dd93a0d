use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Default)]
struct Score(u32);
struct Canvas<'a>(Vec<&'a Position>);

world! { struct Game { components: [Position], resources: [Score] } }

fn keep_component(_: &'static Position) {}
// expect: is not general enough
schedule! { struct KeepComponent for Game { keep_component } }

fn keep_query(_: Query<'static, &Position>) {}
// expect: is not general enough
schedule! { struct KeepQuery for Game { keep_query } }

fn keep_resource(game: &mut Game) {
    fn keep(_: ResMut<'static, Score>) {}
    // expect: is not general enough
    game.run(keep);
}

fn keep_local(game: &mut Game) {
    fn keep(_: Local<'static, u32>) {}
    // expect: is not general enough
    game.run(keep);
}

fn keep_commands(game: &mut Game) {
    fn keep(_: Commands<'static, Game>) {}
    // expect: is not general enough
    game.run(keep);
}

fn keep_world(game: &mut Game) {
    fn keep(_: Exclusive<'static, Game>) {}
    // expect: is not general enough
    game.run(keep);
}

fn keep_context(_: RunContext<'static, Score>) {}
// expect: is not general enough
schedule! { struct KeepContext for Game with Score { keep_context } }

fn lengthen_context(_: RunContext<Canvas<'static>>) {}
// expect: lifetime may not live long enough
schedule! { struct LengthenContext for Game with Canvas<'_> { lengthen_context } }

fn into_context<'w>(position: &'w Position, mut canvas: RunContext<Canvas<'w>>) {
    canvas.0.push(position);
}
// expect 2 times: is not general enough
schedule! { struct IntoContext for Game with Canvas<'_> { into_context } }

fn into_closure(game: &mut Game) {
    let mut kept = Vec::new();
    // expect: borrowed data escapes outside of closure
    game.run(|position: &Position| kept.push(position));
}

fn into_local(position: &Position, mut last: Local<Option<&'static Position>>) {
    // expect: lifetime may not live long enough
    *last = Some(position);
}

fn into_command(position: &Position, mut commands: Commands<Game>) {
    // expect: borrowed data escapes outside of function
    commands.queue(move |game| game.resource_mut::<Score>().0 = position.0 as u32);
}

#[derive(Component)]
#[component(hooks)]
struct Cell;

impl Hooks for Cell {
    // expect: mismatched types
    type Param<'w> = ResMut<'static, Score>;
}

#[derive(Component)]
#[component(hooks)]
struct Tile;

impl Hooks for Tile {
    type Param<'w> = ResMut<'w, Option<&'static Tile>>;

    fn on_insert(&self, _: Entity, last: &mut Self::Param<'_>) {
        // expect: lifetime may not live long enough
        **last = Some(self);
    }
}

fn main() {}
