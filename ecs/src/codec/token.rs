//! A value as a flat list, in serde's terms.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::string::{String, ToString};
use std::{format, iter};

use crate::Entity;
use crate::value::Excerpt;

/// The name of the `Newtype` before the `Unit` of a `()`. Only a unit variant has a bare `Unit`.
pub(crate) const UNIT: &str = "()";

macro_rules! tags {
    ($($tag:ident)+) => {
        /// What kind of thing a token is. The numbers are part of the binary format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Tag { $($tag),+ }

        impl Tag {
            pub(crate) fn numbered(number: u8) -> Option<Self> {
                [$(Self::$tag),+].get(usize::from(number)).copied()
            }
        }
    };
}

tags! {
    End Unit Bool U8 U16 U32 U64 U128 I8 I16 I32 I64 I128 F32 F64 Char Text Bytes Handle
    None Some Variant List Tuple Map Struct Field Newtype Number
}

impl Tag {
    /// The least and the greatest value of an integer type.
    pub(crate) fn range(self) -> (i128, u128) {
        let shift = |narrowest: Self| 128 - (8 << (self as u8 - narrowest as u8));
        match self {
            Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::U128 => {
                (0, u128::MAX >> shift(Self::U8))
            }
            _ => (i128::MIN >> shift(Self::I8), u128::MAX >> 1 >> shift(Self::I8)),
        }
    }
}

/// `Some`, `Newtype` and `Variant` come before one value. Lists, tuples, maps and structs last
/// until their `End`, and the latter two have keys and values in turn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    End,
    Unit,
    Bool(bool),
    Unsigned(Tag, u128),
    Signed(Tag, i128),
    F32(f32),
    F64(f64),
    /// Digits from a text file, which keep their precision until their type is known.
    Number(&'a str),
    Char(char),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    Handle(Entity),
    None,
    Some,
    Newtype(&'a str),
    /// With the index that serde gave it, if it comes from a type.
    Variant(&'a str, u32),
    List,
    Tuple,
    Map,
    Struct(&'a str),
    Field(&'a str),
}

impl<'a> Token<'a> {
    pub(crate) fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub(crate) fn integer(number: i128) -> Self {
        u128::try_from(number)
            .map_or(Self::Signed(Tag::I128, number), |n| Self::Unsigned(Tag::U128, n))
    }

    pub(crate) fn tag(&self) -> Tag {
        match self {
            Self::End => Tag::End,
            Self::Unit => Tag::Unit,
            Self::Bool(_) => Tag::Bool,
            Self::Unsigned(tag, _) | Self::Signed(tag, _) => *tag,
            Self::F32(_) => Tag::F32,
            Self::F64(_) => Tag::F64,
            Self::Number(_) => Tag::Number,
            Self::Char(_) => Tag::Char,
            Self::Text(_) => Tag::Text,
            Self::Bytes(_) => Tag::Bytes,
            Self::Handle(_) => Tag::Handle,
            Self::None => Tag::None,
            Self::Some => Tag::Some,
            Self::Newtype(_) => Tag::Newtype,
            Self::Variant(..) => Tag::Variant,
            Self::List => Tag::List,
            Self::Tuple => Tag::Tuple,
            Self::Map => Tag::Map,
            Self::Struct(_) => Tag::Struct,
            Self::Field(_) => Tag::Field,
        }
    }

    /// A copy that allocates nothing.
    pub(crate) fn borrowed(&self) -> Token<'_> {
        match self {
            Self::Text(text) => Token::text(text),
            Self::Bytes(bytes) => Token::Bytes(Cow::Borrowed(bytes)),
            other => other.clone(),
        }
    }

    /// The name of a type, variant or field.
    pub(crate) fn name(&self) -> Option<&'a str> {
        match *self {
            Self::Newtype(name)
            | Self::Variant(name, _)
            | Self::Struct(name)
            | Self::Field(name) => Some(name),
            _ => None,
        }
    }

    /// How JSON spells it as a key.
    pub(crate) fn as_key(&self) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Field(text) | Self::Variant(text, _) | Self::Number(text) => Cow::Borrowed(*text),
            Self::Bool(flag) => flag.to_string().into(),
            Self::Unsigned(_, number) => number.to_string().into(),
            Self::Signed(_, number) => number.to_string().into(),
            Self::Char(letter) => letter.to_string().into(),
            Self::Handle(entity) => entity.to_string().into(),
            _ => return None,
        })
    }

    /// What a message calls the value that starts with it.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::F32(number) => format!("`{number:?}`"),
            Self::F64(number) => format!("`{number:?}`"),
            Self::Text(text) => format!("the text `{}`", Excerpt(text)),
            _ if let Some(key) = self.as_key() => format!("`{}`", Excerpt(&key)),
            Self::List | Self::Tuple | Self::Bytes(_) => "a list".into(),
            Self::Map | Self::Struct(_) => "fields".into(),
            _ => "nothing".into(),
        }
    }
}

