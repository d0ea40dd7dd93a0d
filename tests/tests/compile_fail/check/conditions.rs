use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

world! { struct Game { components: [Position] } }

fn idle() {}
fn is_ready() -> bool { true }
fn is_far(position: &Position) -> bool { position.0 > 9.0 }

schedule! {
    struct Frame for Game {
        // expect: system `is_ready` returns `bool`, as a condition does
        is_ready,
        // expect: system `idle` is used in `run_if`, so it must return `bool`
        flush.run_if(idle),
        // expect: system `is_far` is used in `run_if`, so it runs once
        idle.run_if(is_far),
    }
}

fn main() {}
