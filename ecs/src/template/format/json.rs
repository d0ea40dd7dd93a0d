//! JSON, with comments and trailing commas.
//!
//! serde_json gives no positions for values, but it does give their text as slices of the input.
//! So the tree is parsed one level at a time.

use std::borrow::ToOwned;
use std::fmt;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Source, check_keys, offset_in};
use crate::value::{Excerpt, Kind, Syntax, Value, ValueError};

/// What Python and JavaScript write for the numbers that JSON lacks.
const UNQUOTED: [&str; 2] = ["NaN", "Infinity"];

pub(super) fn parse(source: &Source) -> Result<Value, ValueError> {
    // Comments become spaces, so offsets stay as they are in the source.
    let mut bytes = source.text.clone().into_bytes();
    if json_strip_comments::strip_slice(&mut bytes).is_err() {
        let stop = bytes.iter().zip(source.text.as_bytes()).rposition(|(new, old)| new != old);
        return Err(source.error(stop.unwrap_or(0), "a `/` that starts no comment"));
    }
    let text = &*String::from_utf8_lossy(&bytes);
    let parser = Parser { source, text };
    parser.value(parser.level(text)?, 0)
}

struct Parser<'a> {
    source: &'a Source,
    text: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&self, raw: &'a RawValue, depth: usize) -> Result<Value, ValueError> {
        let text = raw.get();
        let offset = offset_in(self.text, text);
        self.source.check_depth(offset, depth)?;
        let kind = match text.as_bytes().first() {
            Some(b'[') => {
                let items = self.level::<Vec<_>>(text)?.into_iter();
                Kind::List(items.map(|item| self.value(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let entries = self.level::<Entries<'_>>(text)?.0.into_iter();
                let entries = entries.map(|(key, raw)| Ok((key, self.value(raw, depth + 1)?)));
                Kind::Map(entries.collect::<Result<_, ValueError>>()?)
            }
            // serde_json would round the largest integers, and the last digit of some floats.
            Some(b'-' | b'0'..=b'9') => match (text.parse::<i128>(), text.parse::<f64>()) {
                (Ok(number), _) if text != "-0" => Kind::Int(number),
                (_, Ok(number)) if number.is_finite() && text.parse::<u128>().is_err() => {
                    Kind::Float(number)
                }
                _ => Kind::Text(text.to_owned()),
            },
            _ => self.level::<Value>(text)?.kind,
        };
        check_keys(&kind)?;
        Ok(self.source.value(offset, Syntax::Typed, kind))
    }

    fn level<T: Deserialize<'a>>(&self, text: &'a str) -> Result<T, ValueError> {
        serde_json::from_str(text).map_err(|error| {
            let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            let rest = text.get(offset..).and_then(|rest| rest.lines().next()).unwrap_or_default();
            let offset = offset_in(self.text, text) + offset;
            match rest.trim() {
                rest if error.is_eof() || rest.is_empty() => self.source.error(offset, message),
                rest if let Some(word) = UNQUOTED.iter().find(|&word| rest.starts_with(word)) => {
                    let message = format_args!("JSON has no number `{word}`; write it in quotes");
                    self.source.error(offset, message)
                }
                rest => self.source.error(offset, format_args!("{message} at `{}`", Excerpt(rest))),
            }
        })
    }
}

/// An object's entries, in order and with any repeats.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some(entry) = access.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
