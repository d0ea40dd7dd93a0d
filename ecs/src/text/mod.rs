//! Text files, for templates and saves alike.
//!
//! serde_json and ron check a file and decode its literals. But without a type to go by they give
//! neither positions, nor exact digits, nor the names of variants. So a [`Cursor`] walks the
//! brackets of the text that they have passed.

#[cfg(any(feature = "json", feature = "ron"))]
mod cursor;
mod encoding;
#[cfg(any(feature = "json", feature = "ron"))]
mod notation;

use std::path::Path;
use std::string::String;

#[cfg(any(feature = "json", feature = "ron"))]
pub(crate) use cursor::Cursor;
pub(crate) use encoding::decode;
#[cfg(any(feature = "json", feature = "ron"))]
pub(crate) use notation::Notation;

use crate::value::ValueError;

pub(crate) struct SyntaxError {
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl SyntaxError {
    pub(crate) fn in_file(self, file: &Path) -> ValueError {
        ValueError::new(self.message).in_file(file, Some(self.line))
    }
}
