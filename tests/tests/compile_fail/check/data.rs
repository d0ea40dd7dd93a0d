use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize)]
struct Health(u32);
#[derive(Component, Data, Serialize, Deserialize)]
#[data(alias = "health")]
struct Life(u32);
#[derive(Default)]
struct Score(u32);

// expect: `Health` and `Life` both have the name `health` in files
world! { struct Ambiguous { components: [Health, Life] } }
// expect: `Score` has not opted in to being data
world! { struct Unmarked { resources: [#[data] Score] } }

#[derive(Component, Data, Serialize, Deserialize)]
#[component(soa)]
struct Path { steps: Vec<u8> }

// expect: `Path` is both `soa` and `Data`, so it must be `Copy`
world! { struct Scattered { components: [Path] } }

#[derive(Data, Serialize, Deserialize)]
// expect: `Shield` needs a `#[data(version = ..)]` above that of the type it migrates from
#[data(from = Health)]
struct Shield(u32);

impl From<Health> for Shield {
    fn from(old: Health) -> Self { Self(old.0) }
}

fn main() {}
