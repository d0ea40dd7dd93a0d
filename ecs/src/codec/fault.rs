//! The error of the encoder and the decoder. It keeps what serde said in a form that code can use.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::string::{String, ToString};
use std::{fmt, format};

use serde::de::{self, Expected, Unexpected};

use super::{MAX_DEPTH, assumptions};
use crate::value::ValueError;

/// Why a value was not written or read.
#[derive(Clone, Debug)]
pub struct Fault(pub(crate) Box<Problem>);

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    Mismatch {
        found: String,
        expected: String,
    },
    UnknownVariant {
        name: String,
        valid: &'static [&'static str],
    },
    Missing(&'static str),
    Duplicate(String),
    /// A type's own complaint.
    Custom(String),
    /// Ready to be shown, with the address of the [`Value`](crate::value::Value) at fault if any.
    Final(ValueError, Option<usize>),
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self(Box::new(problem))
    }
}

impl From<ValueError> for Fault {
    fn from(error: ValueError) -> Self {
        Problem::Final(error, None).into()
    }
}

impl Fault {
    #[cold]
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Problem::Custom(message.to_string()).into()
    }

    #[cold]
    pub(crate) fn too_deep() -> Self {
        Self::new(format_args!("the value is nested more than {MAX_DEPTH} levels deep"))
    }

    pub(crate) fn to_error(&self) -> ValueError {
        match &*self.0 {
            Problem::Mismatch { found, expected } => {
                let expected = assumptions::in_plain_words(expected);
                ValueError::new(format_args!("expected {expected}, found {found}"))
            }
            Problem::UnknownVariant { name, valid } => {
                ValueError::unknown("variant", name, valid.iter().copied())
            }
            Problem::Missing(field) => ValueError::new(format_args!("missing field `{field}`")),
            Problem::Duplicate(field) => ValueError::new(format_args!("`{field}` is given twice")),
            Problem::Custom(message) => ValueError::new(assumptions::in_plain_words(message)),
            Problem::Final(error, _) => error.clone(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_error().fmt(f)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        if let Unexpected::Bytes(bytes) = found {
            assumptions::note_marker(&String::from_utf8_lossy(bytes), &expected);
        }
        Problem::Mismatch { found: found.to_string(), expected }.into()
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        let (found, expected) = (format!("a list of {length}"), expected.to_string());
        Problem::Mismatch { found, expected }.into()
    }

    fn unknown_variant(name: &str, valid: &'static [&'static str]) -> Self {
        assumptions::note_marker(name, "a name");
        Problem::UnknownVariant { name: name.to_owned(), valid }.into()
    }

    fn unknown_field(name: &str, valid: &'static [&'static str]) -> Self {
        ValueError::unknown("field", name, valid.iter().copied()).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Problem::Missing(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        Problem::Duplicate(field.to_owned()).into()
    }
}
