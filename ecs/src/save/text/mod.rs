//! The JSON and RON encodings, which share one structure. `docs/formats.md` describes it.

mod header;
mod read;
mod seeds;
mod write;

use std::string::{String, ToString};
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeSeed;

use super::adapt::Dialect;

pub(super) use read::read;
pub(super) use write::write;

/// The value of the field `format`.
const FORMAT_NAME: &str = "ecs-save";

/// Comes between a type's name and its version, unless that is 1.
const VERSION_MARK: char = '@';

pub(super) trait Notation: Dialect {
    /// What opens and closes a struct.
    const BRACKETS: [&str; 2];
    /// What surrounds the name of a field.
    const FIELD_QUOTE: &str;

    /// Appends a value, on one line.
    fn write(out: &mut Vec<u8>, value: &impl Serialize) -> Result<(), String>;

    fn read<'de, S: DeserializeSeed<'de>>(
        text: &'de [u8],
        seed: S,
    ) -> Result<S::Value, SyntaxError>;
}

pub(super) struct SyntaxError {
    message: String,
    line: usize,
}

#[cfg(feature = "json")]
pub(super) struct Json;

#[cfg(feature = "json")]
impl Dialect for Json {
    const IS_TEXT: bool = true;
    const IS_JSON: bool = true;
}

#[cfg(feature = "json")]
impl Notation for Json {
    const BRACKETS: [&str; 2] = ["{", "}"];
    const FIELD_QUOTE: &str = "\"";

    fn write(out: &mut Vec<u8>, value: &impl Serialize) -> Result<(), String> {
        serde_json::to_writer(out, value).map_err(|error| error.to_string())
    }

    fn read<'de, S: DeserializeSeed<'de>>(
        text: &'de [u8],
        seed: S,
    ) -> Result<S::Value, SyntaxError> {
        let mut reader = serde_json::Deserializer::from_slice(text);
        let value = seed.deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
        value.map_err(|error| {
            let mut message = error.to_string();
            message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
            SyntaxError { message, line: error.line() }
        })
    }
}

#[cfg(feature = "ron")]
pub(super) struct Ron;

#[cfg(feature = "ron")]
impl Ron {
    /// RON counts some levels twice, so its own limit must be well above that of saves.
    fn options() -> ron::Options {
        ron::Options::default().with_recursion_limit(400)
    }
}

#[cfg(feature = "ron")]
impl Dialect for Ron {
    const IS_TEXT: bool = true;
    const IS_JSON: bool = false;
}

#[cfg(feature = "ron")]
impl Notation for Ron {
    const BRACKETS: [&str; 2] = ["(", ")"];
    const FIELD_QUOTE: &str = "";

    fn write(out: &mut Vec<u8>, value: &impl Serialize) -> Result<(), String> {
        Self::options().to_io_writer(out, value).map_err(|error| error.to_string())
    }

    fn read<'de, S: DeserializeSeed<'de>>(
        text: &'de [u8],
        seed: S,
    ) -> Result<S::Value, SyntaxError> {
        let value = Self::options().from_bytes_seed(text, seed);
        value.map_err(|error| SyntaxError {
            message: error.code.to_string(),
            line: error.span.end.line,
        })
    }
}
