//! One value as text, with the spellings that JSON and RON need to tell all values apart.

use std::cell::Cell;
use std::string::String;
use std::vec::Vec;

use serde::ser::{
    Error, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeStructVariant,
    SerializeTuple, SerializeTupleVariant, Serializer,
};

use crate::codec::token::parts;
use crate::codec::{Dialect, Token};
use crate::text::{Cursor, Notation, SyntaxError};

/// The one `f32` whose shortest digits, read as an `f64` and rounded again, give its neighbour.
const ROUNDS_TWICE: f32 = 7.038531e-26;

/// Stands for the name of a type, which neither notation writes.
const TYPE: &str = "_";

pub(super) fn dialect(notation: Notation, format_version: u32) -> Dialect {
    match (notation.is_ron(), format_version) {
        (false, _) => Dialect::Readable,
        (true, 1) => Dialect::OldRon,
        (true, _) => Dialect::Ron,
    }
}

/// Replaces `tokens` by those of the next value.
pub(super) fn read<'t>(
    cursor: &mut Cursor<'t>,
    notation: Notation,
    tokens: &mut Vec<Token<'t>>,
) -> Result<(), SyntaxError> {
    cursor.value(tokens)?;
    for token in tokens.iter_mut().filter(|_| !notation.is_ron()) {
        if let Token::Text(text) = token
            && let Some(number) = marked_number(text)
        {
            *token = if text.starts_with("$$") {
                Token::Text(String::from(&text[1..]).into())
            } else {
                Token::F64(number)
            };
        }
    }
    Ok(())
}

pub(super) fn write(
    out: &mut Vec<u8>,
    notation: Notation,
    tokens: &[Token<'static>],
) -> Result<(), String> {
    notation.write(
        out,
        &Next { tokens, at: &Cell::new(0), is_json: !notation.is_ron(), is_in_some: false },
    )
}

/// For a JSON string that is some `$` and then the name of a number that JSON lacks, that number.
/// With one `$` the string stands for the number, and with more for itself less one `$`.
fn marked_number(text: &str) -> Option<f64> {
    match text.strip_prefix('$')?.trim_start_matches('$') {
        "NaN" => Some(f64::NAN),
        "inf" => Some(f64::INFINITY),
        "-inf" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}

/// Writes the value at `at`, and moves that on.
#[derive(Clone, Copy)]
struct Next<'a> {
    tokens: &'a [Token<'static>],
    at: &'a Cell<usize>,
    is_json: bool,
    is_in_some: bool,
}

impl<'a> Next<'a> {
    fn peek(self) -> &'a Token<'static> {
        self.tokens.get(self.at.get()).unwrap_or(&Token::End)
    }

    fn take(self) -> &'a Token<'static> {
        let token = self.peek();
        self.at.set(self.at.get() + 1);
        token
    }

    /// Calls `item` for each item or entry, with its name if it is a field.
    fn each<E>(self, mut item: impl FnMut(&'static str) -> Result<(), E>) -> Result<(), E> {
        while *self.peek() != Token::End {
            item(if let Token::Field(name) = self.peek() {
                self.take().name().unwrap_or(name)
            } else {
                ""
            })?;
        }
        self.take();
        Ok(())
    }

    /// Whether RON's parentheses would be misread: `(x)` as a newtype, and `()` as a unit.
    fn needs_brackets(self, start: usize) -> bool {
        parts(self.tokens, start).nth(1).is_none()
    }

    fn variant<S: Serializer>(self, name: &'static str, serializer: S) -> Result<S::Ok, S::Error> {
        let is_compound = matches!(self.peek(), Token::Tuple | Token::Struct(_));
        let has_own_fields = !self.is_json && is_compound && !self.needs_brackets(self.at.get());
        match self.peek() {
            Token::Unit => {
                self.take();
                serializer.serialize_unit_variant(TYPE, 0, name)
            }
            Token::Tuple if has_own_fields => {
                self.take();
                let mut fields = serializer.serialize_tuple_variant(TYPE, 0, name, 2)?;
                self.each(|_| fields.serialize_field(&self)).and_then(|()| fields.end())
            }
            Token::Struct(_) if has_own_fields => {
                self.take();
                let mut fields = serializer.serialize_struct_variant(TYPE, 0, name, 1)?;
                self.each(|name| fields.serialize_field(name, &self)).and_then(|()| fields.end())
            }
            _ => serializer.serialize_newtype_variant(TYPE, 0, name, &self),
        }
    }
}

impl Serialize for Next<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (start, is_json, next) =
            (self.at.get(), self.is_json, Self { is_in_some: false, ..*self });
        let double = |number: f64, serializer: S| match is_json && !number.is_finite() {
            true => serializer.collect_str(&format_args!("${number}")),
            false => serializer.serialize_f64(number),
        };
        match *self.take() {
            Token::Bool(flag) => serializer.serialize_bool(flag),
            Token::Unsigned(_, number) => serializer.serialize_u128(number),
            Token::Signed(_, number) => serializer.serialize_i128(number),
            Token::F32(n) if n.is_finite() && n.abs() != ROUNDS_TWICE => {
                serializer.serialize_f32(n)
            }
            Token::F32(number) => double(number.into(), serializer),
            Token::F64(number) => double(number, serializer),
            Token::Char(letter) => serializer.serialize_char(letter),
            Token::Text(ref text) if is_json && marked_number(text).is_some() => {
                serializer.collect_str(&format_args!("${text}"))
            }
            Token::Text(ref text) => serializer.serialize_str(text),
            Token::Bytes(ref bytes) => serializer.serialize_bytes(bytes),
            Token::Handle(entity) => serializer.collect_str(&entity),
            Token::None if is_json && self.is_in_some => {
                Err(Error::custom("JSON cannot tell `Some(None)` from `None`"))
            }
            Token::None => serializer.serialize_none(),
            Token::Some => serializer.serialize_some(&Self { is_in_some: true, ..next }),
            Token::Unit if is_json && self.is_in_some => serializer.serialize_map(Some(0))?.end(),
            Token::Newtype(_) if *self.peek() == Token::Unit => self.serialize(serializer),
            Token::Newtype(_) => serializer.serialize_newtype_struct(TYPE, self),
            Token::Variant(name, _) => next.variant(name, serializer),
            Token::Tuple if !is_json && !next.needs_brackets(start) => {
                let mut items = serializer.serialize_tuple(2)?;
                next.each(|_| items.serialize_element(&next)).and_then(|()| items.end())
            }
            Token::List | Token::Tuple => {
                let mut items = serializer.serialize_seq(None)?;
                next.each(|_| items.serialize_element(&next)).and_then(|()| items.end())
            }
            // serde_json knows its own numbers by the name of their struct.
            Token::Struct(name) if *self.peek() != Token::End => {
                let mut fields =
                    serializer.serialize_struct(if is_json { name } else { TYPE }, 1)?;
                next.each(|name| fields.serialize_field(name, &next)).and_then(|()| fields.end())
            }
            Token::Map | Token::Struct(_) => {
                let mut entries = serializer.serialize_map(None)?;
                next.each(|_| entries.serialize_entry(&next, &next)).and_then(|()| entries.end())
            }
            _ => serializer.serialize_unit(),
        }
    }
}
