//! Errors, and finding their line in what Lua reports.

use std::fmt;

use ecs::Entity;

use crate::budget::Meter;
use crate::sandbox;

const MAX_MESSAGE_CHARS: usize = 1000;

/// What went wrong in a script, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The script's path within the folder.
    pub file: String,
    /// The line, counted from 1. A fault of the whole file has none.
    pub line: Option<usize>,
    /// The entity that the script was running for.
    pub entity: Option<Entity>,
    /// What is wrong, without the place.
    pub message: String,
}

impl ScriptError {
    pub(crate) fn new(file: &str, message: impl fmt::Display) -> Self {
        let message = message.to_string().chars().take(MAX_MESSAGE_CHARS).collect();
        Self { file: file.into(), line: None, entity: None, message }
    }

    pub(crate) fn from_lua(file: &str, error: &mlua::Error, meter: &Meter) -> Self {
        let (text, report) = (cause(error, meter), error.to_string());
        let text = text.split("\nstack traceback:").next().unwrap_or_default();
        let label = label(file);
        let (line, message) = match place(text, label) {
            Some((line, message)) => (Some(line), message),
            None => (
                report.lines().find_map(|frame| Some(place(frame.trim_start(), label)?.0)),
                place(text, sandbox::LABEL).map_or(text, |(_, message)| message),
            ),
        };
        Self { line: line.or(meter.line.get()), ..Self::new(file, message) }
    }
}

/// What Lua calls a file: the end of its path, short enough that Lua does not abridge it.
pub(crate) fn label(file: &str) -> &str {
    &file[file.ceil_char_boundary(file.len().saturating_sub(50))..]
}

/// Splits `label:line: rest`.
fn place<'a>(text: &'a str, label: &str) -> Option<(usize, &'a str)> {
    let (line, rest) = text.strip_prefix(label)?.strip_prefix(':')?.split_once(':')?;
    Some((line.parse().ok()?, rest.trim_start()))
}

/// What a script is told of an error in a function of the host's.
pub(crate) fn message(error: &mlua::Error, meter: &Meter) -> String {
    cause(error, meter).chars().take(MAX_MESSAGE_CHARS).collect()
}

fn cause(error: &mlua::Error, meter: &Meter) -> String {
    use mlua::Error::{CallbackError, MemoryError, RuntimeError, SyntaxError};
    match error {
        CallbackError { cause: inner, .. } => cause(inner, meter),
        RuntimeError(message) | SyntaxError { message, .. } => message.clone(),
        MemoryError(_) => format!("over the memory budget of {} bytes", meter.budget.memory),
        other => other.to_string(),
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for ScriptError {}
