//! The JSON and RON encodings, which share one structure. `docs/formats.md` describes it.

mod header;
mod read;
mod value;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The value of the field `format`.
const FORMAT_NAME: &str = "ecs-save";
