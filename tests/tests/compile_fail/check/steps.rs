use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

world! { struct Game { components: [Position] } }

fn idle() {}
fn is_ready() -> bool { true }
fn count() -> usize { 0 }
fn height(position: &Position) -> f32 { position.0 }

systems! { struct Library for W { idle } }

// expect: conditions combine with operators
schedule! { struct Not for Game { idle.run_if(not(is_ready)) } }
// expect: conditions combine with operators
schedule! { struct And for Game { idle.run_if(is_ready.and(is_ready)) } }
// expect: `bool` from a condition
schedule! { struct Number for Game { idle.run_if(count) } }
// expect: is used in `run_if`, so it must return `bool`
schedule! { struct Closure for Game { idle.run_if(is_ready && || {}) } }
// expect: `Library` has no step `height` to insert after
schedule! { struct Spliced for Game { Library.insert_after(height, idle) } }
// expect: a system in a schedule cannot return `f32`
schedule! { struct Returning for Game { height } }

fn main() {
    // expect: a system that is called for each entity, or takes a `Single`, cannot return `f32`
    Game::new().run(height);
}
