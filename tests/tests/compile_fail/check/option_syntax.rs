//! No option is ignored: one that is unknown, repeated or misplaced is refused.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component)]
struct Position(f32);
#[derive(Data, Default, Serialize, Deserialize)]
struct Score(u32);
struct Hit;

// expect: write the path without quotes
#[derive(Component)] #[ecs(crate = "ecs")] struct Quoted;
// expect: `crate` is given twice
#[derive(Bundle)] #[ecs(crate = ecs, crate = ecs)] struct TwoPaths;
// expect: put `#[ecs(..)]` on the type itself
#[derive(Rollback)] struct PathOnField(#[ecs(crate = ecs)] u8);
// expect: `target` takes no value
#[derive(Component)] #[component(relation)] struct Aimed(#[component(target = true)] Entity);
// expect: put `#[query_data(..)]` on the type itself
#[derive(QueryData)] struct OnField<'w>(#[query_data(mutable)] &'w mut Position);
// expect: `mutable` takes no value
#[derive(QueryData)] #[query_data(mutable = true)] struct Valued<'w>(&'w mut Position);
// expect: `no_digest` takes no value
#[derive(Rollback)] struct Unhashed(#[rollback(no_digest = true)] u8);
// expect: `#[rollback(..)]` belongs on a field
#[derive(Rollback)] enum OnVariant { #[rollback(no_digest)] One }

// expect: unknown `data` attribute `rename`
#[derive(Data, Default, Serialize, Deserialize)] #[data(rename = "a")] struct Unknown;
// expect: `name` is given twice
#[derive(Data, Serialize, Deserialize)] #[data(name = "a")] #[data(name = "b")] struct TwoNames;
// expect: a name starts with a letter
#[derive(Data, Serialize, Deserialize)] #[data(name = "a.b")] struct Dotted;
// expect: versions count from 1
#[derive(Data, Serialize, Deserialize)] #[data(from = Score, version = 0)] struct Zeroth;
// expect: a field takes only `#[data(no_entities)]`
#[derive(Data, Serialize, Deserialize)] struct NamedField(#[data(name = "a")] u8);
// expect: put `#[data(..)]` on the enum itself
#[derive(Data, Serialize, Deserialize)] enum NamedVariant { #[data(name = "a")] One }

// expect: `#[data]` takes no arguments here
world! { struct Game { resources: [#[data(name = "a")] Score, #[data] Unknown] } }
// expect: `keep` is given twice
world! { struct KeptTwice { events: [#[keep(1)] #[keep(2)] Hit] } }
// expect: `rollback` is given twice
world! { #[rollback] #[rollback] struct MarkedTwice {} }
// expect: `#[rollback]` goes directly on a world, a group or a schedule
systems! { #[rollback] struct Marked for W {} }

fn each(_: Entity) {}

// expect: `parallel` is given twice
schedule! { struct Twice for Game { each.parallel().parallel() } }
// expect: `threshold` is given twice
schedule! { struct SetTwice for Game { each.parallel(threshold = 1, threshold = 2) } }

// Uses of the mistaken structs add no errors.
fn uses(_: Query<OnField>, _: Valued) {}

world! { struct Full { components: [Position, Quoted, Aimed] } }
schedule! { struct Uses for Full { uses } }

fn main() {
    Full::new().spawn((TwoPaths, Quoted));
}
