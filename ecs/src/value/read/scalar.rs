//! Conversions between scalars that lose nothing.

use std::str::FromStr;
use std::string::String;

use unicode_normalization::UnicodeNormalization;

use super::view::Shape;
use crate::codec::{Tag, Token};

/// Above this, a float no longer says which integer was meant.
const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// What `shape` is for a type that wants this kind of scalar.
pub(super) fn convert(shape: Shape<'_>, tag: Tag) -> Option<Token<'_>> {
    match (tag, shape) {
        (Tag::Bool, _) => boolean(shape).map(Token::Bool),
        (Tag::F32, _) => single(shape).map(Token::F32),
        (Tag::F64, _) => float(shape).map(Token::F64),
        (Tag::Char, _) => character(shape).map(Token::Char),
        (Tag::Text, Shape::Text(text)) => Some(Token::text(text)),
        (Tag::Handle, Shape::Entity(entity)) => Some(Token::Handle(entity)),
        (Tag::Handle, Shape::Text(text)) => crate::codec::parse_entity(text).map(Token::Handle),
        // Lua has a handle's bits as a signed integer.
        (Tag::Handle, Shape::Int(bits)) => {
            let bits = u64::try_from(bits).or_else(|_| i64::try_from(bits).map(i64::cast_unsigned));
            crate::Entity::from_bits(bits.ok()?).map(Token::Handle)
        }
        (Tag::Text | Tag::Bytes | Tag::Handle, _) => None,
        _ => match integer::<u128>(shape) {
            Some(number) => (number <= tag.range().1).then_some(Token::Unsigned(tag, number)),
            None => integer(shape).filter(|&n| (tag.range().0..0).contains(&n)).map(Token::integer),
        },
    }
}

pub(super) fn boolean(shape: Shape<'_>) -> Option<bool> {
    match shape {
        Shape::Bool(flag) => Some(flag),
        Shape::Text(text) if text.trim().eq_ignore_ascii_case("true") => Some(true),
        Shape::Text(text) if text.trim().eq_ignore_ascii_case("false") => Some(false),
        _ => integer::<u8>(shape).filter(|&bit| bit <= 1).map(|bit| bit == 1),
    }
}

pub(super) fn integer<T: FromStr + TryFrom<i128>>(shape: Shape<'_>) -> Option<T> {
    match shape {
        Shape::Int(number) => T::try_from(number).ok(),
        Shape::Text(text) if let Ok(number) = text.trim().parse() => Some(number),
        Shape::Text(text) if let Some(digits) = text.trim().strip_prefix("0x") => {
            T::try_from(u64::from_str_radix(digits, 16).ok()?.into()).ok()
        }
        _ => {
            let whole = float(shape).filter(|n| n.fract() == 0.0 && n.abs() < EXACT_FLOATS)?;
            T::try_from(whole as i128).ok()
        }
    }
}

pub(super) fn float(shape: Shape<'_>) -> Option<f64> {
    match shape {
        Shape::Int(number) => Some(number as f64),
        Shape::Float(number) => Some(number),
        Shape::Text(text) => {
            let number: f64 = text.trim().parse().ok()?;
            let overflowed = number.is_infinite() && text.contains(|c: char| c.is_ascii_digit());
            (!overflowed).then_some(number)
        }
        _ => None,
    }
}

fn single(shape: Shape<'_>) -> Option<f32> {
    let double = float(shape)?;
    Some(double as f32).filter(|single| single.is_finite() == double.is_finite())
}

/// Whether this is a number that serde's buffer would quietly turn into an infinite `f32`.
pub(super) fn overflows_single(shape: Shape<'_>) -> bool {
    float(shape).is_some() && single(shape).is_none()
}

fn character(shape: Shape<'_>) -> Option<char> {
    match shape {
        Shape::Text(text) => text.parse().or_else(|_| String::from_iter(text.nfc()).parse()).ok(),
        _ => None,
    }
}

/// What XML text most likely stands for.
pub(super) fn guess(text: &str) -> Shape<'_> {
    let shape = Shape::Text(text);
    if let Some(number) = integer::<i128>(shape).filter(|&n| n != 0 || !text.starts_with('-')) {
        Shape::Int(number)
    } else if let Some(number) = float(shape) {
        Shape::Float(number)
    } else {
        boolean(shape).map_or(shape, Shape::Bool)
    }
}
