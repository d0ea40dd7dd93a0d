use std::rc::Rc;

use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct Position(f32);
#[derive(Component)]
struct Mesh(Rc<[f32]>);
#[derive(Default)]
struct Total(f32);
struct Canvas;

world! { struct Game { components: [Position, Mesh], resources: [Total] } }

fn once(_: Query<&mut Position>) {}
fn validate(_: &Position) -> Result<(), String> { Ok(()) }
fn split(_: Entity, _: Commands<Game>) {}
fn push(_: Entity, _: Query<&mut Position>) {}
fn watch(_: &mut Position, _: Query<Entity, Changed<Position>>) {}
fn sum(_: &Position, _: ResMut<Total>) {}
fn count(_: &Position, _: Local<u32>) {}
fn strip(_: Entity, _: ViewMut<Position>) {}
fn draw(_: &Position, _: RunContext<Canvas>) {}
fn deform(_: &Mesh) {}
fn read(_: &Position) {}

schedule! {
    struct Frame for Game with Canvas {
        // expect: system `once` runs once, but `parallel` needs a per-entity system
        once.parallel(),
        // expect: system `validate` returns a `Result`
        validate.parallel(),
        // expect: system `split` is `parallel`, so it cannot take `Commands`
        split.parallel(),
        // expect: system `push` is `parallel`, so it cannot take `&mut Position` in a `Query`
        push.parallel(),
        // expect: system `watch` is `parallel`, so it cannot take a change filter on `Position`
        watch.parallel(),
        // expect: system `sum` is `parallel`, so it cannot take `ResMut<Total>`
        sum.parallel(),
        // expect: system `count` is `parallel`, so it cannot take a `Local`
        count.parallel(),
        // expect: system `strip` is `parallel`, so it cannot take `ViewMut<Position>`
        strip.parallel(),
        // expect: system `draw` is `parallel`, so it cannot take `RunContext`
        draw.parallel(),
        // expect: can reach `Mesh`, which is not `Send` and `Sync`
        deform.parallel(),
        // expect: system `sum` is `parallel`, so it cannot take `ResMut<Total>`
        fuse { read, sum }.parallel(),
    }
}

fn main() {}
