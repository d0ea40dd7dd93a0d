use ecs::prelude::*;

struct Canvas;
struct Speaker;

world! { struct Game {} }

fn draw(_: RunContext<Canvas>) {}
fn draw_twice(_: RunContext<Canvas>, _: RunContext<Canvas>) {}

// expect: is not run with a `Canvas` as its context
schedule! { struct Undeclared for Game { draw } }
// expect: is not run with a `Canvas` as its context
schedule! { struct Mismatched for Game with Speaker { draw } }
// expect: system `draw_twice` asks for both `RunContext` and `RunContext`
schedule! { struct Twice for Game with Canvas { draw_twice } }

schedule! { struct Render for Game with Canvas { draw } }
// expect: `Render` is not a set of systems for the world `Game`
schedule! { struct Frame for Game { Render } }

fn main() {
    // expect: `run_with`
    Render::new().run(&mut Game::new());
    // expect: expected `&mut Canvas`, found `&mut Speaker`
    Render::new().run_with(&mut Game::new(), &mut Speaker);
}
