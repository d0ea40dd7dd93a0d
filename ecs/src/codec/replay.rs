//! The source that gives a type one value from its tokens.
//!
//! It is strict: it converts only what a format cannot tell apart, and what loses nothing when a
//! type has changed, such as a wider integer or a new `Option`.

use std::borrow::Cow;
use std::string::String;
use std::vec::Vec;
use std::{mem, vec};

use serde::de::Error as _;

use super::assumptions::{argument, is_same_type};
use super::{Fault, MAX_DEPTH, Source, Tag, Token, Upgrade, Want, entity, token};
use crate::value::ValueError;

type Name = &'static str;

/// Stands for the type inside a newtype, which serde does not tell.
const UNKNOWN: Name = "?";

/// Where tokens came from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// A type that was told that no human reads it.
    Compact,
    /// A type, JSON, or binary with tags.
    Readable,
    /// RON, which writes a unit as an empty tuple, and a newtype as a tuple of one.
    Ron,
    /// RON of format 1, in which a real tuple of one looks the same.
    OldRon,
}

/// What a type did while it read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Habits {
    /// It took a value without saying what it wants, or did not look at one.
    pub(crate) may_drop_fields: bool,
    /// It made a value from another, which it could refuse or alter.
    pub(crate) converts: bool,
    /// It chose a variant by what the value looks like.
    pub(crate) is_untagged: bool,
}

pub(super) struct Replay<'t> {
    /// The tokens to come, last first.
    rest: Vec<Token<'t>>,
    frames: Vec<Frame<'t>>,
    dialect: Dialect,
    upgrades: &'t [Upgrade],
    /// The tokens above this many were written by a migration.
    old_tokens: usize,
    /// The type of the current value, if that is known.
    wanted: Name,
    /// The options and newtypes that were entered since a token was taken.
    wraps: usize,
    /// Whether to learn the type inside each newtype, which a hand-written visitor may not allow.
    /// Migrations always need it.
    pub(super) is_probing: bool,
    pub(super) habits: Habits,
}

#[derive(Default)]
struct Frame<'t> {
    /// How many parts there are, if no `End` says so.
    len: Option<usize>,
    taken: usize,
    is_keyed: bool,
    /// The latest key, and the first whose value the type ignored.
    key: Option<Token<'t>>,
    ignored: Option<Token<'t>>,
    fields: &'static [Name],
    ignored_count: usize,
}

