//! Values that have no one layout: each token is written with its tag.

use std::string::String;
use std::vec::Vec;

use super::broken;
use super::names::{NameReader, NameWriter};
use crate::codec::bytes::{Input, put_scalar};
use crate::codec::token::UNIT;
use crate::codec::{Dialect, Fault, MAX_DEPTH, Tag, Token};
use crate::save::sink::Spelling;

pub(super) struct TaggedWriter<'a> {
    pub(super) out: &'a mut Vec<u8>,
    pub(super) names: NameWriter,
}

impl Spelling for TaggedWriter<'_> {
    fn dialect(&self) -> Dialect {
        Dialect::Readable
    }

    fn write(&mut self, tokens: &[Token<'static>]) -> Result<(), String> {
        for (position, token) in tokens.iter().enumerate() {
            // A newtype counts only where it tells a unit from the contents of a unit variant.
            if token.tag() == Tag::Newtype && tokens.get(position + 1) != Some(&Token::Unit) {
                continue;
            }
            self.out.push(token.tag() as u8);
            match token {
                Token::Field(name) | Token::Variant(name, _) => self.names.put(self.out, name),
                Token::Text(text) => self.names.put(self.out, text),
                other => put_scalar(self.out, other),
            }
        }
        Ok(())
    }
}

pub(super) struct TaggedReader<'a> {
    pub(super) input: Input<'a>,
    pub(super) names: NameReader<'a>,
}

impl<'a> TaggedReader<'a> {
    /// Appends the tokens of the next value.
    pub(super) fn value(&mut self, tokens: &mut Vec<Token<'a>>, depth: usize) -> Result<(), Fault> {
        // A unit is one level below the deepest that is counted.
        if depth > MAX_DEPTH + 1 {
            return Err(Fault::too_deep());
        }
        let token = self.token().ok_or_else(broken)?;
        match tokens.push_mut(token).tag() {
            Tag::Some | Tag::Newtype | Tag::Variant => self.value(tokens, depth + 1),
            Tag::List | Tag::Tuple | Tag::Map | Tag::Struct => {
                while self.input.0.first() != Some(&(Tag::End as u8)) {
                    self.value(tokens, depth + 1)?;
                }
                self.input.byte();
                tokens.push(Token::End);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn token(&mut self) -> Option<Token<'a>> {
        Some(match Tag::numbered(self.input.byte()?)? {
            Tag::Text => Token::text(self.names.take(&mut self.input)?),
            Tag::Field => Token::Field(self.names.take(&mut self.input)?),
            Tag::Variant => Token::Variant(self.names.take(&mut self.input)?, 0),
            Tag::Newtype => Token::Newtype(UNIT),
            Tag::None => Token::None,
            Tag::Some => Token::Some,
            Tag::List => Token::List,
            Tag::Tuple => Token::Tuple,
            Tag::Map => Token::Map,
            Tag::Struct => Token::Struct(""),
            scalar => self.input.scalar(scalar)?,
        })
    }
}
