use std::rc::Rc;

use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Frozen;
struct Timer(u32);

world! { struct Game { components: [Position, Frozen] } }
world! { struct Editor { components: [Position] } }

fn by_value(_: Position) {}
// expect: components are taken as `&T` or `&mut T`
schedule! { struct ByValue for Game { by_value } }

fn whole_world(_: &mut Game) {}
// expect: the world is `Exclusive<W>`
schedule! { struct WholeWorld for Game { whole_world } }

fn other_world(_: Commands<Editor>) {}
// expect: the world `Game` cannot supply
schedule! { struct OtherWorld for Game { other_world } }

fn count() -> u32 { 0 }
// expect: cannot return `u32`
schedule! { struct Counting for Game { count } }

fn fail() -> Result<(), Timer> { Ok(()) }
// expect: cannot return `Result<(), Timer>`
schedule! { struct Failing for Game { fail } }

fn wait(_: Local<Timer>) {}
// expect: `Timer: Default`
schedule! { struct Waiting for Game { wait } }

fn share(_: Local<Rc<u32>>) {}
// expect: `Rc<u32>` cannot be sent between threads safely
schedule! { struct Sharing for Game { share } }

#[allow(non_upper_case_globals)]
const speed: u32 = 3;
// expect 2 times: `u32` is not a system
schedule! { struct Constant for Game { speed } }

// expect: `Frozen` is not a set of systems
schedule! { struct Capital for Game { Frozen } }

schedule! { struct Tools for Editor {} }
// expect: `Tools` is not a set of systems for the world `Game`
schedule! { struct Foreign for Game { Tools } }

// expect 2 times: `Position` is not query data
fn unborrowed(_: Query<Position>) {}
// expect: `&Frozen` is not a query filter
fn untupled(_: Query<&Position, &Frozen>) {}
// expect: filters go second
fn filter_first(_: Query<(&Position, With<Frozen>)>) {}

struct Score;
world! { struct Scored { resources: [Score = Score] } }
fn optional(_: Option<Res<Score>>) {}
// expect: `Res<'_, Score>` is not query data
schedule! { struct Optional for Scored { optional } }

fn unrelated(number: u8) {
    // expect: no method named `len` found for type `u8`
    number.len();
}

fn inspect(game: &Game) {
    // expect: `&mut Position` is not read-only query data
    game.query_ref::<&mut Position>();
}

fn upload(mut all: Query<Option<&Position>>) {
    // expect: cannot be handed out as a slice
    all.slices_mut();
}

fn main() {}