/// How many tokens the first value takes.
pub(crate) fn length<'t>(tokens: impl IntoIterator<Item = &'t Token<'t>>) -> usize {
    let (mut length, mut open) = (0, 0_usize);
    for token in tokens {
        match token.tag() {
            Tag::End if open == 0 => break,
            Tag::End => open -= 1,
            Tag::List | Tag::Tuple | Tag::Map | Tag::Struct => open += 1,
            _ => {}
        }
        length += 1;
        if open == 0 && !matches!(token.tag(), Tag::Some | Tag::Newtype | Tag::Variant) {
            break;
        }
    }
    length
}

/// Where the items, or the keys and values, of the collection that opens at `start` lie.
pub(crate) fn parts(tokens: &[Token<'_>], start: usize) -> impl Iterator<Item = Range<usize>> {
    let mut at = start + 1;
    iter::from_fn(move || {
        let part = at..at + length(&tokens[at..]);
        at = part.end;
        Some(part).filter(|part| !part.is_empty())
    })
}

/// Where the keys and values of the map or struct that opens at `start` lie.
pub(crate) fn entries(
    tokens: &[Token<'_>],
    start: usize,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut parts = parts(tokens, start);
    iter::from_fn(move || parts.next().zip(parts.next()))
}

/// A hash of the first value. The order of lists and maps does not count, since that of a hash
/// table changes when it is read. `entry` gets each key and its value's hash, and says whether
/// that entry counts.
pub(crate) fn digest<'t>(
    tokens: &mut &'t [Token<'t>],
    entry: &mut dyn FnMut(&'t Token<'t>, u64) -> bool,
) -> u64 {
    let Some(token) = tokens.split_off_first() else { return 0 };
    let mut hasher = DefaultHasher::new();
    (token.tag(), token.name()).hash(&mut hasher);
    match token {
        // Text does not keep the bits of a NaN.
        Token::F32(number) if !number.is_nan() => number.to_bits().hash(&mut hasher),
        Token::F64(number) if !number.is_nan() => number.to_bits().hash(&mut hasher),
        Token::Bytes(bytes) => bytes.hash(&mut hasher),
        Token::Some | Token::Newtype(_) | Token::Variant(..) => {
            digest(tokens, entry).hash(&mut hasher);
        }
        Token::List | Token::Tuple | Token::Map | Token::Struct(_) => {
            let mut sum = 0_u64;
            while let Some(first) = tokens.first().filter(|token| **token != Token::End) {
                let part = digest(tokens, entry);
                match token {
                    Token::List => sum = sum.wrapping_add(part),
                    Token::Tuple => part.hash(&mut hasher),
                    _ => {
                        let (value, mut pair) = (digest(tokens, entry), DefaultHasher::new());
                        (part, value).hash(&mut pair);
                        if entry(first, value) {
                            sum = sum.wrapping_add(pair.finish());
                        }
                    }
                }
            }
            tokens.split_off_first();
            sum.hash(&mut hasher);
        }
        scalar => scalar.as_key().hash(&mut hasher),
    }
    hasher.finish()
}

/// Whether two recordings are of the same value.
pub(crate) fn are_same(a: &[Token<'_>], b: &[Token<'_>]) -> bool {
    a == b || digest(&mut &*a, &mut |_, _| true) == digest(&mut &*b, &mut |_, _| true)
}
