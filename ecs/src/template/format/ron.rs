//! RON.
//!
//! Without a type to go by, ron drops the names of variants and gives no positions. But it does
//! give the text of a value as a slice of the input, so the tree is parsed one level at a time.

use std::borrow::ToOwned;
use std::boxed::Box;
use std::vec::Vec;
use std::{fmt, format};

use ron::error::SpannedError;
use ron::value::RawValue;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Source, check_keys, offset_in};
use crate::value::{Kind, Syntax, Value, ValueError};

pub(super) fn parse(source: &Source) -> Result<Value, ValueError> {
    // ron refuses a raw value that ends in a comment with no line end.
    let text = &format!("{}\n", source.text);
    let parser = Parser { source, text };
    parser.value(parser.level(text)?, 0)
}

struct Parser<'a> {
    source: &'a Source,
    text: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&self, raw: &'a RawValue, depth: usize) -> Result<Value, ValueError> {
        let text = raw.trim().get_ron();
        let offset = offset_in(self.text, text);
        self.source.check_depth(offset, depth)?;
        let kind = match leading_name(text) {
            None if text.starts_with(['(', '[', '{']) => return self.compound(text, depth),
            None => self.level::<Value>(text)?.kind,
            Some((name, "")) => Kind::Text(name.to_owned()),
            Some((name, rest)) => match (name, self.value(self.level(rest)?, depth + 1)?) {
                ("Some", Value { kind: Kind::List(mut items), .. }) if items.len() == 1 => {
                    return Ok(items.remove(0));
                }
                (_, contents) => Kind::Variant(name.to_owned(), Box::new(contents)),
            },
        };
        Ok(self.placed(offset, Syntax::Typed, kind))
    }

    fn compound(&self, text: &'a str, depth: usize) -> Result<Value, ValueError> {
        let value = |raw| self.value(raw, depth + 1);
        let kind = match self.level_with(text, LevelVisitor { is_map: text.starts_with('{') })? {
            Level::Items(items) => {
                Kind::List(items.into_iter().map(value).collect::<Result<_, _>>()?)
            }
            Level::Fields(fields) => {
                let fields = fields.into_iter().map(|(key, raw)| Ok((key, value(raw)?)));
                Value::from_pairs(fields.collect::<Result<_, ValueError>>()?).kind
            }
            Level::Pairs(pairs) => {
                let pairs = pairs.into_iter().map(|(key, raw)| Ok((value(key)?, value(raw)?)));
                Value::from_pairs(pairs.collect::<Result<_, ValueError>>()?).kind
            }
        };
        check_keys(&kind)?;
        let syntax = if text.starts_with('(') { Syntax::Parentheses } else { Syntax::Typed };
        Ok(self.placed(offset_in(self.text, text), syntax, kind))
    }

    /// Also places the children that have no text of their own: the ends of a range, the bytes of
    /// a string, and the pairs of a map.
    fn placed(&self, offset: usize, syntax: Syntax, mut kind: Kind) -> Value {
        let place = |child: &mut Value| {
            if child.origin.is_none() {
                *child = self.placed(offset, Syntax::Typed, std::mem::take(&mut child.kind));
            }
        };
        match &mut kind {
            Kind::List(items) => items.iter_mut().for_each(place),
            Kind::Map(entries) => entries.iter_mut().map(|(_, value)| value).for_each(place),
            _ => {}
        }
        self.source.value(offset, syntax, kind)
    }

    fn level<T: Deserialize<'a>>(&self, text: &'a str) -> Result<T, ValueError> {
        self.level_with(text, std::marker::PhantomData)
    }

    fn level_with<S: DeserializeSeed<'a>>(
        &self,
        text: &'a str,
        seed: S,
    ) -> Result<S::Value, ValueError> {
        ron::Options::default().from_str_seed(text, seed).map_err(|SpannedError { code, span }| {
            let line = self.source.line(offset_in(self.text, text)) + span.end.line - 1;
            let line = line.min(self.source.line_starts.len());
            ValueError::new(code).in_file(&self.source.file, Some(line))
        })
    }
}

/// Splits `Name` or `Name(..)` after the name. Keywords and the prefixes of literals are no names.
fn leading_name(text: &str) -> Option<(&str, &str)> {
    const KEYWORDS: [&str; 9] =
        ["true", "false", "None", "inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64"];
    let raw = text.strip_prefix("r#").filter(|rest| !rest.starts_with(['"', '#']));
    let text = raw.unwrap_or(text);
    let end = text.find(|c: char| c.is_whitespace() || "([{/\"'#".contains(c));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let is_word =
        name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.contains(&name);
    ((raw.is_some() || is_word) && !rest.starts_with(['"', '\'', '#'])).then_some((name, rest))
}

/// One level of a tuple, list, struct or map.
enum Level<'a> {
    Items(Vec<&'a RawValue>),
    Fields(Vec<(Value, &'a RawValue)>),
    Pairs(Vec<(&'a RawValue, &'a RawValue)>),
}

struct LevelVisitor {
    /// The keys of a map are values; those of a struct are bare names.
    is_map: bool,
}

impl<'de> DeserializeSeed<'de> for LevelVisitor {
    type Value = Level<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Level<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for LevelVisitor {
    type Value = Level<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tuple, list, struct or map")
    }

    fn visit_unit<E>(self) -> Result<Level<'de>, E> {
        Ok(Level::Items(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Level<'de>, A::Error> {
        let items = std::iter::from_fn(|| access.next_element().transpose());
        items.collect::<Result<_, _>>().map(Level::Items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Level<'de>, A::Error> {
        if self.is_map {
            let pairs = std::iter::from_fn(|| access.next_entry().transpose());
            pairs.collect::<Result<_, _>>().map(Level::Pairs)
        } else {
            let fields = std::iter::from_fn(|| access.next_entry().transpose());
            fields.collect::<Result<_, _>>().map(Level::Fields)
        }
    }
}
