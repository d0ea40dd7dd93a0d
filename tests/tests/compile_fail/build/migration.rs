use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Data, Serialize, Deserialize)]
struct Old(u32);

#[derive(Data, Serialize, Deserialize)]
// expect: `Timer` needs a `#[data(version = ..)]` above that of the type it migrates from
#[data(from = Old)]
struct Timer<T>(Option<T>);

impl<T> From<Old> for Timer<T> {
    fn from(_: Old) -> Self { Self(None) }
}

fn version<T: Data>() -> u32 { T::VERSION }

fn main() {
    version::<Timer<u8>>();
}
