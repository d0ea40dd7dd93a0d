use ecs::prelude::*;

world! { struct Game {} }

fn first() {}
fn second() {}
fn each(_: Entity) {}
fn always() -> bool { true }

// expect: expected `struct Name for World { systems }`
schedule! {}
// expect: expected `struct Name for World { systems }`
schedule! { struct NoWorld { first } }
// expect: expected `,`
schedule! { struct NoComma for Game { first second } }
// expect: name the system without calling it
schedule! { struct Called for Game { first() } }
// expect: expected a system, a schedule, `flush`
schedule! { struct Closure for Game { || {} } }
// expect: unknown modifier `before`
schedule! { struct Unknown for Game { first.before(second) } }
// expect: expected `parallel(..)`
schedule! { struct NoArguments for Game { each.parallel } }
// expect: expected a system that returns `bool`
schedule! { struct NoCondition for Game { first.run_if() } }
// expect: this takes one condition
schedule! { struct TwoConditions for Game { first.run_if(always, always) } }
// expect: `second` is not listed before `first`
schedule! { struct Backwards for Game { first.after(second), second } }
// expect: `first` is not listed before `first`
schedule! { struct Itself for Game { first.after(first) } }
// expect: expected `batch_size = slots` or `threshold = entities`
schedule! { struct Setting for Game { each.parallel(threads = 2) } }
// expect: `parallel` applies to a per-entity system or a `fuse`
schedule! { struct Block for Game { { each }.parallel() } }
// expect: `fuse` holds only the names of per-entity systems
schedule! { struct Fused for Game { fuse { each, each.run_if(always) } } }
// expect: a step takes only `#[cfg]`
schedule! { struct Attributed for Game { #[inline] first } }
// expect: use `systems!` for a set that names none
schedule! { struct Bounded for Game where Game: World { first } }
// expect: expected a name for any world
systems! { struct Concrete for self::Game { first } }
// expect: `Endless` cannot run itself
schedule! { struct Endless for Game { first, Endless } }

// Uses of the mistaken structs add no errors.
fn main() {
    NoComma::new().run(&mut Game::new());
    Backwards::new().run(&mut Game::new());
}
