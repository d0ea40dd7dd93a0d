//! JSON and RON.

use std::boxed::Box;
use std::collections::BTreeSet;
use std::iter::Peekable;
use std::vec;
use std::vec::Vec;

use super::{MAX_DEPTH, Source};
use crate::codec::Token;
use crate::text::{Cursor, Notation};
use crate::value::{Excerpt, Kind, Syntax, Value, ValueError};

pub(super) fn parse(source: &Source, notation: Notation) -> Result<Value, ValueError> {
    let text = notation.check(&source.text).map_err(|error| error.in_file(&source.file))?;
    let tokens = Cursor::new(&text, notation).located_value(MAX_DEPTH);
    let tokens = tokens.map_err(|error| error.in_file(&source.file))?;
    Tree { source, tokens: tokens.into_iter().peekable() }.value()
}

struct Tree<'a> {
    source: &'a Source,
    tokens: Peekable<vec::IntoIter<(Token<'a>, usize)>>,
}

impl Tree<'_> {
    fn value(&mut self) -> Result<Value, ValueError> {
        let (token, offset) = self.tokens.next().unwrap_or((Token::Unit, 0));
        let placed = |kind| self.source.value(offset, Syntax::Typed, kind);
        let (syntax, kind) = match token {
            Token::Some => {
                return self.value().map(|value| Value { somes: value.somes + 1, ..value });
            }
            Token::Variant(name, _) => {
                (Syntax::Typed, Kind::Variant(name.into(), Box::new(self.value()?)))
            }
            Token::Newtype(_) => (Syntax::Parentheses, Kind::List(vec![self.value()?])),
            Token::Tuple => (Syntax::Parentheses, Kind::List(self.items()?)),
            Token::List => (Syntax::Typed, Kind::List(self.items()?)),
            Token::Struct(_) => (Syntax::Parentheses, self.map(offset)?),
            Token::Map => (Syntax::Typed, self.map(offset)?),
            Token::Bytes(bytes) => (
                Syntax::Typed,
                Kind::List(bytes.iter().map(|&byte| placed(Kind::Int(byte.into()))).collect()),
            ),
            scalar => (Syntax::Typed, Value::of_scalar(scalar).kind),
        };
        Ok(self.source.value(offset, syntax, kind))
    }

    fn items(&mut self) -> Result<Vec<Value>, ValueError> {
        let mut items = Vec::new();
        while self.tokens.peek().is_some()
            && self.tokens.next_if(|next| next.0 == Token::End).is_none()
        {
            items.push(self.value()?);
        }
        Ok(items)
    }

    /// Refuses a repeated key, of which a reader would silently keep one.
    fn map(&mut self, offset: usize) -> Result<Kind, ValueError> {
        let mut items = self.items()?.into_iter();
        let mut kind =
            Value::from_pairs(std::iter::from_fn(|| items.next().zip(items.next())).collect()).kind;
        let mut seen = BTreeSet::new();
        match &mut kind {
            Kind::List(pairs) => {
                let origin = self.source.value(offset, Syntax::Typed, Kind::Null).origin;
                pairs.iter_mut().for_each(|pair| pair.origin.clone_from(&origin));
            }
            Kind::Map(entries) => {
                if let Some((key, value)) = entries.iter().find(|(key, _)| !seen.insert(key)) {
                    return Err(ValueError::new(format_args!("`{}` is given twice", Excerpt(key)))
                        .at(value));
                }
            }
            _ => {}
        }
        Ok(kind)
    }
}
