//! The values of format 1, which are bare bytes that only their type can make sense of.

use std::collections::BTreeMap;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::{Allowance, broken};
use crate::codec::bytes::Input;
use crate::codec::token::parts;
use crate::codec::{Decoder, Encoder, Fault, MAX_DEPTH, Source, Tag, Token, Values, Want};
use crate::value::Excerpt;

/// The most ways to try, for one value, of counting the variants that serde skips.
const MAX_ATTEMPTS: usize = 1000;

/// A variant's index in the file, after the addresses of its enum's name and variants.
type Written = (usize, usize, u32);

pub(super) fn read(
    bytes: &[u8],
    count: usize,
    shape: &str,
    values: &mut dyn Values,
) -> Result<(), Fault> {
    let misfit = |why: &dyn std::fmt::Display| {
        Fault::new(format_args!(
            "saved as `{}`, but {why}; if its fields changed, raise its `#[data(version)]` and declare a migration",
            Excerpt(shape)
        ))
    };
    let mut source = Positional {
        input: Input(bytes),
        allowance: Allowance::new(bytes.len()),
        frames: Vec::new(),
        depth: 0,
        variant: None,
        positions: BTreeMap::new(),
        guesses: Vec::new(),
        indices: Vec::new(),
    };
    for _ in 0..count {
        source.value(values).map_err(|fault| misfit(&fault))?;
    }
    if count > 0 {
        let mut own = String::new();
        describe(&Encoder::record(values.at(0), false)?, &mut own);
        if own != shape {
            return Err(misfit(&format_args!("it is now `{}`", Excerpt(&own))));
        }
    }
    if source.input.0.is_empty() { Ok(()) } else { Err(misfit(&"bytes are left over")) }
}

/// Appends a value's shape, such as `{x:f32,y:f32}`: all that is alike in every value of its type.
fn describe(tokens: &[Token<'_>], out: &mut String) {
    let Some((first, rest)) = tokens.split_first() else { return };
    let word = match first {
        Token::Newtype(_) => return describe(rest, out),
        // A resource that can be absent has one value, so its contents can be described.
        Token::Some if out.is_empty() => {
            out.push('?');
            return describe(rest, out);
        }
        Token::Tuple | Token::Struct(_) => {
            let brackets = if *first == Token::Tuple { ['(', ')'] } else { ['{', '}'] };
            out.push(brackets[0]);
            for part in parts(tokens, 0) {
                if !out.ends_with(['(', '{', ':']) {
                    out.push(',');
                }
                describe(&tokens[part], out);
            }
            return out.push(brackets[1]);
        }
        Token::Field(name) => &format!("{name}:"),
        Token::Some | Token::None => "option",
        Token::Unit => "()",
        Token::Text(_) => "str",
        Token::Handle(_) => "u64",
        Token::Variant(..) => "enum",
        Token::List => "seq",
        other => &format!("{:?}", other.tag()).to_lowercase(),
    };
    out.push_str(word);
}

struct Positional<'a> {
    input: Input<'a>,
    allowance: Allowance,
    frames: Vec<Frame>,
    depth: usize,
    /// The position of the variant whose identifier is asked for next.
    variant: Option<u32>,
    /// serde writes the index that a variant is declared with, but reads a position among those that
    /// it does not skip. These positions were found to be right, and the others are being tried.
    positions: BTreeMap<Written, u32>,
    guesses: Vec<(Written, u32)>,
    /// Those of the current value's variants.
    indices: Vec<u32>,
}

struct Frame {
    left: usize,
    depth: usize,
    /// Whether the file gave its length.
    is_counted: bool,
}

