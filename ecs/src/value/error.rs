//! Why plain data does not fit a type.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::{fmt, format};

use super::{Excerpt, Origin, TEXT_KEY, Value, names, one_line};

/// Why plain data does not fit a type, and where.
///
/// ```
/// use ecs::value::Value;
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Serialize, Deserialize, Debug)]
/// struct Health { max: u32 }
///
/// let error = Value::map([("max", -1)]).read::<Health>().unwrap_err();
/// assert_eq!(error.field(), "max");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    field: String,
    nearest: Option<String>,
}

impl ValueError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Details { message: one_line(&message.to_string()), ..Details::default() }))
    }

    /// Reports a `name` that is not among the `valid` names for a `what`.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut error = Self::new(format_args!("unknown {what} `{}`", Excerpt(name)));
        error.0.nearest = names::nearest(name, valid).map(str::to_owned);
        error
    }

    /// Places the error, unless it has a place already.
    pub(crate) fn in_file(mut self, file: &Path, line: Option<usize>) -> Self {
        if self.0.file.is_none() {
            (self.0.file, self.0.line) = (Some(file.to_owned()), line);
        }
        self
    }

    /// Places the error where `value` was written, unless it has a place already.
    pub(crate) fn at(self, value: &Value) -> Self {
        match &value.origin {
            Some(Origin { file, line, .. }) => self.in_file(file, Some(*line)),
            None => self,
        }
    }

    /// Puts `parent` at the front of the field's path.
    pub(crate) fn inside(mut self, parent: &str) -> Self {
        if !parent.is_empty() && parent != TEXT_KEY {
            let dot = if self.0.field.is_empty() { "" } else { "." };
            self.0.field = format!("{parent}{dot}{}", self.0.field);
        }
        self
    }

    /// The file, if the data came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line in that file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The dotted path of the field at fault, such as `look.pivot.x`. It can be empty.
    pub fn field(&self) -> &str {
        &self.0.field
    }

    /// What is wrong, without the place or the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For an unknown name, the valid one that is most like it.
    pub fn nearest(&self) -> Option<&str> {
        self.0.nearest.as_deref()
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file().map(Path::display), self.line()) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        if !self.field().is_empty() {
            write!(f, "{}: ", Excerpt(self.field()))?;
        }
        f.write_str(self.message())?;
        match self.nearest() {
            Some(nearest) => write!(f, "; the nearest valid name is `{}`", Excerpt(nearest)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}