impl<'t> Replay<'t> {
    pub(super) fn new(tokens: &'t [Token<'_>], dialect: Dialect, upgrades: &'t [Upgrade]) -> Self {
        Self {
            rest: tokens.iter().rev().map(Token::borrowed).collect(),
            frames: vec![Frame { len: Some(1), ..Frame::default() }],
            dialect,
            upgrades,
            old_tokens: usize::MAX,
            wanted: "",
            wraps: 0,
            is_probing: false,
            habits: Habits::default(),
        }
    }

    /// Says in which field the type was when it failed.
    pub(super) fn explain(&self, fault: &Fault) -> ValueError {
        let open = self.frames.iter().rev().filter(|frame| frame.taken % 2 == 0);
        let keys = open.filter_map(|frame| frame.key.as_ref()?.as_key());
        keys.fold(fault.to_error(), |error, key| error.inside(&key))
    }

    fn peek(&self) -> &Token<'t> {
        self.rest.last().unwrap_or(&Token::End)
    }

    fn take(&mut self) -> Token<'t> {
        self.wraps = 0;
        let token = self.rest.pop().unwrap_or(Token::End);
        if self.rest.len() <= self.old_tokens {
            self.old_tokens = usize::MAX;
        }
        token
    }

    fn take_if(&mut self, tag: Tag) -> bool {
        self.peek().tag() == tag && self.take().tag() == tag
    }

    fn take_value(&mut self) -> Vec<Token<'t>> {
        (0..token::length(self.rest.iter().rev())).map(|_| self.take()).collect()
    }

    fn open(&mut self, frame: Frame<'t>) -> Token<'t> {
        let opener = if frame.is_keyed { Token::Map } else { Token::List };
        self.frames.push(frame);
        opener
    }

    fn open_variant(&mut self, name: Token<'t>) -> Token<'t> {
        self.rest.push(name);
        self.open(Frame { len: Some(2), is_keyed: true, ..Frame::default() })
    }

    /// Skips what is left of the collections that are deeper than `depth`.
    fn unwind(&mut self, depth: usize) {
        while self.frames.len() > depth {
            while self.step() {
                self.take_value();
            }
            if self.frames.pop().is_some_and(|frame| frame.len.is_none()) {
                self.take();
            }
        }
    }

    /// Moves on in the innermost collection.
    fn step(&mut self) -> bool {
        let (Some(frame), next) = (self.frames.last_mut(), self.rest.last()) else { return false };
        let is_over =
            frame.len.map_or(next.is_none_or(|t| *t == Token::End), |len| frame.taken == len);
        if is_over || frame.is_keyed && frame.taken % 2 == 0 {
            frame.key = next.filter(|_| !is_over).cloned();
        }
        frame.taken += usize::from(!is_over);
        !is_over
    }

    fn is_at_key(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_keyed && frame.taken % 2 == 1)
    }

    /// If a value of this type is next, and it has a newer version, puts that in its place.
    fn upgrade(&mut self, type_name: Name) -> Result<(), Fault> {
        let upgrade =
            self.upgrades.iter().find(|upgrade| is_same_type(type_name, upgrade.type_name));
        let Some(upgrade) = upgrade.filter(|_| self.old_tokens == usize::MAX) else {
            return Ok(());
        };
        let new = (upgrade.run)(&self.take_value(), self.dialect)?;
        self.old_tokens = self.rest.len();
        self.rest.extend(new.into_iter().rev());
        Ok(())
    }

    fn wrap(&mut self) -> Result<(), Fault> {
        self.wraps += 1;
        if self.wraps > MAX_DEPTH { Err(Fault::too_deep()) } else { Ok(()) }
    }

    fn option(&mut self) -> Result<Token<'t>, Fault> {
        while *self.peek() == Token::Newtype("") {
            self.take();
        }
        let is_null = *self.peek() == Token::Unit && self.dialect == Dialect::Readable;
        if self.take_if(Tag::None) || is_null && self.take_if(Tag::Unit) {
            return Ok(Token::None);
        }
        self.take_if(Tag::Some);
        self.wrap().map(|()| Token::Some)
    }

    fn any(&mut self) -> Result<Token<'t>, Fault> {
        if let Some(upgrade) = self.upgrades.first().filter(|_| self.old_tokens == usize::MAX) {
            return Err(upgrade.out_of_reach());
        }
        let is_in_variant = self.frames.last().is_some_and(|frame| frame.len == Some(2));
        if self.dialect == Dialect::OldRon {
            // A variant's own parentheses are no tuple.
            if is_in_variant && self.wraps == 0 {
                self.take_if(Tag::Newtype);
            }
            if self.take_if(Tag::Newtype) {
                return Ok(self.open(Frame { len: Some(1), ..Frame::default() }));
            }
        }
        while self.take_if(Tag::Newtype) {}
        let is_ron = matches!(self.dialect, Dialect::Ron | Dialect::OldRon);
        Ok(match self.take() {
            Token::Variant(name, _) if self.take_if(Tag::Unit) => Token::text(name),
            Token::Variant(name, _) => self.open_variant(Token::text(name)),
            Token::Tuple if is_ron && self.take_if(Tag::End) => Token::Unit,
            Token::List | Token::Tuple => self.open(Frame::default()),
            Token::Map | Token::Struct(_) => {
                self.open(Frame { is_keyed: true, ..Frame::default() })
            }
            Token::Field(name) => Token::text(name),
            Token::Number(digits) => number(digits).unwrap_or(Token::text(digits)),
            Token::Some => {
                self.wraps = 1;
                Token::Some
            }
            other => other,
        })
    }

    /// Takes the start of a value that is not a wrapper, if it fits.
    fn answer(&mut self, want: Want) -> Option<Token<'t>> {
        let is_at_key = self.is_at_key();
        loop {
            match (want, self.peek()) {
                (Want::Enum(_, variants), Token::Some) if variants.contains(&"Some") => break,
                (Want::Struct(name, _) | Want::Tuple(name, _), Token::Variant(written, _))
                    if name == *written && self.dialect != Dialect::Compact => {}
                (_, Token::Newtype(_) | Token::Some) => {}
                _ => break,
            }
            if self.take() == Token::Newtype("") && matches!(want, Want::Tuple(_, 1)) {
                return Some(self.open(Frame { len: Some(1), ..Frame::default() }));
            }
        }
        let is_empty = self.rest.iter().nth_back(1) == Some(&Token::End);
        let frame = match (want, self.peek()) {
            (Want::Scalar(Tag::Bytes), Token::List | Token::Tuple) => return self.byte_list(),
            (Want::Scalar(tag), token) => {
                let scalar = convert(token, tag, is_at_key)?;
                return Some(self.replace(scalar));
            }
            (Want::Identifier, Token::Text(_)) => return Some(self.take()),
            (Want::Identifier, token) => {
                let name = match *token {
                    Token::Field(name) => Cow::Borrowed(name),
                    Token::Variant(name, _)
                        if self.rest.iter().nth_back(1) == Some(&Token::Unit) =>
                    {
                        Cow::Borrowed(name)
                    }
                    Token::Variant(..) => return None,
                    _ => Cow::Owned(token.as_key()?.into_owned()),
                };
                return Some(self.replace(Token::Text(name)));
            }
            (Want::Unit(_), Token::Unit) => return Some(self.take()),
            (Want::Unit(name), Token::Text(text)) if text == name && !name.is_empty() => {
                return Some(self.take());
            }
            (Want::Unit(_), Token::Map | Token::Tuple) if is_empty => {
                return Some(self.replace(Token::Unit));
            }
            (Want::Enum(..), Token::Variant(name, _)) => {
                let name = Token::text(name);
                self.take();
                return Some(self.open_variant(name));
            }
            (Want::Enum(..), Token::Some) => {
                self.take();
                return Some(self.open_variant(Token::text("Some")));
            }
            (Want::Enum(..), Token::Text(_) | Token::None) => {
                let name = if self.take_if(Tag::None) { Token::text("None") } else { self.take() };
                self.rest.push(Token::Unit);
                return Some(self.open_variant(name));
            }
            (Want::Struct(_, fields), Token::Map | Token::Struct(_)) => {
                Frame { is_keyed: true, fields, ..Frame::default() }
            }
            (Want::Struct(_, fields), Token::Tuple) if is_empty => {
                Frame { is_keyed: true, fields, ..Frame::default() }
            }
            (Want::Map | Want::Enum(..), Token::Map | Token::Struct(_)) => {
                Frame { is_keyed: true, ..Frame::default() }
            }
            (Want::List | Want::Tuple(..) | Want::Struct(..), Token::List | Token::Tuple) => {
                Frame::default()
            }
            _ => return None,
        };
        self.take();
        Some(self.open(frame))
    }

    /// Takes the current value, and gives `answer` for it.
    fn replace(&mut self, answer: Token<'t>) -> Token<'t> {
        (0..token::length(self.rest.iter().rev())).for_each(|_| drop(self.take()));
        answer
    }

    /// JSON writes bytes as numbers.
    fn byte_list(&mut self) -> Option<Token<'t>> {
        let items = self.rest.iter().rev().skip(1).take_while(|token| **token != Token::End);
        let byte = |token| match convert(token, Tag::U8, false)? {
            Token::Unsigned(_, number) => u8::try_from(number).ok(),
            _ => None,
        };
        let bytes: Vec<u8> = items.map(byte).collect::<Option<_>>()?;
        Some(self.replace(Token::Bytes(bytes.into())))
    }
}