impl Positional<'_> {
    fn attempt(&mut self, values: &mut dyn Values) -> Result<(), Fault> {
        (self.depth, self.variant) = (0, None);
        self.indices.clear();
        self.frames.clear();
        self.frames.push(Frame { left: 1, depth: 0, is_counted: false });
        values.decode(&mut Decoder::of_source(self, false))
    }

    /// Appends a value. New variants are right if the value writes the indices that were read.
    fn value(&mut self, values: &mut dyn Values) -> Result<(), Fault> {
        let (start, len) = (self.input, values.len());
        for _ in 0..MAX_ATTEMPTS {
            let outcome = self.attempt(values);
            if self.guesses.is_empty() {
                return outcome;
            }
            if outcome.is_ok() && self.writes_its_indices(values) {
                self.positions.extend(self.guesses.drain(..));
                return Ok(());
            }
            values.truncate(len);
            self.input = start;
            while self.guesses.pop_if(|(_, position)| *position == 0).is_some() {}
            let Some((_, position)) = self.guesses.last_mut() else { break };
            *position -= 1;
        }
        // No skipped variant explains it, so the type has the last word.
        self.guesses.clear();
        let outcome = self.attempt(values);
        self.positions.extend(self.guesses.drain(..));
        outcome
    }

    fn writes_its_indices(&mut self, values: &dyn Values) -> bool {
        let tokens = Encoder::record(values.last(), false).unwrap_or_default();
        let index = |token: Token<'_>| {
            if let Token::Variant(_, index) = token { Some(index) } else { None }
        };
        let mut written: Vec<u32> = tokens.into_iter().filter_map(index).collect();
        // A hash table has another order now.
        written.sort_unstable();
        self.indices.sort_unstable();
        written == self.indices
    }

    fn position(&mut self, written: Written) -> u32 {
        self.indices.push(written.2);
        let guess = || self.guesses.iter().find(|guess| guess.0 == written).map(|guess| guess.1);
        let known = self.positions.get(&written).copied().or_else(guess);
        known.unwrap_or_else(|| self.guesses.push_mut((written, written.2)).1)
    }

    fn deepen(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > MAX_DEPTH + 1 { Err(Fault::too_deep()) } else { Ok(()) }
    }

    fn open(&mut self, left: usize, is_counted: bool) -> Result<Token<'static>, Fault> {
        self.deepen()?;
        self.frames.push(Frame { left, depth: self.depth, is_counted });
        Ok(Token::List)
    }
}

impl<'a> Source<'a> for Positional<'a> {
    fn read(&mut self, want: Want, _: &str) -> Result<Token<'a>, Fault> {
        if let Some(position) = self.variant.take() {
            return Ok(Token::Unsigned(Tag::U32, position.into()));
        }
        match want {
            Want::Scalar(tag) => self.input.scalar(tag).ok_or_else(broken),
            Want::Unit(_) | Want::Contents => Ok(Token::Unit),
            Want::Newtype(_) => self.deepen().map(|()| Token::Unit),
            Want::Option if self.input.flag().ok_or_else(broken)? => {
                self.deepen().map(|()| Token::Some)
            }
            Want::Option => Ok(Token::None),
            Want::Tuple(_, len) => self.open(len, false),
            Want::Struct(_, fields) => self.open(fields.len(), false),
            Want::List | Want::Map => {
                let count: usize = self.input.varint().ok_or_else(broken)?;
                self.open(count.saturating_mul(if matches!(want, Want::Map) { 2 } else { 1 }), true)
            }
            Want::Enum(name, variants) => {
                let index = self.input.varint().ok_or_else(broken)?;
                self.variant =
                    Some(self.position((name.as_ptr().addr(), variants.as_ptr().addr(), index)));
                self.open(2, false)
            }
            Want::Identifier | Want::Any { .. } | Want::Ignored => Err(Fault::new(
                "binary saves of format 1 hold no flattened, untagged or internally tagged type",
            )),
        }
    }

    fn depth(&self) -> usize {
        self.frames.len()
    }

    fn next(&mut self, depth: usize, _: &str) -> Result<bool, Fault> {
        self.frames.truncate(depth);
        let Some(frame) = self.frames.last_mut().filter(|frame| frame.left > 0) else {
            return Ok(false);
        };
        (frame.left, self.depth) = (frame.left - 1, frame.depth);
        if frame.is_counted {
            self.allowance.spend()?;
        }
        Ok(true)
    }

    fn close(&mut self, depth: usize) -> Result<(), Fault> {
        self.frames.truncate(depth - 1);
        Ok(())
    }
}
