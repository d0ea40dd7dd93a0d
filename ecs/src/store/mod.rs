//! A world's storage with its types: what the struct that `world!` declares wraps.

#[expect(unsafe_code)]
mod batch;
#[expect(unsafe_code)]
mod builder;
#[expect(unsafe_code)]
mod bundle;
mod edit;
#[expect(unsafe_code)]
mod requirements;
mod spawned;
mod stats;
#[expect(unsafe_code)]
mod typed;

pub use builder::EntityBuilder;
pub use bundle::{Bundle, Sink, signature_of};
pub(crate) use edit::full;
pub use requirements::{Requires, Supply};
pub use spawned::Spawned;
pub use stats::ColumnStats;
pub use typed::Store;
