//! The error of one pass. It keeps what serde said in a form that the next pass can learn from.

use std::borrow::ToOwned;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{fmt, format};

use serde::de::{self, Expected, Unexpected};

use super::view::View;
use crate::value::{Value, ValueError};

/// How serde starts the only thing that it says about an untagged enum.
const NO_UNTAGGED_VARIANT: &str = "data did not match any variant of untagged enum ";

#[derive(Debug)]
pub(super) struct Fault {
    pub problem: Problem,
    /// The address of the text that serde complained of.
    pub text: Option<usize>,
    /// The address of the value at fault.
    culprit: Option<usize>,
}

#[derive(Debug)]
pub(super) enum Problem {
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
    /// Ready to be shown: no other reading can help.
    Final(ValueError),
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self { problem, text: None, culprit: None }
    }
}

impl Fault {
    pub fn new(error: ValueError, view: View<'_>) -> Self {
        Self::from(Problem::Final(error)).at(view)
    }

    pub fn mismatch(view: View<'_>, expected: impl fmt::Display) -> Self {
        let found = view.describe();
        Self::new(ValueError::new(format_args!("expected {expected}, found {found}")), view)
    }

    /// Blames `view`, unless something inside it is to blame.
    pub fn at(mut self, view: View<'_>) -> Self {
        self.culprit.get_or_insert_with(|| std::ptr::from_ref(view.culprit()).addr());
        self
    }

    pub fn is_placed(&self) -> bool {
        self.culprit.is_some()
    }

    pub fn into_error(self, layers: &[&Value]) -> ValueError {
        let error = self.problem.to_error();
        let trail = self.culprit.and_then(|culprit| layers.iter().find_map(|l| trail(l, culprit)));
        trail.into_iter().flatten().fold(error, |error, (step, value)| match step {
            Some(step) => error.at(value).inside(&step),
            None => error.at(value),
        })
    }
}

/// The values from the one at `address` up to `root`, each with its name in its parent.
fn trail(root: &Value, address: usize) -> Option<Vec<(Option<String>, &Value)>> {
    let mut steps = Vec::new();
    if std::ptr::from_ref(root).addr() != address {
        let mut children = root.children().into_iter().enumerate();
        steps = children.find_map(|(index, (key, child))| {
            let mut steps = trail(child, address)?;
            let is_wrapper =
                View::new(root, false).unparenthesised().id() != View::new(root, false).id();
            steps.last_mut()?.0 = match key {
                Some(key) => Some(key.to_owned()),
                None => (!is_wrapper).then(|| index.to_string()),
            };
            Some(steps)
        })?;
    }
    steps.push((None, root));
    Some(steps)
}

impl Problem {
    fn to_error(&self) -> ValueError {
        match self {
            Self::Mismatch { found, expected } => {
                ValueError::new(format_args!("expected {}, found {found}", plain(expected)))
            }
            Self::UnknownVariant { name, valid } => {
                ValueError::unknown("variant", name, valid.iter().copied())
            }
            Self::Missing(field) => ValueError::new(format_args!("missing field `{field}`")),
            Self::Duplicate(field) => ValueError::new(format_args!("`{field}` is given twice")),
            Self::Custom(message) if let Some(name) = message.strip_prefix(NO_UNTAGGED_VARIANT) => {
                ValueError::new(format_args!(
                    "this fits no form of `{name}`; check its fields, and write whole numbers \
                     without quotes or a decimal point"
                ))
            }
            Self::Custom(message) => ValueError::new(message),
            Self::Final(error) => error.clone(),
        }
    }
}

/// Puts Rust's name for a type in a designer's words.
pub(super) fn plain(expected: &str) -> String {
    macro_rules! ranges {
        ($($type:ident)+) => {
            match expected {
                $(stringify!($type) => {
                    format!("a whole number from {} to {}", $type::MIN, $type::MAX)
                })+
                "f32" | "f64" => "a number".to_owned(),
                "bool" | "a boolean" => "`true` or `false`".to_owned(),
                "char" => "one character".to_owned(),
                "a string" => "text".to_owned(),
                "a sequence" => "a list".to_owned(),
                other => other.to_owned(),
            }
        };
    }
    ranges!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize)
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problem.to_error().fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Problem::Custom(message.to_string()).into()
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let text = match found {
            Unexpected::Str(text) => Some(text.as_ptr().addr()),
            _ => None,
        };
        let (found, expected) = (found.to_string(), expected.to_string());
        Self { text, ..Problem::Mismatch { found, expected }.into() }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("expected {expected}, found a list of {length}"))
    }

    fn unknown_variant(name: &str, valid: &'static [&'static str]) -> Self {
        let problem = Problem::UnknownVariant { name: name.to_owned(), valid };
        Self { text: Some(name.as_ptr().addr()), ..problem.into() }
    }

    fn unknown_field(name: &str, valid: &'static [&'static str]) -> Self {
        Problem::Final(ValueError::unknown("field", name, valid.iter().copied())).into()
    }

    fn missing_field(field: &'static str) -> Self {
        Problem::Missing(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        Problem::Duplicate(field.to_owned()).into()
    }
}
