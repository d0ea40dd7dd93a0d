//! A tree of plain data, through which files, scripts and tools reach typed values.
//!
//! ```
//! use ecs::value::Value;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize, Debug, PartialEq)]
//! struct Health { current: u32, max: u32 }
//!
//! let mut value = Value::of(&Health { current: 3, max: 10 })?;
//! *value.get_mut("current").unwrap() = Value::from(7.0);
//! assert_eq!(value.read::<Health>()?, Health { current: 7, max: 10 });
//!
//! let error = Value::map([("curent", 1), ("max", 2)]).read::<Health>().unwrap_err();
//! assert_eq!(error.nearest(), Some("current"));
//! # Ok::<(), ecs::value::ValueError>(())
//! ```

mod error;
mod excerpt;
mod interop;
pub(crate) mod names;
pub(crate) mod read;
mod tokens;

use std::boxed::Box;
use std::path::Path;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Entity;
use crate::codec::Encode;

pub use error::ValueError;
pub(crate) use excerpt::{Excerpt, one_line};

/// The key under which an XML element that has attributes or children keeps its text.
pub(crate) const TEXT_KEY: &str = "$text";

/// All that XML counts as white space.
pub(crate) const XML_SPACE: [char; 4] = [' ', '\t', '\n', '\r'];

/// A node of plain data. If it came from a file, it remembers where, for error messages.
///
/// ```
/// use ecs::value::Value;
///
/// let mut path = Value::of(&[(0, 0), (3, 4)])?;
/// *path.get_mut("1.0").unwrap() = Value::from(5);
/// assert_eq!(path.read::<Vec<(i32, i32)>>()?, [(0, 0), (5, 4)]);
/// # Ok::<(), ecs::value::ValueError>(())
/// ```
#[derive(Clone, Default)]
pub struct Value {
    /// What the node holds.
    pub kind: Kind,
    pub(crate) origin: Option<Origin>,
    /// How many `Some`s are around it, where that matters: in `Some(None)`, and in RON.
    pub(crate) somes: u8,
}

/// What a [`Value`] holds. These are all the kinds that there will be, so a converter can match on
/// every one.
#[derive(Clone, Debug, Default)]
pub enum Kind {
    /// `None`, `()` or a unit struct. `Some(x)` and a newtype around `x` are just `x`.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer. A `u128` too large for this is held as text.
    Int(i128),
    /// A float.
    Float(f64),
    /// A string, a character or the name of a unit variant.
    Text(String),
    /// An entity handle.
    Entity(Entity),
    /// A sequence or tuple, or the pairs of a map whose keys are not scalars.
    List(Vec<Value>),
    /// The fields of a struct or the entries of a map, in order.
    Map(Vec<(String, Value)>),
    /// An enum variant and its contents.
    Variant(String, Box<Value>),
}

/// Where and how a value was written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<Path>,
    pub line: usize,
    pub syntax: Syntax,
    /// Whether it is XML text whose commas are quoted, and so separate nothing.
    pub is_verbatim: bool,
}

/// How much the notation says about a value's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(all(feature = "xml", feature = "ron")), allow(dead_code))]
pub(crate) enum Syntax {
    /// The kind is what the writer meant.
    Typed,
    /// RON's `(x)`: a tuple of one, or a newtype.
    Parentheses,
    /// An XML attribute, or an element's own text: any scalar, or a list of them.
    Attribute,
    /// An XML element: anything.
    Element,
}

impl Value {
    /// Converts any serialisable value to a tree.
    ///
    /// # Errors
    ///
    /// If the type refuses to be serialised.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        Self::of_erased(&value as &dyn Encode)
    }

    /// A map or struct with these entries.
    pub fn map<K: Into<String>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into()));
        Kind::Map(entries.collect()).into()
    }

    /// A list of these items.
    pub fn list<V: Into<Self>>(items: impl IntoIterator<Item = V>) -> Self {
        Kind::List(items.into_iter().map(Into::into).collect()).into()
    }

    /// Converts the tree to a `T`. Scalars are converted wherever nothing is lost, and a field
    /// that `T` would ignore is an error.
    ///
    /// # Errors
    ///
    /// If the tree does not fit `T`.
    pub fn read<T: Serialize + DeserializeOwned>(&self) -> Result<T, ValueError> {
        let mut values = Vec::new();
        read::read(&[self], &mut values)?;
        Ok(values.pop().expect("a read adds a value"))
    }

    /// The value at a dotted path of keys, variant names and list indices, such as `points.0.x`.
    pub fn get(&self, path: &str) -> Option<&Self> {
        path.split('.').try_fold(self, |value, step| match &value.kind {
            Kind::Map(entries) => entries.iter().find(|entry| entry.0 == step).map(|e| &e.1),
            Kind::List(items) => items.get(step.parse::<usize>().ok()?),
            Kind::Variant(name, contents) if name == step => Some(&**contents),
            _ => None,
        })
    }

    /// Like [`get`](Self::get), for editing.
    pub fn get_mut(&mut self, path: &str) -> Option<&mut Self> {
        path.split('.').try_fold(self, |value, step| match &mut value.kind {
            Kind::Map(entries) => entries.iter_mut().find(|e| e.0 == step).map(|e| &mut e.1),
            Kind::List(items) => items.get_mut(step.parse::<usize>().ok()?),
            Kind::Variant(name, contents) if name == step => Some(&mut **contents),
            _ => None,
        })
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.origin.as_ref().map_or(Syntax::Typed, |origin| origin.syntax)
    }

    /// The direct children, each with its key if it has one.
    pub(crate) fn children(&self) -> Vec<(Option<&str>, &Self)> {
        match &self.kind {
            Kind::Map(entries) => entries.iter().map(|(k, v)| (Some(k.as_str()), v)).collect(),
            Kind::List(items) => items.iter().map(|item| (None, item)).collect(),
            Kind::Variant(name, contents) => vec![(Some(name.as_str()), &**contents)],
            _ => Vec::new(),
        }
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind.fmt(f)
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// Asks "is this the same data?": the order of a map does not count, and NaN equals NaN.
impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        fn sorted(entries: &[(String, Value)]) -> Vec<&(String, Value)> {
            let mut sorted: Vec<_> = entries.iter().collect();
            sorted.sort_by_key(|entry| &entry.0);
            sorted
        }
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Entity(a), Self::Entity(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => sorted(a) == sorted(b),
            (Self::Variant(a, x), Self::Variant(b, y)) => a == b && x == y,
            _ => false,
        }
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self { kind, origin: None, somes: 0 }
    }
}

macro_rules! convert {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Kind::$variant(value.into()).into()
            }
        }
    )+)+};
}

convert! {
    Bool: bool;
    Int: i8, i16, i32, i64, i128, u8, u16, u32, u64;
    Float: f64;
    Text: char, &str, String;
    Entity: Entity;
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::from(value as u64)
    }
}

impl From<isize> for Value {
    fn from(value: isize) -> Self {
        Self::from(value as i64)
    }
}

impl From<u128> for Value {
    fn from(value: u128) -> Self {
        i128::try_from(value).map_or_else(|_| value.to_string().into(), Self::from)
    }
}

impl From<f32> for Value {
    /// Keeps the digits that people see: `0.1_f32` becomes `0.1`, not `0.10000000149`.
    fn from(value: f32) -> Self {
        let short = value.to_string().parse::<f64>().ok().filter(|&short| short as f32 == value);
        short.unwrap_or(value.into()).into()
    }
}
