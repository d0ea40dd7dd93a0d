//! The binary encoding. `docs/formats.md` gives its layout.

mod read;
mod shape;
mod write;

use std::string::String;

use super::adapt::{Dialect, Watch};

pub(super) use read::read;
pub(super) use write::write;

struct Postcard;

impl Dialect for Postcard {
    const IS_TEXT: bool = false;
    const IS_JSON: bool = false;
}

#[cold]
fn explain(watch: &Watch<Postcard>, error: &postcard::Error) -> String {
    use postcard::Error::*;
    match error {
        WontImplement | SerializeSeqLengthUnknown => {
            "binary saves cannot hold a `flatten` field, or an untagged or internally tagged enum"
                .into()
        }
        DeserializeUnexpectedEnd => "the values end too soon".into(),
        SerdeSerCustom | SerdeDeCustom => watch.explain("the type refused the value"),
        _ => watch.explain(error),
    }
}
