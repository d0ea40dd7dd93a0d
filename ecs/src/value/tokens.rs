//! Makes a [`Value`] of what a type writes.

use std::boxed::Box;
use std::iter::{self, Peekable};
use std::vec::IntoIter;

use super::{Kind, Value, ValueError};
use crate::codec::{Encode, Encoder, Token};

impl Value {
    pub(crate) fn of_erased(value: &dyn Encode) -> Result<Self, ValueError> {
        let tokens = Encoder::record(value, true).map_err(|fault| fault.to_error())?;
        Ok(build(&mut tokens.into_iter().peekable()))
    }

    pub(crate) fn of_scalar(token: Token<'_>) -> Self {
        match token {
            Token::Bool(flag) => flag.into(),
            Token::Unsigned(_, number) => number.into(),
            Token::Signed(_, number) => number.into(),
            Token::F32(number) => number.into(),
            Token::F64(number) => number.into(),
            Token::Number(digits) => Kind::of_digits(digits).into(),
            Token::Char(letter) => letter.into(),
            Token::Text(text) => text.into_owned().into(),
            Token::Field(name) => name.into(),
            Token::Bytes(bytes) => Self::list(bytes.iter().copied()),
            Token::Handle(entity) => entity.into(),
            _ => Self::default(),
        }
    }
}

fn build(tokens: &mut Peekable<IntoIter<Token<'_>>>) -> Value {
    let Some(token) = tokens.next() else { return Value::default() };
    let is_unit_variant =
        matches!(token, Token::Variant(..)) && tokens.next_if_eq(&Token::Unit).is_some();
    let mut item = || {
        tokens
            .next_if_eq(&Token::End)
            .is_none()
            .then(|| tokens.peek().is_some().then(|| build(tokens)))?
    };
    match token {
        Token::Variant(name, _) if is_unit_variant => name.into(),
        Token::Variant(name, _) => Kind::Variant(name.into(), Box::new(build(tokens))).into(),
        Token::Newtype(_) => build(tokens),
        Token::Some => {
            let value = build(tokens);
            Value {
                somes: value.somes.saturating_add(matches!(value.kind, Kind::Null).into()),
                ..value
            }
        }
        Token::List | Token::Tuple => Value::list(iter::from_fn(item)),
        Token::Map | Token::Struct(_) => {
            Value::from_pairs(iter::from_fn(|| Some((item()?, item()?))).collect())
        }
        scalar => Value::of_scalar(scalar),
    }
}