impl<'t> Source<'t> for Replay<'t> {
    fn read(&mut self, want: Want, made: Name) -> Result<Token<'t>, Fault> {
        if matches!(want, Want::Contents) {
            // RON's parentheses around it.
            if *self.peek() == Token::Newtype("") {
                self.take();
            }
            self.wraps = 1;
            return Ok(Token::Unit);
        }
        let wanted = mem::take(&mut self.wanted);
        let is_converted = !wanted.is_empty() && !made.is_empty() && !is_same_type(wanted, made);
        self.habits.converts |= is_converted;
        // Not the fields of a variant, whose visitor makes the whole enum, nor the value itself.
        if !wanted.is_empty() && wanted != made {
            self.upgrade(made)?;
        }
        match want {
            Want::Option => {
                let answer = self.option()?;
                self.wanted = argument(made, "Option").unwrap_or(UNKNOWN);
                if answer == Token::Some {
                    self.upgrade(self.wanted)?;
                }
                Ok(answer)
            }
            Want::Newtype(name) => {
                if matches!(self.peek(), Token::Variant(written, _) if *written == name)
                    && self.dialect == Dialect::Ron
                    && matches!(self.rest.iter().nth_back(1), Some(Token::Newtype(_)))
                {
                    self.take();
                }
                self.take_if(Tag::Newtype);
                self.wrap()?;
                self.wanted = UNKNOWN;
                Ok(match self.is_probing || !self.upgrades.is_empty() {
                    true => self.open(Frame { len: Some(1), ..Frame::default() }),
                    false => Token::Unit,
                })
            }
            Want::Any { may_be_tagged } => {
                self.habits.is_untagged |= is_converted && !may_be_tagged;
                (self.habits.may_drop_fields, self.habits.converts) = (true, true);
                self.any()
            }
            Want::Ignored => {
                (self.habits.may_drop_fields, self.habits.converts) = (true, true);
                if let Some(frame) = self.frames.last_mut() {
                    frame.ignored = frame.ignored.take().or_else(|| frame.key.clone());
                    frame.ignored_count += 1;
                }
                Ok(self.replace(Token::Unit))
            }
            _ => self.answer(want).ok_or_else(|| {
                let fault = want.mismatch(self.peek());
                self.replace(Token::Unit);
                fault
            }),
        }
    }

    fn depth(&self) -> usize {
        self.frames.len()
    }

    fn next(&mut self, depth: usize, wanted: Name) -> Result<bool, Fault> {
        self.unwind(depth);
        if self.step() {
            (self.wanted, self.wraps) = (wanted, 0);
            // The value itself has been read at its own version already.
            return if depth > 1 { self.upgrade(wanted) } else { Ok(()) }.map(|()| true);
        }
        // One field too many and one too few is a change of name, and not a field that serde skips.
        let Some(frame) = self.frames.last() else { return Ok(false) };
        match frame.ignored.as_ref().and_then(Token::as_key) {
            Some(name) if frame.taken / 2 - frame.ignored_count < frame.fields.len() => {
                Err(Fault::unknown_field(&name, frame.fields))
            }
            _ => Ok(false),
        }
    }

    fn close(&mut self, depth: usize) -> Result<(), Fault> {
        self.unwind(depth);
        let left = self.step().then(|| self.peek().describe());
        if left.is_some() {
            self.take_value();
        }
        self.unwind(depth - 1);
        left.map_or(Ok(()), |left| Err(Fault::new(format_args!("expected no more, found {left}"))))
    }
}

