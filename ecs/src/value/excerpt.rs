//! Input in messages: on one line, and not at any length.

use std::fmt;
use std::string::{String, ToString};

/// A name or value from a file.
pub(crate) struct Excerpt<'a>(pub &'a str);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_line(f, self.0, 120)
    }
}

/// A whole message, in which a parser or a type may have quoted the input.
pub(crate) fn one_line(message: &str) -> String {
    fmt::from_fn(|f| write_line(f, message, 1000)).to_string()
}

fn write_line(f: &mut fmt::Formatter<'_>, text: &str, max_chars: usize) -> fmt::Result {
    let mut chars = text.chars();
    for c in chars.by_ref().take(max_chars) {
        match c.is_control() {
            true => write!(f, "{}", c.escape_default())?,
            false => write!(f, "{c}")?,
        }
    }
    f.write_str(if chars.next().is_some() { "…" } else { "" })
}
