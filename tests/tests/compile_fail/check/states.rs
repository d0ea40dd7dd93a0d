use ecs::prelude::*;
use ecs::state::in_state;

#[derive(Clone, PartialEq, Default)]
enum Screen { #[default] Menu }
#[derive(Clone, PartialEq, Default)]
enum Pause { #[default] Off }
#[derive(PartialEq, Default)]
enum Unique { #[default] Only }
#[derive(Clone, Default)]
enum Unlike { #[default] Any }

// expect: `Unique: Clone` is not satisfied
world! { struct NotClone { states: [Unique] } }
// expect: can't compare `Unlike` with `Unlike`
world! { struct NotEqual { states: [Unlike] } }
// expect: lies within itself
world! { struct Circular { states: [#[within(Pause::Off)] Screen, #[within(Screen::Menu)] Pause] } }

world! { struct Game { states: [Screen] } }

fn idle() {}
fn show(_: Res<Screen>) {}

// expect: the world `Game` has no state `Pause`
schedule! { struct Unlisted for Game { idle.run_if(in_state(Pause::Off)) } }
// expect: a state as `Res<State<T>>`
schedule! { struct Bare for Game { show } }

#[derive(Clone, PartialEq, Default)]
enum Hen { #[default] Old }
#[derive(Clone, PartialEq, Default)]
enum Egg { #[default] Laid }

group! { struct Coop { states: [#[within(Egg::Laid)] Hen, #[within(Hen::Old)] Egg] } }
// expect: lies within itself
world! { struct Farm { groups: [Coop] } }

fn main() {}