/// The scalar that `token` is for a type that wants a `tag`. JSON has only text for keys.
fn convert<'t>(token: &Token<'t>, tag: Tag, is_key: bool) -> Option<Token<'t>> {
    let digits = match token {
        Token::Number(digits) => Some(*digits),
        Token::Text(text) if is_key => Some(&**text),
        _ => None,
    };
    let single = |double: f64| {
        Some(double as f32)
            .filter(|single| single.is_finite() == double.is_finite())
            .map(Token::F32)
    };
    match (tag, token) {
        _ if token.tag() == tag => Some(token.clone()),
        (Tag::Text, Token::Field(name)) => Some(Token::text(name)),
        (Tag::Text, Token::Char(letter)) => Some(Token::Text(String::from(*letter).into())),
        (Tag::Char, Token::Text(text)) => text.parse().ok().map(Token::Char),
        (Tag::Bytes, Token::Text(text)) => Some(Token::Bytes(text.as_bytes().to_vec().into())),
        (Tag::Handle, Token::Text(text)) => entity::parse(text).map(Token::Handle),
        (Tag::Text | Tag::Char | Tag::Bytes | Tag::Handle, _) => None,
        (Tag::Bool, _) => digits?.parse().ok().map(Token::Bool),
        (Tag::F32, _) if let Some(digits) = digits => {
            digits.parse().ok().filter(|number: &f32| number.is_finite()).map(Token::F32)
        }
        (Tag::F64, _) if let Some(digits) = digits => {
            digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Token::F64)
        }
        (Tag::F32, Token::F64(number)) => single(*number),
        (Tag::F32, Token::Unsigned(_, number)) => single(*number as f64),
        (Tag::F32, Token::Signed(_, number)) => single(*number as f64),
        (Tag::F64, Token::F32(number)) => Some(Token::F64((*number).into())),
        (Tag::F64, Token::Unsigned(_, number)) => Some(Token::F64(*number as f64)),
        (Tag::F64, Token::Signed(_, number)) => Some(Token::F64(*number as f64)),
        (_, Token::Unsigned(..) | Token::Signed(..)) => Some(token.clone()),
        _ => number(digits?).filter(|number| number.tag() != Tag::F64),
    }
}

fn number(digits: &str) -> Option<Token<'static>> {
    let unsigned = digits.parse().map(|number| Token::Unsigned(Tag::U128, number));
    let whole = unsigned.or_else(|_| digits.parse().map(Token::integer));
    whole.ok().or_else(|| digits.parse().ok().filter(|n: &f64| n.is_finite()).map(Token::F64))
}
